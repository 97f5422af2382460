package schemarules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
	"github.com/mcpvet/mcpvet/traits"
)

var directoryUnmet = &lint.Rule{
	Name:     "directory-unmet",
	Severity: lint.Warning,
	Summary:  "a tool lacks what a connector directory's review asks for",
	Doc: `This rule speaks only under a directory's profile.

With anthropic-directory, each tool needs a title, and no tool may take both a reading and a writing HTTP method.
With openai-directory, each tool should have an output schema, and no parameter may ask for a credential,
a payment card, health data or a government ID. Such a parameter is told by its name alone.
An app submission must justify each of its three hints.

The hints that the directories need are asked for by annotations-missing, and the limit on names by tool-name-too-long.
A clean result does not mean that a reviewer will accept the server.`,
	Bad: `-- .mcpvet.json --
{"profile": "anthropic-directory"}
-- tools.json --
{"name": "list_leases", "description": "List the open leases.", "inputSchema": {"type": "object"}}
`,
	Good: `-- .mcpvet.json --
{"profile": "anthropic-directory"}
-- tools.json --
{"name": "list_leases", "title": "List leases", "description": "List the open leases.", "inputSchema": {"type": "object"}}
`,
	Tool: func(pass *lint.Pass, tool *lint.Tool) {
		if pass.Profile() == lint.OpenAIDirectory {
			checkJustifications(pass, tool.Node.Get("justifications"))
		}
		if !isMCP(tool) || tool.Shape.NoSchema {
			return
		}
		switch pass.Profile() {
		case lint.AnthropicDirectory:
			checkTitle(pass, tool)
			checkMethods(pass, tool)
		case lint.OpenAIDirectory:
			if tool.OutputSchema == nil {
				pass.Report(lint.Finding{Message: "the tool has no output schema, which OpenAI's app review warns of"})
			}
			checkSensitiveParams(pass, tool)
		}
	},
}

func checkTitle(pass *lint.Pass, tool *lint.Tool) {
	for _, title := range []*tree.Node{tool.Title, tool.Annotations.Get("title")} {
		if title.IsUnknown() || strings.TrimSpace(title.Str()) != "" {
			return
		}
	}
	f := lint.Finding{Message: "the tool has no title, which Anthropic's connectors directory requires"}
	if title := strings.Join(traits.Words(tool.Name.Str()), " "); title != "" && title[0] < 0x80 {
		title = strings.ToUpper(title[:1]) + title[1:]
		intent := lint.Set{Object: tool.Node, Key: "title", Value: title, After: tool.Node.Get("name")}
		if tool.Annotations.Is(tree.Object) && tool.Annotations.State == tree.Written && tool.Title == nil {
			intent.Object, intent.After = tool.Annotations, nil
		}
		f.Fixes = fix("Add the title "+quote(title), intent)
	}
	pass.Report(f)
}

// checkJustifications checks the reasons that an app submission gives for its hints.
func checkJustifications(pass *lint.Pass, reasons *tree.Node) {
	if !reasons.Is(tree.Object) {
		return
	}
	missing := slices.DeleteFunc([]string{"read_only_justification", "destructive_justification", "open_world_justification"}, func(key string) bool {
		return strings.TrimSpace(reasons.Get(key).Str()) != ""
	})
	if len(missing) > 0 {
		pass.Report(lint.Finding{Span: reasons.Label(), Message: fmt.Sprintf("the tool lacks %s; OpenAI's app review wants a written reason for each hint", series(missing))})
	}
}

func checkMethods(pass *lint.Pass, tool *lint.Tool) {
	for _, param := range tool.Params() {
		offers := func(methods ...string) bool {
			return slices.ContainsFunc(param.Get("enum").Items(), func(value *tree.Node) bool { return slices.Contains(methods, strings.ToUpper(value.Str())) })
		}
		if offers("GET") && offers("POST", "PUT", "PATCH", "DELETE") {
			pass.Report(lint.Finding{
				Span: param.Label(), Param: param.Key,
				Message: fmt.Sprintf("%s chooses between reading and writing; Anthropic's connectors directory wants them in separate tools", quote(param.Key)),
			})
		}
	}
}

func checkSensitiveParams(pass *lint.Pass, tool *lint.Tool) {
	for _, param := range tool.Params() {
		if kind := sensitiveKind(traits.Words(param.Key)); kind != "" && typesOf(param)&^(booleanType|nullType) != 0 {
			pass.Report(lint.Finding{
				Span: param.Label(), Param: param.Key,
				Message: fmt.Sprintf("%s looks like %s, which OpenAI's app review does not want as an input", quote(param.Key), kind),
			})
		}
	}
}

// sensitiveKind says what private data a name's last words stand for, or "". So password_length is none.
func sensitiveKind(words []string) string {
	for from := range words {
		switch strings.Join(words[from:], "") {
		case "password", "passphrase", "secret", "apikey", "secretkey", "privatekey", "accesstoken", "authtoken", "apitoken",
			"bearertoken", "refreshtoken", "authorization", "credentials", "otp":
			return "a credential"
		case "cardnumber", "creditcard", "cvv", "cvc", "iban":
			return "payment data"
		case "ssn", "socialsecuritynumber", "passportnumber", "nationalid", "driverslicense":
			return "a government ID"
		case "medicalrecord", "medicalrecordnumber", "medicalhistory":
			return "health data"
		}
	}
	return ""
}
