package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpvet/mcpvet/internal/atomicfile"
	"github.com/mcpvet/mcpvet/internal/baseline"
	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/internal/workspace"
	"github.com/mcpvet/mcpvet/lint"
)

func baselineCommand() command {
	return command{
		name:    "baseline",
		usage:   "[-prune] [flags] [PATH|PACKAGE ...]",
		summary: "accept today's findings, so that only new ones fail",
		help: `Commit the file. The command line, the editor and go vet all find the default one by themselves.
Entries for files and rules that this run does not check are kept.`,
		define: func(flags *flag.FlagSet) action {
			c := &checker{output: &output{level: levelFlag(flags, "the lowest `level` to accept")}, tags: tagsFlag(flags)}
			ruleFlags(flags, &c.options)
			hostFlag(flags, &c.options)
			path := flags.String("baseline", "", "the `file` to write (default "+baseline.DefaultPath+" at the top of the project)")
			prune := flags.Bool("prune", false, "only remove the entries that were mended, and accept nothing new")
			return func(a *app, args []string) error { return c.writeBaseline(a, args, *path, *prune) }
		},
	}
}

func (c *checker) writeBaseline(a *app, args []string, path string, prune bool) error {
	in, err := c.inputs(a, args)
	if err != nil {
		return err
	}
	main, err := a.currentBaseline(in, path)
	if err != nil {
		return err
	}
	results := c.checkAll(a, in)
	for _, settings := range in.ws.SettingsDocuments() {
		if len(settings.Faults) > 0 {
			a.fail(fmt.Errorf("%s: %s", settings.File.Path, settings.Mask(settings.Faults[0].Message)))
		}
	}
	// A finding is hidden only by the baseline nearest to its file, which may be an inner project's.
	baselines := []*baseline.Baseline{main}
	homeOf := func(file string) *baseline.Baseline {
		if nearest := in.ws.Baseline(filepath.Dir(file)); path == "" && nearest != nil && workspace.Within(main.Root(), nearest.Root()) {
			return nearest
		}
		return main
	}
	for _, file := range filesOf(in, results) {
		if home := homeOf(file); !slices.Contains(baselines, home) {
			baselines = append(baselines, home)
		}
	}
	if a.reportProblems(in); a.failed {
		return errors.New("the baseline was left as it is, since not everything could be checked")
	}
	for _, old := range baselines {
		next, added := c.nextBaseline(in, old, results, prune, homeOf)
		name := display.Opening(display.Text(display.Path(a.dir, old.Path)))
		if prune && len(old.Entries) == 0 {
			err = a.print(fmt.Sprintf("Nothing to prune: %s accepts no finding.\n", name))
		} else if err = save(next); err == nil {
			err = a.print(fmt.Sprintf("%s accepts %s: %d added, %d removed.\n", name, display.Count(next.Len(), "finding"), added, old.Len()+added-next.Len()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// filesOf returns the files whose baselines the run may change.
func filesOf(in *inputs, results []checked) (files []string) {
	for _, file := range in.files {
		files = append(files, file.path)
	}
	for _, module := range in.modules {
		files = append(files, filepath.Join(module.dir, "go.mod"))
	}
	for _, result := range results {
		for _, f := range result.findings {
			files = append(files, f.Span.File.Path)
		}
	}
	return slices.Compact(files)
}

func save(b *baseline.Baseline) error {
	data, err := b.Encode()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(b.Path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(b.Path, data, 0o644)
}

// currentBaseline returns the baseline to update, which is empty when there is none yet.
func (a *app) currentBaseline(in *inputs, path string) (*baseline.Baseline, error) {
	if path != "" {
		found, err := workspace.ReadBaseline(a.absolute(path))
		if errors.Is(err, fs.ErrNotExist) {
			return baseline.New(a.absolute(path)), nil
		}
		return found, err
	}
	dir := a.dir
	if len(in.folders) == 1 && !workspace.Within(dir, in.folders[0]) {
		dir = in.folders[0]
	}
	if found := in.ws.Baseline(dir); found != nil {
		return found, nil
	}
	return baseline.New(filepath.Join(in.ws.Root(dir), baseline.DefaultPath)), nil
}

func (c *checker) nextBaseline(in *inputs, old *baseline.Baseline, results []checked, prune bool, homeOf func(file string) *baseline.Baseline) (next *baseline.Baseline, added int) {
	next = baseline.New(old.Path)
	for _, result := range results {
		accepted := old.Matcher(result.doc)
		for _, f := range result.findings {
			switch {
			case homeOf(f.Span.File.Path) != old:
				continue
			case accepted(f):
			case prune || f.Severity < c.level() || result.doc.Kind == lint.SettingsFile:
				continue
			default:
				added++
			}
			next.Add(old.EntryOf(result.doc, f))
		}
	}
	for key, entry := range old.Entries {
		ran := in.ws.Linter(old.Root()).Rule(key.Rule) != nil && (len(c.options.Only) == 0 || slices.Contains(c.options.Only, key.Rule))
		if _, found := next.Entries[key]; !found && (!ran || !in.covers(old.PathOf(key))) {
			next.Add(entry)
		}
	}
	return next, added
}
