package schemarules

import (
	"slices"

	"github.com/mcpvet/mcpvet/internal/providers"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// addItems offers the item type that the default shows. Failing that, it must not refuse what passes today.
func (p *portability) addItems(s *tree.Node) []lint.Fix {
	add := func(title string, items lint.Object) []lint.Fix {
		return fix(title, lint.Set{Object: s, Key: "items", Value: items, After: s.Get("type")})
	}
	ofType := func(name string) []lint.Fix {
		return add(`Add "items" of type `+name, lint.Object{{Key: "type", Value: p.spell(name)}})
	}
	if hasAny(s, "enum") {
		return nil // The enum is likely the items', which schema-inconsistent mends.
	}
	var seen typeSet
	for _, sample := range slices.Concat([]*tree.Node{s.Get("default")}, s.Get("examples").Items()) {
		for _, item := range sample.Items() {
			seen |= typeNamed(item.Kind.String())
		}
	}
	if seen == stringType || seen == numberType || seen == booleanType {
		return ofType(seen.String())
	}
	guess := ofType("string")
	guess[0].Manual = true
	return append(guess, add(`Add "items": {}, which allows any item`, lint.Object{})...)
}

// splitTypes turns a list of scalar types into an anyOf.
func (p *portability) splitTypes(s, list *tree.Node) []lint.Fix {
	types := typesOf(s)
	if !p.names(providers.Gemini) || types == 0 || types&(arrayType|objectType) != 0 || hasAny(s, "anyOf", "enum", "x-mcp-header") {
		return nil
	}
	var branches []any
	for _, name := range list.Children {
		branches = append(branches, lint.Object{{Key: "type", Value: name.Text}})
	}
	return fix("Write the types as anyOf", lint.Rename{Member: list, Key: "anyOf"}, lint.Replace{Node: list, Value: branches})
}

// removeForGemini offers to drop a keyword, unless a strict mode may need it.
func (p *portability) removeForGemini(member *tree.Node) func() []lint.Fix {
	return func() []lint.Fix {
		if !p.names(providers.Gemini) || p.strict() {
			return nil
		}
		return fix("Remove "+quote(member.Key), lint.Remove{Node: member})
	}
}

// leaveOldDialect respells an older draft's form, and drops the "$schema" under which the new one would be misread.
func (p *portability) leaveOldDialect(s, member *tree.Node) []lint.Fix {
	fixes := modernise(s, member)
	dialect := p.root.Get("$schema")
	if len(fixes) == 0 || !dialect.Known() {
		return nil
	}
	same := fixes[len(fixes)-1]
	return fix(same.Title+`, and remove "$schema"`, append(same.Intents, lint.Remove{Node: dialect})...)
}
