package schema

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/lint/tree"
)

// Resolve returns what a "$ref" points at inside root, a tool's whole input or output schema.
// The result is nil when nothing is there, and when ref names another document.
func Resolve(root *tree.Node, ref string) *tree.Node {
	fragment, ok := strings.CutPrefix(ref, "#")
	if !ok {
		return nil
	}
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if fragment == "" {
		return root
	}
	if fragment[0] != '/' {
		return anchored(root, fragment)
	}
	n := root
	for step := range strings.SplitSeq(fragment[1:], "/") {
		step = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(n.Items()) {
			n = n.Children[index]
		} else if n.Is(tree.Array) && n.Partial {
			n = &tree.Node{State: tree.Unknown}
		} else {
			n = n.Get(step)
		}
	}
	return n
}

func anchored(root *tree.Node, name string) (found *tree.Node) {
	incomplete := false
	root.Walk(func(n *tree.Node) bool {
		if n.Get("$anchor").Str() == name || n.Get("$dynamicAnchor").Str() == name || n.Get("$id").Str() == "#"+name {
			found = n
		}
		incomplete = incomplete || n.Partial || n.IsUnknown()
		return found == nil
	})
	if found == nil && incomplete {
		return &tree.Node{State: tree.Unknown}
	}
	return found
}

// PointerStep returns key as one step of a JSON pointer, with its slash.
func PointerStep(key string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}
