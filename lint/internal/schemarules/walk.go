package schemarules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/internal/providers"
	"github.com/mcpvet/mcpvet/internal/schema"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// walker visits each schema inside one of a tool's schemas. It follows no $ref, so it always ends.
type walker struct {
	pass   *lint.Pass
	tool   *lint.Tool
	root   *tree.Node
	output bool
	// path leads from the root to the schema at hand.
	path []step
}

// step is a schema, and the keyword of its parent that holds it.
type step struct {
	keyword string
	schema  *tree.Node
}

// walkSchemas calls visit on every object schema of the tool, parents first.
func walkSchemas(pass *lint.Pass, tool *lint.Tool, visit func(*walker, *tree.Node)) {
	if tool.Shape.NoSchema {
		return
	}
	w := &walker{pass: pass, tool: tool, root: tool.InputSchema, path: make([]step, 0, 4)}
	w.walk(w.root, visit)
	w.root, w.output = tool.OutputSchema, true
	w.walk(w.root, visit)
}

func (w *walker) walk(s *tree.Node, visit func(*walker, *tree.Node)) {
	if !s.Is(tree.Object) {
		return
	}
	visit(w, s)
	for _, member := range s.Children {
		if member.Kind < tree.Array || !member.Known() {
			continue
		}
		for _, inner := range subschemas(member) {
			w.path = append(w.path, step{member.Key, inner})
			w.walk(inner, visit)
			w.path = w.path[:len(w.path)-1]
		}
		if member.Kind == tree.Object && valueOf(member.Key) == schema.Schema {
			w.path = append(w.path, step{member.Key, member})
			w.walk(member, visit)
			w.path = w.path[:len(w.path)-1]
		}
	}
}

// subschemas returns the schemas of a keyword that holds several.
func subschemas(member *tree.Node) []*tree.Node {
	switch value := valueOf(member.Key); {
	case value == schema.SchemaMap:
		return member.Members()
	case value == schema.SchemaList, member.Key == "items":
		return member.Items()
	}
	return nil
}

func valueOf(key string) schema.Value {
	if keyword := schema.Lookup(key); keyword != nil {
		return keyword.Value
	}
	return schema.Any
}

func (w *walker) atRoot() bool { return len(w.path) == 0 }

// via returns the keyword that holds the schema at hand.
func (w *walker) via() string {
	if w.atRoot() {
		return ""
	}
	return w.path[len(w.path)-1].keyword
}

// parent returns the schema that holds the one at hand.
func (w *walker) parent() *tree.Node {
	if len(w.path) < 2 {
		return w.root
	}
	return w.path[len(w.path)-2].schema
}

// inBranch reports whether the schema at hand may only add to what another says of the same value.
func (w *walker) inBranch() bool {
	return slices.ContainsFunc(w.path, func(s step) bool { return isBranch(s.keyword) })
}

func isBranch(keyword string) bool {
	switch keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas":
		return true
	}
	return false
}

// subject names the schema at hand for a message: `"filter.tags[]"`, or "the input schema".
func (w *walker) subject() string {
	name := ""
	for _, step := range w.path {
		switch step.keyword {
		case "properties", "$defs", "definitions":
			name += "." + step.schema.Key
		case "items", "prefixItems":
			name += "[]"
		case "additionalProperties", "patternProperties":
			name += ".*"
		}
	}
	switch name = strings.TrimPrefix(name, "."); {
	case name == "" && w.output:
		return "the output schema"
	case name == "":
		return "the input schema"
	case w.output:
		return "output " + quote(name)
	}
	return quote(name)
}

// report records a finding about the guilty node, or about the nearest one that the author wrote.
func (w *walker) report(guilty tree.Span, f lint.Finding) {
	for i := len(w.path) - 1; guilty.File == nil && i >= 0; i-- {
		guilty = w.path[i].schema.Label()
	}
	if f.Span = guilty; !w.output && !w.atRoot() && w.path[0].keyword == "properties" {
		f.Param = w.path[0].schema.Key
	}
	w.pass.Report(f)
}

// label names the schema at hand in the source.
func (w *walker) label() tree.Span {
	if w.atRoot() {
		return w.root.Label()
	}
	return w.path[len(w.path)-1].schema.Label()
}

// upperTypes reports whether the tool may spell types as Gemini does.
func (w *walker) upperTypes() bool { return w.tool.Shape.Provider == providers.Gemini }

// spell returns a type's name in the letter case of the root's.
func (w *walker) spell(typeName string) string {
	if w.root.Get("type").Str() == "OBJECT" && w.upperTypes() {
		return strings.ToUpper(typeName)
	}
	return typeName
}

// longestQuote keeps a message on one readable line, whatever the file holds.
const longestQuote = 80

func quote(text string) string {
	if len(text) > longestQuote {
		text = strings.ToValidUTF8(text[:longestQuote], "") + "…"
	}
	return strconv.Quote(text)
}

func fix(title string, intents ...lint.Intent) []lint.Fix {
	return []lint.Fix{{Title: title, Intents: intents}}
}

func safeFix(title string, intents ...lint.Intent) []lint.Fix {
	return []lint.Fix{{Title: title, Safe: true, Intents: intents}}
}

// series joins words as in a sentence.
func series(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}
