package lint

import (
	"fmt"
	"slices"

	"github.com/mcpvet/mcpvet/lint/tree"
)

// Severity is how much a finding matters. The zero Severity leaves the choice to the rule.
type Severity uint8

const (
	// Off is the level of a rule that does not run.
	Off Severity = iota + 1
	// Info is advice.
	Info
	// Warning is likely harm, and the author would agree.
	Warning
	// Error will not work, or is unsafe.
	Error
)

var severityNames = []string{"", "off", "info", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText returns the level's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a level's name.
func (s *Severity) UnmarshalText(text []byte) error {
	level := slices.Index(severityNames, string(text))
	if level <= 0 {
		return fmt.Errorf("unknown level %q: want off, info, warning or error", text)
	}
	*s = Severity(level)
	return nil
}

// Finding is one fault.
type Finding struct {
	Rule     string
	Severity Severity
	// Message is one line that a reader can act on alone. It does not name the rule.
	Message string
	// Span is the smallest guilty piece of source.
	Span tree.Span
	// Server, Tool and Param name the subject, where they apply.
	Server, Tool, Param string
	// Remedy says what to do where no fix can do it.
	Remedy string
	// Fixes are alternatives, the preferred one first.
	Fixes   []Fix
	Related []Related
	// Program is the allowExec entry that would accept this finding, if there is one.
	Program string
}

// Related is another place that explains a finding: a twin, or a step of a call path.
type Related struct {
	Span    tree.Span
	Message string
}
