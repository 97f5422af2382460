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
	if onlyReturns(said, description) {
		said.effect = reads
	}
	if opening.effect.destroys() {
		harm = opening.reading
	} else if opening.upserts && (said.word == "create" || said.word == "update") { // the name tells half
		harm = upsert(FromDescription)
	}
	return said, harm
}

// onlyReturns reports whether a tool that makes something hands it back and keeps nothing.
func onlyReturns(said reading, description string) bool {
	const shortestAccount = 24 // a description this long would have mentioned what is kept
	switch said.effect {
	case shows:
		return !saysKept(description)
	case derives:
		isMotion := said.source == FromDescription && strings.EqualFold(said.word, "translate") // of a shape
		return !isMotion && len(description) >= shortestAccount && !saysKept(description)
	case delivers:
		return saysReturned(description) && !saysKept(description)
	}
	return false
}
