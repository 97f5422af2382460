package toolrules

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
)

func twinTools() *lint.Rule {
	return &lint.Rule{
		Name:     "twin-tools",
		Severity: lint.Info,
		Summary:  "two tools that a model cannot tell apart",
		Doc: "Given two tools that read alike, a model picks one by chance. Merge them, or let each description say when to use the other.\n\n" +
			"Tools of one server are twins when their descriptions are the same, or their names are, apart from letter case, punctuation, articles, " +
			"a final s, and synonyms such as get and fetch. A tool whose description names its sibling is not reported.",
		Options: []lint.Option{{Name: "synonyms", Doc: "Groups of words that mean the same, each joined by spaces.", Default: []string{
			"get fetch retrieve return", "search find", "update edit modify", "run execute", "info details",
		}}},
		Bad: `-- tools.json --
[
  {"name": "get_customer", "description": "Returns a customer's record.", "inputSchema": {"type": "object"}},
  {"name": "load_client", "description": "Return the customer's record", "inputSchema": {"type": "object"}}
]
`,
		Good: `-- tools.json --
[
  {"name": "get_customer", "description": "Returns a customer's record, by id.", "inputSchema": {"type": "object"}},
  {"name": "search_customers", "description": "Finds customers whose id is unknown.", "inputSchema": {"type": "object"}}
]
`,
		Document: eachListing(checkTwinTools),
	}
}

// checkTwinTools files each tool under a fingerprint of its description and one of its name, and so compares no pairs.
func checkTwinTools(pass *lint.Pass, tools []namedTool) {
	synonyms := newThesaurus(pass.Strings("synonyms"))
	// Descriptions that open differently need not be read to the end.
	const openingWords = 6
	openings, sharing := make([]uint64, len(tools)), make(map[uint64]int32, len(tools))
	for i, tool := range tools {
		openings[i] = synonyms.fingerprint(tool.Description.Str(), openingWords)
		sharing[openings[i]]++
	}
	byDescription, byName := map[uint64]int{}, make(map[uint64]int, len(tools))
	for i, tool := range tools {
		twin, alike := i, "description"
		if sharing[openings[i]] > 1 {
			twin = firstWith(byDescription, synonyms.fingerprint(tool.Description.Str(), math.MaxInt), i)
		}
		if other := firstWith(byName, synonyms.fingerprintOfName(tool.words()), i); twin == i {
			twin, alike = other, "name"
		}
		if sibling := tools[twin]; twin != i && !tellsApart(tool, sibling) {
			tool.report(pass, lint.Finding{
				Message: subject(tool.Tool) + " has much the same " + alike + " as " + quote(sibling.name) + ", so a model cannot tell which to call",
				Remedy:  "merge them, or say in each when to use the other",
				Related: []lint.Related{sibling.related("its twin")},
			})
		}
	}
}

// firstWith returns the first tool that has this fingerprint, which may be tool i itself.
func firstWith(index map[uint64]int, fingerprint uint64, i int) int {
	if first, ok := index[fingerprint]; ok && fingerprint != 0 {
		return first
	}
	index[fingerprint] = i
	return i
}

func tellsApart(a, b namedTool) bool {
	sameNoun := func(a, b string) bool { return singular(a) == singular(b) }
	return slices.EqualFunc(a.words(), b.words(), sameNoun) || a.Conditional || b.Conditional || // one and many, a collision, or never listed together
		afterWord(a.Description.Str(), b.name, 0) >= 0 && a.Description.Str() != b.Description.Str() ||
		afterWord(b.Description.Str(), a.name, 0) >= 0 && a.Description.Str() != b.Description.Str()
}

// A thesaurus pairs the hash of a word with the hash that stands for it, which is 0 for a word that does not count.
type thesaurus [][2]uint64

func newThesaurus(groups []string) thesaurus {
	t := thesaurus{{hashWord("a"), 0}, {hashWord("an"), 0}, {hashWord("the"), 0}}
	for _, group := range groups {
		words := strings.Fields(group)
		for _, word := range words {
			t = append(t, [2]uint64{hashWord(word), hashWord(words[0])})
		}
	}
	return t
}

const hashFactor = 1099511628211

func hashWord(word string) uint64 {
	if len(word) > len("is") {
		word = strings.TrimSuffix(word, "s")
	}
	var hash uint64
	for i := range len(word) {
		hash = (hash ^ uint64(lower(word[i]))) * hashFactor
	}
	return hash
}

// fingerprint hashes the first words of text, in order. It is 0 when there are none.
func (t thesaurus) fingerprint(text string, most int) uint64 {
	var sum uint64
	for i := 0; i < len(text) && most > 0; i++ {
		start := i
		for i < len(text) && (isWordByte(text[i]) || text[i] >= 0x80) {
			i++
		}
		if next := t.add(sum, text[start:i]); next != sum {
			sum, most = next, most-1
		}
	}
	return sum
}

// fingerprintOfName counts plurals too, which tell one from many in a name.
func (t thesaurus) fingerprintOfName(words []string) uint64 {
	var sum uint64
	for _, word := range words {
		if sum = t.add(sum, word); strings.HasSuffix(word, "s") {
			sum++
		}
	}
	return sum
}

func (t thesaurus) add(sum uint64, word string) uint64 {
	hash := hashWord(word)
	for i := 0; hash != 0 && i < len(t); i++ {
		if t[i][0] == hash {
			hash = t[i][1]
			break
		}
	}
	if hash == 0 {
		return sum
	}
	return (bits.RotateLeft64(sum, 7) + hash) * hashFactor
}
