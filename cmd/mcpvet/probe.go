package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/internal/probe"
	"github.com/mcpvet/mcpvet/internal/workspace"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/read"
)

func probeCommand() command {
	return command{
		name:    "probe",
		usage:   "[flags] SERVER | URL | -- COMMAND [ARGUMENT ...]",
		summary: "start or contact a server, and check the tools that it lists",
		help: `SERVER is a name from a config. A repository's server must be trusted, or confirmed at a terminal.
The tools are also compared with the saved list in .mcpvet/tools, if there is one.

-falsify makes REAL CALLS to each tool that claims readOnlyHint, and reports the files that change and
the programs that start. The server's working, home and temporary folders are scratch space, but this
is NO SANDBOX: the server can still reach your files, your credentials and the network.`,
		define: func(flags *flag.FlagSet) action {
			p := &prober{output: outputFlags(flags), options: workspace.Options{User: true}}
			ruleFlags(flags, &p.options)
			hostFlag(flags, &p.options)
			flags.BoolVar(&p.save, "save", false, "write the tools to .mcpvet/tools/SERVER.json, and so accept any change")
			flags.BoolVar(&p.falsify, "falsify", false, "call each tool that claims to be read-only, and watch what it does")
			flags.StringVar(&p.name, "name", "", "the `name` that the tools are saved under (default: the config's, or the server's own)")
			flags.DurationVar(&p.timeout, "timeout", 30*time.Second, "the `time` allowed for starting, for listing and for each call")
			// A value that the flag package refused would be printed, so headers are checked later.
			flags.Func("header", "an HTTP header, as \"`Name: value`\"; may be repeated", func(header string) error {
				p.headers = append(p.headers, header)
				return nil
			})
			return p.run
		},
	}
}

type prober struct {
	*output
	options       workspace.Options
	save, falsify bool
	name          string
	timeout       time.Duration
	headers       []string
}

func (p *prober) run(a *app, args []string) error {
	if p.timeout <= 0 {
		return errors.New("-timeout must be more than zero")
	}
	ws := workspace.New(p.options)
	target, err := p.findTarget(a, ws, args)
	if err != nil {
		return err
	}
	server := &probe.Probe{Launch: target.launch, Timeout: p.timeout, Linger: 700 * time.Millisecond, Progress: a.progress}
	if err := server.CanFalsify(); p.falsify && err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	listing, err := server.List(ctx)
	if a.progress(""); err != nil {
		return err
	}
	path := p.toolsPath(a, ws, target, listing)
	doc := listing.Document(path)
	saved, savedErr := readSaved(path)
	if doc.Saved = saved; savedErr != nil && (!p.save || !errors.Is(savedErr, probe.ErrDamaged)) {
		a.fail(savedErr)
	}
	var experiment *probe.Experiment
	if p.falsify {
		experiment, err = server.Falsify(ctx, doc.Tools)
		if a.progress(""); err != nil {
			a.fail(err)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	stop()
	findings := ws.Check(doc)
	for _, err := range ws.Problems() {
		a.fail(err)
	}
	stored := saved != nil && saved.File.Text == doc.File.Text
	if p.save && (savedErr == nil || errors.Is(savedErr, probe.ErrDamaged)) {
		findings, stored = a.saveTools(listing, doc, findings)
	}
	if !stored {
		// The lines are those of no file.
		doc.File.Path = filepath.Join(a.dir, "<"+doc.Listed+">")
	}
	r := p.newReport(a)
	r.Add(doc, withAdvice(findings))
	err = p.write(a, r)
	if saved == nil && savedErr == nil && !p.save {
		a.note("%s: no saved list to compare with; -save writes it", path)
	}
	if experiment != nil {
		a.note("%s", experiment)
	}
	return err
}

// readSaved returns nil and no error where nothing was saved.
func readSaved(path string) (*lint.Document, error) {
	data, err := workspace.ReadBytes(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	saved := read.File(path, data, read.Options{})
	if err := probe.CheckSaved(saved); err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return saved, nil
}

// saveTools writes the list, and turns the changes that it so accepts from findings into notes.
func (a *app) saveTools(listing *probe.Listing, doc *lint.Document, findings []lint.Finding) (rest []lint.Finding, saved bool) {
	if err := listing.Save(doc.File.Path); err != nil {
		a.fail(err)
		return findings, false
	}
	a.note("saved %s in %s", display.Count(len(doc.Tools), "tool"), doc.File.Path)
	return slices.DeleteFunc(findings, func(f lint.Finding) bool {
		if f.Rule == "tool-changed" {
			a.note("accepted: %s", f.Message)
		}
		return f.Rule == "tool-changed"
	}), true
}

// withAdvice says in words what a fix would do, since the server's source is not ours to edit.
func withAdvice(findings []lint.Finding) []lint.Finding {
	for i, f := range findings {
		if f.Remedy == "" && len(f.Fixes) > 0 {
			findings[i].Remedy = f.Fixes[0].Title
		}
	}
	return findings
}

// progress shows on a terminal what is being waited for, in place of the last such line.
func (a *app) progress(step string) {
	if !isTerminal(a.stderr) || os.Getenv("TERM") == "dumb" {
		return
	}
	if step != "" {
		step = fmt.Sprintf("mcpvet: %.60s…", display.Text(strings.TrimSpace(step)))
	}
	_, _ = fmt.Fprint(a.stderr, "\r\x1b[K", step)
}
