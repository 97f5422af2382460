package analyzer

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/mcpvet/mcpvet/analyzer/internal/ir"
	"github.com/mcpvet/mcpvet/analyzer/internal/sdk"
	"github.com/mcpvet/mcpvet/analyzer/internal/survey"
	"github.com/mcpvet/mcpvet/lint"
)

// ErrCompile is wrapped by the errors for Go code that does not compile.
var ErrCompile = errors.New("the Go code does not compile")

// UsesSDK reports whether the text of a go.mod file names an MCP SDK that this package knows.
func UsesSDK(goMod []byte) bool { return sdk.Mentioned(goMod) }

// Loader reads the tools of a Go module. It needs the go command.
//
// A Loader that is kept reads again only the packages that have changed, and their importers.
// Its fields must not change after the first Load.
type Loader struct {
	// Dir is the folder that holds go.mod.
	Dir string
	// Patterns name packages as the go command does. With none, all of the module is read.
	Patterns []string
	// Tags are build tags.
	Tags []string

	mu sync.Mutex
	// requirements is a digest of what decides the versions of dependencies.
	requirements [sha256.Size]byte
	fset         *token.FileSet
	// exports holds the path of each dependency's export data, and imported what has been read of it.
	exports  map[string]string
	imported map[string]*types.Package
	units    map[string]*unit
}

// Load returns the document of the module's tools, or nil when the module uses no SDK.
// Unsaved holds text to read in place of files, by absolute path.
//
// When only some packages do not compile, the error comes with the document of the others.
func (l *Loader) Load(ctx context.Context, unsaved map[string]string) (*lint.Document, error) {
	goMod, err := os.ReadFile(filepath.Join(l.Dir, "go.mod"))
	if err != nil || !UsesSDK(goMod) {
		return nil, err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, fmt.Errorf("%s: reading Go source needs the go command: %w", l.Dir, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.forgetIfStale(goMod)
	listed, err := l.list(ctx, packages.NeedFiles|packages.NeedImports|packages.NeedDeps|packages.NeedModule, l.patterns())
	if err != nil {
		return nil, err
	}
	b := &build{Loader: l, ctx: ctx, unsaved: unsaved, own: ownPackages(listed), done: map[string]*unit{}}
	if err := b.run(); err != nil {
		return nil, err
	}
	in := survey.Input{Packages: map[string]*ir.Package{}, Versions: sdk.VersionsOf(goMod), Cancelled: func() bool { return ctx.Err() != nil }}
	for path, u := range b.done {
		if u.lowered != nil {
			in.Packages[path] = u.lowered
		}
	}
	for _, pkg := range listed {
		if lowered := in.Packages[pkg.PkgPath]; lowered != nil {
			in.Roots = append(in.Roots, lowered)
		} else if b.own[pkg.PkgPath] == nil && pkg.Module == nil && len(pkg.Errors) > 0 {
			b.errs = append(b.errs, errors.New(pkg.Errors[0].Msg))
		}
	}
	slices.SortFunc(in.Roots, func(a, b *ir.Package) int { return strings.Compare(a.Path, b.Path) })
	failure := errors.Join(b.errs...)
	if in.Whole = failure == nil && slices.Contains(l.patterns(), "./..."); failure != nil && len(in.Roots) == 0 {
		return nil, failure
	}
	doc := survey.Document(in)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return doc, failure
}

func (l *Loader) patterns() []string {
	if len(l.Patterns) == 0 {
		return []string{"./..."}
	}
	return l.Patterns
}

func (l *Loader) forgetIfStale(goMod []byte) {
	sums, _ := os.ReadFile(filepath.Join(l.Dir, "go.sum")) // A module need not have one.
	if digest := sha256.Sum256(slices.Concat(goMod, sums)); l.fset == nil || digest != l.requirements {
		l.requirements, l.fset = digest, token.NewFileSet()
		l.exports, l.imported, l.units = map[string]string{}, map[string]*types.Package{}, map[string]*unit{}
	}
}

func (l *Loader) list(ctx context.Context, mode packages.LoadMode, patterns []string) ([]*packages.Package, error) {
	config := &packages.Config{Context: ctx, Dir: l.Dir, Mode: mode | packages.NeedName}
	if len(l.Tags) > 0 {
		config.BuildFlags = []string{"-tags=" + strings.Join(l.Tags, ",")}
	}
	listed, err := packages.Load(config, patterns...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		_, said, found := strings.Cut(err.Error(), "stderr: ")
		if found {
			err = errors.New(strings.TrimSpace(said))
		}
		return nil, fmt.Errorf("%s: %w: %w", l.Dir, ErrCompile, err)
	}
	return listed, nil
}

// ownPackages returns the packages that are read from source: those of the main modules.
func ownPackages(listed []*packages.Package) map[string]*packages.Package {
	own := map[string]*packages.Package{}
	for pkg := range packages.Postorder(listed) {
		if pkg.Module != nil && pkg.Module.Main && !sdk.Modelled(pkg.PkgPath) && (len(pkg.GoFiles) > 0 || len(pkg.Errors) > 0) {
			own[pkg.PkgPath] = pkg
		}
	}
	return own
}

// findExports has the go command compile the dependencies that are new.
func (l *Loader) findExports(ctx context.Context, wanted map[string]bool) (failed map[string]error, err error) {
	maps.DeleteFunc(wanted, func(path string, _ bool) bool { return l.exports[path] != "" || path == "unsafe" || path == "C" })
	if len(wanted) == 0 {
		return nil, nil
	}
	listed, err := l.list(ctx, packages.NeedExportFile, slices.Sorted(maps.Keys(wanted)))
	failed = map[string]error{}
	for _, pkg := range listed {
		if l.exports[pkg.ID] = pkg.ExportFile; len(pkg.Errors) > 0 {
			failed[pkg.ID] = errors.New(pkg.Errors[0].Msg)
		}
	}
	return failed, err
}

func (l *Loader) importDependency(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := l.imported[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	if l.exports[path] == "" {
		return nil, errors.New(`it cannot be built; "go build" says why`)
	}
	file, err := os.Open(l.exports[path])
	if err != nil {
		delete(l.exports, path) // The build cache was cleaned.
		return nil, err
	}
	defer func() { _ = file.Close() }()
	const archive = "!<arch>\n"
	buffered := bufio.NewReader(file)
	var data io.Reader = buffered
	if start, _ := buffered.Peek(len(archive)); string(start) == archive {
		if data, err = gcexportdata.NewReader(buffered); err != nil { //nolint:staticcheck // Before Go 1.28, export data comes in an archive.
			return nil, err
		}
	}
	return gcexportdata.Read(data, l.fset, l.imported, path)
}
