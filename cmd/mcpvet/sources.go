package main

import (
	"cmp"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/mcpvet/mcpvet/internal/fixer"
	"github.com/mcpvet/mcpvet/internal/syntax"
	"github.com/mcpvet/mcpvet/internal/workspace"
	"github.com/mcpvet/mcpvet/lint"
)

// source is one file or Go module, as read.
type source struct {
	doc *lint.Document
	// stored is a file's bytes. Go source is stored as its text.
	stored []byte
	// reread returns the document as it would be with the edited files, unless they break it.
	reread func(edited map[string]string) (*lint.Document, error)
	// wants reports whether the user asked about the file at path.
	wants func(path string) bool
	// partial says why some of a module's packages are missing from doc.
	partial error
}

// eachSource reads the inputs, and returns what use makes of each that is ours, in order.
// Files are read and used in parallel. What fails is reported, and the rest goes on.
func eachSource[T any](a *app, in *inputs, use func(*source) (T, error)) []T {
	type outcome struct {
		value T
		ours  bool
		err   error
	}
	attempt := func(name string, read func() (*source, error)) (o outcome) {
		defer func() {
			if cause := recover(); cause != nil {
				o = outcome{err: fmt.Errorf("%s: internal error, please report it: %v", name, cause)}
			}
		}()
		src, err := read()
		if o.ours, o.err = err == nil && src.doc != nil && src.doc.Kind != lint.Unrelated, err; o.ours {
			o.value, o.err = use(src)
			o.err = cmp.Or(src.partial, o.err)
		}
		return o
	}
	outcomes := make([]outcome, len(in.files))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range in.files {
		workers.Go(func() error {
			outcomes[i] = attempt(file.path, func() (*source, error) { return in.readFile(file) })
			return nil
		})
	}
	_ = workers.Wait() // Each worker keeps its own error.
	for _, module := range in.modules {
		outcomes = append(outcomes, attempt(module.dir, func() (*source, error) { return in.readModule(module) }))
	}
	var values []T
	for i, o := range outcomes {
		if o.ours {
			values = append(values, o.value)
		}
		if o.err != nil {
			a.fail(o.err)
		} else if !o.ours && i < len(in.files) && in.files[i].named {
			a.note("%s: left alone, as it is no MCP config, tool file or part of a Go module (-host reads it as a config)", in.files[i].path)
		}
	}
	a.reportProblems(in)
	return values
}

// reportProblems reports the settings and baselines that were found unreadable since it was last called.
func (a *app) reportProblems(in *inputs) {
	problems := in.ws.Problems()
	for _, err := range problems[in.reported:] {
		a.fail(err)
	}
	in.reported = len(problems)
}

// documents returns the documents of the inputs.
func (a *app) documents(in *inputs) []*lint.Document {
	return eachSource(a, in, func(src *source) (*lint.Document, error) { return src.doc, nil })
}

func (in *inputs) readFile(file inputFile) (*source, error) {
	text, isUnsaved := in.unsaved[file.path]
	stored := []byte(text)
	if !isUnsaved {
		var err error
		if stored, err = workspace.ReadBytes(file.path); err != nil {
			return nil, err
		}
	}
	doc := in.ws.Read(file.path, stored, file.named)
	latest := doc
	reread := func(edited map[string]string) (*lint.Document, error) {
		earlier := latest
		latest = in.ws.Read(file.path, syntax.Encode(edited[file.path], stored), file.named)
		return latest, fixer.KeepsParsing(earlier, latest)
	}
	return &source{doc: doc, stored: stored, reread: reread, wants: func(string) bool { return true }}, nil
}
