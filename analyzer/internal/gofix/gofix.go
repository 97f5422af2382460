// Package gofix writes the intents of fixes as Go.
package gofix

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpvet/mcpvet/analyzer/internal/eval"
	"github.com/mcpvet/mcpvet/analyzer/internal/ir"
	"github.com/mcpvet/mcpvet/analyzer/internal/sdk"
	"github.com/mcpvet/mcpvet/analyzer/internal/wire"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// Tool is a tool with how its code made it.
type Tool struct {
	*lint.Tool
	// Type is the SDK's struct, and Made its literal or constructor call.
	Type *ir.Type
	Made *eval.Site
	// Inferred says that the official SDK made the schema from the type Input.
	Input    *ir.Type
	Inferred bool
}

// Renderer is the [lint.Renderer] of Go source. It is safe for concurrent use.
type Renderer struct {
	program  *ir.Program
	versions sdk.Versions
	sources  wire.Sources
	tools    []Tool

	mu    sync.Mutex
	files map[*tree.File]*file
	// uses lists the objects and arrays of all tools by where they were written, and makers the tools by the calls that made them.
	uses   map[tree.Span][]use
	makers map[tree.Span][]*Tool
}

type use struct {
	tool *Tool
	node *tree.Node
}

// New returns a renderer for the tools.
func New(program *ir.Program, versions sdk.Versions, sources wire.Sources, tools []Tool) *Renderer {
	return &Renderer{program: program, versions: versions, sources: sources, tools: tools}
}

func (r *Renderer) index() {
	if r.files != nil {
		return
	}
	r.files, r.uses, r.makers = map[*tree.File]*file{}, map[tree.Span][]use{}, map[tree.Span][]*Tool{}
	for i := range r.tools {
		tool := &r.tools[i]
		tool.Node.Walk(func(n *tree.Node) bool {
			if n.Span.File != nil {
				r.uses[n.Span] = append(r.uses[n.Span], use{tool, n})
			}
			return true
		})
		for site := tool.Made; site != nil; site = site.Caller {
			r.makers[site.At] = append(r.makers[site.At], tool)
		}
	}
}

// usesOf returns the values that the same code gave as n, in any tool.
func (r *Renderer) usesOf(n *tree.Node) []use {
	isPart := func(n *tree.Node) bool { return n.Parent != nil && n.Parent.Span == n.Span }
	return slices.DeleteFunc(slices.Clone(r.uses[n.Span]), func(u use) bool {
		return u.node.Kind != n.Kind || isPart(u.node) != isPart(n) || isPart(n) && u.node.Key != n.Key
	})
}

// Render implements [lint.Renderer]. The edits leave formatted code formatted.
func (r *Renderer) Render(intents []lint.Intent) ([]lint.Edit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, err := r.plan(intents, nil)
	if err != nil {
		return nil, err
	}
	return append(p.imports, r.tidy(p.edits)...), nil
}

// RenderAmong is Render for a fix that is applied at once with others, by a driver that formats the result.
// Fixes that must edit one place give the same edit.
func (r *Renderer) RenderAmong(intents, all []lint.Intent) ([]lint.Edit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, err := r.plan(intents, all)
	if err != nil {
		return nil, err
	}
	return append(p.imports, p.edits...), nil
}

// plan gathers the edits of one fix.
type plan struct {
	*Renderer
	edits, imports []lint.Edit
	// others are the intents of the fixes that are applied with this one.
	others []lint.Intent
}

// Stderr is how the text of an edit names standard error. The renderer imports its package.
const Stderr = "os.Stderr"

func (r *Renderer) plan(intents, others []lint.Intent) (*plan, error) {
	r.index()
	p := &plan{Renderer: r, others: others}
	if edits, ok := r.inText(intents); ok {
		p.imports = edits // They need no formatting either.
		return p, nil
	}
	for _, intent := range intents {
		if !p.carryOut(intent) {
			return nil, lint.ErrNoEdit
		}
	}
	for i, a := range p.edits {
		if slices.ContainsFunc(p.edits[:i], func(b lint.Edit) bool {
			return a.Span.File == b.Span.File && a.Span.Start < b.Span.End && b.Span.Start < a.Span.End
		}) {
			return nil, lint.ErrNoEdit
		}
	}
	return p, nil
}

func (p *plan) carryOut(intent lint.Intent) bool {
	switch intent := intent.(type) {
	case lint.Edit:
		if f := p.file(intent.Span); f != nil && strings.Contains(intent.Text, "("+Stderr) {
			intent.Text = strings.Replace(intent.Text, Stderr, p.qualifier(f, "os")+"Stderr", 1)
		}
		return p.edit(intent.Span, intent.Text)
	case lint.SetHints:
		at := slices.IndexFunc(p.tools, func(t Tool) bool { return t.Tool == intent.Tool })
		return at >= 0 && p.setHints(&p.tools[at], intent.Hints)
	case lint.SetEnum:
		if p.sources[intent.Schema.Span].TagEnum != nil {
			return p.setInferredEnum(intent)
		}
		return p.set(intent.Schema, "enum", intent.Values)
	case lint.Set:
		return p.set(intent.Object, intent.Key, intent.Value)
	case lint.Replace:
		return p.replace(intent.Node, intent.Value)
	case lint.Rename:
		return p.rename(intent.Member, intent.Key)
	case lint.Remove:
		return p.remove(intent.Node)
	case lint.Insert:
		return p.insert(intent)
	}
	return false
}

func (p *plan) edit(at tree.Span, text string) bool {
	if edit := (lint.Edit{Span: at, Text: text}); !slices.Contains(p.edits, edit) {
		p.edits = append(p.edits, edit)
	}
	return at.File != nil
}

// inText renders intents whose values all lie in one piece of JSON or YAML text.
func (r *Renderer) inText(intents []lint.Intent) ([]lint.Edit, bool) {
	var text *wire.Text
	var holder *tree.File
	ok := true
	original := func(n *tree.Node) *tree.Node {
		if n == nil {
			return nil
		}
		found := r.sources[n.Span].Text
		if ok = ok && found != nil && (text == nil || text.Renderer == found.Renderer); !ok {
			return nil
		}
		text, holder = found, n.Span.File
		return found.Node
	}
	moved := make([]lint.Intent, len(intents))
	for i, intent := range intents {
		switch in := intent.(type) {
		case lint.SetEnum:
			moved[i] = lint.SetEnum{Schema: original(in.Schema), Values: in.Values}
		case lint.Set:
			moved[i] = lint.Set{Object: original(in.Object), Key: in.Key, Value: in.Value, After: original(in.After)}
		case lint.Replace:
			moved[i] = lint.Replace{Node: original(in.Node), Value: in.Value}
		case lint.Rename:
			moved[i] = lint.Rename{Member: original(in.Member), Key: in.Key}
		case lint.Remove:
			moved[i] = lint.Remove{Node: original(in.Node)}
		case lint.Insert:
			moved[i] = lint.Insert{Array: original(in.Array), Index: in.Index, Values: in.Values}
		default:
			return nil, false
		}
	}
	if !ok || text == nil {
		return nil, false
	}
	edits, err := text.Renderer.Render(moved)
	for i, edit := range edits {
		edits[i].Span = tree.Span{File: holder, Start: text.Offset + edit.Span.Start, End: text.Offset + edit.Span.End}
		// In Go, the text must stand in a raw string and stay within it.
		if strings.HasSuffix(holder.Path, ".go") && (strings.Contains(edit.Text, "`") || holder.Text[text.Offset-1] != '`') {
			return nil, false
		}
	}
	return edits, err == nil
}
