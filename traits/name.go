package traits

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits a name in snake, kebab, dotted or camel case into its words, in lower case.
// "getHTTPStatus_v2" gives get, http, status and v2.
func Words(name string) []string {
	words := appendWords(make([]string, 0, 4), name)
	if name == strings.ToLower(name) {
		return words
	}
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func appendWords(words []string, name string) []string {
	start, previous := 0, ' '
	for i, c := range name {
		if 'a' <= c && c <= 'z' {
			previous = c
			continue
		}
		inWord := unicode.IsLetter(c) || unicode.IsDigit(c)
		if !inWord || unicode.IsUpper(c) && (!unicode.IsUpper(previous) || endsAcronym(name[i+utf8.RuneLen(c):])) {
			if i > start {
				words = append(words, name[start:i])
			}
			start = i
		}
		if !inWord {
			_, size := utf8.DecodeRuneInString(name[i:])
			start = i + size
		}
		previous = c
	}
	if start < len(name) {
		words = append(words, name[start:])
	}
	return words
}

// endsAcronym reports whether the capital before rest starts a word, as S in "HTTPStatus" but not L in "URLs".
func endsAcronym(rest string) bool {
	isLower := func(i int) bool { return i < len(rest) && 'a' <= rest[i] && rest[i] <= 'z' }
	return isLower(0) && (rest[0] != 's' || isLower(1))
}

// withoutHostPrefix drops the server's name from "mcp__server__tool" and "server__tool".
func (v Vocabulary) withoutHostPrefix(name string) string {
	rest, marked := strings.CutPrefix(name, "mcp__")
	server, tool, found := strings.Cut(rest, "__")
	if !found || !marked && v.hasSureWrite(server) { // "delete__list" may be one name
		return rest
	}
	return tool
}

func (v Vocabulary) hasSureWrite(name string) bool {
	return slices.ContainsFunc(appendWords(nil, name), func(word string) bool {
		s := v.sense(word)
		return s.role == verb && s.effect.writes()
	})
}

// A term is a word of a name, with its sense.
type term struct {
	word string
	sense
}

func (t term) reading() reading { return reading{t.effect, FromName, t.word} }

func (t term) isConjunction() bool { return among(t.word, conjunctions) }

var conjunctions = []string{"and", "or", "then"}

// readName tells what a name says. Where the name can be read in two ways, the description's opening settles it.
func readName(terms []term, opening opening) reading {
	end := slices.IndexFunc(terms, term.isConjunction)
	if end < 0 {
		return readClause(terms, opening)
	}
	said := readClause(terms[:end], opening)
	for i := end; i+1 < len(terms); i++ {
		if !terms[i].isConjunction() {
			continue
		}
		next := terms[i+1]
		if i > 0 && terms[i-1].effect == adds && isUpsert(terms[i].word, next.word) {
			return upsert(FromName)
		}
		joinsVerbs := i > 0 && terms[i-1].role >= either
		switch {
		case next.effect.writes() && (next.role >= either || joinsVerbs || opening.effect != reads):
			if next.effect > said.effect {
				said = next.reading()
			}
		case said.effect == reads && next.effect != reads && (joinsVerbs || next.role >= either):
			said = reading{} // "find_and_frobnicate" does something more
		}
	}
	return said
}

// picks reports whether the description takes t for the tool's verb.
func (o opening) picks(t term) bool {
	if t.effect == reads {
		return o.effect == reads && (t.role == verb || t.role == either && (o.opensWith(t.word) || strings.EqualFold(t.word, "list")))
	}
	return t.effect.writes() && o.effect.writes() && t.role >= either && o.opensWith(t.word)
}

func readClause(terms []term, opening opening) reading {
	head := slices.IndexFunc(terms, func(t term) bool { return t.role >= either })
	if head < 0 {
		return readNouns(terms, opening)
	}
	// A name may open with a namespace that looks like a verb: "compute_disk_update", "deploy_list_targets".
	// The description then shows which word is the verb.
	if later := slices.IndexFunc(terms[head:], opening.picks); later > 0 && !opening.opensWith(terms[head].word) && !terms[head].effect.destroys() {
		head += later
	}
	switch terms[head].effect {
	case reads:
		return readReader(terms, head, opening)
	case performs, shows, derives, delivers, produces:
		return readVague(terms[head:], opening)
	}
	return readWriter(terms, head, opening)
}

// readReader reads a name whose first verb reads. What follows is its object, as in "get_commit",
// unless the verb is itself the object, as in "list_delete".
func readReader(terms []term, head int, opening opening) reading {
	first := terms[head]
	for i := head + 1; i < len(terms); i++ {
		t := terms[i]
		mayBeVerb := t.role == verb || t.role == either && first.role != verb && (i == head+1 || i == len(terms)-1) ||
			i == head+1 && strings.EqualFold(t.word, "write")
		if !mayBeVerb || t.effect == reads || opening.effect == reads {
			continue
		}
		if t.effect.writes() && (opening.effect.writes() || t.role == verb && first.role != verb) {
			return t.reading()
		}
		return opening.reading
	}
	switch {
	case opening.runsAnything && strings.EqualFold(first.word, "query"):
		return reading{}
	case opening.effect.writes() && (first.role != verb || opening.joined || opening.sure):
		return opening.reading
	case head > 0 && first.role != verb && opening.effect != reads && opening.sure && opening.opensWith(terms[0].word):
		return opening.reading // "frobnicate_list": "Frobnicates the list."
	}
	return first.reading()
}

// readVague reads a name whose first verb leaves the effect open: "run_search", "export_and_delete", "open_nodes".
func readVague(terms []term, opening opening) reading {
	if said := gravest(terms[0].reading(), terms[1:]); said.effect.writes() && opening.effect != reads {
		return said
	}
	if terms[0].effect != performs {
		if opening.effect == reads || opening.effect.writes() || opening.joined || opening.effect == derives && opening.opensWith(terms[0].word) {
			return opening.reading
		}
		if len(terms) > 1 && terms[0].role != verb && terms[1].sense == (sense{reads, verb}) { // "debug_get_state"
			return terms[1].reading()
		}
		return terms[0].reading()
	}
	switch last := terms[len(terms)-1]; {
	case opening.effect.writes(), opening.effect == reads && (opening.sure || last.effect == reads || len(terms) == 1):
		return opening.reading
	case among(last.word, trials), strings.EqualFold(terms[0].word, "run") && among(last.word, started):
		return reading{produces, FromName, last.word}
	case last.effect == reads && last.role == either && !strings.EqualFold(last.word, "query"): // a query may write
		return last.reading()
	}
	return reading{}
}

// trials leave records, but are not meant to change what they look at.
var trials = []string{"check", "checks", "audit", "test", "tests", "scan", "report", "diagnostics", "analysis", "validation", "linter"}

// started are things that someone has set up before, so to run one is to start it and not to choose what it does.
var started = []string{"job", "build", "monitor", "container", "pod", "completion", "inference", "experiment", "evaluation", "benchmark", "simulation"}

// readWriter reads a name whose first verb writes, unless that is a noun there, as in "import_status".
func readWriter(terms []term, head int, opening opening) reading {
	first := terms[head]
	said := gravest(first.reading(), terms[head+1:])
	last := terms[len(terms)-1]
	switch {
	case opening.effect == reads && last.effect == reads && last.role >= either && opening.opensWith(last.word) && !opening.joined &&
		(first.effect != removes || strings.EqualFold(last.word, "preview")):
		return last.reading() // "restore_preview": "Preview a restore."
	case said.effect == adds && opening.effect == performs && isShell(strings.ToLower(last.word)):
		return reading{}
	case strings.EqualFold(first.word, "write") && opening.effect == adds:
		return opening.reading
	case first.role == verb || said.effect != first.effect || opening.effect != reads:
		return said
	}
	if head > 0 || slices.ContainsFunc(terms, func(t term) bool { return t.effect == reads }) {
		return opening.reading
	}
	return said
}

// gravest returns the gravest of said and the sure verbs among terms.
func gravest(said reading, terms []term) reading {
	for _, t := range terms {
		if t.role == verb && t.effect.writes() && t.effect > said.effect {
			said = t.reading()
		}
	}
	return said
}

// readNouns reads a name with no clear verb: "commit_changes", "server_info", "weather".
func readNouns(terms []term, opening opening) reading {
	if len(terms) == 0 {
		return opening.reading
	}
	first, last := terms[0], terms[len(terms)-1]
	switch {
	case opening.effect != unknown:
		return opening.reading
	case last.effect > reads && last.effect < disrupts && strings.EqualFold(opening.first, last.word): // "chart_build": "Build charts"
		return last.reading()
	case opening.namesThings && !slices.ContainsFunc(terms, func(t term) bool { return t.effect.writes() }) && !looksLikeVerb(first.word):
		return reading{reads, FromDescription, opening.first}
	case strings.EqualFold(opening.subject, last.word) && last.effect <= reads && (len(terms) == 1 || len(terms) == 2 && opening.opensWith(first.word)):
		return reading{reads, FromDescription, opening.subject}
	case opening.isHeading && len(terms) > 1 && strings.EqualFold(opening.first, last.word) && first.effect <= reads && !looksLikeVerb(first.word): // "server_domains": "Domains on a server"
		return reading{reads, FromDescription, opening.first}
	case first.effect > reads && last.effect == reads: // "log_usage" writes, and "build_status" does not
		return reading{produces, FromName, first.word}
	case last.effect == reads && !slices.ContainsFunc(terms, func(t term) bool { return t.effect.writes() }) && (!opening.sure || !opening.opensWith(first.word)):
		// The first word might be a verb that we do not know, unless it is a plural or a known noun.
		if first.effect == reads || strings.HasSuffix(first.word, "s") && !strings.HasSuffix(first.word, "ss") || among(last.word, answers) && !looksLikeVerb(first.word) {
			return last.reading()
		}
	case len(terms) > 1 && among(first.word, selectors) && strings.HasSuffix(last.word, "s"):
		return reading{reads, FromName, first.word}
	case first.effect > reads:
		return first.reading()
	}
	return reading{}
}

// answers are nouns that tools report and seldom act on.
var answers = []string{"info", "stats", "statistics", "overview", "health", "help", "exists", "status", "summary", "details", "analytics",
	"capabilities", "guide", "guidance", "insights", "trends", "recommendations", "breakdown"}

// looksLikeVerb reports whether a word that we do not know is built as English verbs are.
func looksLikeVerb(word string) bool {
	word = strings.ToLower(word)
	return slices.ContainsFunc([]string{"ate", "ize", "ise", "ify"}, func(ending string) bool { return strings.HasSuffix(word, ending) }) ||
		strings.HasPrefix(word, "un") || strings.HasPrefix(word, "re")
}

// selectors open a name that asks for things: "recent_orders".
var selectors = []string{"top", "recent", "latest", "current", "similar", "related", "popular", "trending", "upcoming", "nearby", "my", "available", "historical"}
