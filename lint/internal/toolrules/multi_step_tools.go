package toolrules

import (
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
)

func multiStepTools() *lint.Rule {
	return &lint.Rule{
		Name:     "multi-step-tools",
		Severity: lint.Info,
		Summary:  "one action split over tools that must be called in order",
		Doc: "Each step costs a round trip, and a model that stops halfway leaves the work half done. Let one tool run the steps.\n\n" +
			"The rule looks for a first and a last step on the same object, such as `begin_import` and `commit_import`, and for numbered steps. " +
			"`create_task` and `complete_task` are separate wishes, so such a pair counts only with a tool for parts or chunks between them. " +
			"A split that gives a person the chance to approve is a good reason to ignore the finding.",
		Options: []lint.Option{
			{Name: "first", Doc: "Verbs of a first step.", Default: []string{"begin", "init", "initiate", "initialize", "prepare", "create", "start", "open"}},
			{Name: "last", Doc: "Verbs of a last step.", Default: []string{"finalize", "finalise", "commit", "confirm", "finish", "complete"}},
		},
		Bad: `-- tools.json --
[
  {"name": "begin_import", "description": "Start an import.", "inputSchema": {"type": "object"}},
  {"name": "commit_import", "description": "Apply an import.", "inputSchema": {"type": "object"}}
]
`,
		Good: `-- tools.json --
[{"name": "import_contacts", "description": "Import a file of contacts.", "inputSchema": {"type": "object"}}]
`,
		Document: eachListing(checkMultiStepTools),
	}
}

// A sequence is the tools that act on one object.
type sequence struct {
	first, last *namedTool
	middle      []*namedTool
	// at is the index of the first step.
	at int
	// sure is set by a sign that these are steps and not a life cycle.
	sure bool
}

var (
	stepWords   phraseOption
	middleWords = []string{"part", "parts", "chunk", "chunks"}
	// These also open and close the life of a task or an order.
	lifeCycleWords = []string{"create", "start", "open", "finish", "complete", "confirm"}
)

func checkMultiStepTools(pass *lint.Pass, tools []namedTool) {
	first, last := pass.Strings("first"), pass.Strings("last")
	isStep := func(word string) bool {
		return slices.Contains(first, word) || slices.Contains(last, word) || slices.Contains(middleWords, word) || strings.HasPrefix(word, "step")
	}
	var sequences []*sequence
	byObject := map[string]*sequence{}
	mayBeStep := stepWords.with(slices.Concat(first, last, middleWords, []string{"step"}))
	for i := range tools {
		tool := &tools[i]
		if !mayBeStep.In(tool.name) {
			continue
		}
		words := tool.words()
		at := slices.IndexFunc(words, isStep)
		if at < 0 {
			continue
		}
		word, object := words[at], strings.Join(slices.Delete(slices.Clone(words), at, at+1), " ")
		number := stepNumber(words[at:])
		if number != "" {
			object = "numbered " + strings.Join(words[:at], " ")
		} else if at > 0 && pass.Settings.Verbs.IsVerb(words[0]) && slices.Contains(last, word) {
			continue // a noun, as in "get_commit"
		}
		s := byObject[object]
		if s == nil {
			s = &sequence{}
			byObject[object], sequences = s, append(sequences, s)
		}
		switch {
		case number == "1", slices.Contains(first, word):
			s.first, s.at = tool, i
		case number == "2", slices.Contains(last, word):
			s.last = tool
		case number != "", slices.Contains(middleWords, word):
			s.middle = append(s.middle, tool)
		default:
			continue
		}
		s.sure = s.sure || !slices.Contains(lifeCycleWords, word) || strings.HasSuffix(object, "upload")
	}
	for _, s := range sequences {
		if s.first != nil && s.last != nil && s.sure && !s.sharesOnlyNamespace(tools) {
			s.report(pass)
		}
	}
}

// sharesOnlyNamespace reports whether what the steps have in common is a prefix that other tools have too,
// as with "repo_init", "repo_commit" and "repo_log".
func (s *sequence) sharesOnlyNamespace(tools []namedTool) bool {
	words := s.first.words()
	if len(words) != 2 || len(s.middle) > 0 || stepNumber(words[1:]) != "" || s.last.words()[0] != words[0] {
		return false
	}
	// Neighbours tell, without a pass over all tools for each pair.
	others := 0
	for _, tool := range tools[max(s.at-8, 0):min(s.at+8, len(tools))] {
		if opensWith(tool.name, words[0]) && tool.Tool != s.first.Tool && tool.Tool != s.last.Tool {
			others++
		}
	}
	return others > 1
}

// stepNumber returns the 2 of words that begin "step2" or "step 2", and else "".
func stepNumber(words []string) string {
	number, ok := strings.CutPrefix(words[0], "step")
	if number == "" && len(words) > 1 {
		number = words[1]
	}
	if !ok || strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return number
}

func (s *sequence) report(pass *lint.Pass) {
	names := []string{quote(s.first.name)}
	var related []lint.Related
	for _, step := range append(s.middle[:min(len(s.middle), 4)], s.last) {
		names, related = append(names, quote(step.name)), append(related, step.related("another step"))
	}
	s.first.report(pass, lint.Finding{
		Message: enumerate(names) + " are steps of one action, which a model must call in order",
		Remedy:  "offer one tool that runs the steps",
		Related: related,
	})
}
