package analyzer_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"

	"github.com/mcpvet/mcpvet/analyzer"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/read"
)

// A team's own rule is written once, and runs on a tool file and on Go source.
func Example_ownRule() {
	noList := &lint.Rule{Name: "prefer-search", Severity: lint.Warning, Tool: func(pass *lint.Pass, tool *lint.Tool) {
		if strings.HasPrefix(tool.Name.Str(), "list_") {
			pass.Report(lint.Finding{Span: tool.Name.SpanOf(0, len("list")), Message: "we name these tools search_*"})
		}
	}}
	linter := &lint.Linter{Rules: []*lint.Rule{noList}}

	file := read.File("tools.json", []byte(`[{"name": "list_users", "inputSchema": {"type": "object"}}]`), read.Options{})
	module, err := (&analyzer.Loader{Dir: "../testdata/demo"}).Load(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, doc := range []*lint.Document{file, module} {
		for _, f := range linter.Check(doc) {
			fmt.Printf("%s: %s: %s\n", filepath.Base(f.Span.File.Path), f.Tool, f.Message)
		}
	}
	// Output:
	// tools.json: list_users: we name these tools search_*
	// main.go: list_tickets: we name these tools search_*
}
