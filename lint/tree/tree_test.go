package tree

import (
	"strings"
	"testing"
)

func TestSpanOf(t *testing.T) {
	for _, c := range []struct{ raw, text, piece, want string }{
		{`"a, b"`, "a, b", "b", "b"},
		{`"\ud83d\ude00\n\"b\" b"`, "😀\n\"b\" b", `"b"`, `\"b\"`},
		{`"one " + "two"`, "one two", "two", "two"},
		{`describe()`, "one two", "two", `describe()`},
	} {
		n := &Node{Kind: String, Text: c.text, Span: Span{&File{Text: "x: " + c.raw}, 3, 3 + len(c.raw)}}
		from := strings.Index(c.text, c.piece)
		if got := n.SpanOf(from, from+len(c.piece)).Text(); got != c.want {
			t.Errorf("%s in %s is at %s, want %s", c.piece, c.raw, got, c.want)
		}
	}
}

func TestGetTellsAbsentFromUnknown(t *testing.T) {
	object := &Node{Kind: Object, Children: []*Node{{Key: "a", Kind: String, Text: "first"}, {Key: "a", Kind: String, Text: "last"}}}
	if object.Get("a").Str() != "last" || object.Get("b", "c") != nil {
		t.Error("want the last of repeated keys, and nil for an absent one")
	}
	object.Partial = true
	if !object.Get("b", "c").IsUnknown() {
		t.Error("a partial object may hold any member")
	}
}
