package traits

import "strings"

// A reading is what a tool's own words say that it does.
type reading struct {
	effect effect
	source Source
	word   string
}

func (r reading) trait(value bool) Trait {
	return Trait{value, r.source, "the " + string(r.source) + ` says "` + strings.ToLower(r.word) + `"`}
}

// read tells what a tool does from the words of its name and from its description. Where said is no reason
// to think that the tool destroys, harm may be one.
func (v Vocabulary) read(words []string, description string) (said, harm reading) {
	terms := make([]term, 0, 12)
	for _, word := range words {
		terms = append(terms, term{word, v.sense(word)})
	}
	opening := v.readOpening(description)
	said = readName(terms, opening)
	if said.effect == shows && !saysKept(description) || said.effect == derives && len(description) >= shortestAccount && !saysKept(description) {
		said.effect = reads
	}
	if opening.effect.destroys() {
		harm = opening.reading
	} else if opening.upserts && (said.word == "create" || said.word == "update") { // the name tells half
		harm = upsert(FromDescription)
	}
	return said, harm
}

// shortestAccount is the length from which a description would have mentioned that a result is kept.
const shortestAccount = 24
