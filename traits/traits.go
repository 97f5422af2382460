// Package traits tells what an MCP tool does to the world: whether it only reads, may destroy,
// can be repeated and reaches outside. A hint that the author gave always wins; otherwise the name
// decides, and then the description. A tool that neither explains is never read-only.
//
// The package does no I/O and imports only the standard library. Hints and names are a server's own
// claims, so the result is only as trustworthy as the server.
package traits

// Hints are a tool's annotations. A nil hint is one that the author did not give.
type Hints struct {
	ReadOnly, Destructive, Idempotent, OpenWorld *bool
}

// Tool is the part of a tool definition that traits are told from.
type Tool struct {
	Name, Description string
	Hints             Hints
}

// Source says what decided a trait.
type Source string

// The sources, strongest first.
const (
	FromAnnotations Source = "annotations"
	FromName        Source = "name"
	FromDescription Source = "description"
	FromDefault     Source = "default" // nothing told, so the protocol's cautious assumption stands
)

// Trait is one property of a tool, and why it is believed.
type Trait struct {
	Value  bool
	Source Source
	// Evidence is a short phrase for people, such as `the name says "delete"`. Its wording may change.
	Evidence string
}

// Traits are the four properties that MCP's tool annotations describe.
type Traits struct {
	ReadOnly, Destructive, Idempotent, OpenWorld Trait
}

// MayRunConcurrently reports whether calls may overlap with other such calls: the tool only reads.
func (t Traits) MayRunConcurrently() bool { return t.ReadOnly.Value }

// MayCache reports whether a result may stand in for a repeated call, until a tool that writes has run:
// the tool only reads, and its author has not said that repeats differ or that it reads the outside world.
func (t Traits) MayCache() bool {
	declaredOpen := t.OpenWorld.Value && t.OpenWorld.Source == FromAnnotations
	return t.ReadOnly.Value && t.Idempotent.Value && !declaredOpen
}

// NeedsConfirmation reports whether a person should approve each call: the tool may destroy something,
// or nothing is known about it.
func (t Traits) NeedsConfirmation() bool { return t.Destructive.Value }

// Of returns the traits of a tool, by the built-in vocabulary.
func Of(tool Tool) Traits { return Vocabulary{}.Of(tool) }

// Of returns the traits of a tool, by the built-in vocabulary and the verbs of v.
func (v Vocabulary) Of(tool Tool) Traits {
	hints := tool.Hints
	var said reading
	if hints.ReadOnly == nil || !*hints.ReadOnly {
		said = v.read(tool)
	}
	var t Traits
	t.ReadOnly = readOnly(hints, said)
	t.Destructive = destructive(hints, said, t.ReadOnly)
	t.Idempotent = idempotent(hints, t.ReadOnly)
	t.OpenWorld = Trait{true, FromDefault, "the protocol assumes an open world"}
	if hints.OpenWorld != nil {
		t.OpenWorld = declared("openWorldHint", *hints.OpenWorld)
	}
	return t
}

func readOnly(hints Hints, said reading) Trait {
	switch {
	case hints.ReadOnly != nil:
		return declared("readOnlyHint", *hints.ReadOnly)
	case hints.Destructive != nil && *hints.Destructive:
		return Trait{false, FromAnnotations, "destructiveHint is true"}
	case said.effect == unknown:
		return Trait{false, FromDefault, "nothing says that it only reads"}
	}
	return said.trait(said.effect == reads)
}

func destructive(hints Hints, said reading, readOnly Trait) Trait {
	switch {
	case readOnly.Value:
		return Trait{false, readOnly.Source, "it only reads"}
	case hints.Destructive != nil:
		return declared("destructiveHint", *hints.Destructive)
	case said.effect <= reads:
		return Trait{true, FromDefault, "the protocol assumes that a tool which writes may destroy"}
	}
	return said.trait(said.effect == destroys)
}

func idempotent(hints Hints, readOnly Trait) Trait {
	switch {
	case readOnly.Value: // the protocol gives the hint a meaning only for tools that write
		return Trait{true, readOnly.Source, "it only reads"}
	case hints.Idempotent != nil:
		return declared("idempotentHint", *hints.Idempotent)
	}
	return Trait{false, FromDefault, "the protocol assumes that each call has an effect"}
}

func declared(hint string, value bool) Trait {
	if value {
		return Trait{true, FromAnnotations, hint + " is true"}
	}
	return Trait{false, FromAnnotations, hint + " is false"}
}
