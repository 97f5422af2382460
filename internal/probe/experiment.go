package probe

import (
	"fmt"
	"strings"

	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/lint"
)

// Trial is the test of one tool's claim to be read-only.
type Trial struct {
	Tool    *lint.Tool
	Effects []lint.Effect
	// Failure says why no call succeeded, and is "" if one did.
	Failure string
}

// Experiment is the outcome of [Probe.Falsify].
type Experiment struct {
	Trials []Trial
	// Caveats say what could not be watched or arranged.
	Caveats []string
}

// String tells, in lines, what was and was not tested.
func (e *Experiment) String() string {
	if len(e.Trials) == 0 {
		return "no tool claims readOnlyHint, so none was called"
	}
	var untested []string
	active := 0
	for _, trial := range e.Trials {
		if len(trial.Effects) > 0 {
			active++
		} else if trial.Failure != "" {
			untested = append(untested, fmt.Sprintf("%q is untested: %s", trial.Tool.Name.Str(), trial.Failure))
		}
	}
	lines := []string{fmt.Sprintf("called %s with readOnlyHint: %d with effects, %d with none seen, %d untested",
		display.Count(len(e.Trials), "tool"), active, len(e.Trials)-active-len(untested), len(untested))}
	return strings.Join(append(append(lines, untested...), e.Caveats...), "\n")
}
