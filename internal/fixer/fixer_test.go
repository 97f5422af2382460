package fixer

import (
	"errors"
	"testing"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/read"
)

const (
	path  = "/project/tools.json"
	start = `{"name": "a", "inputSchema": {}}`
)

// lengthen finds fault with a name of fewer letters than least, and adds one letter a round.
func lengthen(text string, least int) []lint.Finding {
	rule := &lint.Rule{Name: "short", Tool: func(pass *lint.Pass, tool *lint.Tool) {
		if name := tool.Name.Str(); len(name) < least {
			pass.Report(lint.Finding{Fixes: []lint.Fix{{Safe: true, Intents: []lint.Intent{lint.Replace{Node: tool.Name, Value: name + "a"}}}}})
		}
	}}
	return (&lint.Linter{Rules: []*lint.Rule{rule}}).Check(read.File(path, []byte(text), read.Options{}))
}

func TestSettle(t *testing.T) {
	for name, c := range map[string]struct {
		least, breaksAt int
		want            Change
		fails           bool
	}{
		"several rounds":           {least: 4, want: Change{start, `{"name": "aaaa", "inputSchema": {}}`}},
		"a round breaks the file":  {least: 4, breaksAt: 2, want: Change{start, `{"name": "aa", "inputSchema": {}}`}, fails: true},
		"the fixes go on for ever": {least: 2 * maxRounds, fails: true},
		"nothing to do":            {least: 1},
	} {
		round := 0
		changes, err := Settle(lengthen(start, c.least), false, func(edited map[string]string) ([]lint.Finding, error) {
			if round++; round == c.breaksAt {
				return nil, errors.New("broken")
			}
			return lengthen(edited[path], c.least), nil
		})
		if changes[path] != c.want || (err != nil) != c.fails {
			t.Errorf("%s: got %q, %v", name, changes, err)
		}
	}
}
