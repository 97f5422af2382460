package hover

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpvet/mcpvet/internal/cmdline"
	"github.com/mcpvet/mcpvet/internal/hosts"
	"github.com/mcpvet/mcpvet/internal/secret"
	"github.com/mcpvet/mcpvet/internal/toollist"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lsp/internal/markup"
)

// mostListed bounds the tools, variables and headers that a hover names.
const mostListed = 30

var trustWords = map[lint.Trust]string{
	lint.Unreviewed: "unreviewed; read what it runs, then choose the action to trust it",
	lint.Reviewed:   "reviewed, and unchanged since",
	lint.Changed:    "changed since you reviewed it",
	lint.Own:        "your own config, which needs no review",
}

func (p *page) server(server *lint.Server) {
	host := hosts.Of(p.Doc)
	launch := host.Launch(server).Map(func(_ hosts.Role, name, value string) string { return secret.MaskValue(name, p.Doc.Mask(value)) })
	p.Paragraph(markup.Format("%s %s (%s, %s)", markup.Bold("Server"), p.code(server.Name),
		markup.Trusted(cmp.Or(string(launch.Transport), "no transport")), markup.Trusted(host.Name)))
	if launch.Command != "" {
		p.Block("sh", cmdline.Join(append([]string{launch.Command}, launch.Args...)))
	}
	p.Block("text", launch.URL)
	p.pairs("Environment", launch.Env, "=")
	p.pairs("Headers", launch.Headers, ": ")

	var facts []markup.Text
	add := func(known bool, label string, value markup.Text) {
		if known {
			facts = append(facts, markup.Format("%s: %s", markup.Bold(label), value))
		}
	}
	add(launch.Cwd != "", "Folder", markup.Code(launch.Cwd))
	add(p.Doc.Origin != "", "Origin", markup.Trusted(string(p.Doc.Origin)+" config"))
	add(server.Trust != "", "Trust", markup.Trusted(trustWords[server.Trust]))
	add(server.Unread, "State", markup.Trusted("the host does not read this entry"))
	add(host.SwitchedOff(server.Node), "State", markup.Trusted("switched off"))
	add(server.Tools == nil, "Tools", markup.Trusted("none saved; `mcpvet probe -save` lists them"))
	add(server.Tools != nil, "Tools", markup.Format("%s, about %s", counted(len(server.Tools), "tool"), counted(toollist.Tokens(server.Tools...), "token")))
	p.List(facts...)

	names := make([]string, len(server.Tools))
	for i, tool := range server.Tools {
		names[i] = p.Mask(tool.Name.Str())
	}
	p.Paragraph(markup.Codes(shortened(names)))
}

func (p *page) pairs(label string, values map[string]string, separator string) {
	if len(values) == 0 {
		return
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, p.Mask(name)+separator+values[name])
	}
	p.Paragraph(markup.Bold(label))
	p.Block("text", shortened(lines)...)
}

func shortened(items []string) []string {
	if over := len(items) - mostListed; over > 0 {
		return append(items[:mostListed], "… and "+strconv.Itoa(over)+" more")
	}
	return items
}
