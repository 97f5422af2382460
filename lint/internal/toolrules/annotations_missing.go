package toolrules

import (
	"slices"

	"github.com/mcpvet/mcpvet/lint"
)

func annotationsMissing() *lint.Rule {
	return &lint.Rule{
		Name:     "annotations-missing",
		Severity: lint.Warning,
		Summary:  "a tool whose author chose no hint",
		Doc: "Without hints, a host must assume that a tool may destroy data. It then asks before every call and runs one at a time, " +
			"and users learn to approve without reading. A library's defaults do not count as a choice.\n\n" +
			"The `anthropic-directory` profile asks for `readOnlyHint` and `destructiveHint` on every tool. " +
			"`openai-directory` asks for `openWorldHint` too.\n\n" +
			"The fix is a guess from the name and description, so it is unsafe. A tool that they do not explain is marked destructive, " +
			"and so is one that changes what exists, since `destructiveHint: false` promises that a tool only adds. " +
			"In Go the handler counts too: a tool that starts a process or writes is never offered as read-only, " +
			"and where the handler cannot be followed, the cautious reading comes first.",
		Bad: `-- tools.json --
[{
  "name": "list_invoices",
  "description": "List the open invoices. Use when the user asks what is unpaid.",
  "inputSchema": {"type": "object", "properties": {}}
}]
`,
		Good: `-- tools.json --
[{
  "name": "list_invoices",
  "description": "List the open invoices. Use when the user asks what is unpaid.",
  "inputSchema": {"type": "object", "properties": {}},
  "annotations": {"readOnlyHint": true}
}]
`,
		Tool: checkAnnotationsMissing,
	}
}

// directory returns the directory that a profile stands for, and the hints that it asks of every tool.
func directory(profile lint.Profile) (name string, hints []string) {
	switch profile {
	case lint.AnthropicDirectory:
		return "Anthropic's connectors directory", []string{lint.ReadOnlyHint, lint.DestructiveHint}
	case lint.OpenAIDirectory:
		return "OpenAI's app directory", []string{lint.ReadOnlyHint, lint.DestructiveHint, lint.OpenWorldHint}
	}
	return "", nil
}

func checkAnnotationsMissing(pass *lint.Pass, tool *lint.Tool) {
	if tool.Shape.NoHints {
		return
	}
	name, needed := directory(pass.Profile())
	missing := slices.DeleteFunc(needed, func(key string) bool { return isSettled(tool, key) })
	message := " has no hints, so hosts must assume that it may destroy data"
	switch {
	case len(missing) > 0:
		message = " does not set " + enumerate(missing) + ", which " + name + " asks of every tool"
	case tool.Annotations != nil && slices.ContainsFunc(hintKeys, func(key string) bool { return isSettled(tool, key) }):
		return
	}
	if len(hintFaults(tool)) > 0 {
		return // The author did choose, and annotation-invalid says what went wrong.
	}
	finding := lint.Finding{Message: subject(tool) + message}
	for _, r := range openReadings(pass, tool) {
		finding.Fixes = append(finding.Fixes, r.fix(tool, directoryHints(r, missing)...))
	}
	pass.Report(finding)
}

// isSettled reports whether a hint is chosen, or may be.
func isSettled(tool *lint.Tool, key string) bool {
	hint := tool.Annotations.Get(key)
	return hint.IsUnknown() || isChosen(hint)
}

// openReadings returns the readings that agree with the hints already chosen.
func openReadings(pass *lint.Pass, tool *lint.Tool) []reading {
	switch {
	case chosen(tool, lint.ReadOnlyHint, true) != nil && chosen(tool, lint.DestructiveHint, true) != nil,
		tool.Annotations.Get(lint.ReadOnlyHint).IsUnknown(), tool.Annotations.Get(lint.DestructiveHint).IsUnknown():
		return nil
	case chosen(tool, lint.ReadOnlyHint, true) != nil:
		return []reading{reads}
	case chosen(tool, lint.DestructiveHint, true) != nil:
		return []reading{destroys}
	}
	open := readings(pass, tool, pass.Traits(tool))
	if chosen(tool, lint.DestructiveHint, false) != nil && open[0] == destroys {
		open[0] = adds
	}
	return slices.Compact(open)
}

// directoryHints returns the values of the hints that a directory wants spelt out.
func directoryHints(r reading, missing []string) []lint.Member {
	var hints []lint.Member
	for _, key := range missing {
		switch key {
		case lint.DestructiveHint:
			hints = append(hints, lint.Member{Key: key, Value: r == destroys})
		case lint.OpenWorldHint: // nothing in a definition shows a closed world
			hints = append(hints, lint.Member{Key: key, Value: true})
		}
	}
	return hints
}
