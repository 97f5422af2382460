package syntax

import (
	"strings"

	"github.com/mcpvet/mcpvet/lint/tree"
)

// style is how a file is laid out, for the places where no neighbour shows it.
type style struct {
	eol string
	// unit is one level of indentation.
	unit string
	// gap follows commas and colons. It is empty in a minified file.
	gap string
}

func (s *source) readStyle() style {
	st := style{eol: s.newline(), gap: " "}
	budget, sawMember := 1000, false
	s.root.Walk(func(n *tree.Node) bool {
		if n.KeySpan.File != nil && n.Known() && !sawMember {
			if sawMember = true; n.KeySpan.End+1 == n.Span.Start && !s.startsLine(n.KeySpan.Start) && s.text[n.KeySpan.End] == ':' {
				st.gap = ""
			}
		}
		if st.unit == "" && n.Parent != nil && s.startsLine(startOf(n)) {
			st.unit = strings.TrimPrefix(s.indentOf(n), s.indentOf(n.Parent))
		}
		budget--
		return budget > 0
	})
	if st.unit == "" {
		st.unit = "  "
	}
	return st
}

// indentOf returns the indentation of the line that node starts on.
func (s *source) indentOf(node *tree.Node) string {
	const longestLine = 1000
	start := startOf(node)
	from := max(start-longestLine, s.start)
	if n := strings.LastIndexAny(s.text[from:start], "\r\n"); n >= 0 {
		from += n + 1
	} else if from > s.start {
		return ""
	}
	return s.text[from:s.blanksAfter(from)]
}
