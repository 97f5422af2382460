package traits

import (
	"iter"
	"strings"
	"sync"
)

// saysReadOnly reports whether the text calls the tool itself read-only, and not something that it makes or lists.
func saysReadOnly(description string, opening []string) bool {
	if among("read-only", opening[:min(len(opening), 3)]) && !among(opening[0], negations) {
		return true
	}
	if strings.HasPrefix(description, "[READ-ONLY]") || strings.HasSuffix(strings.TrimSuffix(description, "."), "(read-only)") {
		return true
	}
	for rest := description; rest != ""; {
		if claimsNoChange(strings.TrimLeft(rest, " \t")) {
			return true
		}
		end := strings.IndexAny(rest, ".\n")
		if end < 0 {
			break
		}
		rest = rest[end+1:]
	}
	return false
}

// claimsNoChange reports whether a sentence says, with no condition, that the tool changes nothing.
func claimsNoChange(sentence string) bool {
	for _, subject := range [...]string{"This tool ", "This operation ", "This ", "It ", "is a ", "is ", "has "} {
		if hasPrefixFold(sentence, subject) {
			sentence = sentence[len(subject):]
		}
	}
	for _, claim := range [...]string{"read-only operation", "read-only tool", "read-only", "read only", "no side effects", "does not modify any data", "does not modify anything", "changes nothing"} {
		if hasPrefixFold(sentence, claim) {
			rest := strings.TrimLeft(sentence[len(claim):], " ")
			remark, _, _ := strings.Cut(rest, ".")
			return (remark == "" || startsWithOne(remark, []string{";", ",", "\n", "—", "and ", "that "})) &&
				!holdsOne(remark, []string{"unless", "default", "except", " but ", " if ", " when "})
		}
	}
	return false
}

// warnings say that a tool which writes may destroy.
var warnings = []string{"irreversibl", "cannot be undone", "can't be undone", "overwrit", "destructive", "cause data loss", "in data loss", "risk of data loss",
	"permanently delet", "permanently remov", "permanently destroy", "permanently eras", "permanently los", "deleted permanently", "is permanent",
	"will be deleted", "will be lost", "will be erased", "is a full replace", "fully replaces",
	"replaces the existing", "replaces existing", "replaces all", "replaces the entire", "real money", "real funds"}

// warningHeads marks the first three letters of each warning, by the five bits that tell letters apart.
var warningHeads = sync.OnceValue(func() *[32][32]uint32 {
	var heads [32][32]uint32
	for _, phrase := range warnings {
		heads[phrase[0]&31][phrase[1]&31] |= 1 << (phrase[2] & 31)
	}
	return &heads
})

// warning returns the first warning that the description gives and does not deny.
func warning(description string) (string, bool) {
	heads := warningHeads()
	for start := 0; start+3 < len(description); start++ {
		if heads[description[start]&31][description[start+1]&31]&(1<<(description[start+2]&31)) == 0 || start > 0 && isWordByte(description[start-1]) {
			continue
		}
		for _, phrase := range warnings {
			if phrase[0] != description[start]|' ' || !hasPrefixFold(description[start:], phrase) || isDenied(description[:start]) {
				continue
			}
			end := start + len(phrase)
			for end < len(description) && isWordByte(description[end]) {
				end++
			}
			return description[start:end], true
		}
	}
	return "", false
}

// wordsOf yields the runs of ASCII letters and digits in text.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && isWordByte(text[i]) {
				i++
			}
			if i > start && !yield(text[start:i]) {
				return
			}
		}
	}
}

// isDenied reports whether one of the last three words of before negates what follows.
func isDenied(before string) bool {
	const reach = 64 // bytes that hold three words
	before = before[max(len(before)-reach, 0):]
	since := 3
	for word := range wordsOf(before[strings.LastIndexAny(before, ".;:\n")+1:]) {
		if since++; among(word, negations) {
			since = 0
		}
	}
	return since < 3
}

var (
	// keeping words, by their stems, show that a result is kept or that work goes on after the call.
	keeping = []string{"sav", "writ", "stor", "creat", "upload", "cach", "job", "bucket", "credit"}
	// places show it too, unless the result is said to come back inline.
	places = []string{"file", "disk", "path", "director", "folder", "local", "pdf", "docx", "video", "audio"}
)

// saysReturned reports whether a description speaks of handing back what the tool makes.
func saysReturned(description string) bool {
	for word := range wordsOf(description) {
		if among(word, []string{"return", "returns", "returned", "base64", "inline", "text", "string"}) {
			return true
		}
	}
	return false
}

// saysKept reports whether a description speaks of keeping what the tool makes.
func saysKept(description string) bool {
	hasStem := func(word string, stems []string) bool {
		for _, stem := range stems {
			if stem[0] == word[0]|' ' && hasPrefixFold(word, stem) {
				return true
			}
		}
		return false
	}
	placed, inline := false, false
	for word := range wordsOf(description) {
		if hasStem(word, keeping) {
			return true
		}
		placed, inline = placed || hasStem(word, places), inline || word == "base64"
	}
	return placed && !inline
}
