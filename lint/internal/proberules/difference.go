package proberules

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/lint/tree"
)

// change is one value that differs. Was is nil for an added one, and is for a removed one.
type change struct {
	path    []string
	was, is *tree.Node
	// around is the nearest value that still stands.
	around *tree.Node
}

// differences yields the changes between two tools, each at the deepest place that both have.
func differences(was, is *tree.Node) iter.Seq[change] {
	return func(yield func(change) bool) { compare(change{was: was, is: is, around: is}, yield) }
}

func compare(c change, yield func(change) bool) bool {
	isObject := func(n *tree.Node) bool {
		// A tool's first annotations are told hint by hint.
		return n.Is(tree.Object) || (n == nil && len(c.path) == 1 && c.path[0] == "annotations")
	}
	around := c.around
	if c.is != nil {
		around = c.is
	}
	descend := func(key string, was, is *tree.Node) bool {
		return compare(change{append(slices.Clip(c.path), key), was, is, around}, yield)
	}
	switch {
	case isObject(c.was) && isObject(c.is):
		was, is := byKey(c.was), byKey(c.is)
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))))) {
			if !descend(key, was[key], is[key]) {
				return false
			}
		}
	case c.was.Is(tree.Array) && c.is.Is(tree.Array) && len(c.was.Children) == len(c.is.Children) && !isSet(c.is):
		for i, item := range c.is.Children {
			if !descend(strconv.Itoa(i), c.was.Children[i], item) {
				return false
			}
		}
	case !equal(c.was, c.is):
		return yield(c)
	}
	return true
}

// byKey takes the last of repeated keys, as hosts do.
func byKey(object *tree.Node) map[string]*tree.Node {
	members := map[string]*tree.Node{}
	for _, member := range object.Members() {
		members[member.Key] = member
	}
	return members
}

func isSet(n *tree.Node) bool {
	return n.Is(tree.Array) && (n.Key == "required" || n.Key == "enum" || n.Key == "type")
}

func equal(a, b *tree.Node) bool { return canonical(a) == canonical(b) }

// canonical spells a value as one line, the same for values that mean the same.
func canonical(n *tree.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Kind == tree.String:
		return strconv.Quote(n.Text)
	case n.Kind == tree.Number:
		return canonicalNumber(n)
	case n.Kind == tree.Array:
		return "[" + strings.Join(canonicalItems(n), ", ") + "]"
	case n.Kind == tree.Object:
		var members []string
		for key, member := range byKey(n) {
			members = append(members, strconv.Quote(key)+": "+canonical(member))
		}
		slices.Sort(members)
		return "{" + strings.Join(members, ", ") + "}"
	}
	return n.Text
}

// canonicalNumber keeps a whole number's digits, which may be more than a float holds.
func canonicalNumber(n *tree.Node) string {
	if value, ok := n.Float(); ok && strings.ContainsAny(n.Text, ".eE") {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return n.Text
}

func canonicalItems(array *tree.Node) (items []string) {
	for _, item := range array.Children {
		items = append(items, canonical(item))
	}
	if isSet(array) {
		slices.Sort(items)
	}
	return items
}

// param returns the parameter that the change lies in, or "".
func (c change) param() string {
	if len(c.path) > 2 && c.path[0] == "inputSchema" && c.path[1] == "properties" {
		return c.path[2]
	}
	return ""
}

func (c change) String() string {
	place := cmp.Or(strings.Join(c.path, "."), "its definition")
	if c.param() != "" {
		if place = fmt.Sprintf("parameter %q", c.param()); len(c.path) > 3 {
			place = strings.Join(c.path[3:], ".") + " of " + place
		}
	}
	switch {
	case c.was == nil:
		return fmt.Sprintf("%s was added: %s", place, brief(c.is))
	case c.is == nil:
		return fmt.Sprintf("%s was removed, and was %s", place, brief(c.was))
	case c.was.Is(tree.String) && c.is.Is(tree.String) && strings.Contains(c.was.Text+c.is.Text, " "):
		return place + ": " + wordDiff(c.was.Text, c.is.Text)
	case isSet(c.was) && isSet(c.is):
		return place + ": " + setDiff(canonicalItems(c.was), canonicalItems(c.is))
	}
	return fmt.Sprintf("%s went from %s to %s", place, brief(c.was), brief(c.is))
}

func brief(n *tree.Node) string {
	const longest = 300
	switch text := canonical(n); {
	case n == nil:
		return "(no description)"
	case len(text) > longest:
		return strings.ToValidUTF8(text[:longest], "") + "…"
	default:
		return text
	}
}

// setDiff takes sorted items.
func setDiff(was, is []string) string {
	onlyIn := func(items, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(items), func(item string) bool {
			_, found := slices.BinarySearch(others, item)
			return found
		}), ", ")
	}
	if diff := marked(onlyIn(was, is), onlyIn(is, was)); diff != "" {
		return diff
	}
	return "the same values are repeated differently"
}
