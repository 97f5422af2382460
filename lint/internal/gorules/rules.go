// Package gorules holds the rules that rest on a server's code.
package gorules

import "github.com/mcpvet/mcpvet/lint"

// All returns the package's rules, in the order of the manual.
func All() []*lint.Rule {
	return []*lint.Rule{}
}
