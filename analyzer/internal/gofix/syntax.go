package gofix

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// file is a Go file, parsed again.
type file struct {
	*tree.File
	syntax *ast.File
}

// file returns the Go file that holds a span, or nil.
func (r *Renderer) file(at tree.Span) *file {
	if at.File == nil || !strings.HasSuffix(at.File.Path, ".go") {
		return nil
	}
	f, parsed := r.files[at.File]
	if !parsed {
		if syntax, err := parser.ParseFile(token.NewFileSet(), at.File.Path, at.File.Text, parser.SkipObjectResolution); err == nil {
			f = &file{at.File, syntax}
		}
		r.files[at.File] = f
	}
	return f
}

func (f *file) offset(pos token.Pos) int { return int(pos - f.syntax.FileStart) }

func (f *file) between(from, to token.Pos) tree.Span {
	return tree.Span{File: f.File, Start: f.offset(from), End: f.offset(to)}
}

func (f *file) span(n ast.Node) tree.Span { return f.between(n.Pos(), n.End()) }

func (f *file) point(offset int) tree.Span {
	return tree.Span{File: f.File, Start: offset, End: offset}
}

// enclosing returns the syntax around a span, innermost first.
func (f *file) enclosing(at tree.Span) []ast.Node {
	nodes, _ := astutil.PathEnclosingInterval(f.syntax, f.syntax.FileStart+token.Pos(at.Start), f.syntax.FileStart+token.Pos(at.End))
	return nodes
}

// declaration returns the span of the top-level declaration around a span.
func (f *file) declaration(at tree.Span) tree.Span {
	for _, decl := range f.syntax.Decls {
		if span := f.span(decl); span.Contains(at) {
			return span
		}
	}
	return tree.Span{}
}

// syntaxAt returns the node of type T that covers just that span.
func syntaxAt[T ast.Node](r *Renderer, at tree.Span) (f *file, node T, ok bool) {
	if f = r.file(at); f != nil {
		for _, n := range f.enclosing(at) {
			if node, ok = n.(T); ok && f.span(n) == at {
				return f, node, true
			}
		}
	}
	return nil, node, false
}

func (f *file) lineStart(offset int) int { return strings.LastIndexByte(f.Text[:offset], '\n') + 1 }

func (f *file) startsLine(pos token.Pos) bool {
	return strings.TrimSpace(f.Text[f.lineStart(f.offset(pos)):f.offset(pos)]) == ""
}

func (f *file) newline() string {
	if strings.Contains(f.Text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// add puts elements at the end of a list in brackets, on lines of their own if the others have them.
func (p *plan) add(f *file, list []ast.Expr, closer token.Pos, elements ...string) bool {
	switch {
	case len(list) > 0 && f.startsLine(closer):
		start := f.lineStart(f.offset(closer))
		indent := f.Text[start:f.offset(closer)] + "\t"
		return p.edit(f.point(start), indent+strings.Join(elements, ","+f.newline()+indent)+","+f.newline())
	case len(list) == 0:
		return p.edit(f.between(closer, closer), strings.Join(elements, ", "))
	}
	last, separator := list[len(list)-1], ", "
	if f.startsLine(last.Pos()) {
		separator = "," + f.newline() + f.Text[f.lineStart(f.offset(last.Pos())):f.offset(last.Pos())]
	}
	return p.edit(f.between(last.End(), last.End()), separator+strings.Join(elements, separator))
}

// addArguments adds variadic arguments to a call.
func (p *plan) addArguments(f *file, call *ast.CallExpr, arguments ...string) bool {
	if !call.Ellipsis.IsValid() {
		return p.add(f, call.Args, call.Rparen, arguments...)
	}
	spread := call.Args[len(call.Args)-1]
	if inner, ok := spread.(*ast.CallExpr); ok && f.span(inner.Fun).Text() == "append" && !inner.Ellipsis.IsValid() {
		return p.add(f, inner.Args, inner.Rparen, arguments...)
	}
	return p.edit(f.span(spread), "append("+f.span(spread).Text()+", "+strings.Join(arguments, ", ")+")")
}

// keyed returns the value of a key of a literal, and whether all of its elements have keys.
func (f *file) keyed(literal *ast.CompositeLit, key string) (value ast.Expr, ok bool) {
	for _, element := range literal.Elts {
		pair, isPair := element.(*ast.KeyValueExpr)
		if !isPair {
			return nil, false
		}
		if f.span(pair.Key).Text() == key {
			value = pair.Value
		}
	}
	return value, true
}

// setKeys gives keys of a literal their values, which come in turn.
func (p *plan) setKeys(f *file, literal *ast.CompositeLit, pairs ...string) bool {
	var added []string
	for pair := range slices.Chunk(pairs, 2) {
		old, ok := f.keyed(literal, pair[0])
		if !ok || pair[1] == "" {
			return false
		}
		if old == nil {
			added = append(added, pair[0]+": "+pair[1])
		} else if !isConstantExpression(old) || !p.edit(f.span(old), pair[1]) {
			return false
		}
	}
	return added == nil || p.add(f, literal.Elts, literal.Rbrace, added...)
}

// isConstantExpression reports whether taking e away leaves no variable unused: it is a literal, or a call on literals.
func isConstantExpression(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		return slices.Contains([]string{"true", "false", "nil", "bool"}, e.Name)
	case *ast.CallExpr:
		return !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return !isConstantExpression(arg) })
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { return !isConstantExpression(element) })
	}
	return false
}

// importName returns what the file calls a package, or "" if it does not import it.
func (f *file) importName(importPath string) string {
	for _, spec := range f.syntax.Imports {
		switch {
		case spec.Path.Value != strconv.Quote(importPath):
		case spec.Name == nil:
			return path.Base(importPath)
		case spec.Name.Name != "_":
			return spec.Name.Name
		}
	}
	return ""
}

// qualifier returns what goes before a name of the package, which it imports if need be.
func (p *plan) qualifier(f *file, importPath string) string {
	name := f.importName(importPath)
	if name == "." {
		return ""
	}
	if name == "" {
		spec := strconv.Quote(importPath)
		if name = path.Base(importPath); f.usesName(name) {
			name += "pkg"
			spec = name + " " + spec
		}
		if edit := f.importEdit(importPath, spec); !slices.Contains(p.imports, edit) {
			p.imports = append(p.imports, edit)
		}
	}
	return name + "."
}

func (f *file) usesName(name string) bool {
	for n := range ast.Preorder(f.syntax) {
		if ident, ok := n.(*ast.Ident); ok && ident.Name == name {
			return true
		}
	}
	return false
}

// importEdit adds an import where gofmt would sort it, among the last of its kind: standard or not.
func (f *file) importEdit(importPath, spec string) lint.Edit {
	isStandard := func(quoted string) bool {
		first, _, _ := strings.Cut(quoted, "/")
		return !strings.Contains(first, ".")
	}
	quoted, imports := strconv.Quote(importPath), f.syntax.Imports
	anchor := len(imports) - 1
	for i, other := range imports {
		if isStandard(other.Path.Value) == isStandard(quoted) {
			anchor = i
		}
	}
	if anchor < 0 {
		return lint.Edit{Span: f.between(f.syntax.Name.End(), f.syntax.Name.End()), Text: f.newline() + f.newline() + "import " + spec}
	}
	lineOf := func(i int) (start, end int) {
		end = f.offset(imports[i].End())
		return f.lineStart(f.offset(imports[i].Pos())), end + strings.IndexByte(f.Text[end:], '\n') + 1
	}
	_, at := lineOf(anchor)
	if !f.startsLine(imports[anchor].Pos()) {
		return lint.Edit{Span: f.point(at), Text: "import " + spec + f.newline()}
	}
	for i := anchor; i >= 0 && imports[i].Path.Value > quoted; i-- {
		start, end := lineOf(i)
		if end != at {
			break
		}
		at = start
	}
	return lint.Edit{Span: f.point(at), Text: "\t" + spec + f.newline()}
}

// tidy makes one edit of those in each declaration, with whatever gofmt then changes in it.
func (r *Renderer) tidy(edits []lint.Edit) (tidied []lint.Edit) {
	groups := map[tree.Span][]lint.Edit{}
	var order []tree.Span
	for _, edit := range edits {
		var decl tree.Span
		if f := r.file(edit.Span); f != nil {
			decl = f.declaration(edit.Span)
		}
		if groups[decl] == nil {
			order = append(order, decl)
		}
		groups[decl] = append(groups[decl], edit)
	}
	for _, decl := range order {
		if edit, ok := formatted(decl, groups[decl]); ok {
			tidied = append(tidied, edit)
		} else {
			tidied = append(tidied, groups[decl]...)
		}
	}
	return tidied
}

// formatted fails for a declaration that was not formatted before, which is left as its author has it.
func formatted(decl tree.Span, edits []lint.Edit) (lint.Edit, bool) {
	before := decl.Text()
	gofmt := func(text string) string {
		out, _ := format.Source([]byte(text)) // Nothing comes of an error.
		if strings.Contains(before, "\r\n") {
			return strings.ReplaceAll(string(out), "\n", "\r\n")
		}
		return string(out)
	}
	local := make([]lint.Edit, len(edits))
	for i, edit := range edits {
		local[i] = lint.Edit{Span: tree.Span{Start: edit.Span.Start - decl.Start, End: edit.Span.End - decl.Start}, Text: edit.Text}
	}
	if decl.File == nil || gofmt(before) != before {
		return lint.Edit{}, false
	}
	raw := lint.Apply(before, local)
	after := gofmt(raw)
	if after == "" || after == raw {
		return lint.Edit{}, false
	}
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start > 0 && (start < len(before) && !utf8.RuneStart(before[start]) || before[start-1] == '\r') {
		start--
	}
	for end < min(len(before), len(after))-start && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(before[len(before)-end]) {
		end--
	}
	return lint.Edit{Span: tree.Span{File: decl.File, Start: decl.Start + start, End: decl.End - end}, Text: after[start : len(after)-end]}, true
}
