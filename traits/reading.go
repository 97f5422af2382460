package traits

import (
	"slices"
	"strings"
)

// Vocabulary holds verbs to add to the built-in ones, each a single word in its plain form.
// They take precedence over the built-in verbs. The zero value adds none.
type Vocabulary struct {
	Read        []string `json:"read,omitempty"`
	Write       []string `json:"write,omitempty"`
	Destructive []string `json:"destructive,omitempty"`
}

type effect uint8

const (
	unknown effect = iota
	reads
	writes
	destroys
)

type reading struct {
	effect effect
	source Source
	word   string
}

func (r reading) trait(value bool) Trait {
	return Trait{value, r.source, "the " + string(r.source) + ` says "` + r.word + `"`}
}

func (v Vocabulary) read(tool Tool) reading {
	var r reading
	for _, w := range strings.FieldsFunc(strings.ToLower(tool.Name), func(c rune) bool { return c < 'a' || c > 'z' }) {
		e := unknown
		switch {
		case slices.Contains(v.Destructive, w), w == "delete", w == "remove", w == "purge":
			e = destroys
		case slices.Contains(v.Write, w), w == "create", w == "update", w == "add", w == "replace":
			e = writes
		case slices.Contains(v.Read, w), w == "get", w == "list", w == "search", w == "read":
			e = reads
		}
		if e > r.effect {
			r = reading{e, FromName, w}
		}
	}
	return r
}
