// Package baseline records the findings that a project has accepted for now.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// DefaultPath is where a project keeps its baseline.
var DefaultPath = filepath.Join(".mcpvet", "baseline.json")

const version = 1

// Key identifies a finding by what outlasts moved lines, reformatting and reworded messages.
type Key struct {
	File   string `json:"file"`
	Rule   string `json:"rule"`
	Server string `json:"server,omitempty"`
	Tool   string `json:"tool,omitempty"`
	Param  string `json:"param,omitempty"`
	// Member is the key of the innermost member that holds the finding. Go source has none.
	Member string `json:"member,omitempty"`
}

// KeyOf identifies a finding of doc, whose file is known by the name given.
func KeyOf(doc *lint.Document, f lint.Finding, file string) Key {
	// JSON cannot store other bytes, and an entry that comes back changed accepts nothing.
	valid := func(text string) string { return strings.ToValidUTF8(text, "\ufffd") }
	return Key{valid(filepath.ToSlash(file)), f.Rule, valid(f.Server), valid(f.Tool), valid(f.Param), valid(doc.Mask(memberAt(doc.Root, f.Span)))}
}

func memberAt(node *tree.Node, span tree.Span) (key string) {
	for node != nil {
		// Children are in source order, but for TOML's tables, where the search may stop early.
		at, _ := slices.BinarySearchFunc(node.Children, span.Start, func(child *tree.Node, start int) int {
			return cmp.Or(cmp.Compare(child.Label().Start, start), -1)
		})
		if at == 0 {
			break
		}
		if node = node.Children[at-1]; span.Start >= node.Span.End && !node.KeySpan.Contains(span) {
			break
		}
		key = cmp.Or(node.Key, key)
	}
	return key
}

// Entry is one line of the file. It accepts Count findings of its key, at its level or below.
type Entry struct {
	Key
	Level lint.Severity `json:"level"`
	Count int           `json:"count"`
}

// Baseline is a set of accepted findings.
type Baseline struct {
	Path    string
	Entries map[Key]Entry
}

// New returns an empty baseline that is to be kept at path, which is absolute.
func New(path string) *Baseline { return &Baseline{path, map[Key]Entry{}} }

// Decode reads data, the content of the baseline at path, which is absolute.
func Decode(path string, data []byte) (*Baseline, error) {
	var file struct {
		Version  int     `json:"version"`
		Findings []Entry `json:"findings"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file)
	switch {
	case file.Version > version:
		return nil, fmt.Errorf("%s: the baseline has format %d, and this mcpvet reads format %d: upgrade it", path, file.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s: not a baseline: %w\nmend it, or delete it and run \"mcpvet baseline\"", path, err)
	case file.Version < 1:
		return nil, fmt.Errorf("%s: not a baseline: it has no version", path)
	}
	b := New(path)
	for _, entry := range file.Findings {
		b.Add(entry)
	}
	return b, nil
}

// Root returns the folder that the entries' files start from.
func (b *Baseline) Root() string {
	dir := filepath.Dir(b.Path)
	if filepath.Base(dir) == filepath.Dir(DefaultPath) {
		return filepath.Dir(dir)
	}
	return dir
}

// PathOf returns where the file of an entry is.
func (b *Baseline) PathOf(key Key) string {
	return filepath.Join(b.Root(), filepath.FromSlash(key.File))
}

// EntryOf returns the entry that would accept a finding of doc.
func (b *Baseline) EntryOf(doc *lint.Document, f lint.Finding) Entry {
	file, err := filepath.Rel(b.Root(), f.Span.File.Path)
	if err != nil {
		file = f.Span.File.Path
	}
	return Entry{KeyOf(doc, f, file), f.Severity, 1}
}

// Add accepts the entry's findings too.
func (b *Baseline) Add(entry Entry) {
	known := b.Entries[entry.Key]
	b.Entries[entry.Key] = Entry{entry.Key, max(known.Level, entry.Level), known.Count + entry.Count}
}

// Matcher returns a function that reports whether a finding of doc is accepted, using up the entries' counts.
func (b *Baseline) Matcher(doc *lint.Document) func(lint.Finding) bool {
	used := map[Key]int{}
	return func(f lint.Finding) bool {
		key := b.EntryOf(doc, f).Key
		entry := b.Entries[key]
		if used[key] >= entry.Count || f.Severity > entry.Level {
			return false
		}
		used[key]++
		return true
	}
}

// Len returns how many findings are accepted.
func (b *Baseline) Len() (findings int) {
	for _, entry := range b.Entries {
		findings += entry.Count
	}
	return findings
}

// Encode returns the file's content: sorted, with an entry a line, so that it diffs and merges well.
func (b *Baseline) Encode() ([]byte, error) {
	out := fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"findings\": [", version)
	for i, key := range slices.SortedFunc(maps.Keys(b.Entries), compareKeys) {
		line, err := json.Marshal(b.Entries[key])
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "\n    %s", line)
	}
	return append(out, "\n  ]\n}\n"...), nil
}

func compareKeys(a, b Key) int {
	return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Server, b.Server), strings.Compare(a.Tool, b.Tool),
		strings.Compare(a.Param, b.Param), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Member, b.Member))
}
