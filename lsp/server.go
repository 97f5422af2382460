// Package lsp is the language server: diagnostics, hovers, completion, navigation and fixes for
// MCP configs, tool definitions and Go servers, over the Language Server Protocol.
package lsp

import (
	"context"
	"errors"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/mcpvet/mcpvet/internal/workspace"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/rules"
	"github.com/mcpvet/mcpvet/lsp/internal/recheck"
	"github.com/mcpvet/mcpvet/lsp/internal/rpc"
)

// Serve speaks to one editor until it exits, in ends or ctx is done. The built-in rules run, and extra ones beside them.
// It is an error for the editor to exit without asking for a shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, extra ...*lint.Rule) error {
	return serve(ctx, in, out, newLoader, extra)
}

func serve(ctx context.Context, in io.Reader, out io.Writer, newLoader func(dir string, tags []string) loader, extra []*lint.Rule) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	checker := recheck.New(rules.All())
	s := &server{
		checker:   checker,
		newLoader: newLoader,
		ctx:       ctx,
		conn:      rpc.NewConn(out),
		rules:     append(checker.Rules, extra...),
		options:   defaultOptions(),
		buffers:   map[uri.URI]*buffer{},
		warned:    map[string]bool{},
		modules:   map[string]*module{},
	}
	return s.conn.Run(ctx, in, s.handle, s.idle)
}

// server is used only on the connection's goroutine, so it needs no locks.
type server struct {
	ctx     context.Context
	conn    *rpc.Conn
	rules   []*lint.Rule
	checker *recheck.Checker
	stage   stage
	client  client
	options options
	folders []string

	newLoader func(dir string, tags []string) loader

	cached  *workspace.Workspace
	buffers map[uri.URI]*buffer // by normalised URI
	modules map[string]*module  // by folder
	parked  []parkedRequest

	serial     int // the last number given to a result or a progress token
	watchingGo bool
	warned     map[string]bool
}

type handler func(*rpc.Request) (any, error)

func (s *server) route(method string) handler {
	switch method {
	case protocol.MethodInitialize:
		return withParams(s.initialize)
	case protocol.MethodInitialized:
		return s.initialized
	case protocol.MethodShutdown:
		return s.shutdown
	case protocol.MethodExit:
		return s.exit
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return withParams(s.didChangeConfiguration)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return withParams(s.didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return withParams(s.didChangeWorkspaceFolders)
	case protocol.MethodWorkspaceExecuteCommand:
		return withParams(s.executeCommand)
	case protocol.MethodWindowWorkDoneProgressCancel:
		return withParams(s.cancelProgress)
	case protocol.MethodTextDocumentDidOpen:
		return s.didOpen
	case protocol.MethodTextDocumentDidChange:
		return withBuffer(s, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return withBuffer(s, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return withBuffer(s, s.didClose)
	case protocol.MethodTextDocumentDiagnostic:
		return withView(s, s.pullDiagnostics)
	case protocol.MethodTextDocumentCodeAction:
		return withView(s, s.codeActions)
	case protocol.MethodTextDocumentHover:
		return withView(s, s.hover)
	case protocol.MethodTextDocumentCompletion:
		return withBuffer(s, s.completion)
	case protocol.MethodTextDocumentDefinition:
		return withView(s, s.definition)
	case protocol.MethodTextDocumentDocumentSymbol:
		return withView(s, s.symbols)
	case protocol.MethodTextDocumentInlayHint:
		return withView(s, s.inlayHints)
	}
	return nil
}

func (s *server) handle(request *rpc.Request) {
	if request.IsCall() {
		s.publishPending() // An answer never overtakes the diagnostics of the edits before it.
	}
	result, err := s.answer(request)
	if errors.Is(err, errNotReady) {
		s.park(request)
		return
	}
	s.conn.Reply(request, result, err)
}

func (s *server) answer(request *rpc.Request) (any, error) {
	serve := s.route(request.Method)
	switch err := s.stage.refuses(request.Method); {
	case !request.IsCall() && (err != nil || serve == nil):
		return nil, nil
	case err != nil:
		return nil, err
	case serve == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", request.Method)
	case request.Cancelled():
		return nil, protocol.ErrRequestCancelled
	}
	return serve(request)
}

// idle runs when no message waits, so a burst of edits is checked once.
func (s *server) idle() {
	s.publishPending()
	s.resumeParked()
}

func decode[P any](request *rpc.Request) (*P, error) {
	var params P
	if err := protocol.Unmarshal(request.Params, &params); err != nil {
		// The decoder's own words may quote the text, and so a secret.
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "these are not the params of %s", request.Method)
	}
	return &params, nil
}

func withParams[P any](serve func(*P) (any, error)) handler {
	return func(request *rpc.Request) (any, error) {
		params, err := decode[P](request)
		if err != nil {
			return nil, err
		}
		return serve(params)
	}
}

// withBuffer serves a message about one document. Of a document that is not open there is nothing to say.
func withBuffer[P any](s *server, serve func(*buffer, *P) any) handler {
	return func(request *rpc.Request) (any, error) {
		params, err := decode[P](request)
		if err != nil {
			return nil, err
		}
		name, err := documentName(request)
		if err != nil {
			return nil, err
		}
		if b := s.buffers[name.key]; b != nil {
			return serve(b, params), nil
		}
		return emptyAnswer(request), nil
	}
}

// withView serves a request that needs the document checked.
func withView[P any](s *server, serve func(*view, *P) any) handler {
	return func(request *rpc.Request) (any, error) {
		if b := s.bufferOf(request); b != nil && request.IsCall() && s.check(b) == nil {
			return nil, errNotReady
		}
		return withBuffer(s, func(b *buffer, params *P) any { return serve(s.viewOf(b), params) })(request)
	}
}
