// Package filerules holds the rules for any file.
package filerules

import "github.com/mcpvet/mcpvet/lint"

// All returns the package's rules, in the order of the manual.
func All() []*lint.Rule {
	return []*lint.Rule{syntaxRule, encoding, duplicateKey, unsafeKey, limitExceeded}
}

// mostFindings bounds what one rule says of one file.
const mostFindings = 100
