// Package read turns configs, manifests, tool files and settings into documents for the rules.
package read

import (
	"path/filepath"

	"github.com/mcpvet/mcpvet/internal/syntax"
	"github.com/mcpvet/mcpvet/lint"
)

// Options say what a file's path and text do not.
type Options struct {
	// Host is the ID of the host that reads the file, if it is a config. With "", the path tells.
	Host string
	// Named is set for a file that the user asked for by name, which is read whatever its extension.
	Named bool
}

// File reads data, the content of the file at path. The path tells a config, and the content a tool file.
// A file that is neither is [lint.Unrelated], broken or not.
func File(path string, data []byte, options Options) *lint.Document {
	if filepath.Base(path) == lint.SettingsName {
		doc := syntax.Parse(path, data, settingsDialect)
		doc.Kind = lint.SettingsFile
		return doc
	}
	if doc := readConfig(path, data, options); doc != nil {
		return doc
	}
	if doc := readTools(path, data, options); doc != nil {
		return doc
	}
	return &lint.Document{}
}

// Candidate reports whether [File] could make something of a file that was not named, by its path alone.
func Candidate(path string) bool {
	return filepath.Base(path) == lint.SettingsName || mayHoldTools(path) || KnownConfig(path)
}

var settingsDialect = syntax.Dialect{Reader: "mcpvet", Comments: syntax.Accepted, TrailingCommas: syntax.Accepted, BOM: syntax.Accepted}
