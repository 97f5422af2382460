// Package gitignore tells which files git leaves out, from the checkout alone and without running git.
package gitignore

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Matcher remembers the ignore files that it has read. The zero Matcher is ready, and safe for concurrent use.
type Matcher struct {
	mu      sync.Mutex
	folders map[string]*folder
}

type folder struct {
	// segments lead from the top of the checkout, or of the file system outside one.
	segments []string
	patterns []gitignore.Pattern
	ignored  bool
	index    func() []byte // nil outside a checkout
}

// Ignores reports whether git would leave out the file at path, which is absolute.
// A file that is already tracked is not ignored, whatever the patterns say.
func (m *Matcher) Ignores(path string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	parent := m.folder(filepath.Dir(path))
	segments := parent.child(filepath.Base(path))
	if !parent.ignored && !gitignore.NewMatcher(parent.patterns).Match(segments, false) {
		return false
	}
	return parent.index == nil || !tracks(parent.index(), strings.Join(segments, "/"))
}

// InCheckout reports whether the file at path, which is absolute, lies in a git checkout.
func (m *Matcher) InCheckout(path string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.folder(filepath.Dir(path)).index != nil
}

// tracks looks for an entry of git's index, where a path follows the low byte of its length and ends in NUL.
func tracks(index []byte, path string) bool {
	return bytes.Contains(index, append([]byte{byte(len(path))}, path+"\x00"...))
}

func (f *folder) child(name string) []string { return append(slices.Clip(f.segments), name) }

func (m *Matcher) folder(dir string) *folder {
	if known := m.folders[dir]; known != nil {
		return known
	}
	here := &folder{}
	git := filepath.Join(dir, ".git")
	if _, err := os.Lstat(git); err == nil {
		here.patterns = readPatterns(filepath.Join(git, "info", "exclude"), nil)
		here.index = sync.OnceValue(func() []byte { return readRegular(filepath.Join(git, "index")) })
	} else if above := filepath.Dir(dir); above != dir {
		parent := m.folder(above)
		*here = *parent
		here.segments = parent.child(filepath.Base(dir))
		here.ignored = parent.ignored || gitignore.NewMatcher(parent.patterns).Match(here.segments, true)
	}
	if !here.ignored {
		here.patterns = append(slices.Clip(here.patterns), readPatterns(filepath.Join(dir, ".gitignore"), here.segments)...)
	}
	if m.folders == nil {
		m.folders = map[string]*folder{}
	}
	m.folders[dir] = here
	return here
}

func readPatterns(path string, domain []string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(strings.TrimPrefix(string(readRegular(path)), "\ufeff")) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

// readRegular returns nothing for a file that git would not read either.
func readRegular(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}
