package secret

import (
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/internal/hosts"
)

// defaults finds the value in ${NAME:-value}, where the name is a secret's.
func defaults(text string) []Match {
	if !strings.Contains(text, ":-") {
		return nil
	}
	var matches []Match
	for _, ref := range hosts.References(text) {
		if end := ref.End - len("}"); ref.Default != "" {
			matches = append(matches, underName(ref.Name, text, end-len(ref.Default), end)...)
		}
	}
	return matches
}

// login finds the password in "--user name:password". It stays doubtful, since docker takes "name:group" there.
func login(flag, value string) []Match {
	user, password, _ := strings.Cut(value, ":")
	if flag != "-u" && flag != "--user" || !looksGenerated(password) || !isLiteral(password) {
		return nil
	}
	return []Match{{Start: len(user) + 1, End: len(value), What: "a password", Doubtful: true}}
}

// assignments finds NAME=value, "name": "value", Name: value and --name value, where the name is a secret's.
func assignments(text string) []Match {
	var matches []Match
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isNameByte(text[at]) {
			at++
		}
		name := text[start:at]
		if name == "PWD" && start > 0 && text[start-1] == ';' { // In a connection string it is no folder.
			name = "pwd"
		}
		if name == "" || at == len(text) || kindOf(name) == notSecret || inReference(text, start) {
			continue
		}
		if from, to := assignedValue(text, start, at); from < to {
			matches = append(matches, underName(name, text, from, to)...)
			at = to - 1
		}
	}
	return matches
}

// assignedValue returns the bounds of the value that follows the name in text[start:at].
func assignedValue(text string, start, at int) (from, to int) {
	skip := func(set string) {
		for at < len(text) && strings.IndexByte(set, text[at]) >= 0 {
			at++
		}
	}
	nameEnd := at
	skip(`"'\ `)
	switch {
	case at < len(text) && (text[at] == '=' || text[at] == ':'):
		at++
	case text[start] != '-' || at == nameEnd:
		return 0, 0
	case at < len(text) && text[at] == ',':
		at++
	}
	skip(`\ `)
	ends := " \t\r\n\"'&;,\\"
	if start == 0 && at == nameEnd+1 && !strings.ContainsAny(text, " ;") && strings.Count(text, "=") == 1 {
		ends = "" // A lone NAME=value argument, whose value may hold anything.
	}
	if at < len(text) && (text[at] == '"' || text[at] == '\'') {
		ends = text[at:at+1] + "\n"
		at++
	}
	at += schemeLength(text[at:])
	return at, at + len(strings.TrimRight(text[at:at+until(text[at:], ends)], `\`))
}

// underName judges text[from:to], the value of name.
func underName(name, text string, from, to int) []Match {
	kind := kindOf(name)
	scheme := schemeLength(text[from:to])
	if kind == notSecret && scheme == 0 {
		return nil
	}
	from += scheme
	value := strings.Trim(text[from:to], " \t\r\n\"'“”‘’")
	from += strings.Index(text[from:to], value)
	if _, fallback, ok := strings.Cut(value, ":-"); ok && strings.HasPrefix(value, "${") && strings.HasSuffix(fallback, "}") {
		from, value = from+len(value)-len(fallback), strings.TrimSuffix(fallback, "}")
	}
	if word, rest, ok := strings.Cut(value, " "); ok && kind == token && !strings.ContainsAny(word, "0123456789=$") && !strings.Contains(rest, " ") && isOpaque(rest) && isLiteral(rest) {
		from, value = from+len(word)+1, rest // Some services have a scheme of their own.
	}
	if kind == related {
		return inRelated(name, value, from)
	}
	if isBracketed(value) && isOpaque(value) && !strings.ContainsAny(value, ` ":`) && !isStandIn(value[1:len(value)-1]) { // It was pasted between a placeholder's brackets.
		return []Match{{Start: from, End: from + len(value), Name: name, What: "a credential"}}
	}
	if len(value) < 4 || !isLiteral(value) || isStandIn(value) || isSetting(value) || (kind == notSecret && !looksGenerated(value)) {
		return nil
	}
	match := Match{Start: from, End: from + len(value), Name: name, What: "a password"}
	if kind != password {
		match.What, match.Doubtful = "a credential", !looksGenerated(value)
	}
	// "$db2Pass" may be a variable, and "oauth2-device" a way to sign in.
	isVariable := value[0] == '$' && !strings.ContainsFunc(value[1:], func(r rune) bool { return !hosts.Permits("_", r) })
	isMethod := hasSuffix(name, "auth", "AUTH") && strings.ContainsAny(value, "-_") && value == strings.ToLower(value) && !strings.Contains(value, ":")
	match.Doubtful = match.Doubtful || isVariable || isMethod && len(value) < 24 && !isOpaque(value)
	if match.Doubtful && len(value) < 8 {
		return nil
	}
	return []Match{match}
}

// inRelated judges a value whose name only has a secret's word in it. The value starts at an offset.
func inRelated(name, value string, at int) []Match {
	if len(value) < 8 || !isLiteral(value) || isStandIn(value) {
		return nil
	}
	lower, match := strings.ToLower(name), Match{Start: at, End: at + len(value), Name: name, What: "a credential"}
	switch last := strings.LastIndexByte(value, '/') + 1; {
	case strings.Contains(value, "://") && strings.Contains(lower, "webhook") && isOpaque(value[last:]):
		match.Start += last // Whoever has a webhook's address can post to it.
	case isSetting(value) || strings.Contains(value, " "):
		return nil
	case isOpaque(value):
	case strings.Contains(lower, "password") && looksGenerated(value) && hasBothCases(value):
		match.What = "a password"
	default:
		return nil
	}
	return []Match{match}
}

func isBracketed(value string) bool {
	return len(value) > 2 && slices.Contains([]string{"<>", "[]", "{}"}, value[:1]+value[len(value)-1:])
}

// schemeLength measures the word before an HTTP credential, with its blank.
func schemeLength(value string) int {
	for _, scheme := range []string{"Bearer ", "Basic ", "Token ", "ApiKey ", "Api-Key "} {
		if len(value) >= len(scheme) && strings.EqualFold(value[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

func inReference(text string, at int) bool {
	before := text[:at]
	return strings.HasSuffix(before, "${") || strings.HasSuffix(before, "$") || strings.HasSuffix(before, "env:") || strings.HasSuffix(before, "input:")
}
