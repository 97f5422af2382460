package report

import (
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/internal/secret"
	"github.com/mcpvet/mcpvet/lint"
)

// Diff returns a unified diff of one of doc's files. With a secret or a control character
// in its lines it is for reading only, and does not apply as a patch.
func Diff(doc *lint.Document, path, before, after string) string {
	path = display.Text(filepath.ToSlash(path))
	var out strings.Builder
	for line := range strings.Lines(udiff.Unified("a/"+path, "b/"+path, before, after)) {
		text := strings.TrimRight(line, "\r\n")
		fields := strings.Split(mask(doc, text), "\t")
		for n, field := range fields {
			fields[n] = display.Escape(field)
		}
		out.WriteString(display.Opening(strings.Join(fields, "\t")) + line[len(text):])
	}
	return out.String()
}

// mask hides the secrets that the document is known to hold, and any that text itself shows.
func mask(doc *lint.Document, text string) string { return secret.Mask(doc.Mask(text)) }
