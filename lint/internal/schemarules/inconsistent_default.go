package schemarules

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/mcpvet/mcpvet/internal/suggest"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

func (w *walker) checkDefault(s, value *tree.Node, types typeSet) {
	if value.Kind == tree.Null {
		return
	}
	if !w.checkDefaultValue(s, value, types) {
		return
	}
	if items := s.Get("items"); items.Is(tree.Object) && len(value.Items()) <= mostCandidates {
		for _, item := range value.Items() {
			if item.Known() && !w.checkDefaultValue(items, item, typesOf(items)) {
				return
			}
		}
	}
	if w.isListedRequired(s) && !w.output {
		w.report(value.Label(), lint.Finding{Severity: lint.Info, Message: fmt.Sprintf("%s is required, so its default never applies", w.subject())})
	}
}

// isListedRequired reports whether s, the schema at hand, is a property that its object requires.
func (w *walker) isListedRequired(s *tree.Node) bool {
	return w.via() == "properties" && slices.ContainsFunc(w.parent().Get("required").Items(), func(name *tree.Node) bool { return name.Str() == s.Key })
}

// checkDefaultValue reports a default, or an item of one, that s refuses. It tells whether the value fits.
func (w *walker) checkDefaultValue(s, value *tree.Node, types typeSet) bool {
	var fault string
	var fixes []lint.Fix
	enum := s.Get("enum")
	switch {
	case !types.admits(value):
		fault = "is not of its type, " + types.String()
		if converted, ok := types.convert(value); ok {
			fixes = fix("Write the default as "+types.String(), lint.Replace{Node: value, Value: converted})
		}
	case isScalar(value) && complete(enum) && len(enum.Children) > 0 && !w.inEnum(enum, value):
		fault = "is not in its enum"
		if meant := suggest.Closest(value.Str(), texts(enum.Children)); meant != "" && textSet(enum).has(meant) && types&^nullType <= stringType {
			fault += "; did you mean " + quote(meant) + "?"
			fixes = fix("Change the default to "+quote(meant), lint.Replace{Node: value, Value: meant})
		}
	default:
		bound := brokenBound(s, value)
		if bound == nil {
			return true
		}
		fault = fmt.Sprintf("breaks its %q of %s", bound.Key, shown(bound))
	}
	w.report(value.Span, lint.Finding{Message: fmt.Sprintf("the default of %s, %s, %s", w.subject(), shown(value), fault), Fixes: fixes})
	return false
}

func (w *walker) inEnum(enum, value *tree.Node) bool {
	return slices.ContainsFunc(enum.Children, func(allowed *tree.Node) bool {
		return sameScalar(allowed, value) || w.upperTypes() && allowed.Text == value.Text
	})
}

// brokenBound returns the bound of s that value lies outside, or nil.
func brokenBound(s, value *tree.Node) *tree.Node {
	size, _ := value.Float()
	low, high := "minimum", "maximum"
	switch {
	case value.Kind == tree.String:
		size, low, high = float64(utf8.RuneCountInString(value.Text)), "minLength", "maxLength"
	case complete(value):
		size, low, high = float64(len(value.Children)), "minItems", "maxItems"
	case value.Kind != tree.Number:
		return nil
	}
	for _, bound := range s.Children {
		limit, ok := bound.Float()
		if ok && (bound.Key == low && size < limit || bound.Key == high && size > limit ||
			value.Kind == tree.Number && (bound.Key == "exclusiveMinimum" && size <= limit || bound.Key == "exclusiveMaximum" && size >= limit)) {
			return bound
		}
	}
	return nil
}
