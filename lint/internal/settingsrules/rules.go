// Package settingsrules declares the rules on mcpvet's own settings and suppressions.
// Their findings come from the settings' reader and from the engine.
package settingsrules

import "github.com/mcpvet/mcpvet/lint"

// All returns the package's rules, in the order of the manual.
func All() []*lint.Rule { return []*lint.Rule{settingsInvalid, ignoreUnused} }
