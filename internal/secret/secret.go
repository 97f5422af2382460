// Package secret finds credentials in text: by known token formats, by the name that they go under, and by look.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
)

// Match is a credential in a string.
type Match struct {
	Start, End int
	// Name is the variable, header, flag or parameter that it goes under, if any.
	Name string
	// What describes it: "a GitHub token".
	What string
	// Doubtful values are hidden, but not reported: they have a secret's name and not its look.
	Doubtful bool
}

// Find returns the credentials in value, in order. Name is the key or flag that value stands under, or "".
func Find(name, value string) []Match {
	matches := slices.Concat(knownTokens(value), urlCredentials(name, value), underName(name, value, 0, len(value)), assignments(value), defaults(value), login(name, value))
	if !namesPublicValue(name) {
		matches = append(matches, randomRuns(value)...)
	}
	return settle(matches, name)
}

// settle merges overlapping matches, keeping the description of the one that was found first.
func settle(matches []Match, name string) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Match
	for _, match := range matches {
		if len(merged) == 0 || match.Start >= merged[len(merged)-1].End {
			merged = append(merged, match)
			continue
		}
		last := &merged[len(merged)-1]
		if last.Doubtful {
			last.What = match.What
		}
		last.End, last.Name, last.Doubtful = max(last.End, match.End), cmp.Or(last.Name, match.Name), last.Doubtful && match.Doubtful
	}
	for i := range merged {
		merged[i].Name = cmp.Or(merged[i].Name, name)
	}
	return merged
}

// Mask hides whatever looks like a credential in text, such as a line of source.
func Mask(text string) string { return MaskValue("", text) }

// MaskValue hides the credentials in a value that stands under name.
func MaskValue(name, value string) string {
	var out strings.Builder
	done := 0
	for _, match := range Find(name, value) {
		out.WriteString(value[done:match.Start])
		out.WriteString(lint.Masked)
		done = match.End
	}
	return out.String() + value[done:]
}

// until returns the length of text before any byte of ends.
func until(text, ends string) int {
	if at := strings.IndexAny(text, ends); at >= 0 {
		return at
	}
	return len(text)
}

func isNameByte(b byte) bool { return isAlnum(b) || b == '_' || b == '-' }
func isAlnum(b byte) bool    { return isLower(b) || isUpper(b) || isDigit(b) }
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool    { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool    { return '0' <= b && b <= '9' }
