package schemarules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/internal/prose"
	"github.com/mcpvet/mcpvet/internal/suggest"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// checkProse compares a parameter's description with its schema.
func (w *walker) checkProse(s, description *tree.Node, types typeSet) {
	if w.output || w.atRoot() || description.Kind != tree.String {
		return
	}
	if enum := s.Get("enum"); complete(enum) {
		w.checkListedValues(description, enum)
	} else if enum := s.Get("items", "enum"); complete(enum) {
		w.checkListedValues(description, enum)
	}
	if value := s.Get("default"); isScalar(value) && value.Kind != tree.Null {
		w.checkStatedDefault(s, description, value)
	}
	if bound := s.Get("maximum"); bound.Is(tree.Number) && types&(numberType|integerType) != 0 {
		w.checkStatedMaximum(description, bound)
	}
	if at := optionalMark(description.Text); at >= 0 && w.isListedRequired(s) && !mayBeNull(s, types) {
		list := w.parent().Get("required")
		name := list.Children[slices.IndexFunc(list.Children, func(name *tree.Node) bool { return name.Str() == s.Key })]
		w.report(description.SpanOf(at, at+len("optional")), lint.Finding{
			Message: fmt.Sprintf("the description calls %s optional, and the schema requires it", w.subject()),
			Fixes:   fix("Remove "+quote(s.Key)+` from "required"`, lint.Remove{Node: name}),
		})
	}
}

// mayBeNull recognises how strict modes write an optional parameter: required, and nullable.
func mayBeNull(s *tree.Node, types typeSet) bool {
	return types&nullType != 0 || hasAny(s, "nullable", "anyOf", "oneOf")
}

// optionalMark returns where a description says outright that its parameter is optional, or -1.
func optionalMark(text string) int {
	if rest, ok := strings.CutPrefix(text, "Optional"); ok && (rest == "" || strings.IndexByte(" .:,", rest[0]) >= 0) {
		return 0
	}
	const mark = "(optional)"
	trimmed := strings.TrimSuffix(text, ".")
	if len(text) >= len(mark) && strings.EqualFold(text[:len(mark)], mark) {
		return 1
	}
	// After a list of fields, the mark speaks of the last one.
	if at := len(trimmed) - len(mark); at >= 0 && strings.EqualFold(trimmed[at:], mark) && !strings.ContainsAny(trimmed[:at], ",:\n(") {
		return at + 1
	}
	return -1
}

func (w *walker) checkListedValues(description, enum *tree.Node) {
	list, ok := prose.Values(description.Text)
	if !ok || len(enum.Children) > mostCandidates {
		return
	}
	allowed := texts(enum.Children)
	var unlisted []string
	var refused []prose.Value
	for _, value := range list.Values {
		if !slices.ContainsFunc(allowed, func(text string) bool { return suggest.Fold(text) == suggest.Fold(value.Text) }) {
			refused = append(refused, value)
		}
	}
	// A list that shares under half its values with the enum is likely about something else.
	if shared := len(list.Values) - len(refused); 2*shared < len(list.Values) && !list.Explicit || shared == 0 {
		return
	}
	if len(refused) > 0 {
		var values []any
		var names []string
		for _, value := range refused {
			values, names = append(values, value.Text), append(names, quote(value.Text))
		}
		f := lint.Finding{Message: fmt.Sprintf("the description of %s offers %s, which its enum refuses", w.subject(), series(names))}
		if !slices.ContainsFunc(enum.Children, func(value *tree.Node) bool { return value.Kind != tree.String }) {
			// The description is as likely to be stale as the enum.
			f.Fixes = []lint.Fix{{Title: "Add " + series(names) + " to the enum", Manual: true, Intents: []lint.Intent{lint.Insert{Array: enum, Index: len(allowed), Values: values}}}}
		}
		w.report(description.SpanOf(refused[0].Start, refused[0].End), f)
		return
	}
	for _, value := range enum.Children {
		if list.Explicit && value.Kind != tree.Null && !strings.Contains(suggest.Fold(description.Text), suggest.Fold(value.Text)) {
			unlisted = append(unlisted, shown(value))
		}
	}
	if len(unlisted) > 0 {
		w.report(description.SpanOf(list.Start, list.End), lint.Finding{
			Message: fmt.Sprintf("the description of %s lists its values, and leaves out %s of its enum", w.subject(), series(unlisted)),
		})
	}
}

// stated returns the one word that follows cue in text, as in "Defaults to 10." or "(max: 50)", and its offset.
// It returns "" when the cue stands twice, or more follows the word: a unit or a condition changes its meaning.
func stated(text, cue string, links ...string) (word string, at int) {
	at = -1
	for from := 1; from < len(text); {
		found := strings.Index(text[from:], cue[1:])
		if found < 0 {
			break
		}
		if from += found; text[from-1]|0x20 == cue[0] {
			if at >= 0 {
				return "", 0
			}
			at = from + len(cue) - 1
		}
		from++
	}
	if at < 0 {
		return "", 0
	}
	rest := text[at:]
	for _, link := range links {
		rest = strings.TrimPrefix(rest, link)
	}
	rest = strings.TrimLeft(rest, ":= '\"`")
	end := strings.IndexAny(rest+" ", " \n,;)'\"`")
	word = strings.TrimSuffix(rest[:end], ".")
	after := strings.TrimLeft(rest[len(word):], "'\"`")
	if after != "" && (strings.IndexByte(".,;)\n", after[0]) < 0 || len(after) > 1 && '0' <= after[1] && after[1] <= '9') {
		return "", 0
	}
	return word, len(text) - len(rest)
}

func (w *walker) checkStatedDefault(s, description, value *tree.Node) {
	word, at := stated(description.Text, "default", "s to", " value", " is")
	differs := false
	switch value.Kind {
	case tree.Number:
		said, err := strconv.ParseFloat(word, 64)
		actual, _ := value.Float()
		differs = err == nil && said != actual
	case tree.Bool:
		differs = (strings.EqualFold(word, "true") || strings.EqualFold(word, "false")) && !strings.EqualFold(word, value.Text)
	case tree.String:
		differs = word != "" && value.Text != "" && !strings.EqualFold(word, value.Text) && textSet(s.Get("enum")).has(word)
	}
	if differs {
		w.report(description.SpanOf(at, at+len(word)), lint.Finding{
			Message: fmt.Sprintf("the description of %s gives %s as the default, and the schema gives %s", w.subject(), word, shown(value)),
		})
	}
}

// largestChosenBound is above any maximum that an author chose. Generators write the limit of the integer type.
const largestChosenBound = 1<<31 - 2

func (w *walker) checkStatedMaximum(description, bound *tree.Node) {
	word, at := stated(description.Text, "max", "imum", " value", " is", " of")
	said, err := strconv.Atoi(word)
	if actual, _ := bound.Float(); err == nil && float64(said) != actual && actual <= largestChosenBound {
		w.report(description.SpanOf(at, at+len(word)), lint.Finding{
			Message: fmt.Sprintf("the description of %s gives %d as the maximum, and the schema gives %s", w.subject(), said, shown(bound)),
		})
	}
}
