package traits

import (
	"slices"
	"strings"
)

// An opening is what the first sentence of a description says that the tool does.
type opening struct {
	reading
	first  string // the word where a verb would stand, known or not
	sure   bool   // the word cannot be a noun here, or the text says "read-only"
	joined bool   // the effect is that of a second verb: "Find a user, or create one"
}

// opensWith reports whether the description opens with a form of word.
func (o opening) opensWith(word string) bool {
	return len(o.first) >= len(word) && strings.EqualFold(o.first[:len(word)], word)
}

// maxOpening bounds, in words, how much of a first sentence is read.
const maxOpening = 32

var (
	leadIns = []string{"this", "the", "a", "an", "tool", "function", "endpoint", "method", "command", "use", "used", "call", "it", "to", "for",
		"will", "can", "is", "be", "you", "your", "allows", "lets", "helps", "attempts", "tries", "users", "when", "need", "want", "that", "which", "bulk", "batch", "mcp", "api"}
	determiners   = []string{"a", "an", "the", "it", "them", "its", "their", "this", "one", "all", "any", "each", "every", "multiple", "new", "existing"}
	prepositions  = []string{"for", "of", "on", "in", "from", "by", "at", "with", "about", "and", ","}
	questionWords = []string{"what", "who", "how"}
	negations     = []string{"not", "non", "never", "no", "without", "nothing", "t", "cannot", "instead", "than", "unless"}
	// subordinators start a clause about something other than what the tool does.
	subordinators = []string{"that", "which", "who", "how", "whether", "when", "before", "after", "to", "so", "can", "such", "like", "including", "e"}
)

// appendSentence appends the words of text's first sentence. A comma or slash is the word ",".
// Labels such as "[Beta]" and "Billing |" and remarks in parentheses are left out.
func appendSentence(words []string, text string) []string {
	depth := 0
	for i := 0; i < len(text) && len(words) < maxOpening; i++ {
		switch c := text[i]; {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth = max(depth-1, 0)
		case depth > 0:
		case isWordByte(c):
			end := i
			for end < len(text) && (isWordByte(text[end]) || text[end] == '-' || text[end] == '_') {
				end++
			}
			words, i = append(words, text[i:end]), end-1
		case c == ',' || c == '/':
			words = append(words, ",")
		case c == '|' && len(words) <= 3, c == ':' && len(words) == 1:
			words = words[:0]
		case len(words) > 0 && (c == '\n' || (c == '.' || c == ';') && (i+1 == len(text) || text[i+1] <= ' ')):
			return words
		}
	}
	return words
}

func isWordByte(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' }

func (v Vocabulary) readOpening(description string) opening {
	var buffer [maxOpening]string
	words := appendSentence(buffer[:0], description)
	words = words[v.verbAt(words):]
	if len(words) == 0 {
		return opening{}
	}
	plain, s := v.plainForm(words[0])
	o := opening{first: words[0], sure: s.role == verb || len(words) > 1 && among(words[1], determiners)}
	isConjugated := plain != words[0] && len(words) > 1 && !among(words[1], prepositions)
	switch {
	case among(plain, reportingVerbs), among(plain, questionWords), strings.EqualFold(plain, "resolve") && (among("to", words) || among("into", words)):
		s.effect = reads
	case s.effect == performs:
		s.effect, o.sure = v.objectEffect(words[1:]), false
	case s.role == noun && (s.effect == reads || !o.sure && !isConjugated), len(words) > 1 && words[1] == "of" && s.effect != reads:
		s.effect = unknown
	}
	if s.effect == adds && slices.ContainsFunc(words[1:min(len(words), 6)], isShell) {
		s.effect = performs
	}
	o.reading = reading{s.effect, FromDescription, plain}
	if second := v.joinedWrite(words); second.effect > o.effect && (o.effect != unknown || s.role != noRole) {
		o.reading, o.joined = second, true
	} else if second.effect == performs && o.effect == reads {
		o.reading = second
	}
	if !o.effect.writes() && saysReadOnly(description, words) {
		o.reading, o.sure = reading{reads, FromDescription, "read-only"}, true
	}
	return o
}

// isShell reports whether word names what runs any command that it is given.
func isShell(word string) bool { return word == "shell" || word == "terminal" || word == "process" }

// verbAt skips what stands before the verb: "Use this tool to", "Permanently", "Acme tool for".
func (v Vocabulary) verbAt(words []string) int {
	for i, word := range words {
		isAdverb := len(word) > 5 && strings.HasSuffix(word, "ly") && !strings.EqualFold(word, "read-only") && v.sense(word).role == noRole
		namesTool := i+1 < len(words) && words[i+1] == "tool"
		if !isAdverb && !namesTool && !among(word, leadIns) {
			return i
		}
	}
	return len(words)
}

// plainForm undoes -s and -ing.
func (v Vocabulary) plainForm(word string) (string, sense) {
	known := func(w string) bool { return v.sense(w).role != noRole || among(w, reportingVerbs) }
	if known(word) {
		return word, v.sense(word)
	}
	for _, ending := range [...]struct{ inflected, plain string }{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ing", ""}, {"ing", "e"}, {"ting", ""}} {
		if stem, ok := strings.CutSuffix(word, ending.inflected); ok && known(stem+ending.plain) {
			plain := stem + ending.plain
			return plain, v.sense(plain)
		}
	}
	return word, sense{}
}

// objectEffect tells what "Perform a web search" does, from the words after its verb.
func (v Vocabulary) objectEffect(words []string) effect {
	for _, word := range words[:min(len(words), 4)] {
		if among(word, readingDeeds) {
			return reads
		}
	}
	return performs
}

var readingDeeds = []string{"search", "searches", "lookup", "analysis", "screenshot", "calculation", "comparison", "aggregation", "find"}

// joinedWrite returns the gravest verb that is joined to the first: "List, create or close tabs".
func (v Vocabulary) joinedWrite(words []string) reading {
	var said reading
	chained := true // nothing but verbs so far
	for i := 1; i < len(words) && !among(words[i], subordinators); i++ {
		if isJoint(words[i]) {
			continue
		}
		if !isJoint(words[i-1]) {
			chained = false
			continue
		}
		plain, s := v.plainForm(words[i])
		if among(plain, inverses) {
			s.effect = sets
		}
		agrees := (plain == words[i]) != strings.HasSuffix(words[0], "s")
		hasObject := i+1 < len(words) && among(words[i+1], determiners)
		isVerb := chained || hasObject || s.role == verb && said.effect.writes() || s.role == verb && words[i-1] != ","
		if agrees && isVerb && (s.effect.writes() || s.effect == performs && chained) && s.effect > said.effect {
			said = reading{s.effect, FromDescription, plain}
		}
	}
	return said
}

// inverses, joined to another verb, are the other position of a switch: "Grant or revoke access".
var inverses = []string{"remove", "revoke", "unassign", "unset", "clear", "stop"}

func isJoint(word string) bool { return word == "," || among(word, conjunctions) }

// saysReadOnly reports whether the text calls the tool itself read-only, as its first words or in a sentence of its own.
func saysReadOnly(description string, words []string) bool {
	return among("read-only", words[:min(len(words), 3)]) && !among(words[0], negations) ||
		strings.Contains(description, ". Read-only.") || strings.HasPrefix(description, "[READ-ONLY]")
}

// warnings say that a tool which writes may destroy.
var warnings = []string{"irreversibl", "cannot be undone", "can't be undone", "permanently", "overwrit", "destructive",
	"replaces the existing", "replaces existing"}

// warning returns the first warning that the description gives and does not deny.
func warning(description string) (string, bool) {
	text := strings.ToLower(description)
	for _, phrase := range warnings {
		at := strings.Index(text, phrase)
		if at < 0 || isDenied(text[:at]) {
			continue
		}
		end := at + len(phrase)
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		return text[at:end], true
	}
	return "", false
}

// isDenied reports whether one of the last three words of before negates what follows.
func isDenied(before string) bool {
	before = before[strings.LastIndexAny(before, ".;:\n")+1:]
	words := strings.FieldsFunc(before, func(c rune) bool { return c < 'a' || c > 'z' })
	for _, word := range words[max(len(words)-3, 0):] {
		if among(word, negations) {
			return true
		}
	}
	return false
}

// keepingWords, by their stems, show that a result is kept or that work goes on after the call.
var keepingWords = []string{"sav", "writ", "stor", "creat", "upload", "cach", "file", "disk", "path", "director", "folder", "local", "job", "bucket", "credit"}

// onlyReturns reports whether a description says enough, and nothing of keeping what the tool makes.
func onlyReturns(description string) bool {
	words := strings.FieldsFunc(strings.ToLower(description), func(c rune) bool { return c < 'a' || c > 'z' })
	for _, word := range words {
		for _, stem := range keepingWords {
			if strings.HasPrefix(word, stem) {
				return false
			}
		}
	}
	return len(words) >= 4
}
