package read

import "github.com/mcpvet/mcpvet/lint"

// KnownConfig reports whether some host reads a config at path.
func KnownConfig(path string) bool { return false }

// readConfig returns nil unless the file is a config or a manifest.
func readConfig(path string, data []byte, options Options) *lint.Document { return nil }
