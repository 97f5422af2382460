package probe

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpvet/mcpvet/internal/hosts"
	"github.com/mcpvet/mcpvet/internal/secret"
	"github.com/mcpvet/mcpvet/lint"
)

const (
	// shortestSecret keeps a short value from masking common words, unless it is surely a secret and the text is a message.
	shortestSecret = 6
	shortestOpaque = 12
	// maxQuoted is how much of a server's text is shown, and maxSearched how much is searched for secrets first.
	maxQuoted, maxSearched = 400, 16 << 10
)

// secrets are the values that a server was given, and may repeat.
type secrets struct {
	// certain ones look like credentials. Possible ones are those and any other value of a variable, a header or a query.
	certain, possible *strings.Replacer
}

func secretsOf(launch hosts.Launch) *secrets {
	var certain, possible []string
	recognise := func(name, value string) {
		for _, match := range secret.Find(name, value) {
			certain = append(certain, value[match.Start:match.End])
		}
	}
	suspect := func(value string) {
		for part := range strings.Lines(value) {
			if part = strings.TrimSpace(part); len(part) >= shortestSecret && !filepath.IsAbs(part) {
				if possible = append(possible, part); isOpaque(part) {
					certain = append(certain, part)
				}
			}
		}
	}
	launch.Map(func(role hosts.Role, name, value string) string {
		if role == hosts.ArgsRole {
			name = secret.Flag(name)
		}
		if recognise(name, value); role == hosts.EnvRole || role == hosts.HeadersRole {
			suspect(value)
		}
		if role == hosts.HeadersRole {
			suspect(value[strings.LastIndexByte(value, ' ')+1:])
		}
		return value
	})
	if address, err := url.Parse(launch.URL); err == nil {
		for _, values := range address.Query() {
			suspect(strings.Join(values, "\n"))
		}
		certain = append(certain, slices.DeleteFunc(strings.Split(address.Path, "/"), func(part string) bool { return !isOpaque(part) })...)
		if password, ok := address.User.Password(); ok {
			suspect(password)
			certain = append(certain, base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
		}
	}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); !filepath.IsAbs(value) {
			recognise(name, value)
		}
	}
	for _, value := range certain {
		suspect(value)
	}
	all := masker(slices.Concat(certain, possible))
	return &secrets{masker(slices.DeleteFunc(certain, func(value string) bool { return len(value) < shortestSecret })), all}
}

// isOpaque reports whether a value has a long run of letters and digits, as keys do and names do not.
func isOpaque(value string) bool {
	runs := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(runs, func(run string) bool {
		return len(run) >= shortestOpaque && strings.ContainsFunc(run, unicode.IsLetter) && strings.ContainsFunc(run, unicode.IsDigit)
	})
}

// masker hides values as they are, and as JSON and URLs spell them.
func masker(values []string) *strings.Replacer {
	var forms, pairs []string
	for _, value := range values {
		quoted, _ := json.Marshal(value) // A string always encodes.
		forms = append(forms, value, string(quoted[1:len(quoted)-1]), url.QueryEscape(value))
	}
	// Longest first, or a secret that begins another would leave the other's tail.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, lint.Masked)
	}
	return strings.NewReplacer(pairs...)
}

// inMessage returns a server's text as one short line, without anything that may be a secret.
func (s *secrets) inMessage(text string) string {
	text = secret.Mask(s.possible.Replace(text[:min(len(text), maxSearched)]))
	if text = strings.Join(strings.Fields(text), " "); len(text) > maxQuoted {
		return strings.ToValidUTF8(text[:maxQuoted], "") + "…"
	}
	return text
}

// inWords masks and shortens the words of a command line, in place.
func (s *secrets) inWords(words []string) {
	before := ""
	for i, word := range words {
		words[i], before = s.inMessage(secret.MaskValue(secret.Flag(before), word[:min(len(word), maxSearched)])), word
	}
}
