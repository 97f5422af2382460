package gorules

import "github.com/mcpvet/mcpvet/lint"

func toolUnresolved() *lint.Rule {
	named := func(extra, name string) string {
		return example(imports("", extra), `func show`+handlerSignature+` {
	return mcp.NewToolResultText("…"), nil
}

func register(s *server.MCPServer) {
	`+name+`
	s.AddTool(mcp.NewTool("get_"+host), show)
}`)
	}
	return &lint.Rule{
		Name:     "tool-unresolved",
		Severity: lint.Info,
		Summary:  "a registration that cannot be seen through, and why",
		Doc: "Rules say nothing about what is unknown, and that silence is no approval. This finding marks each tool, " +
			"or part of one, that depends on something outside the source. It is a warning when no tool of a server is known.\n\n" +
			"To check such tools, list them from the running server with [`mcpvet probe`](../probe.md).",
		Bad:  named("os", "host, _ := os.Hostname()"),
		Good: named("", `host := "printer"`),
	}
}
