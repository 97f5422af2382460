package toolrules

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/internal/prose"
	"github.com/mcpvet/mcpvet/internal/providers"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

func enumInProse() *lint.Rule {
	return &lint.Rule{
		Name:     "enum-in-prose",
		Severity: lint.Warning,
		Summary:  "a closed list of values in a description, and no enum in the schema",
		Doc: "A model may stray from a list in prose, and nothing checks it. An `enum` constrains decoding where the provider supports that, " +
			"lets the client refuse a bad call, and gives people a menu.\n\n" +
			"The rule reads lists with commas, pipes, bullets, quotes or parentheses, with or without a gloss after each value. " +
			"It looks at strings, numbers, array items and nested properties, and at lines of the tool's description that start with a parameter's name. " +
			"It is silent on examples, open lists, query syntax, comma-separated multiple choice and values that ignore letter case, " +
			"and where a default, an example or a bound is not in the list.\n\n" +
			"The fix is unsafe: if the prose left out a value, the enum refuses calls that worked. Gemini takes only strings in an enum, " +
			"so one of numbers draws a `schema-unportable` finding, and numbers are left alone when the settings name that provider.",
		Options: []lint.Option{
			{Name: "freeForm", Doc: "Last words of the names of parameters whose lists count only when the text calls them complete.", Default: []string{
				"id", "ids", "path", "file", "filename", "url", "uri", "query", "q", "text", "pattern", "expression", "selector", "date", "email", "content", "prompt", "title", "message",
			}},
		},
		Bad: `-- tools.json --
[{
  "name": "render_chart",
  "description": "Draw the sales chart. Use when the user wants a picture.",
  "inputSchema": {"type": "object", "properties": {
    "kind": {"type": "string", "description": "One of: png, svg, or pdf."}
  }}
}]
`,
		Good: `-- tools.json --
[{
  "name": "render_chart",
  "description": "Draw the sales chart. Use when the user wants a picture.",
  "inputSchema": {"type": "object", "properties": {
    "kind": {"type": "string", "description": "The file format.", "enum": ["png", "svg", "pdf"]}
  }}
}]
`,
		Tool: checkEnumInProse,
	}
}

func checkEnumInProse(pass *lint.Pass, tool *lint.Tool) {
	for _, param := range tool.Params() {
		if !checkSchema(pass, param, "") {
			if start, end, ok := explains(tool.Description.Str(), param.Key); ok {
				passage{tool.Description, start, end}.check(pass, param, "")
			}
		}
	}
	for _, key := range [...]string{"$defs", "definitions"} {
		for _, definition := range tool.InputSchema.Get(key).Members() {
			checkSchema(pass, definition, "")
		}
	}
}

// checkSchema checks a property and those within it, and reports whether it has a description.
// Its name in messages starts with prefix.
func checkSchema(pass *lint.Pass, property *tree.Node, prefix string) bool {
	var own, ofItems *tree.Node
	nests := false
	for _, member := range property.Members() {
		switch member.Key {
		case "description":
			own = member
		case "items":
			ofItems, nests = member.Get("description"), true
		case "properties", "anyOf", "oneOf", "allOf":
			nests = true
		}
	}
	for _, about := range [...]*tree.Node{own, ofItems} {
		if text := about.Str(); prose.MayList(text) && (passage{about, 0, len(text)}).check(pass, property, prefix) {
			break
		}
	}
	if nests {
		checkNested(pass, property, prefix, property.Key)
	}
	return own != nil || ofItems != nil
}

func checkNested(pass *lint.Pass, schema *tree.Node, prefix, name string) {
	for _, member := range schema.Members() {
		switch member.Key {
		case "properties":
			inner := prefix + name + "."
			for _, property := range member.Members() {
				checkSchema(pass, property, inner)
			}
		case "items":
			checkNested(pass, member, prefix, name)
		case "anyOf", "oneOf", "allOf":
			for _, branch := range member.Items() {
				checkNested(pass, branch, prefix, name)
			}
		}
	}
}

// A passage is the part of a description that speaks of one property.
type passage struct {
	node       *tree.Node
	start, end int
}

func (p passage) check(pass *lint.Pass, property *tree.Node, prefix string) bool {
	target, find := unconstrained(property), prose.ValuesOf
	var loose *tree.Node // an array that says nothing of its items
	if hasType(target, "array") {
		items := target.Get("items")
		if items == nil || items.Is(tree.Object) && !items.Partial && len(items.Children) == 0 {
			loose = target
		}
		target, find = unconstrained(items), prose.ItemValuesOf
	}
	isNumeric := hasType(target, "integer") || hasType(target, "number")
	if loose == nil && !hasType(target, "string") && (!isNumeric || slices.Contains(pass.Settings.Providers, providers.Gemini)) {
		return false
	}
	list, ok := find(property.Key, p.node.Text[p.start:p.end])
	if !ok || !list.Explicit && endsInWord(property.Key, pass.Strings("freeForm")) || givesOtherValue(property, list) || listsParams(property, list) {
		return false
	}
	path := prefix + property.Key
	values, shown, ok := enumValues(target, list)
	if !ok {
		return false
	}
	var intent lint.Intent = lint.SetEnum{Schema: target, Values: values}
	if loose != nil {
		intent = lint.Set{Object: loose, Key: "items", Value: lint.Object{{Key: "type", Value: "string"}, {Key: "enum", Value: values}}}
	}
	pass.Report(lint.Finding{
		Span:    p.node.SpanOf(p.start+list.Start, p.start+list.End),
		Param:   path,
		Message: "the values of " + quote(path) + " are listed only in prose, so nothing holds a caller to them",
		Fixes:   []lint.Fix{{Title: "Add enum [" + shown + "]", Intents: []lint.Intent{intent}}},
	})
	return true
}

// unconstrained returns the schema that would take an enum, or nil if something already limits its values, or may.
// Of "anyOf": [T, null], that is T.
func unconstrained(schema *tree.Node) *tree.Node {
	if !schema.Is(tree.Object) || schema.Partial {
		return nil
	}
	var branches *tree.Node
	for _, member := range schema.Children {
		switch member.Key {
		case "enum", "const", "pattern", "$ref", "oneOf", "allOf", "not", "prefixItems":
			return nil
		case "format":
			if hasType(schema, "string") {
				return nil
			}
		case "anyOf":
			branches = member
		}
	}
	if branches == nil {
		return schema
	}
	if items := branches.Items(); len(items) == 2 && !branches.Partial {
		for i, item := range items {
			if items[1-i].Get("type").Str() == "null" {
				return unconstrained(item)
			}
		}
	}
	return nil
}

// listsParams reports whether the list is of the property and its siblings: "Give exactly one of: id, name".
func listsParams(property *tree.Node, list prose.List) bool {
	return slices.ContainsFunc(list.Values, func(v prose.Value) bool { return v.Text == property.Key }) &&
		!slices.ContainsFunc(list.Values, func(v prose.Value) bool { return property.Parent.Get(v.Text) == nil })
}

// givesOtherValue reports whether the schema's default, examples or bounds show the list to be incomplete.
func givesOtherValue(property *tree.Node, list prose.List) bool {
	other := false
	for _, key := range [...]string{"default", "examples", "example"} {
		property.Get(key).Walk(func(n *tree.Node) bool {
			isValue := n.Is(tree.String) || n.Is(tree.Number)
			other = other || n.IsUnknown() || isValue && !slices.ContainsFunc(list.Values, func(v prose.Value) bool { return v.Text == n.Text })
			return true
		})
	}
	for _, key := range [...]string{"minimum", "maximum"} {
		bound := property.Get(key)
		// Generators bound every integer by its type, which says nothing.
		if value, ok := bound.Float(); ok && !list.Explicit && value != 0 && math.Abs(value) < 127 {
			other = other || !slices.ContainsFunc(list.Values, func(v prose.Value) bool { return v.Text == bound.Text })
		}
	}
	return other
}

// enumValues returns the list as values of the schema's type, and as a fix's title shows them.
func enumValues(schema *tree.Node, list prose.List) (values []any, shown string, ok bool) {
	nullable, _ := schema.Get("nullable").Bool()
	types := len(schema.Get("type").Items())
	if nullable = nullable || hasType(schema, "null"); types > 2 || types == 2 && !nullable {
		return nil, "", false
	}
	texts := list.Texts()
	for i, text := range texts {
		whole, notWhole := strconv.Atoi(text)
		number, notNumber := strconv.ParseFloat(text, 64)
		switch {
		case hasType(schema, "string"), schema.Get("type") == nil && notNumber != nil:
			values, texts[i] = append(values, text), strconv.Quote(text)
		case notWhole == nil && schema.Get("type") != nil:
			values = append(values, whole)
		case notNumber == nil && hasType(schema, "number") && strings.Trim(text, "-.0123456789") == "":
			values = append(values, number)
		default:
			return nil, "", false
		}
	}
	if nullable { // an enum without null would refuse it
		values, texts = append(values, nil), append(texts, "null")
	}
	const most = 8
	if len(texts) > most {
		texts = append(texts[:most-1], "… "+strconv.Itoa(len(texts)-most+1)+" more")
	}
	return values, strings.Join(texts, ", "), true
}
