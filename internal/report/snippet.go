package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// How many characters of a long line are shown before, of and after the guilty span.
const shownBefore, shownOf, shownAfter = 50, 80, 30

// maskContext is how far around the span secrets are looked for, in bytes.
const maskContext = 4096

// snippet returns a source line fit to print, and the columns before and of its underline.
func (r *Report) snippet(i item, line int) (text string, indent, underline int) {
	file := i.Span.File
	start, end := r.mapper(file).Line(line)
	from := min(max(i.Span.Start, start), end)
	to := min(max(i.Span.End, from), end, from+maskContext)
	start, end = max(start, from-maskContext), min(end, to+maskContext)
	piece := func(start, end int) string {
		return withoutSecrets(i.doc, tree.Span{File: file, Start: start, End: end})
	}
	before, guilty, after := maskAcross(i.doc, piece(start, from), piece(from, to), piece(to, end))

	before = strings.TrimLeft(before, byteOrderMark+" \t")
	if utf8.RuneCountInString(before+guilty+after) > shownBefore+shownOf {
		before = keepEnd(before, shownBefore)
		if cut := keepStart(guilty, shownOf); cut != guilty {
			guilty, after = cut, ""
		}
		after = keepStart(after, shownAfter)
	}
	printable := func(s string) string { return display.Escape(strings.ReplaceAll(s, "\t", " ")) }
	return printable(before + guilty + after), columns(printable(before)), max(columns(printable(guilty)), 1)
}

// withoutSecrets returns the span's text with whatever part of a known secret lies in it masked.
func withoutSecrets(doc *lint.Document, span tree.Span) string {
	text := []byte(span.Text())
	const hidden = 0xFF // never part of UTF-8
	found := false
	for _, secret := range doc.Secrets {
		if secret.Span.File != span.File {
			continue
		}
		for at := max(secret.Span.Start, span.Start); at < min(secret.Span.End, span.End); at++ {
			text[at-span.Start], found = hidden, true
		}
	}
	if !found {
		return span.Text()
	}
	return strings.ToValidUTF8(string(text), lint.Masked)
}

// maskAcross masks three pieces as the one line that they are, since a secret's name may lie in another piece.
func maskAcross(doc *lint.Document, before, guilty, after string) (string, string, string) {
	line := before + guilty + after
	masked := mask(doc, line)
	if masked == line {
		return before, guilty, after
	}
	head, tail := 0, 0
	for head < min(len(line), len(masked)) && line[head] == masked[head] {
		head++
	}
	for tail < min(len(line), len(masked))-head && line[len(line)-1-tail] == masked[len(masked)-1-tail] {
		tail++
	}
	moved := func(offset, inside int) int {
		switch {
		case offset <= head:
			return offset
		case offset >= len(line)-tail:
			return offset + len(masked) - len(line)
		}
		return inside
	}
	from, to := moved(len(before), head), moved(len(before)+len(guilty), len(masked)-tail)
	return masked[:from], masked[from:to], masked[to:]
}

func keepStart(s string, characters int) string {
	for at := range s {
		if characters--; characters < 0 {
			return s[:at] + "…"
		}
	}
	return s
}

func keepEnd(s string, characters int) string {
	skip := utf8.RuneCountInString(s) - characters
	if skip <= 0 {
		return s
	}
	for at := range s {
		if skip--; skip < 0 {
			return "…" + s[at:]
		}
	}
	return "…"
}

// columns returns how wide a terminal draws s.
func columns(s string) (n int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
