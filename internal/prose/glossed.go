package prose

import (
	"slices"
	"strings"
)

// bullets reads a list with a value at the start of each line:
//
//   - linear: even steps
//   - log: powers of ten
func (p *parser) bullets() (List, bool) {
	var values []int
	first, ended := 0, false
	for i := range p.tokens {
		if p.kind(i-1) != newline && i > 0 {
			continue
		}
		value, isBullet := p.afterBullet(i)
		switch {
		case !isBullet:
			ended = ended || len(values) > 0 && p.kind(i) != newline && !p.isIndented(i, first)
		case len(values) > 0 && p.isIndented(i, first): // a point under the last value
		case ended || !p.headsLine(value):
			return List{}, false
		default:
			if len(values) == 0 {
				first = i
			}
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return List{}, false
	}
	for p.kind(first-1) == newline || p.kind(first-1) == stop {
		first--
	}
	l := p.leadOf(first)
	bare := slices.ContainsFunc(values, func(i int) bool { return p.kind(i) == word })
	if l.forbids() || !l.picks() || bare && !l.explicit && !l.has(choice) || bare && !l.explicit && isCapitalized(p.at(values[0])) {
		return List{}, false
	}
	return p.list(values, l.explicit)
}

// afterBullet returns the token after the bullet or number at i.
func (p *parser) afterBullet(i int) (int, bool) {
	if p.kind(i) == dash {
		return i + 1, true
	}
	isNumber := p.kind(i) == word && strings.Trim(p.at(i), "0123456789") == ""
	return i + 2, isNumber && (p.kind(i+1) == stop || p.kind(i+1) == closer)
}

// isIndented reports whether the line that token i opens lies deeper than that of token base.
func (p *parser) isIndented(i, base int) bool {
	indent := func(i int) int32 {
		if i == 0 {
			return p.tokens[0].start
		}
		return p.tokens[i].start - p.tokens[i-1].end
	}
	return indent(i) > indent(base)+1
}

// headsLine reports whether token i is a value that stands alone or before its gloss.
func (p *parser) headsLine(i int) bool {
	switch next := p.kind(i + 1); p.kind(i) {
	case quoted:
		return next != comma && next != slash && next != pipe && !p.is(i+1, alternative)
	case word:
		return next == colon || next == dash || next == opener || p.endsSentence(i+1)
	}
	return false
}

// glossed reads values that each open a clause of their own:
//
//	"text" returns a summary. "json" returns an object.
//	Use 'en' for English or 'nl' for Dutch.
//	1 = low, 2 = high
func (p *parser) glossed() (List, bool) {
	var values []int
	advice := 0
	for i := 0; i < len(p.tokens); i++ {
		if p.kind(i) == opener && len(values) > 0 {
			i = max(i, int(p.tokens[i].partner))
		}
		if !p.opensGloss(i) && !p.closesGloss(i) || slices.ContainsFunc(values, func(v int) bool { return p.at(v) == p.at(i) }) {
			continue
		}
		if values = append(values, i); len(values) > maxValues {
			return List{}, false
		}
		if p.at(i-1) == "Use" {
			advice++
		}
	}
	// Sentences that each begin "Use" give advice on special cases, and leave out the plain ones.
	if len(values) < 2 || advice > 1 || !p.areAlike(values) || p.offersMore(values[len(values)-1]) {
		return List{}, false
	}
	l, subject := p.leadOf(values[0]), p.subject(values[0])
	isPlain := p.kind(values[0]) == word && !subject.empty && (len(values) < 3 || p.kind(values[0]+1) != colon) // needs more reason than quotes do
	if l.has(exemplifying) || !l.explicit && (l.has(sampling) || !subject.picks() || subject.has(exemplifying) || isPlain && !subject.has(choice)) {
		return List{}, false
	}
	return p.list(values, l.explicit)
}

// opensGloss reports whether token i opens a clause, and is followed by what it means.
func (p *parser) opensGloss(i int) bool {
	next := p.kind(i + 1)
	switch p.kind(i) {
	case quoted:
		if next == newline && p.kind(i-1) == stop {
			next = p.kind(i + 2)
		}
		if p.at(i) == "" || next != word && next != colon && next != dash && next != opener || p.is(i+1, alternative|conjoining) || p.speaksOfOther(i) {
			return false
		}
	case word:
		isMarked := p.at(i+1) == "=" || (next == colon || p.says(i+1, "for", "means", "indicates")) && isCodeLike(p.at(i)) ||
			p.opensInLowerCase(i) && (next == colon || p.says(i+1, "for") || next == word && strings.HasSuffix(p.at(i+1), "s") && !p.is(i+1, filler))
		if !isMarked || p.is(i, defaulting|filler|exemplifying) || p.says(i, "note", "important", "warning", "required", "optional", "critical") {
			return false
		}
	default:
		return false
	}
	switch p.kind(i - 1) {
	case edge, stop, newline, comma, semicolon, dash, opener, pipe:
		return true
	case colon:
		return !p.is(i-2, defaulting)
	}
	return p.is(i-1, alternative) || p.says(i-1, "use", "either", "while", "whereas", "be")
}

// speaksOfOther reports whether the quotation at i names a parameter or a tool, not a value.
func (p *parser) speaksOfOther(i int) bool {
	return p.says(i+1, "are", "must", "parameter", "param", "field", "tool", "instead", "first") ||
		p.says(i+1, "is") && p.says(i+2, "required", "ignored", "set", "not", "only", "also", "optional", "provided", "given", "deprecated", "true", "false")
}

// opensInLowerCase reports whether token i is a word that opens a statement without a capital, as only a literal does.
func (p *parser) opensInLowerCase(i int) bool {
	before := p.kind(i - 1)
	return p.kind(i) == word && (before == stop || before == semicolon || before == colon && p.is(i-2, choice)) && 'a' <= p.at(i)[0] && p.at(i)[0] <= 'z'
}

// closesGloss reports whether token i follows what it is good for: "for an overview use 'overview',".
func (p *parser) closesGloss(i int) bool {
	return p.kind(i) == quoted && p.at(i) != "" && p.at(i-1) == "use" && (p.kind(i+1) == comma || p.endsSentence(i+1))
}

// areAlike reports whether the values are all quoted or all bare, and none is missed between them.
func (p *parser) areAlike(values []int) bool {
	first, last := values[0], values[len(values)-1]
	if slices.ContainsFunc(values, func(i int) bool { return p.kind(i) != p.kind(first) }) {
		return false
	}
	for i := 0; i < len(p.tokens); i++ {
		joined := i < first || i <= last+2 && (p.kind(i-1) == comma || p.is(i-1, alternative|conjoining))
		mayBeValue := p.kind(i) == quoted && joined || p.kind(first) == word && p.opensInLowerCase(i) && !p.is(i, filler|defaulting)
		if p.kind(i) == opener && i > first {
			i = max(i, int(p.tokens[i].partner))
		} else if mayBeValue && !slices.ContainsFunc(values, func(v int) bool { return p.at(v) == p.at(i) }) {
			return false
		}
	}
	return true
}

// offersMore reports whether the last value's sentence goes on to something that is no literal: ", or a line number".
func (p *parser) offersMore(last int) bool {
	for i := last + 1; !p.endsSentence(i); i++ {
		if p.kind(i) == opener {
			i = max(i, int(p.tokens[i].partner))
		}
		if p.is(i, alternative) && (p.kind(i-1) == comma || p.kind(i-1) == closer || p.says(i+1, "a", "an", "any", "provide", "specify", "pass")) && !p.says(i+1, "omit", "leave") {
			return true
		}
	}
	return false
}

// isCodeLike reports whether word is spelt as no ordinary word is: snake_case, camelCase, UPPER, or with a digit.
func isCodeLike(word string) bool {
	return isDigit(word[len(word)-1]) || strings.ContainsFunc(word[1:], func(c rune) bool { return c == '_' || 'A' <= c && c <= 'Z' })
}
