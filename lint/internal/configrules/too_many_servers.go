package configrules

import (
	"fmt"
	"strings"

	"github.com/mcpvet/mcpvet/lint"
)

func tooManyServers() *lint.Rule {
	servers := func(count int) string {
		entries := make([]string, count)
		for i := range entries {
			entries[i] = fmt.Sprintf(`"s%d": {"command": "s%[1]d-mcp"}`, i+1)
		}
		return example(".levelcode/mcp.json", "mcpServers", strings.Join(entries, ",\n    "))
	}
	return &lint.Rule{
		Name:     "too-many-servers",
		Severity: lint.Warning,
		Summary:  "more servers than the host loads",
		Doc:      "LevelCode loads 20 servers, the user's own first, and leaves the rest out. The user's count only in the editor and with `-user`.",
		Bad:      servers(21),
		Good:     servers(2),
		Document: onConfig(checkServerCount),
	}
}

func checkServerCount(c *config) {
	limit := c.host.Servers.Max
	if limit == 0 {
		return
	}
	names := map[string]bool{}
	for _, peer := range c.doc.Peers {
		for _, server := range peer.Servers {
			if !server.Unread {
				names[server.Name] = true
			}
		}
	}
	var first *lint.Server
	for _, server := range c.doc.Servers {
		if server.Unread || names[server.Name] {
			continue
		}
		if names[server.Name] = true; len(names) > limit && first == nil {
			first = server
		}
	}
	if e := (entry{c, first}); first != nil {
		e.report(lint.Finding{Message: fmt.Sprintf("there are %d servers and %s loads %d, so it leaves out those from %s on", len(names), c.host.Name, limit, quote(e.Name))})
	}
}
