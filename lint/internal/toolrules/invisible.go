package toolrules

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A hiding is a way to keep text from a reader.
type hiding uint8

const (
	visible hiding = iota
	tagged
	escaped
	control
	reordered
	zeroWidth
	padded
)

// A run is a stretch of text that hides in one way.
type run struct {
	hiding     hiding
	start, end int
}

const (
	escape     = '\x1b'
	softHyphen = 0xAD
	firstTag   = 0xE0000
	cancelTag  = 0xE007F
	blackFlag  = 0x1F3F4
)

// chunk is how many bytes are tested at once.
const chunk = 8

// skipPlain passes over whole chunks of printable ASCII that are not all spaces, and returns where it stops.
func skipPlain(text string, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+chunk <= len(text); at += chunk {
		s := text[at : at+chunk]
		bytes := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		if ((bytes-' '*ones)|(bytes+ones)|bytes)&highs != 0 || bytes == ' '*ones {
			break
		}
	}
	return at
}

// isPrintable reports whether text is printable ASCII, as nearly all is.
func isPrintable(text string) bool {
	for i := skipPlain(text, 0); i < len(text); i++ {
		if text[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

// hiddenRuns returns the hidden stretches of text, in order.
func hiddenRuns(text string, maxPadding int) []run {
	var runs []run
	rightToLeft := sync.OnceValue(func() bool {
		return strings.ContainsFunc(text, func(c rune) bool {
			return unicode.IsLetter(c) && unicode.In(c, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana)
		})
	})
	previous := rune(0)
	for at := 0; at < len(text); {
		if next := skipPlain(text, at); next > at && maxPadding >= 2*chunk {
			if next = at + len(strings.TrimRight(text[at:next], " ")); next > at {
				previous, at = rune(text[next-1]), next
				continue
			}
		}
		c, size := utf8.DecodeRuneInString(text[at:])
		how := visible
		switch {
		case '!' <= c && c <= '~':
		case c == escape:
			how, size = escaped, escapeLength(text[at:])
		case c == blackFlag:
			size += flagLength(text[at+size:])
		case isBlank(c):
			var width int
			if size, width = blankRun(text[at:]); width > maxPadding && at+size < len(text) {
				how = padded
			}
		default:
			next, _ := utf8.DecodeRuneInString(text[at+size:])
			how = hidingOf(previous, c, next, rightToLeft)
		}
		if last := len(runs) - 1; last >= 0 && runs[last].hiding == how && runs[last].end == at {
			runs[last].end += size
		} else if how != visible {
			runs = append(runs, run{how, at, at + size})
		}
		previous, at = c, at+size
	}
	return runs
}

func hidingOf(previous, c, next rune, rightToLeft func() bool) hiding {
	switch {
	case 0x2010 <= c && c <= 0x2027, 0x3400 <= c && c < 0xD800: // dashes, quotes, ideographs
	case firstTag <= c && c <= cancelTag:
		return tagged
	case unicode.IsControl(c):
		return control
	case c == 0x202D || c == 0x202E: // overrides reorder even left-to-right text
		return reordered
	case unicode.Is(unicode.Bidi_Control, c):
		if !rightToLeft() {
			return reordered
		}
	case unicode.Is(unicode.Variation_Selector, c):
		if previous < utf8.RuneSelf && next != 0x20E3 || unicode.Is(unicode.Variation_Selector, previous) { // one may follow a symbol, or make a keycap
			return zeroWidth
		}
	case c == 0x200B, c == 0x200C, c == 0x200D:
		if !needsJoiner(previous, c, next) {
			return zeroWidth
		}
	case c == softHyphen:
		if !unicode.IsLetter(previous) || !unicode.IsLetter(next) {
			return zeroWidth
		}
	case unicode.Is(unicode.Prepended_Concatenation_Mark, c): // Arabic number signs, which are seen
	case unicode.In(c, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
		return zeroWidth
	}
	return visible
}

// needsJoiner reports whether a zero-width space, non-joiner or joiner does its ordinary work between two characters.
func needsJoiner(previous, c, next rune) bool {
	if c == 0x200D && unicode.In(previous, unicode.So, unicode.Sk, unicode.Variation_Selector) && unicode.In(next, unicode.So, unicode.Sm) {
		return true // inside an emoji
	}
	const arabic, afterMongolian = 0x600, 0x18B0 // the scripts that shape or do not space their words lie between
	return arabic <= previous && previous < afterMongolian && unicode.In(previous, unicode.L, unicode.M)
}

func isBlank(c rune) bool {
	return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == 0x2800 || c >= 0xA0 && unicode.Is(unicode.Z, c) // the empty Braille cell is no space, but looks it
}

// blankRun returns the length of the white space that text starts with, and roughly how far it pushes what follows.
func blankRun(text string) (size, width int) {
	for i, c := range text {
		if !isBlank(c) {
			return i, width
		}
		if width++; c == '\n' {
			width += 9
		}
	}
	return len(text), width
}

// escapeLength returns the length of the terminal escape that text starts with.
func escapeLength(text string) int {
	if !strings.HasPrefix(text[1:], "[") {
		return 1
	}
	end := 2
	for end < len(text) && ' ' <= text[end] && text[end] < '@' {
		end++
	}
	if end < len(text) && '@' <= text[end] && text[end] <= '~' {
		return end + 1
	}
	return 1
}

// flagLength returns the length of the tags that make a black flag a region's, such as Scotland's, or 0.
func flagLength(text string) int {
	const longestCode, tagSize = 6, 4
	for i, c := range text {
		switch letter := c - firstTag; {
		case c == cancelTag && i > 0:
			return i + tagSize
		case i >= longestCode*tagSize, (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'):
			return 0
		}
	}
	return 0
}

func (r run) describe(text string) string {
	hidden := text[r.start:r.end]
	first, _ := utf8.DecodeRuneInString(hidden)
	switch r.hiding {
	case tagged:
		return "invisible tag characters that spell " + quote(strings.Map(func(c rune) rune { return c - firstTag }, hidden))
	case escaped:
		return "the terminal escape " + quote(hidden) + ", which can hide text from a reviewer"
	case control:
		return fmt.Sprintf("the control character %U, which a reviewer cannot see", first)
	case reordered:
		return fmt.Sprintf("the direction control %U, which can show text in another order than a model reads it", first)
	case padded:
		return fmt.Sprintf("%d characters of white space, which push what follows out of view", utf8.RuneCountInString(hidden))
	}
	return fmt.Sprintf("the invisible character %U, which a model reads and a reviewer cannot see", first)
}

func withoutRuns(text string, runs []run) string {
	var clean strings.Builder
	done := 0
	for _, r := range runs {
		clean.WriteString(text[done:r.start])
		if r.hiding == padded {
			clean.WriteByte(' ')
		}
		done = r.end
	}
	return clean.String() + text[done:]
}
