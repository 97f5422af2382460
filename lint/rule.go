package lint

import (
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/traits"
)

// Rule is one check with its documentation. Any of its three functions may be nil.
type Rule struct {
	// Name is lower case with hyphens, and names the fault.
	Name string
	// Severity is the level of findings that set none.
	Severity Severity
	// Summary says in one line, without a full stop, what the rule finds.
	Summary string
	// Doc is Markdown: the harm, the limits, and when the fix is risky.
	Doc string
	// Bad and Good are examples, as txtar archives: the rule reports the first and not the second.
	// Files under home/ are the user's own. A section named "$ mcpvet ARGS" runs that command.
	Bad, Good string
	Options   []Option
	// Pinned rules protect the user from a repository, so settings and comments cannot silence them.
	Pinned bool

	Document func(*Pass)
	Server   func(*Pass, *Server)
	Tool     func(*Pass, *Tool)
}

// Option is a threshold or word list that settings can change.
type Option struct {
	Name, Doc string
	// Default is an int or a []string, and gives the option its type.
	Default any
}

// Pass is one run of the rules over one document.
type Pass struct {
	Document *Document
	Settings *Settings

	rule     *Rule
	scope    *scope
	scopes   scopes
	tool     *Tool
	server   *Server
	traits   map[traitsKey]traits.Traits
	findings []Finding
}

type traitsKey struct {
	tool   *Tool
	hinted bool
}

// Report records a finding. The rule's name and level, and the tool or server at hand, are filled in.
func (p *Pass) Report(f Finding) {
	f.Rule = p.rule.Name
	if f.Tool == "" && p.tool != nil {
		f.Tool = p.tool.Name.Str()
	}
	if f.Server == "" && p.server != nil {
		f.Server = p.server.Name
	} else if f.Server == "" {
		f.Server = p.Document.Listed
	}
	if f.Span.File == nil {
		f.Span = p.subjectSpan()
	}
	if f.Span.File == nil {
		return // Nothing that the author wrote is at fault.
	}
	if f.Severity = p.scopes.of(f.Span.File).level(p.rule, f.Severity); f.Severity == Off {
		return
	}
	f.Message, f.Remedy = p.fitToShow(f.Message), p.fitToShow(f.Remedy)
	f.Fixes = slices.Clone(f.Fixes)
	for i := range f.Fixes {
		f.Fixes[i].Title = p.fitToShow(f.Fixes[i].Title)
		f.Fixes[i].renderer = p.Document.Renderer
	}
	p.findings = append(p.findings, f)
}

// maxMessage bounds a message in bytes, whatever it quotes.
const maxMessage = 1000

// fitToShow masks secrets, and cuts the middle out of a text that is too long.
func (p *Pass) fitToShow(text string) string {
	if text = p.Document.Mask(text); len(text) > maxMessage {
		return strings.ToValidUTF8(text[:maxMessage/2]+"…"+text[len(text)-maxMessage/2:], "")
	}
	return text
}

// Profile returns the profile in force at the tool or file at hand.
func (p *Pass) Profile() Profile { return p.scope.profile }

// Int returns the value of one of the rule's integer options.
func (p *Pass) Int(option string) int {
	value, _ := p.scope.option(p.rule, option).(int)
	return value
}

// Strings returns the value of one of the rule's list options.
func (p *Pass) Strings(option string) []string {
	value, _ := p.scope.option(p.rule, option).([]string)
	return value
}

// Traits returns what the tool is, by its chosen hints and else by its name and description.
func (p *Pass) Traits(tool *Tool) traits.Traits { return p.cachedTraits(tool, tool.Hints()) }

// InferredTraits returns what the tool's name and description alone say.
func (p *Pass) InferredTraits(tool *Tool) traits.Traits { return p.cachedTraits(tool, traits.Hints{}) }

func (p *Pass) cachedTraits(tool *Tool, hints traits.Hints) traits.Traits {
	key := traitsKey{tool, hints != traits.Hints{}}
	found, ok := p.traits[key]
	if !ok {
		found = p.Settings.Verbs.Of(traits.Tool{Name: tool.Name.Str(), Description: tool.Description.Str(), Hints: hints})
		p.traits[key] = found
	}
	return found
}
