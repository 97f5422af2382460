package schemarules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpvet/mcpvet/internal/schema"
	"github.com/mcpvet/mcpvet/internal/suggest"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

var schemaInconsistent = &lint.Rule{
	Name:     "schema-inconsistent",
	Severity: lint.Warning,
	Summary:  "the parts of a schema disagree, or no real value fits it",
	Doc: `The model reads the description and the schema, and the server enforces one of them.
When they disagree, calls that look right fail.

The rule compares "required" with "properties", the default and the enum with the type, the default with the enum
and the bounds, and the description with the enum, the default, the bounds and "required".
It also finds bounds that leave no value, keywords that are misspelt or belong to another type,
and Go's json.RawMessage, which the official SDK publishes as an array of bytes.

A default of null is taken to mean that there is none. Nearly every fix guesses which side is right, and so is unsafe.`,
	Bad:  example(`"unit": {"type": "string", "enum": ["hours", "days"], "default": "Days"}`),
	Good: example(`"unit": {"type": "string", "enum": ["hours", "days"], "default": "days"}`),
	Tool: func(pass *lint.Pass, tool *lint.Tool) { walkSchemas(pass, tool, (*walker).checkConsistency) },
}

func (w *walker) checkConsistency(s *tree.Node) {
	types := typesOf(s)
	if w.atRoot() && !w.output {
		w.checkStrayRequired()
	}
	for _, member := range s.Children {
		if !member.Known() {
			continue
		}
		switch member.Key {
		case "type", "title", "properties", "additionalProperties", "$schema":
		case "description":
			w.checkProse(s, member, types)
		case "required":
			w.checkRequired(s, member)
		case "default":
			w.checkDefault(s, member, types)
		case "enum":
			w.checkEnumValues(s, member, types)
		case "const":
			if !types.admits(member) {
				w.report(member.Span, lint.Finding{Message: fmt.Sprintf("no value fits %s: its type is %s, and its const is %s", w.subject(), types, shown(member))})
			}
		default:
			w.checkConstraint(s, member, types)
		}
	}
}

// checkStrayRequired finds a "required" list that slipped out of the input schema, into the tool.
func (w *walker) checkStrayRequired() {
	stray := w.tool.Node.Get("required")
	if len(stray.Items()) == 0 || w.root.Get("required") != nil {
		return
	}
	w.report(stray.Label(), lint.Finding{
		Message: `"required" stands beside the input schema, where nothing reads it, so every parameter is optional`,
		Fixes:   fix(`Move "required" into the input schema`, lint.Set{Object: w.root, Key: "required", Value: stray}, lint.Remove{Node: stray}),
	})
}

func (w *walker) checkRequired(s, required *tree.Node) {
	properties := s.Get("properties")
	knowsAll := properties.Is(tree.Object) && !properties.Partial || properties == nil && w.atRoot()
	// Other keywords may declare more properties, and a branch relies on its parent's.
	if !knowsAll || isBranch(w.via()) || hasAny(s, "$ref", "allOf", "anyOf", "oneOf", "patternProperties") || len(s.Get("additionalProperties").Members()) > 0 {
		return
	}
	declared := keySet(properties)
	for _, name := range required.Items() {
		if !name.Is(tree.String) || declared.has(name.Text) {
			continue
		}
		f := lint.Finding{Message: fmt.Sprintf("%s requires %s, which is none of its properties", w.subject(), quote(name.Text))}
		if !w.output {
			f.Message += `, so Gemini refuses the request ("property is not defined")`
		}
		if meant := closest(name.Text, properties); meant != "" && !textSet(required).has(meant) {
			f.Message += "; did you mean " + quote(meant) + "?"
			f.Fixes = fix("Require "+quote(meant), lint.Replace{Node: name, Value: meant})
		}
		f.Fixes = append(f.Fixes, fix("Remove "+quote(name.Text)+` from "required"`, lint.Remove{Node: name})...)
		w.report(name.Span, f)
	}
}

func (w *walker) checkEnumValues(s, enum *tree.Node, types typeSet) {
	if !complete(enum) {
		return
	}
	if len(enum.Children) == 0 {
		w.report(enum.Label(), lint.Finding{Message: fmt.Sprintf("no value fits %s: its enum is empty", w.subject()), Fixes: fix("Remove the enum", lint.Remove{Node: enum})})
	}
	for _, again := range repeats(enum) {
		w.report(again.Span, lint.Finding{
			Message: fmt.Sprintf("the enum of %s holds %s twice, which draft-07 validators refuse", w.subject(), shown(again)),
			Fixes:   safeFix("Remove the repeat", lint.Remove{Node: again}),
		})
	}
	isMisfit := func(value *tree.Node) bool { return value.Kind != tree.Null && !types.admits(value) }
	first := slices.IndexFunc(enum.Children, isMisfit)
	// Gemini writes the values of a number's enum as strings.
	if first < 0 || w.upperTypes() && types&(numberType|integerType) != 0 {
		return
	}
	f := lint.Finding{Message: fmt.Sprintf("the type of %s is %s, so %s in its enum can never pass", w.subject(), types, shown(enum.Children[first]))}
	if items := s.Get("items"); types.only(arrayType) && items == nil {
		f.Fixes = fix("Move the enum to the items", lint.Rename{Member: enum, Key: "items"}, lint.Replace{Node: enum, Value: lint.Object{{Key: "type", Value: w.spell(enum.Children[first].Kind.String())}, {Key: "enum", Value: enum}}})
	} else if types.only(arrayType) && items.Is(tree.Object) && items.Get("enum") == nil {
		f.Fixes = fix("Move the enum to the items", lint.Set{Object: items, Key: "enum", Value: enum}, lint.Remove{Node: enum})
	} else {
		var intents []lint.Intent
		for _, value := range enum.Children {
			if converted, ok := types.convert(value); ok && isMisfit(value) {
				intents = append(intents, lint.Replace{Node: value, Value: converted})
			}
		}
		if len(intents) > 0 {
			f.Fixes = fix("Write the values as "+types.String(), intents...)
		}
	}
	w.report(enum.Children[first].Span, f)
}

// checkConstraint checks a keyword against the type and against its opposite bound.
func (w *walker) checkConstraint(s, member *tree.Node, types typeSet) {
	keyword := schema.Lookup(member.Key)
	if keyword == nil {
		w.checkSpelling(s, member, types)
		return
	}
	constrained := typeNamed(keyword.For)
	if constrained == numberType {
		constrained |= integerType
	}
	if constrained != 0 && types != 0 && types&constrained == 0 {
		w.reportIdle(s, member, keyword, types)
		return
	}
	if member.Key == "items" && isByte(member) {
		w.checkRawMessage(s)
	}
	low, isNumber := member.Float()
	if !isNumber {
		return
	}
	for _, key := range upperBounds(member.Key) {
		upper := s.Get(key)
		exclusive := strings.HasPrefix(member.Key, "exclusive") || strings.HasPrefix(key, "exclusive")
		if high, ok := upper.Float(); ok && (low > high || low == high && exclusive) {
			w.report(member.Span, lint.Finding{Message: fmt.Sprintf("no %s fits %s: %q is %s, and %q is %s", keyword.For, w.subject(), member.Key, shown(member), key, shown(upper))})
		}
	}
}

func upperBounds(lower string) []string {
	if lower == "minimum" || lower == "exclusiveMinimum" {
		return []string{"maximum", "exclusiveMaximum"}
	}
	if rest, ok := strings.CutPrefix(lower, "min"); ok {
		return []string{"max" + rest}
	}
	return nil
}

// boundFor returns the keyword that sets the lower or upper bound, as key does, on a value of the types.
func boundFor(key string, types typeSet) string {
	if !strings.HasPrefix(key, "min") && !strings.HasPrefix(key, "max") {
		return ""
	}
	switch {
	case types.only(stringType):
		return key[:3] + "Length"
	case types.only(arrayType):
		return key[:3] + "Items"
	case types.only(numberType), types.only(integerType):
		return key[:3] + "imum"
	}
	return ""
}

func (w *walker) reportIdle(s, member *tree.Node, keyword *schema.Keyword, types typeSet) {
	f := lint.Finding{Message: fmt.Sprintf("%q limits only a value of type %s, so it has no effect on %s, whose type is %s", member.Key, keyword.For, w.subject(), types)}
	if meant := boundFor(member.Key, types); meant != "" && s.Get(meant) == nil && fits(member, schema.Count) {
		// The author may have meant the size, or the value.
		f.Fixes = fix("Rename it to "+quote(meant), lint.Rename{Member: member, Key: meant})
		f.Fixes[0].Manual = true
	}
	if number, ok := member.Float(); ok && number == 0 || member.Kind == tree.Null || isEmpty(member) || member.Text == "false" {
		f.Severity = lint.Info // It would not limit anything on the right type either.
	}
	w.report(member.Label(), f)
}

var keywordNames = sync.OnceValue(func() []string {
	var names []string
	for _, keyword := range schema.Keywords {
		names = append(names, keyword.Name)
	}
	return names
})

// checkSpelling looks at a key that JSON Schema lacks. Most are extensions, which are allowed.
func (w *walker) checkSpelling(s, member *tree.Node, types typeSet) {
	var meant string
	switch key := member.Key; key {
	case "nullable", "example", "additionalItems", "dependencies", "id", "ref", "defs", "discriminator", "optional", "name":
		return // These belong to OpenAPI, Gemini or an older draft.
	case "min", "max":
		meant = boundFor(key, types)
	case "desc":
		meant = "description"
	default:
		if !strings.HasPrefix(key, "x-") && !strings.HasPrefix(key, "_") && len(key) < longestQuote {
			meant = suggest.Closest(key, keywordNames())
		}
	}
	keyword := schema.Lookup(meant)
	if keyword == nil || meant[0] == '$' || s.Get(meant) != nil || !fits(member, keyword.Value) || w.upperTypes() && suggest.Fold(meant) == suggest.Fold(member.Key) {
		return
	}
	w.report(member.Label(), lint.Finding{
		Message: fmt.Sprintf("%s of %s is no keyword of JSON Schema, so validators ignore it; did you mean %q?", quote(member.Key), w.subject(), meant),
		Fixes:   fix("Rename it to "+quote(meant), lint.Rename{Member: member, Key: meant}),
	})
}

func isByte(s *tree.Node) bool {
	return typesOf(s) == integerType && s.Get("maximum").Is(tree.Number) && s.Get("maximum").Text == "255"
}

// checkRawMessage looks at an array of bytes, which is what reflection makes of a json.RawMessage.
func (w *walker) checkRawMessage(s *tree.Node) {
	said := strings.ToLower(s.Get("description").Str())
	meansJSON := (strings.Contains(said, "json") || strings.Contains(said, "object")) && !strings.Contains(said, "byte")
	if !meansJSON && (w.pass.Document.Kind != lint.GoSource || !strings.Contains(lineOf(s.Label()), "RawMessage")) {
		return
	}
	w.report(s.Label(), lint.Finding{
		Message: fmt.Sprintf("%s is meant to hold JSON, and its schema allows only an array of bytes, so no real value passes", w.subject()),
		Remedy:  "in Go, use a struct or a map in place of json.RawMessage",
	})
}

// lineOf returns the line on which span starts.
func lineOf(span tree.Span) string {
	if span.File == nil {
		return ""
	}
	text := span.File.Text
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:span.Start], '\n')+1:], "\n")
	return line
}
