package toolrules

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// findPhrase returns where the first of the phrases stands in text, or -1 twice. A phrase starts a word,
// in any letter case, and may end inside one: "omit" finds "Omitted".
func findPhrase(text string, phrases []string) (start, end int) {
	var initials [256]bool
	for _, phrase := range phrases {
		if phrase != "" {
			initials[lower(phrase[0])] = true
		}
	}
	for i := range len(text) {
		initial := lower(text[i])
		if !initials[initial] || i > 0 && isWordByte(initial) && isWordByte(text[i-1]) {
			continue
		}
		for _, phrase := range phrases {
			if end := i + len(phrase); phrase != "" && lower(phrase[0]) == initial && end <= len(text) && strings.EqualFold(text[i:end], phrase) {
				return i, end
			}
		}
	}
	return -1, -1
}

func hasPhrase(text string, phrases ...string) bool {
	start, _ := findPhrase(text, phrases)
	return start >= 0
}

// afterWord returns the offset after the first place from which word stands whole in text, or -1.
func afterWord(text, word string, from int) int {
	for word != "" {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || !isWordByte(text[start-1])) && (end == len(text) || !isWordByte(text[end])) {
			return end
		}
		from = end
	}
	return -1
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func isWordByte(c byte) bool {
	return 'a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' || c == '_'
}

// mayBeEnglish reports whether English cue words can be looked for in text: hardly any of its letters are foreign.
func mayBeEnglish(text string) bool {
	foreign := 0
	for _, c := range text {
		if c >= utf8.RuneSelf && unicode.IsLetter(c) {
			foreign++
		}
	}
	return 100*foreign <= len(text)
}

func anyIn(words, set []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(set, word) })
}

// sameName reports whether two names differ only in letter case and in separators.
func sameName(a, b string) bool {
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(a) && (a[i] == '_' || a[i] == '-') {
			i++
		}
		for j < len(b) && (b[j] == '_' || b[j] == '-') {
			j++
		}
		if i == len(a) || j == len(b) || lower(a[i]) != lower(b[j]) {
			return i == len(a) && j == len(b)
		}
	}
}

func namedAmong(name string, names []string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return sameName(name, other) })
}

// quote quotes a user's text for a message, cut to a length that a line can bear.
func quote(text string) string {
	const most = 80
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}

// enumerate joins words as "a, b and c".
func enumerate(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// endsInWord reports whether the last word of a name, in any case style, is one of words.
func endsInWord(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		at := len(name) - len(word)
		if at < 0 || word == "" || !strings.EqualFold(name[at:], word) {
			return false
		}
		return at == 0 || !unicode.IsLetter(rune(name[at-1])) || unicode.IsUpper(rune(name[at])) && unicode.IsLower(rune(name[at-1]))
	})
}
