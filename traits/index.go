package traits

// Index holds the traits of a set of tools by name. The zero value is empty, and an Index is safe for concurrent use.
type Index struct {
	byName map[string]Traits
}

// NewIndex indexes tools, by the built-in vocabulary.
func NewIndex(tools []Tool) Index { return Vocabulary{}.Index(tools) }

// Index indexes tools, by the built-in vocabulary and the verbs of v.
// Where tools share a name, either may answer a call, so each trait takes its more cautious value.
func (v Vocabulary) Index(tools []Tool) Index {
	byName := make(map[string]Traits, len(tools))
	for _, tool := range tools {
		t := v.Of(tool)
		if other, ok := byName[tool.Name]; ok {
			t = Traits{
				ReadOnly:    prefer(false, other.ReadOnly, t.ReadOnly),
				Destructive: prefer(true, other.Destructive, t.Destructive),
				Idempotent:  prefer(false, other.Idempotent, t.Idempotent),
				OpenWorld:   prefer(true, other.OpenWorld, t.OpenWorld),
				onlyAdds:    other.onlyAdds && t.onlyAdds,
			}
		}
		byName[tool.Name] = t
	}
	return Index{byName}
}

func prefer(cautious bool, a, b Trait) Trait {
	if a.Value == cautious {
		return a
	}
	return b
}

// Lookup returns the traits of the tool with exactly this name. For a name that was not indexed it returns
// false and the protocol's defaults, whatever the name suggests.
func (x Index) Lookup(name string) (Traits, bool) {
	if t, ok := x.byName[name]; ok {
		return t, true
	}
	return Of(Tool{}), false
}
