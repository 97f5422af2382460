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
	if len(words) > 1 && among(words[0], deeds) && opening.effect == reads && opening.opensWith(words[0]) {
		opening.reading = reading{}
	}
	if len(words) > 1 && among(words[0], predicates) && !opening.effect.writes() {
		terms[0].sense = sense{reads, verb}
	}
	v.joinPhrase(terms, &opening)
	said = readName(terms, opening)
	if onlyReturns(said, description) {
		said.effect = reads
	}
	if said.effect == reads {
		if also := v.sideEffect(description); also.effect.writes() {
			said = also
		}
	}
	if v.surelyHarms(opening.reading, said) {
		harm = opening.reading
	} else if opening.upserts && (said.word == "create" || said.word == "update") { // the name tells half
		harm = upsert(FromDescription)
	}
	return said, harm
}

// surelyHarms reports whether a description's verb outweighs a milder one in the name. "Write a note" and "Restore a deleted page" do not.
func (v Vocabulary) surelyHarms(described, named reading) bool {
	if described.effect != disrupts {
		return described.effect == removes
	}
	return v.sense(described.word).role == verb && (named.effect != sets || !strings.EqualFold(described.word, "restore"))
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
