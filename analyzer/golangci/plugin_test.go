package golangci

import (
	"os"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

func TestCacheKeyFollowsTheSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	names := func() (joined string) {
		construct, err := register.GetPlugin("mcpvet")
		if err != nil {
			t.Fatal(err)
		}
		plugin, _ := construct(nil)
		analyzers, err := plugin.BuildAnalyzers()
		if err != nil || analysis.Validate(analyzers) != nil {
			t.Fatal(err, analysis.Validate(analyzers))
		}
		for _, a := range analyzers {
			joined += a.Name + " "
		}
		return joined
	}
	before, again := names(), names()
	if err := os.WriteFile(".mcpvet.json", []byte(`{"profile": "strict"}`), 0o644); err != nil {
		t.Fatal(err)
	}
	if after := names(); before != again || before == after {
		t.Errorf("the names were %q, then %q, and with settings %q", before, again, after)
	}
}

func TestSettingsInTheWrongFileAreRefused(t *testing.T) {
	if _, err := newPlugin(map[string]any{"profile": "strict"}); err == nil {
		t.Error("the settings were dropped in silence")
	}
}
