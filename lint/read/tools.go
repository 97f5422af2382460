package read

import "github.com/mcpvet/mcpvet/lint"

// mayHoldTools reports whether path has an extension that tool files have.
func mayHoldTools(path string) bool { return false }

// readTools returns nil unless the file holds tool definitions.
func readTools(path string, data []byte, options Options) *lint.Document { return nil }

// addTools finds the tools under doc.Root, and makes doc.Renderer write their shapes' own keys.
func addTools(doc *lint.Document) {}
