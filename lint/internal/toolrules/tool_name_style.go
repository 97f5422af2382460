package toolrules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/traits"
)

func toolNameStyle() *lint.Rule {
	return &lint.Rule{
		Name:     "tool-name-style",
		Severity: lint.Info,
		Summary:  "a name that mirrors an API instead of saying what the user wants",
		Doc: "A model matches a request such as \"add a customer\" against names, and `create_customer` is closer to that than `post_v2_customers`. " +
			"The rule reports HTTP methods, version numbers, the ids of a path and an `api` prefix in a name, a verb that comes last, and a reading tool with no verb. " +
			"Leading words that several tools share are a namespace, so `issue_read` beside `issue_write` is fine. Snake, kebab and camel case all pass.\n\n" +
			"The rename is offered in the editor only, since it breaks prompts and approvals that hold the old name.",
		Options: []lint.Option{{Name: "prefixes", Doc: "First words that say nothing about a tool.", Default: []string{"api", "rest", "endpoint"}}},
		Bad: `-- tools.json --
[{
  "name": "post_v2_customers",
  "description": "Add a customer. Use before the first invoice.",
  "inputSchema": {"type": "object", "properties": {}}
}]
`,
		Good: `-- tools.json --
[{
  "name": "create_customer",
  "description": "Add a customer. Use before the first invoice.",
  "inputSchema": {"type": "object", "properties": {}}
}]
`,
		Document: eachListing(checkToolNameStyle),
	}
}

func checkToolNameStyle(pass *lint.Pass, tools []namedTool) {
	taken, firstWords, wordsOf := make(map[string]bool, len(tools)), map[string]int{}, make([][]string, len(tools))
	for i, tool := range tools {
		taken[tool.name], wordsOf[i] = true, tool.words()
		firstWords[wordsOf[i][0]]++
	}
	for i, tool := range tools {
		words, faults := withoutAPITraces(pass, tool, wordsOf[i])
		if len(faults) == 0 && !pass.Settings.Verbs.IsVerb(words[0]) {
			sharing := firstWords[words[0]]
			words, faults = withVerbFirst(pass, tool, words, sharing > 1, sharing == len(tools))
		}
		if len(faults) == 0 {
			continue
		}
		finding := lint.Finding{Message: "the name " + quote(tool.name) + " has " + enumerate(faults), Remedy: "name it verb_noun, for what the user wants"}
		if better := spelledLike(tool.name, words); len(words) > 0 && !taken[better] {
			taken[better] = true
			finding.Message, finding.Remedy = finding.Message+"; "+quote(better)+" says what the user wants", ""
			finding.Fixes = []lint.Fix{{Title: "Rename to " + quote(better), Manual: true, Intents: []lint.Intent{lint.Replace{Node: tool.Name, Value: better}}}}
		}
		tool.report(pass, finding)
	}
}

// intentOf returns the verb for what an HTTP method does, or "".
func intentOf(method string) string {
	switch method {
	case "post":
		return "create"
	case "put", "patch":
		return "update"
	}
	return ""
}

func withoutAPITraces(pass *lint.Pass, tool namedTool, words []string) (better, faults []string) {
	if len(words) > 1 && slices.Contains(pass.Strings("prefixes"), words[0]) && (isVersion(words[1]) || pass.Settings.Verbs.IsVerb(words[1])) {
		words, faults = words[1:], append(faults, "the prefix "+quote(words[0]))
	}
	if at := slices.IndexFunc(words, isVersion); at >= 0 && !versionsProduct(pass, words, at) {
		faults = append(faults, "the version "+quote(words[at]))
		if at > 0 && words[at-1] == "api" {
			words, at = slices.Delete(slices.Clone(words), at-1, at), at-1
		}
		words = slices.Delete(slices.Clone(words), at, at+1)
	}
	if shorter := withoutPathIDs(words); len(shorter) < len(words) {
		words, faults = shorter, append(faults, "a path's id")
	}
	if len(words) < 2 || intentOf(words[0]) == "" {
		return words, faults
	}
	// People do post a comment and patch a file, but only an API posts customers.
	last := words[len(words)-1]
	switch {
	case len(faults) > 0 && isAction(pass, tool, words[1]):
		faults, words = append(faults, "the HTTP method "+quote(words[0])), words[1:]
	case len(faults) > 0 || singular(last) != last && len(words) == 2 && !isPosted(singular(last)) && !pass.InferredTraits(tool.Tool).ReadOnly.Value:
		faults = append(faults, "the HTTP method "+quote(words[0]))
		words = slices.Concat([]string{intentOf(words[0])}, words[1:len(words)-1], []string{singular(last)})
	}
	return words, faults
}

// versionsProduct reports whether the version at a place is that of the tool's subject: "get_ip_v6", "acme_v3_quote".
func versionsProduct(pass *lint.Pass, words []string, at int) bool {
	if at == 0 || words[at-1] == "api" {
		return false
	}
	return slices.Contains([]string{"ip", "uuid", "tls", "snmp"}, words[at-1]) || at < len(words)-1 && !pass.Settings.Verbs.IsVerb(words[at-1]) && !pass.Settings.Verbs.IsVerb(words[0])
}

// withoutPathIDs turns what was "/customers/{customer_id}" into "customer".
func withoutPathIDs(words []string) []string {
	if !slices.Contains(words, "id") || intentOf(words[0]) == "" && words[0] != "get" && words[0] != "delete" {
		return words
	}
	var kept []string
	for i := 0; i < len(words); i++ {
		word, one := words[i], singular(words[i])
		for _, id := range [...][]string{{"id"}, {one, "id"}} {
			if end := i + 1 + len(id); one != word && end <= len(words) && slices.Equal(words[i+1:end], id) {
				word, i = one, end-1
			}
		}
		kept = append(kept, word)
	}
	return kept
}

// isAction reports whether the word after an HTTP method is the tool's verb, as "search" is and "order" may not be.
func isAction(pass *lint.Pass, tool namedTool, word string) bool {
	said := pass.Settings.Verbs.Of(traits.Tool{Name: word})
	return pass.Settings.Verbs.IsVerb(word) &&
		(!said.OnlyAdds() || slices.Contains([]string{"create", "add", "send", "submit"}, word) || opensWith(tool.Description.Str(), word))
}

func isPosted(noun string) bool {
	return slices.Contains([]string{"comment", "message", "reply", "tweet", "update", "file", "object"}, noun)
}

func isVersion(word string) bool {
	return len(word) > 1 && len(word) <= 3 && word[0] == 'v' && strings.Trim(word[1:], "0123456789") == ""
}

// withVerbFirst looks for the verb. A shared first word may be a namespace; if all tools share it, it is one for sure.
func withVerbFirst(pass *lint.Pass, tool namedTool, words []string, shared, sharedByAll bool) (better, faults []string) {
	if shared && !sharedByAll {
		return nil, nil
	}
	description := strings.TrimSpace(tool.Description.Str())
	at := slices.IndexFunc(words, pass.Settings.Verbs.IsVerb)
	switch {
	case at > 0 && at == len(words)-1 && !shared && opensWith(description, words[at]):
		better = slices.Concat(words[at:], words[:at])
		if better[0] == "list" && singular(better[at]) == better[at] && afterWord(description, better[at]+"s", 0) >= 0 {
			better[at] += "s"
		}
		return better, []string{"its verb last"}
	case at >= 0, !isThing(words[len(words)-1], description), !pass.InferredTraits(tool.Tool).ReadOnly.Value:
		return nil, nil
	case slices.ContainsFunc(words, func(word string) bool { return opensWith(description, word) }): // a verb that we do not know
		return nil, nil
	}
	verb := "get"
	for _, other := range [...]string{"list", "search"} {
		if opensWith(description, other) {
			verb = other
		}
	}
	if shared && len(words) > 1 {
		return slices.Insert(slices.Clone(words), 1, verb), []string{"no verb"}
	}
	return slices.Concat([]string{verb}, words), []string{"no verb"}
}

// isThing reports whether a name's last word is what the description says the tool gets, and no command such as "lrange".
func isThing(word, description string) bool {
	first, _, _ := strings.Cut(strings.ToLower(head(description)), "\n")
	return afterWord(first, word, 0) >= 0 || afterWord(first, word+"s", 0) >= 0 || afterWord(first, singular(word), 0) >= 0 ||
		slices.Contains([]string{"info", "stats", "details", "status"}, word)
}

func singular(noun string) string {
	for _, ending := range [...]struct{ plural, singular string }{
		{"movies", "movie"}, {"cookies", "cookie"}, {"series", "series"}, {"species", "species"}, {"caches", "cache"}, {"aliases", "alias"}, {"alias", "alias"},
		{"people", "person"}, {"indices", "index"}, {"analyses", "analysis"}, {"quizzes", "quiz"}, {"news", "news"}, {"dns", "dns"}, {"sms", "sms"},
		{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"tuses", "tus"}, {"ss", "ss"}, {"us", "us"}, {"is", "is"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(noun, ending.plural); ok && stem+ending.singular != "" {
			return stem + ending.singular
		}
	}
	return noun
}

// spelledLike joins words in the case style of name.
func spelledLike(name string, words []string) string {
	switch {
	case strings.Contains(name, "-") && !strings.Contains(name, "_"):
		return strings.Join(words, "-")
	case name == strings.ToUpper(name):
		return strings.ToUpper(strings.Join(words, "_"))
	case strings.ContainsAny(name, "_. ") || !strings.ContainsFunc(name, unicode.IsUpper):
		return strings.Join(words, "_")
	}
	var camel []rune
	for i, word := range words {
		letters := []rune(word)
		if i > 0 || unicode.IsUpper([]rune(name)[0]) {
			letters[0] = unicode.ToUpper(letters[0])
		}
		camel = append(camel, letters...)
	}
	return string(camel)
}
