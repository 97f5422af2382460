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
	old, err := a.currentBaseline(in, path)
	if err != nil {
		return err
	}
	if prune && len(old.Entries) == 0 {
		return a.print(fmt.Sprintf("Nothing to prune: %s accepts no finding.\n", display.Text(display.Path(a.dir, old.Path))))
	}
	results := c.checkAll(a, in)
	if a.reportProblems(in); a.failed {
		return errors.New("the baseline was left as it is, since not everything could be checked")
	}
	next, added := c.nextBaseline(in, old, results, prune)
	data, err := next.Encode()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(next.Path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(next.Path, data, 0o644); err != nil {
		return err
	}
	return a.print(fmt.Sprintf("%s accepts %s: %d added, %d removed.\n",
		display.Text(display.Path(a.dir, next.Path)), display.Count(next.Len(), "finding"), added, old.Len()+added-next.Len()))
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

func (c *checker) nextBaseline(in *inputs, old *baseline.Baseline, results []checked, prune bool) (next *baseline.Baseline, added int) {
	next = baseline.New(old.Path)
	for _, result := range results {
		accepted := old.Matcher(result.doc)
		for _, f := range result.findings {
			switch {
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
		if _, found := next.Entries[key]; !found && (!ran || !in.covers(filepath.Join(old.Root(), filepath.FromSlash(key.File)))) {
			next.Add(entry)
		}
	}
	return next, added
}
