package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/internal/hosts"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// Walk visits each credential under root, with the value that holds it.
func Walk(root *tree.Node, visit func(*tree.Node, Match)) { walk(root, "", visit) }

func walk(node *tree.Node, name string, visit func(*tree.Node, Match)) {
	switch {
	case node.Is(tree.String), node.Is(tree.Number) && kindOf(name) == password:
		for _, match := range Find(name, node.Text) {
			visit(node, match)
		}
	case node.Is(tree.Array):
		before, listName := "", ""
		if len(node.Children) == 1 && Named(name) {
			listName = name
		}
		for _, item := range node.Children {
			walk(item, cmp.Or(Flag(before), listName), visit)
			before = item.Str()
		}
	case node.Is(tree.Object):
		for _, member := range node.Children {
			switch {
			case node.Key == "env_http_headers" && !isOpaque(member.Text): // Its values are names of variables.
			case member.Key == "bearer_token_env_var" && isOpaque(member.Text):
				walk(member, "token", visit)
			case member.Key == "default" || member.Key == "value":
				walk(member, cmp.Or(inputName(node), name), visit)
			default:
				walk(member, member.Key, visit)
			}
		}
	}
}

// Flag returns arg if the next argument may be its value, and else "".
func Flag(arg string) string {
	if strings.TrimLeft(arg, "-–—") != arg && !strings.ContainsAny(strings.TrimSuffix(arg, "="), "= ") {
		return arg
	}
	return ""
}

// inputName returns the name of a declared input, whose value stands in a member of its own.
func inputName(input *tree.Node) string {
	for _, key := range []string{"password", "isSecret", "sensitive"} {
		if hidden, _ := input.Get(key).Bool(); hidden {
			return "secret"
		}
	}
	return input.Get("name").Str() + input.Get("id").Str() + input.Get("key").Str()
}

// MaskLaunch hides the credentials in a launch from doc.
func MaskLaunch(doc *lint.Document, launch hosts.Launch) hosts.Launch {
	launch.Env, launch.Headers = maskNames(launch.Env), maskNames(launch.Headers)
	return launch.Map(func(role hosts.Role, name, value string) string {
		if role == hosts.ArgsRole {
			name = Flag(name)
		}
		for _, peer := range doc.Peers { // A merged launch holds their values too.
			value = peer.Mask(value)
		}
		return MaskValue(name, doc.Mask(value))
	})
}

// maskNames hides a credential that was written in a name's place.
func maskNames(values map[string]string) map[string]string {
	masked := make(map[string]string, len(values))
	for name, value := range values {
		shown := Mask(name)
		if other, taken := masked[shown]; taken {
			value = min(other, value) + " or " + max(other, value)
		}
		masked[shown] = value
	}
	return masked
}

// InDocument returns every credential in a document, wherever it stands.
func InDocument(doc *lint.Document) []lint.Secret {
	var secrets []lint.Secret
	Walk(doc.Root, func(node *tree.Node, match Match) {
		span, text := node.SpanOf(match.Start, match.End), node.Text[match.Start:match.End]
		secrets = append(secrets, lint.Secret{Span: span, Text: text})
		if strings.Contains(span.Text(), "\n") { // A diff is masked by the line.
			for line := range strings.Lines(text) {
				if line = strings.TrimSpace(line); len(line) >= 4 {
					secrets = append(secrets, lint.Secret{Span: span, Text: line})
				}
			}
		}
	})
	doc.Root.Walk(func(node *tree.Node) bool {
		if node.IsUnknown() && kindOf(node.Key) == password && len(node.Span.Text()) >= 4 {
			secrets = append(secrets, lint.Secret{Span: node.Span, Text: strings.Trim(node.Span.Text(), `"'`)})
		}
		return true
	})
	OutsideValues(doc, func(span tree.Span, _ Match) {
		secrets = append(secrets, lint.Secret{Span: span, Text: span.Text()})
	})
	return secrets
}

// OutsideValues visits the credentials in comments, in keys and in text that does not parse.
func OutsideValues(doc *lint.Document, visit func(tree.Span, Match)) {
	if doc.File == nil {
		return
	}
	text := doc.File.Text
	values := []tree.Span{{Start: len(text), End: len(text)}}
	doc.Root.Walk(func(node *tree.Node) bool {
		if node.Known() && node.Kind != tree.Object && node.Kind != tree.Array {
			values = append(values, node.Span)
		}
		return true
	})
	slices.SortFunc(values, func(a, b tree.Span) int { return cmp.Compare(a.Start, b.Start) })
	at := 0
	for _, value := range values {
		for line := range strings.Lines(text[at:max(at, value.Start)]) {
			for _, match := range inProse(line) {
				visit(tree.Span{File: doc.File, Start: at + match.Start, End: at + match.End}, match)
			}
			at += len(line)
		}
		at = max(at, value.End)
	}
}

// inProse is [Find] for text in which any word may follow "password:", and a random one may be part of a link.
func inProse(line string) []Match {
	if !strings.ContainsAny(line, "0123456789") {
		return nil
	}
	matches := slices.DeleteFunc(Find("", line), func(match Match) bool { return !looksGenerated(line[match.Start:match.End]) })
	for i, match := range matches {
		matches[i].Doubtful = match.Doubtful || match.What == byLook
		matches[i].End = match.Start + max(len(strings.TrimRight(line[match.Start:match.End], "}]")), 1) // An unquoted value runs into its closers.
	}
	return matches
}
