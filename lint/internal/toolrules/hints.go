package toolrules

import (
	"slices"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
	"github.com/mcpvet/mcpvet/traits"
)

var hintKeys = []string{lint.ReadOnlyHint, lint.DestructiveHint, lint.IdempotentHint, lint.OpenWorldHint}

// chosen returns the hint if the author set it to value, and else nil.
func chosen(tool *lint.Tool, key string, value bool) *tree.Node {
	if hint := tool.Annotations.Get(key); isChosen(hint) && (hint.Text == "true") == value {
		return hint
	}
	return nil
}

func isChosen(hint *tree.Node) bool { return hint.Is(tree.Bool) && hint.State == tree.Written }

// A reading is one answer to what a tool does.
type reading uint8

const (
	destroys reading = iota
	adds
	reads
)

// readings returns what the tool may be, the one to prefer first. It is read-only only on evidence, and never against any.
func readings(pass *lint.Pass, tool *lint.Tool, said traits.Traits) []reading {
	var effects []lint.Effect
	if tool.Handler != nil {
		effects = tool.Handler.Effects
	}
	switch {
	case slices.ContainsFunc(effects, mayDestroy), said.Destructive.Value:
		return []reading{destroys}
	case said.OnlyAdds():
		return []reading{adds}
	case !said.ReadOnly.Value, hasLastingEffect(tool):
		return []reading{destroys, adds}
	case len(effects) > 0, pass.Document.Kind == lint.GoSource && (tool.Handler == nil || !tool.Handler.Followed):
		return []reading{destroys, reads}
	}
	return []reading{reads}
}

func hasLastingEffect(tool *lint.Tool) bool {
	return tool.Handler != nil && slices.ContainsFunc(tool.Handler.Effects, func(e lint.Effect) bool { return !e.Scratch })
}

func mayDestroy(effect lint.Effect) bool {
	return effect.Kind == lint.Spawn && effect.ChosenBy != "" || effect.Kind == lint.HTTPWrite && slices.Contains(effect.Target, "DELETE")
}

// fix sets the hints that say r, where the author has not already.
func (r reading) fix(tool *lint.Tool, more ...lint.Member) lint.Fix {
	hints := make(lint.Object, 0, 2)
	if chosen(tool, lint.ReadOnlyHint, r == reads) == nil {
		hints = append(hints, lint.Member{Key: lint.ReadOnlyHint, Value: r == reads})
	}
	// A read-only tool needs no destructiveHint, unless a library has put one there that says the opposite.
	stands, _ := tool.Annotations.Get(lint.DestructiveHint).Bool()
	if (r != reads || stands) && chosen(tool, lint.DestructiveHint, r == destroys) == nil {
		hints = append(hints, lint.Member{Key: lint.DestructiveHint, Value: r == destroys})
	}
	for _, member := range more {
		if !slices.ContainsFunc(hints, func(m lint.Member) bool { return m.Key == member.Key }) {
			hints = append(hints, member)
		}
	}
	title := [...]string{
		destroys: "Mark the tool as one that may change or destroy data",
		adds:     "Mark the tool as one that writes but destroys nothing",
		reads:    "Mark the tool as read-only",
	}[r]
	return lint.Fix{Title: title, Intents: []lint.Intent{lint.SetHints{Tool: tool, Hints: hints}}}
}

func fixes(tool *lint.Tool, readings []reading) []lint.Fix {
	all := make([]lint.Fix, len(readings))
	for i, r := range readings {
		all[i] = r.fix(tool)
	}
	return all
}
