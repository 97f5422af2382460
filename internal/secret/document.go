package secret

import (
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
		before := ""
		for _, item := range node.Children {
			walk(item, Flag(before), visit)
			before = item.Str()
		}
	case node.Is(tree.Object):
		for _, member := range node.Children {
			switch {
			case node.Key == "env_http_headers": // Its values are names of variables.
			case member.Key == "default" || member.Key == "value":
				walk(member, inputName(node), visit)
			default:
				walk(member, member.Key, visit)
			}
		}
	}
}

// Flag returns arg if the next argument may be its value, and else "".
func Flag(arg string) string {
	if strings.HasPrefix(arg, "-") && !strings.ContainsAny(arg, "= ") {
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
	return input.Get("name").Str() + input.Get("id").Str()
}

// MaskLaunch hides the credentials in a launch from doc.
func MaskLaunch(doc *lint.Document, launch hosts.Launch) hosts.Launch {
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

// InDocument returns every credential in a document's values, wherever it stands.
func InDocument(doc *lint.Document) []lint.Secret {
	var secrets []lint.Secret
	Walk(doc.Root, func(node *tree.Node, match Match) {
		secrets = append(secrets, lint.Secret{Span: node.SpanOf(match.Start, match.End), Text: node.Text[match.Start:match.End]})
	})
	return secrets
}
