package lint

import "github.com/mcpvet/mcpvet/lint/tree"

// Server is one entry of a config. Its fields are the entry's members, whatever the host calls them.
type Server struct {
	Name string
	// Node is the whole entry.
	Node *tree.Node

	Type, Command, Args, Env, Cwd, URL, Headers *tree.Node

	// Tools are the server's saved tools, or nil when none were saved.
	Tools []*Tool
}

// Surroundings are the facts about a config that lie outside its text.
// They are gathered before the rules run, which do no I/O.
type Surroundings struct {
	// Peers are the other configs that the same host merges with this one.
	Peers []*Document
}
