package lint_test

import (
	"fmt"
	"slices"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/read"
	"github.com/mcpvet/mcpvet/lint/rules"
)

const toolFile = `{"name": "get_time", "description": "The time of day.", "inputSchema": {"type": "object", "properties": {}}}`

// Built-in rules can be removed and retuned.
func ExampleLinter() {
	linter := &lint.Linter{
		Rules: slices.DeleteFunc(rules.All(), func(rule *lint.Rule) bool { return rule.Name == "says-what-not-when" }),
		Settings: &lint.Settings{Rules: map[string]lint.RuleSettings{
			"annotations-missing": {Level: lint.Error},
			"description-short":   {Options: map[string]any{"min": 10}},
		}},
	}
	for _, finding := range linter.Check(read.File("tools.json", []byte(toolFile), read.Options{})) {
		fmt.Println(finding.Severity, finding.Rule, finding.Span.Text())
	}
	// Output: error annotations-missing "get_time"
}

// A rule states what should be, and the reader of the file works out the edit.
func ExampleFix() {
	needsTitle := &lint.Rule{Name: "title-missing", Severity: lint.Warning, Tool: func(pass *lint.Pass, tool *lint.Tool) {
		if tool.Title == nil {
			pass.Report(lint.Finding{Message: "the tool has no title", Fixes: []lint.Fix{{
				Title:   "Add a title",
				Safe:    true,
				Intents: []lint.Intent{lint.Set{Object: tool.Node, Key: "title", Value: "Clock", After: tool.Name}},
			}}})
		}
	}}
	doc := read.File("tools.json", []byte(toolFile), read.Options{})
	findings := (&lint.Linter{Rules: []*lint.Rule{needsTitle}}).Check(doc)
	fmt.Println(lint.Apply(doc.File.Text, lint.BulkEdits(findings, false)[doc.File]))
	// Output: {"name": "get_time", "title": "Clock", "description": "The time of day.", "inputSchema": {"type": "object", "properties": {}}}
}
