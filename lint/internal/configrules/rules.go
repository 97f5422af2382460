// Package configrules holds the rules for hosts' configs.
package configrules

import "github.com/mcpvet/mcpvet/lint"

// All returns the package's rules, in the order of the manual.
func All() []*lint.Rule {
	return []*lint.Rule{
		rootKey(), valueType(), transportInvalid(), commandHasArgs(), launchUnreviewed(), launchChanged(),
	}
}
