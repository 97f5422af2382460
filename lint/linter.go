// Package lint is the model and the engine: documents of servers and tools, rules over them,
// and the findings and fixes that rules give.
//
// Package read makes documents from files and package analyzer from Go source; package rules
// holds the built-in rules. Nothing here does I/O.
package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint/tree"
	"github.com/mcpvet/mcpvet/traits"
)

// Linter runs rules. Add and remove them in Rules, and retune them in Settings.
// It is safe for concurrent use.
type Linter struct {
	Rules []*Rule
	// Settings may be nil, for the defaults.
	Settings *Settings
}

// Check returns the document's findings that are not suppressed, in order of position.
func (l *Linter) Check(doc *Document) []Finding {
	if doc.Kind == Unrelated {
		return nil
	}
	settings := cmp.Or(l.Settings, &Settings{})
	pass := &Pass{Document: doc, Settings: settings, scopes: newScopes(settings), traits: make(map[traitsKey]traits.Traits, len(doc.Tools))}
	for _, rule := range l.Rules {
		if settings.mayRun(rule) {
			pass.run(rule)
		}
	}
	findings := l.suppress(pass)
	slices.SortStableFunc(findings, CompareFindings)
	// A declaration that one tool reaches twice is still one place to edit.
	return slices.CompactFunc(findings, func(a, b Finding) bool { return CompareFindings(a, b) == 0 })
}

// Rule returns the rule of that name, or nil.
func (l *Linter) Rule(name string) *Rule {
	for _, rule := range l.Rules {
		if rule.Name == name {
			return rule
		}
	}
	return nil
}

// CompareFindings orders findings by file and position.
func CompareFindings(a, b Finding) int {
	if a.Span.File != b.Span.File {
		if order := strings.Compare(a.Span.File.Path, b.Span.File.Path); order != 0 {
			return order
		}
	}
	if a.Span.Start != b.Span.Start {
		return cmp.Compare(a.Span.Start, b.Span.Start)
	}
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
}

func (p *Pass) run(rule *Rule) {
	doc := p.Document
	p.rule, p.scope = rule, p.scopes.of(doc.File)
	for _, fault := range doc.Faults {
		if fault.Rule == rule.Name {
			p.Report(fault)
		}
	}
	if rule.Document != nil {
		rule.Document(p)
	}
	if rule.Server != nil {
		for _, p.server = range doc.Servers {
			rule.Server(p, p.server)
		}
	}
	p.server = nil
	if rule.Tool != nil {
		for _, p.tool = range doc.Tools {
			p.scope = p.scopes.of(p.subjectSpan().File)
			rule.Tool(p, p.tool)
		}
	}
	p.tool = nil
}

// subjectSpan is where a finding goes when the guilty value was not written anywhere.
func (p *Pass) subjectSpan() tree.Span {
	switch {
	case p.tool != nil && p.tool.Name != nil && p.tool.Name.Span.File != nil:
		return p.tool.Name.Span
	case p.tool != nil:
		return p.tool.Node.Label()
	case p.server != nil:
		return p.server.Node.Label()
	}
	return tree.Span{File: p.Document.File}
}
