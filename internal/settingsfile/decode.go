package settingsfile

import (
	"path/filepath"
	"slices"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
	"github.com/mcpvet/mcpvet/traits"
)

// ShapeOf returns the shape that a settings document must have.
func ShapeOf(doc *lint.Document, rules []*lint.Rule) *Shape {
	return Describe(rules, stringsOf(doc.Root.Get("externalRules")))
}

// Decode returns the sound part of a settings document, and adds its faults to doc.Faults.
func Decode(doc *lint.Document, rules []*lint.Rule) *lint.Settings {
	var v validator
	defer func() { doc.Faults = append(doc.Faults, v.faults...) }()
	settings := &lint.Settings{Dir: filepath.Dir(doc.File.Path)}
	if format, _ := doc.Root.Get("version").Float(); format > version {
		v.fault(doc.Root.Get("version").Span, nil, "these settings have format %v, and this mcpvet reads format %d: upgrade it", format, version)
		return settings
	}
	root := v.sound(doc.Root, ShapeOf(doc, rules))
	settings.Profile = lint.Profile(root.Get("profile").Str())
	settings.Rules = decodeRules(root.Get("rules"))
	settings.Exclude = stringsOf(root.Get("exclude"))
	settings.Providers = stringsOf(root.Get("providers"))
	settings.ServerName = root.Get("serverName").Str()
	settings.AllowExec = stringsOf(root.Get("allowExec"))
	settings.ExternalRules = stringsOf(root.Get("externalRules"))
	settings.Verbs = traits.Vocabulary{
		Read:        stringsOf(root.Get("verbs", "read")),
		Write:       stringsOf(root.Get("verbs", "write")),
		Destructive: stringsOf(root.Get("verbs", "destructive")),
	}
	for _, host := range root.Get("hosts").Members() {
		settings.Hosts = append(settings.Hosts, lint.HostFiles{Host: host.Key, Files: stringsOf(host)})
	}
	for _, entry := range root.Get("overrides").Items() {
		settings.Overrides = append(settings.Overrides, &lint.Override{
			Files:   stringsOf(entry.Get("files")),
			Profile: lint.Profile(entry.Get("profile").Str()),
			Rules:   decodeRules(entry.Get("rules")),
			Span:    entry.Get("files").Span,
		})
	}
	for _, entry := range root.Get("ignore").Items() {
		ignore := &lint.Ignore{
			Rule: entry.Get("rule").Str(), Reason: entry.Get("reason").Str(), File: entry.Get("file").Str(),
			Server: entry.Get("server").Str(), Tool: entry.Get("tool").Str(), Param: entry.Get("param").Str(),
			Span: entry.Span,
		}
		if slices.ContainsFunc(rules, func(rule *lint.Rule) bool { return rule.Pinned && rule.Name == ignore.Rule }) {
			v.fault(entry.Get("rule").Span, nil, "settings cannot silence %s", ignore.Rule)
			continue
		}
		settings.Ignore = append(settings.Ignore, ignore)
	}
	return settings
}

func decodeRules(rules *tree.Node) map[string]lint.RuleSettings {
	decoded := map[string]lint.RuleSettings{}
	for _, rule := range rules.Members() {
		tuning := lint.RuleSettings{Level: levelOf(rule), Options: map[string]any{}}
		for _, option := range rule.Members() {
			if option.Key == "level" {
				tuning.Level = levelOf(option)
			} else if number, ok := option.Float(); ok {
				tuning.Options[option.Key] = int(number)
			} else {
				tuning.Options[option.Key] = stringsOf(option)
			}
		}
		decoded[rule.Key] = tuning
	}
	return decoded
}

// levelOf returns the zero Severity for a value that is no level.
func levelOf(node *tree.Node) (level lint.Severity) {
	_ = level.UnmarshalText([]byte(node.Str()))
	return level
}

func stringsOf(list *tree.Node) []string {
	var texts []string
	for _, item := range list.Items() {
		texts = append(texts, item.Str())
	}
	return texts
}
