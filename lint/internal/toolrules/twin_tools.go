package toolrules

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
)

func twinTools() *lint.Rule {
	return &lint.Rule{
		Name:     "twin-tools",
		Severity: lint.Info,
		Summary:  "Two tools that a model cannot tell apart",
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
	byDescription, byName := make(map[uint64]int, len(tools)), make(map[uint64]int, len(tools))
	for i, tool := range tools {
		twin, alike := firstWith(byDescription, synonyms.fingerprint(tool.Description.Str()), i), "description"
		// A plural tells one from many in a name, so there it counts.
		name := strings.Join(tool.words, " ")
		if other := firstWith(byName, synonyms.fingerprint(name)+uint64(strings.Count(name+" ", "s ")), i); twin == i {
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
	return slices.Equal(a.words, b.words) || a.Conditional || b.Conditional || // a collision, or never listed together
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

// fingerprint hashes the words of text in order. It is 0 when there are none.
func (t thesaurus) fingerprint(text string) uint64 {
	var sum uint64
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && (isWordByte(text[i]) || text[i] >= 0x80) {
			i++
		}
		hash := hashWord(text[start:i])
		for _, pair := range t {
			if pair[0] == hash {
				hash = pair[1]
				break
			}
		}
		if hash != 0 {
			sum = (bits.RotateLeft64(sum, 7) + hash) * hashFactor
		}
	}
	return sum
}
