package traits

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An opening is what the first sentence of a description says that the tool does.
type opening struct {
	reading
	first        string // the word where a verb would stand, known or not
	subject      string // the thing that it opens with, after an article: "The current balance of an account"
	sure         bool   // the word cannot be a noun here, or the text says "read-only"
	runsAnything bool   // it runs SQL or commands, and names no limit
	isHeading    bool   // it opens with a plural and a preposition
	namesThings  bool   // it has no verb, and names what comes back: "Current settings", "History of a page"
	asks         bool   // a question follows the verb: "Check whether"
	upserts      bool   // it opens "Create or update"
	joined       bool   // the effect is that of a second verb: "Find a user, or create one"
}

// opensWith reports whether the description opens with a form of word.
func (o opening) opensWith(word string) bool { return hasPrefixFold(o.first, word) }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// maxOpening bounds, in words, how much of a first sentence is read.
const maxOpening = 32

var (
	leadIns = []string{"this", "the", "a", "an", "tool", "function", "endpoint", "method", "command", "use", "used", "call", "it", "to", "for",
		"will", "can", "is", "be", "you", "your", "allows", "lets", "helps", "attempts", "tries", "user", "users", "when", "need", "needs", "want", "wants", "asks", "should", "only", "that", "which", "bulk", "batch", "mcp", "api"}
	determiners   = []string{"a", "an", "the", "it", "them", "its", "their", "this", "one", "all", "any", "each", "every", "multiple", "new", "existing"}
	pronouns      = []string{"it", "them"}
	prepositions  = []string{"for", "of", "on", "in", "from", "by", "at", "with", "about", "and", ","}
	questionWords = []string{"what", "who", "how", "where"}
	askingWords   = []string{"whether", "why"}
	negations     = []string{"not", "non", "never", "no", "without", "nothing", "t", "cannot", "instead", "than", "unless"}
	// subordinators start a clause about something other than what the tool does.
	subordinators = []string{"that", "which", "who", "how", "whether", "when", "before", "after", "to", "so", "can", "such", "like", "including", "e.g"}
)

// appendSentence appends the words of text's first sentence. A comma or slash is the word ",".
// Labels such as "[Beta]" and "Billing |" and remarks in parentheses are left out.
func appendSentence(words []string, text string) []string {
	depth := 0
	for i := 0; i < len(text) && len(words) < maxOpening; i++ {
		switch c := text[i]; {
		case c == ' ':
		case c == '(' || c == '[' || c == '<' && len(words) == 0:
			depth++
		case c == ')' || c == ']' || c == '>' && len(words) == 0:
			depth = max(depth-1, 0)
		case depth > 0:
		case isWordByte(c):
			end := i
			for end < len(text) && (isWordByte(text[end]) || text[end] == '-' || text[end] == '_' || text[end] == '.' && end+1 < len(text) && 'a' <= text[end+1] && text[end+1] <= 'z') {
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

func isWordByte(c byte) bool { return (c|' ')-'a' < 26 || c-'0' < 10 }

func (v Vocabulary) readOpening(description string) opening {
	var buffer [maxOpening]string
	words := appendSentence(buffer[:0], description)
	words = words[v.verbAt(words):]
	if len(words) == 0 {
		return readForeign(description)
	}
	plain, s := v.plainForm(words[0])
	if s.role == noRole && !among(plain, reportingVerbs) || lookUp(spacedIndex(), plain) != unknown || description[0] >= utf8.RuneSelf {
		if o := readForeign(description); o.effect != unknown {
			return o
		}
	}
	o := opening{first: words[0], sure: s.role == verb || len(words) > 1 && among(words[1], determiners)}
	isConjugated := plain != words[0] && len(words) > 1 && !among(words[1], prepositions)
	o.sure = o.sure || s.effect.writes() && len(words) > 2 && isJoint(words[1]) && v.isSureWrite(words[2])
	switch {
	case among(plain, reportingVerbs), among(plain, questionWords), strings.EqualFold(plain, "resolve") && (among("to", words) || among("into", words)) && !among("and", words):
		s.effect = reads
	case len(words) > 1 && words[1] == "whether" && !s.effect.writes() && s.role != noRole, strings.EqualFold(plain, "dry-run"):
		s.effect, o.sure = reads, true
	case s.effect == performs && slices.Contains(words[:min(len(words), 3)], "SELECT") && !slices.ContainsFunc(words, isJoint):
		s.effect, o.sure = reads, true
	case s.effect == performs:
		s.effect, o.sure = objectEffect(plain, words[1:]), false
	case s.role == noun && (s.effect == reads || !o.sure && !isConjugated), len(words) > 1 && words[1] == "of" && s.effect != reads:
		s.effect = unknown
	}
	if harmless := harmlessPhrase(plain, words[1:]); harmless != unknown && (o.sure || isConjugated || s.role >= either) {
		s.effect = harmless
	}
	if s.effect == adds && slices.ContainsFunc(words[1:min(len(words), 6)], isShell) {
		s.effect = performs
	}
	o.reading = reading{s.effect, FromDescription, plain}
	if second := v.joinedWrite(words); second.effect > o.effect && (o.effect != unknown || s.role != noRole || v.isSureWrite(second.word)) {
		o.reading, o.joined = second, true
	} else if second.effect == performs && reads <= o.effect && o.effect <= delivers {
		o.reading, o.joined = second, true
	}
	o.runsAnything = s.effect == performs && (among("sql", words) || among("command", words)) && !among("select", words) && !among("read-only", words)
	o.isHeading = len(words) > 2 && strings.HasSuffix(words[0], "s") && !strings.HasSuffix(words[0], "ss") && among(words[1], prepositions) && !isJoint(words[1])
	o.asks = len(words) > 1 && (among(words[1], askingWords) || among(words[1], []string{"if", "which", "what"}))
	o.namesThings = among(words[0], selectors) || among(words[0], askingWords) ||
		s.role == noun && len(words) > 1 && among(words[1], []string{"of", "for", "about"}) && v.sense(plain).effect == reads
	o.subject = subjectOf(description, words)
	o.upserts = s.effect == adds && len(words) > 2 && isUpsert(words[1], words[2])
	if !o.effect.writes() && (o.effect != reads || !o.sure) && saysReadOnly(description, words) {
		o.reading, o.sure = reading{reads, FromDescription, "read-only"}, true
	}
	return o
}

func subjectOf(description string, words []string) string {
	if !startsWithOne(description, []string{"The ", "Your "}) {
		return ""
	}
	if end := slices.IndexFunc(words, func(word string) bool { return among(word, prepositions) }); end >= 0 {
		words = words[:end]
	}
	if len(words) == 0 || len(words) > 3 {
		return ""
	}
	return words[len(words)-1]
}

func (v Vocabulary) isSureWrite(word string) bool {
	_, s := v.plainForm(word)
	return s.role == verb && s.effect.writes()
}

// isUpsert reports whether the words after a verb that adds make it overwrite too.
func isUpsert(joint, next string) bool {
	return strings.EqualFold(joint, "or") && (hasPrefixFold(next, "update") || hasPrefixFold(next, "edit"))
}

func upsert(source Source) reading { return reading{disrupts, source, "create or update"} }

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
	if s := v.sense(word); s.role != noRole || among(word, reportingVerbs) || !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ing") {
		return word, s
	}
	for _, ending := range [...]struct{ inflected, plain string }{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ing", ""}, {"ing", "e"}, {"ting", ""}} {
		if stem, ok := strings.CutSuffix(word, ending.inflected); ok {
			if s := v.sense(stem + ending.plain); s.role != noRole || among(stem+ending.plain, reportingVerbs) {
				return stem + ending.plain, s
			}
		}
	}
	return word, sense{}
}

// objectEffect tells what "Perform a web search" does, from the words after its verb.
func objectEffect(verb string, words []string) effect {
	for _, word := range words[:min(len(words), 4)] {
		if among(word, readingDeeds) {
			return reads
		}
	}
	for _, word := range words[:min(len(words), 3)] {
		if among(word, prepositions) || among(word, []string{"command", "commands", "script", "code", "sql"}) {
			break
		}
		if strings.EqualFold(verb, "run") && (among(word, trials) || among(word, started)) {
			return produces
		}
	}
	return performs
}

var readingDeeds = []string{"search", "searches", "lookup", "analysis", "screenshot", "calculation", "comparison", "aggregation", "find"}

// joinedWrite returns the gravest verb that is joined to the first: "List, create or close tabs".
func (v Vocabulary) joinedWrite(words []string) reading {
	var said reading
	chained := true // nothing but verbs so far
	afterJoint := false
	for i := 1; i < len(words); i++ {
		wasJoined := afterJoint
		if afterJoint = isJoint(words[i]); afterJoint {
			continue
		}
		if among(words[i], subordinators) {
			break
		}
		if !wasJoined {
			chained = false
			continue
		}
		plain, s := v.plainForm(words[i])
		if among(plain, inverses) {
			s.effect = sets
		}
		hasObject := i+1 < len(words) && among(words[i+1], determiners)
		agrees := (plain == words[i]) != strings.HasSuffix(words[0], "s") || hasObject && among(words[i+1], pronouns)
		runs := s.effect == performs && (chained || hasObject && among(plain, []string{"run", "execute"}))
		isVerb := chained || hasObject || s.role == verb && said.effect.writes() || s.role == verb && words[i-1] != ","
		if hasObject && among(words[i+1], pronouns) && (s.effect <= performs || s.effect == produces) && !among(plain, reportingVerbs) && !strings.EqualFold(plain, "format") {
			s.effect, runs = performs, true // "and email it" does something, whatever that is
		}
		if agrees && isVerb && (s.effect.writes() || runs) && s.effect > said.effect {
			said = reading{s.effect, FromDescription, plain}
		}
	}
	return said
}

// sideEffect returns the write that a later sentence owns up to: "Also marks it as read".
func (v Vocabulary) sideEffect(description string) reading {
	before, rest, _ := strings.Cut(description, "lso ")
	if !endsWithOne(before, []string{"A", "It a", "This a", "This tool a"}) {
		return reading{}
	}
	word, _, _ := strings.Cut(rest, " ")
	if plain, s := v.plainForm(word); plain != word && s.role >= either && s.effect.writes() && !among(plain, []string{"give", "follow", "add", "accept"}) {
		return reading{s.effect, FromDescription, plain}
	}
	return reading{}
}

// inverses, joined to another verb, are the other position of a switch: "Grant or revoke access".
var inverses = []string{"remove", "revoke", "unassign", "unset", "clear", "stop"}

func isJoint(word string) bool { return word == "," || among(word, conjunctions) }
