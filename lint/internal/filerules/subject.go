package filerules

import (
	"slices"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// nameSubject names the server or the tool that node belongs to, so that settings can ignore the finding by it.
func nameSubject(finding *lint.Finding, doc *lint.Document, node *tree.Node) {
	var around []*tree.Node
	for ; node != nil; node = node.Parent {
		around = append(around, node)
	}
	for _, server := range doc.Servers {
		if slices.Contains(around, server.Node) {
			finding.Server = server.Name
		}
	}
	for _, tool := range doc.Tools {
		if slices.Contains(around, tool.Node) {
			finding.Tool = tool.Name.Str()
		}
	}
}
