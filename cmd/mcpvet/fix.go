package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcpvet/mcpvet/internal/atomicfile"
	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/internal/fixer"
	"github.com/mcpvet/mcpvet/internal/report"
	"github.com/mcpvet/mcpvet/internal/syntax"
	"github.com/mcpvet/mcpvet/lint"
)

// mend fixes a source, or shows how it would. The result holds the findings of what is then stored.
func (c *checker) mend(a *app, in *inputs, src *source) (checked, error) {
	before := checked{doc: src.doc, findings: in.findings(src, src.doc)}
	after := before
	wanted := func() []lint.Finding {
		level := c.level()
		return slices.DeleteFunc(slices.Clone(after.findings), func(f lint.Finding) bool {
			return f.Severity < level || src.doc.Kind != lint.SettingsFile && in.underFaultySettings(f.Span.File.Path)
		})
	}
	changes, err := fixer.Settle(wanted(), c.unsafe, func(edited map[string]string) ([]lint.Finding, error) {
		doc, err := src.reread(edited)
		if err != nil {
			return nil, err
		}
		after = checked{doc: doc, findings: in.findings(src, doc)}
		return wanted(), nil
	})
	if err != nil && src.doc.File != nil {
		err = fmt.Errorf("%s: %w", src.doc.File.Path, err)
	}
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		if c.diff {
			before.diff += report.Diff(src.doc, display.Path(a.dir, path), changes[path].Before, changes[path].After)
		} else if writeErr := src.store(path, changes[path]); writeErr != nil {
			err = errors.Join(err, writeErr)
		} else {
			before.fixed++
		}
	}
	if before.fixed == 0 || before.fixed < len(changes) {
		return before, err
	}
	after.fixed = before.fixed
	return after, err
}

// underFaultySettings reports whether a slip, such as a misspelt "exclude", may be all that exposes the file to fixes.
func (in *inputs) underFaultySettings(path string) bool {
	settings := in.ws.SettingsDocument(filepath.Dir(path))
	return settings != nil && len(settings.Faults) > 0
}

func (src *source) store(path string, change fixer.Change) error {
	if src.doc.Kind == lint.GoSource {
		return atomicfile.Replace(path, []byte(change.Before), []byte(change.After))
	}
	return atomicfile.Replace(path, src.stored, syntax.Encode(change.After, src.stored))
}
