package analyzer_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpvet/mcpvet/analyzer"
	"github.com/mcpvet/mcpvet/lint"
)

func TestKeptLoaderFollowsEdits(t *testing.T) {
	t.Parallel()
	m := newModule(t, "wrapper-generic")
	loader, kit := &analyzer.Loader{Dir: m.dir}, filepath.Join(m.dir, "kit", "kit.go")
	stored, err := os.ReadFile(kit)
	m.must(err)
	for _, step := range []struct{ prefix, want string }{
		{`"shop_"`, "shop_get_order"}, {`"till_"`, "till_get_order"}, {`undefined`, ""}, {`"shop_"`, "shop_get_order"},
	} {
		doc, err := loader.Load(t.Context(), map[string]string{kit: strings.Replace(string(stored), `"shop_"`, step.prefix, 1)})
		if step.want == "" {
			if !errors.Is(err, analyzer.ErrCompile) || !strings.Contains(err.Error(), "kit.go:") {
				t.Errorf("broken code gives %v", err)
			}
		} else if m.must(err); !slices.ContainsFunc(doc.Tools, func(tool *lint.Tool) bool { return tool.Name.Str() == step.want }) {
			t.Errorf("%s is not listed", step.want)
		}
	}
	m.write("broken/broken.go", "package broken\n\nvar x int = missing\n")
	if doc, err := loader.Load(t.Context(), nil); !errors.Is(err, analyzer.ErrCompile) || len(doc.Tools) != 3 {
		t.Errorf("a broken package beside the server gives %v and %v", doc, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := loader.Load(cancelled, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled load gives %v", err)
	}
}

func TestModuleWithoutSDKNeedsNoGoCommand(t *testing.T) {
	m := module{T: t, dir: t.TempDir()}
	m.write("go.mod", "module example.com/plain\n")
	t.Setenv("PATH", "")
	if doc, err := (&analyzer.Loader{Dir: m.dir}).Load(t.Context(), nil); doc != nil || err != nil {
		t.Errorf("got %v and %v", doc, err)
	}
}
