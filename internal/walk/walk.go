// Package walk finds the files and Go modules to check under a folder.
package walk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// skipped folders hold other people's files, or fixtures.
var skipped = []string{".git", "node_modules", "vendor", "site-packages", "testdata"}

// Found is what lies under a folder. Paths are sorted.
type Found struct {
	Files []string
	// Modules are the folders that hold a go.mod.
	Modules []string
	// LooseGo is set when Go files lie outside those modules, as when the folder is inside one.
	LooseGo bool
	Errors  []error
}

// Folder walks root, and keeps the files that keep accepts. It does not follow links to folders.
func Folder(root string, keep func(path string) bool) Found {
	var found Found
	found.walk(root, keep, false)
	slices.Sort(found.Files)
	slices.Sort(found.Modules)
	return found
}

func (f *Found) walk(dir string, keep func(string) bool, inModule bool) {
	entries, err := readDir(dir)
	if err != nil {
		f.Errors = append(f.Errors, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "go.mod" && !e.IsDir() }) {
		f.Modules, inModule = append(f.Modules, dir), true
	}
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir():
			if !slices.Contains(skipped, name) {
				f.walk(prefix+name, keep, inModule)
			}
		case strings.HasSuffix(name, ".go"):
			f.LooseGo = f.LooseGo || !inModule
		case keep(prefix+name) && isRegular(prefix+name, entry):
			f.Files = append(f.Files, prefix+name)
		}
	}
}

// readDir spares the sorting of os.ReadDir.
func readDir(dir string) ([]fs.DirEntry, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return file.ReadDir(-1)
}

// isRegular passes over pipes, devices and dangling links, which are nobody's config.
func isRegular(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Reaches reports whether a walk of root would come to path.
func Reaches(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative) &&
		!slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), func(name string) bool { return slices.Contains(skipped, name) })
}
