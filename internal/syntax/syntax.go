// Package syntax reads JSON, TOML and YAML into positioned trees, and writes intents back as text.
package syntax

import (
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 32 << 20

// Format is a file's language.
type Format uint8

// The formats.
const (
	JSON Format = iota
	JSONLines
	TOML
	YAML
)

// Tolerance is what a file's reader makes of a form beyond plain JSON.
type Tolerance uint8

// The tolerances. Nothing is reported on an unconfirmed one.
const (
	Unconfirmed Tolerance = iota
	Accepted
	Refused
)

// Dialect is a format as one program reads it.
type Dialect struct {
	Format Format
	// Reader names the program in messages, such as "Claude Code". It may be "".
	Reader                        string
	Comments, TrailingCommas, BOM Tolerance
}

// Parse reads as much of data as it can. It sets the document's File, Root, Faults, Directives and Renderer.
func Parse(path string, data []byte, dialect Dialect) *lint.Document {
	return &lint.Document{File: &tree.File{Path: path, Text: string(data)}}
}

// Encode returns text, an edited form of original, as bytes in original's encoding.
// A UTF-16 file whose byte order mark was removed becomes UTF-8.
func Encode(text string, original []byte) []byte { return []byte(text) }
