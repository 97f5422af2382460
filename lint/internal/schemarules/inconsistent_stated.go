package schemarules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// stated returns the one word that follows cue in text, as in "Defaults to 10." or "(max: 50)", and its offset.
// It returns "" when the cue stands twice, or more follows the word: a unit or a condition changes its meaning.
func stated(text, cue string, links ...string) (word string, at int) {
	at = -1
	for from := 1; from < len(text); {
		found := strings.Index(text[from:], cue[1:])
		if found < 0 {
			break
		}
		if from += found; text[from-1]|0x20 == cue[0] && (from == 1 || !isLetter(text[from-2])) {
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
	if rest == "" || isLetter(rest[0]) || rest[0] == '_' {
		return "", 0
	}
	rest = strings.TrimLeft(rest, ":= '\"`")
	end := strings.IndexAny(rest, " \n,;)'\"`")
	if end < 0 {
		end = len(rest)
	}
	word = strings.TrimSuffix(rest[:end], ".")
	after := strings.TrimLeft(rest[len(word):], "'\"`")
	if after != "" && (strings.IndexByte(".,;)\n", after[0]) < 0 || len(after) > 1 && '0' <= after[1] && after[1] <= '9') {
		return "", 0
	}
	return word, len(text) - len(rest)
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

// statedDefault is [stated] for the default. A word in quotes is a literal value, and any other may only describe one.
func statedDefault(text string) (word string, at int, quoted bool) {
	word, at = stated(text, "default", "s to", " value", " is")
	return word, at, word != "" && strings.IndexByte("'\"`", text[at-1]) >= 0 && strings.HasPrefix(text[at+len(word):], text[at-1:at])
}

// checkStatedChoice checks a default that only the description gives against the enum.
func (w *walker) checkStatedChoice(description, enum *tree.Node) {
	word, at, quoted := statedDefault(description.Text)
	if quoted && !slices.ContainsFunc(enum.Children, func(value *tree.Node) bool { return strings.EqualFold(value.Text, word) }) {
		w.report(description.SpanOf(at, at+len(word)), lint.Finding{
			Message: fmt.Sprintf("the description of %s gives %s as the default, which its enum refuses", w.subject(), quote(word)),
		})
	}
}

func (w *walker) checkStatedDefault(description, value, enum *tree.Node) {
	word, at, quoted := statedDefault(description.Text)
	differs := false
	switch value.Kind {
	case tree.Number:
		said, err := strconv.ParseFloat(word, 64)
		actual, _ := value.Float()
		differs = err == nil && said != actual
	case tree.Bool:
		differs = (strings.EqualFold(word, "true") || strings.EqualFold(word, "false")) && !strings.EqualFold(word, value.Text)
	case tree.String:
		differs = word != "" && value.Text != "" && !strings.EqualFold(word, value.Text) && (quoted || textSet(enum).has(word))
	}
	if differs {
		w.report(description.SpanOf(at, at+len(word)), lint.Finding{
			Message: fmt.Sprintf("the description of %s gives %s as the default, and the schema gives %s", w.subject(), word, shown(value)),
		})
	}
}

// isTypeLimit recognises a bound that no author chose: generators write the limits of the integer type.
func isTypeLimit(bound float64) bool {
	switch bound {
	case math.MinInt8, math.MaxInt8, math.MaxUint8, math.MinInt16, math.MaxInt16, math.MaxUint16:
		return true
	}
	return math.Abs(bound) >= math.MaxInt32
}

func (w *walker) checkStatedBounds(description, s *tree.Node) {
	low, high := s.Get("minimum"), s.Get("maximum")
	if low == nil && high == nil {
		return
	}
	compare := func(bound *tree.Node, word string, at int) {
		actual, isNumber := bound.Float()
		if !isNumber || word == "" || isTypeLimit(actual) {
			return
		}
		if said, err := strconv.Atoi(word); err == nil && float64(said) != actual {
			w.report(description.SpanOf(at, at+len(word)), lint.Finding{
				Message: fmt.Sprintf("the description of %s gives %d as the %s, and the schema gives %s", w.subject(), said, bound.Key, shown(bound)),
			})
		}
	}
	from, fromAt := stated(description.Text, "min", "imum", " value", " is", " of")
	to, toAt := stated(description.Text, "max", "imum", " value", " is", " of")
	if from == "" && to == "" {
		from, to, fromAt, toAt = statedRange(description.Text)
	}
	if !low.Is(tree.Number) || low.Text != "0" { // A minimum of 0 often only says that the number is unsigned.
		compare(low, from, fromAt)
	}
	compare(high, to, toAt)
}

// checkStatedLength finds a description that allows more characters than the schema does. Fewer may be advice.
func (w *walker) checkStatedLength(description, limit *tree.Node) {
	most, isNumber := limit.Float()
	if !isNumber || strings.Count(description.Text, " char") != 1 {
		return
	}
	before, _, _ := strings.Cut(description.Text, " char")
	cue := strings.TrimRight(before, "0123456789")
	said, err := strconv.Atoi(before[len(cue):])
	endsInCue := func(word string) bool { return strings.HasSuffix(strings.ToLower(strings.TrimRight(cue, ":. ")), word) }
	if err == nil && float64(said) > most && slices.ContainsFunc([]string{"max", "maximum", "maximum of", "at most", "up to"}, endsInCue) {
		w.report(description.SpanOf(len(cue), len(before)), lint.Finding{
			Message: fmt.Sprintf("the description of %s allows %d characters, and the schema only %s", w.subject(), said, shown(limit)),
		})
	}
}

// rangeForms are what opens a range, and what links its ends.
var rangeForms = [...][2]string{
	{"(", "-"}, {"(", "–"}, {"(", " to "}, {"etween ", " and "}, {"rom ", " to "}, {"ange ", "-"}, {"ange: ", "-"}, {", ", "-"},
}

// isAdvice reports whether text may give a range that is good, and not the one that is allowed.
func isAdvice(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"recommend", "typical", "usual", "suggest", "normal", "ideal", "optimal", "best", "e.g", "example"},
		func(word string) bool { return strings.Contains(text, word) })
}

// statedRange returns the ends of a text's one range, such as "(1-100)" or "between 1 and 100", and their offsets.
// A unit or any other word after the range may change its meaning.
func statedRange(text string) (from, to string, fromAt, toAt int) {
	if !strings.ContainsAny(text, "0123456789") {
		return "", "", 0, 0
	}
	digits := func(at int) string {
		return text[at : len(text)-len(strings.TrimLeft(text[at:], "0123456789"))]
	}
	for _, form := range rangeForms {
		opening, link := form[0], form[1]
		at := strings.Index(text, opening)
		if at < 0 || strings.Contains(text[at+1:], opening) {
			continue
		}
		fromAt = at + len(opening)
		if from = digits(fromAt); from == "" || !strings.HasPrefix(text[fromAt+len(from):], link) {
			continue
		}
		toAt = fromAt + len(from) + len(link)
		to = digits(toAt)
		if rest := text[toAt+len(to):]; to != "" && !isAdvice(text[:fromAt]) && (rest == "" || rest == "." || rest[0] == ')' || strings.HasPrefix(rest, ", ") || strings.HasPrefix(rest, ". ")) {
			return from, to, fromAt, toAt
		}
	}
	return "", "", 0, 0
}
