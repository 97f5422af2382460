package workspace

import "github.com/mcpvet/mcpvet/lint"

// surround gathers the facts about a config that lie outside its text.
func (w *Workspace) surround(doc *lint.Document) {}
