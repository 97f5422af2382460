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

// read tells what a tool does from the words of its name and from its description.
func (v Vocabulary) read(words []string, description string) reading {
	terms := make([]term, 0, 12)
	for _, word := range words {
		terms = append(terms, term{word, v.sense(word)})
	}
	said := readName(terms, v.readOpening(description))
	if said.effect == derives && onlyReturns(description) {
		said.effect = reads
	}
	return said
}

// harm returns the description's reason to think that a tool destroys, where its name gives none.
func (v Vocabulary) harm(description string) (reading, bool) {
	if opening := v.readOpening(description); opening.effect.destroys() {
		return opening.reading, true
	}
	phrase, ok := warning(description)
	return reading{disrupts, FromDescription, phrase}, ok
}
