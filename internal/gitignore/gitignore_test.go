package gitignore

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAgreesWithGit(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) error {
		return exec.Command("git", append([]string{"-C", dir, "-c", "core.excludesFile="}, args...)...).Run()
	}
	if git("init") != nil {
		t.Skip("git is not installed")
	}
	files := map[string]string{
		".gitignore":     "# notes\r\n*.snap\r\n!kept.snap\n/top.json\nbuild/\n!build/back.json\ndocs/**/draft.json\n",
		"sub/.gitignore": "local.json\n!again.snap\n",
	}
	paths := []string{"a.snap", "kept.snap", "tracked.snap", "top.json", "sub/top.json", "build/back.json", "sub/build/x.json",
		"docs/a/b/draft.json", "local.json", "sub/local.json", "sub/again.snap"}
	for _, path := range paths {
		files[path] = ""
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := git("add", "-f", "tracked.snap"); err != nil {
		t.Fatal(err)
	}
	var m Matcher
	for _, path := range paths {
		if got, want := m.Ignores(filepath.Join(dir, path)), git("check-ignore", "-q", path) == nil; got != want {
			t.Errorf("Ignores(%s) = %v, and git says %v", path, got, want)
		}
	}
}
