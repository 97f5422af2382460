version: "2"
linters:
  enable: [mcpvet]
  settings:
    custom:
      mcpvet:
        type: module
        description: Checks MCP servers.
issues:
  # A tool may have several findings on its one line.
  uniq-by-line: false
