// Package prose finds the closed list of values that a parameter's description states.
//
// A wrong list becomes an enum that refuses valid calls, so where a list may be open, there is none.
package prose

import (
	"slices"
	"strings"
)

// List is a closed list of values.
type List struct {
	Values []Value
	// Start and End are byte offsets into the text, from the first value to the last.
	Start, End int
	// Explicit lists are called complete by the text: "one of", "valid values", "must be".
	Explicit bool
}

// Value is one value, without its quotes.
type Value struct {
	Text       string
	Start, End int
	// Default marks the value that the text calls the default.
	Default bool
}

// Texts returns the values' texts, in order.
func (l List) Texts() []string {
	texts := make([]string, len(l.Values))
	for i, value := range l.Values {
		texts[i] = value.Text
	}
	return texts
}

func (l List) index(text string) int {
	return slices.IndexFunc(l.Values, func(v Value) bool { return v.Text == text })
}

func (l List) covers(other List) bool {
	return !slices.ContainsFunc(other.Values, func(v Value) bool { return l.index(v.Text) < 0 })
}

// These bound the work on a hostile text.
const (
	maxText   = 8 << 10
	maxValues = 256
	maxLabel  = 48 // tokens
)

// Values returns the one closed list of values that text states.
func Values(text string) (List, bool) {
	if len(text) > maxText || !mayList(text) {
		return List{}, false
	}
	var buffer [96]token
	p := parser{text, appendTokens(buffer[:0], text)}
	lists := p.series()
	outside := text // a long gloss may say "etc." of its own subject
	if bullets, ok := p.bullets(); ok {
		if bullets.Explicit {
			outside = text[:bullets.Start] + text[p.lineEnd(bullets.End):]
		}
		lists = append(slices.DeleteFunc(lists, func(l List) bool { return l.Start > bullets.Start && l.Start < p.lineEnd(bullets.End) }), bullets)
	} else if glossed, ok := p.glossed(); ok && (len(lists) == 0 || glossed.covers(lists[0])) {
		lists = append(lists, glossed)
	}
	list, ok := widest(lists)
	if !ok || isOpenEnded(outside) || p.namesOtherValue(&list) {
		return List{}, false
	}
	return list, true
}

// ItemValues is [Values] for a parameter that is an array, where choosing several leaves the list closed.
func ItemValues(text string) (List, bool) {
	const cue = "one of"
	for _, several := range []string{"one or more of", "One or more of", "any combination of", "Any combination of", "any of", "Any of", "subset of", "Subset of"} {
		text = strings.Replace(text, several, strings.Repeat(" ", len(several)-len(cue))+cue, 1) // offsets stay
	}
	return Values(text)
}

// mayList spares most descriptions the parser: any list has one of these between its values.
func mayList(text string) bool {
	for i := range len(text) {
		switch c := text[i]; c {
		case ',', '|', '/', '\n', '\'', '"', '`', ';', ':', '(':
			return true
		default:
			if c >= 0x80 {
				return true
			}
		}
	}
	return strings.Contains(text, " or ") || strings.Contains(text, " and ")
}

// widest returns the list that holds all the others. Lists that differ depend on something, so neither is the whole.
func widest(lists []List) (List, bool) {
	if len(lists) == 0 {
		return List{}, false
	}
	best := slices.MaxFunc(lists, func(a, b List) int { return len(a.Values) - len(b.Values) })
	for _, list := range lists {
		if !best.covers(list) {
			return List{}, false
		}
		best.Explicit = best.Explicit || list.Explicit && len(list.Values) == len(best.Values)
	}
	return best, true
}

type parser struct {
	text   string
	tokens []token
}

func (p *parser) kind(i int) kind {
	if i < 0 || i >= len(p.tokens) {
		return edge
	}
	return p.tokens[i].kind
}

func (p *parser) at(i int) string {
	if p.kind(i) == edge {
		return ""
	}
	return p.text[p.tokens[i].start:p.tokens[i].end]
}

// is reports whether token i is a word of that class.
func (p *parser) is(i int, class class) bool { return p.kind(i) == word && classOf(p.at(i))&class != 0 }

// says reports whether token i is one of the words, in any case.
func (p *parser) says(i int, words ...string) bool {
	text := p.at(i)
	return p.kind(i) == word && slices.ContainsFunc(words, func(w string) bool { return len(w) == len(text) && strings.EqualFold(w, text) })
}

// endsSentence reports whether nothing of the sentence is left at token i.
func (p *parser) endsSentence(i int) bool {
	k := p.kind(i)
	return k == edge || k == newline || k == stop && !p.is(i-1, exemplifying)
}

func (p *parser) lineEnd(offset int) int {
	if n := strings.IndexByte(p.text[offset:], '\n'); n >= 0 {
		return offset + n
	}
	return len(p.text)
}

// list makes a list of the tokens at these indexes, if they can be the values of an enum.
func (p *parser) list(indexes []int, explicit bool) (List, bool) {
	if len(indexes) < 2 || len(indexes) > maxValues {
		return List{}, false
	}
	list := List{Values: make([]Value, 0, len(indexes)), Explicit: explicit}
	for _, i := range indexes {
		value := Value{Text: p.at(i), Start: int(p.tokens[i].start), End: int(p.tokens[i].end), Default: p.markedDefault(i)}
		if !isLiteral(value.Text) || list.index(value.Text) >= 0 {
			return List{}, false
		}
		list.Values = append(list.Values, value)
	}
	list.Start, list.End = list.Values[0].Start, list.Values[len(indexes)-1].End
	if p.kind(indexes[0]) == quoted && isQuoteAt(p.text, list.Start-1) && isQuoteAt(p.text, list.End) {
		list.Start, list.End = list.Start-1, list.End+1
	}
	return list, true
}

func isQuoteAt(text string, at int) bool {
	return at < len(text) && strings.IndexByte("\"'`", text[at]) >= 0
}

// markedDefault reports whether the remark after value i opens or closes with "default".
func (p *parser) markedDefault(i int) bool {
	if p.kind(i+1) != opener {
		return false
	}
	end := int(p.tokens[i+1].partner)
	return p.is(end-1, defaulting) || p.is(i+2, defaulting) && p.kind(i+3) == dash && p.at(i+3) != "="
}

// isLiteral reports whether text is a value, and no pattern, placeholder or phrase.
func isLiteral(text string) bool {
	if text == "" || text != strings.TrimSpace(text) || strings.Count(text, " ") > 3 || strings.ContainsAny(text, "<>{}[]|,\n\"$") || strings.HasSuffix(text, ":") {
		return false
	}
	for _, placeholder := range []string{"YYYY", "yyyy", "HH:", "hh:", "XX", "xx", "://", "..", "*.", "x.y", "X.Y"} {
		if strings.Contains(text, placeholder) && !strings.HasSuffix(text, "xx") && !strings.Contains(text, "xxl") {
			return false
		}
	}
	return true
}

// namesOtherValue reports whether the text, outside the list, gives a value that the list lacks.
// On the way it marks the default.
func (p *parser) namesOtherValue(list *List) bool {
	end := list.End
	if strings.Contains(p.text[list.Start:end], "\n") { // the last bullet's gloss
		end = p.lineEnd(end)
	}
	for i, t := range p.tokens {
		if t.kind != word && t.kind != quoted {
			continue
		}
		at := list.index(p.at(i))
		isDefault, inside := p.followsDefault(i), list.Start <= int(t.start) && int(t.start) < end
		switch {
		case at >= 0:
			list.Values[at].Default = list.Values[at].Default || isDefault && !inside
		case inside, p.at(i) == "":
		case isDefault && (t.kind == quoted || !p.is(i, absent) && (p.endsSentence(i+1) || p.kind(i+1) == closer)):
			return true
		case t.kind == quoted && p.offers(i):
			return true
		}
	}
	return false
}

// offers reports whether the quotation at i is put forward as a value, and not merely mentioned.
func (p *parser) offers(i int) bool {
	before := i - 1
	for p.kind(before) == comma && p.kind(before-1) != quoted || p.kind(before) == colon || p.kind(before) == stop && p.is(before-1, exemplifying) {
		before--
	}
	opensClause := p.kind(i-1) == stop || p.kind(i-1) == semicolon
	return (opensClause || p.is(before, exemplifying) || p.says(before, "use", "pass", "specify", "also", "or")) && !p.speaksOfOther(i)
}

// followsDefault reports whether token i comes after "Default:", "defaults to" or "default is".
func (p *parser) followsDefault(i int) bool {
	if p.kind(i-1) == colon || p.at(i-1) == "=" || p.says(i-1, "to", "is") {
		return p.is(i-2, defaulting) || p.says(i-2, "value") && p.is(i-3, defaulting)
	}
	return p.is(i-1, defaulting) && (p.kind(i) == quoted || p.kind(i-2) != word && p.kind(i-2) != quoted)
}
