// Package schemarules holds the rules on what the protocol, providers and hosts refuse in a tool.
package schemarules

import "github.com/mcpvet/mcpvet/lint"

// All returns the package's rules, in the order of the manual.
func All() []*lint.Rule {
	return []*lint.Rule{}
}
