package schemarules

import (
	"slices"
	"strconv"
	"strings"
	"sync"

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
	// bare is set for a root whose keys are parameters, and no keywords. It is visited alone.
	bare bool
	// path leads from the root to the schema at hand.
	path []step
	// room holds a path of the usual length.
	room [6]step
	// These keep the work on a schema of thousands of properties linear.
	index    schema.Index
	required map[*tree.Node]nameSet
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
	w := walkers.Get().(*walker)
	w.pass, w.tool, w.root, w.path = pass, tool, tool.InputSchema, w.room[:0]
	w.walk(w.root, visit)
	w.root, w.output = tool.OutputSchema, true
	w.walk(w.root, visit)
	*w = walker{}
	walkers.Put(w)
}

// walkers spares an allocation for each tool and rule.
var walkers = sync.Pool{New: func() any { return new(walker) }}

func (w *walker) walk(s *tree.Node, visit func(*walker, *tree.Node)) {
	if !s.Is(tree.Object) {
		return
	}
	if w.atRoot() {
		w.bare = isBareParams(s)
	}
	if visit(w, s); w.bare {
		return
	}
	for _, member := range s.Children {
		if member.Kind < tree.Array || !member.Known() {
			continue
		}
		switch value := valueOf(member.Key); {
		case member.Kind == tree.Object && value == schema.Schema:
			w.enter(member.Key, member, visit)
		case member.Kind == tree.Object && value == schema.SchemaMap, member.Kind == tree.Array && (value == schema.SchemaList || member.Key == "items"):
			for _, inner := range member.Children {
				w.enter(member.Key, inner, visit)
			}
		}
	}
}

func (w *walker) enter(keyword string, inner *tree.Node, visit func(*walker, *tree.Node)) {
	w.path = append(w.path, step{keyword, inner})
	w.walk(inner, visit)
	w.path = w.path[:len(w.path)-1]
}

// isBareParams recognises a root that lists its parameters with no object schema around them.
func isBareParams(root *tree.Node) bool {
	declared := root.Get("type")
	return (declared == nil || declared.Is(tree.Object)) && !hasAny(root, "properties", "items", "additionalProperties", "$ref", "anyOf", "oneOf", "allOf") &&
		slices.ContainsFunc(root.Children, looksLikeParam)
}

// looksLikeParam reports whether a schema's member is a schema itself, under a key that takes none.
func looksLikeParam(member *tree.Node) bool {
	if !member.Is(tree.Object) || typesOf(member) == 0 || strings.HasPrefix(member.Key, "x-") || member.Key == "example" || member.Key == "additionalItems" {
		return false
	}
	keyword := schema.Lookup(member.Key)
	return keyword == nil || keyword.Value == schema.String || keyword.Value == schema.Types
}

func valueOf(key string) schema.Value {
	if keyword := schema.Lookup(key); keyword != nil {
		return keyword.Value
	}
	return schema.Any
}

func (w *walker) resolve(ref string) *tree.Node { return w.index.Resolve(w.root, ref) }

// isListedRequired reports whether s, the schema at hand, is a property that its object requires.
func (w *walker) isListedRequired(s *tree.Node) bool {
	if w.via() != "properties" {
		return false
	}
	list := w.parent().Get("required")
	names, known := w.required[list]
	if !known {
		if names = textSet(list); names.many != nil {
			if w.required == nil {
				w.required = map[*tree.Node]nameSet{}
			}
			w.required[list] = names
		}
	}
	return names.has(s.Key)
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
	if len(w.path) == 1 && w.via() == "properties" && !w.output {
		return quote(w.path[0].schema.Key)
	}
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
