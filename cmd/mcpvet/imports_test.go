package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/mcpvet/mcpvet/"

func TestImportsPointOneWay(t *testing.T) {
	noIO := []string{"os/exec", "net/http", module + "internal/workspace", module + "analyzer"}
	for pkg, forbidden := range map[string][]string{
		"traits":      append(noIO, module+"lint"),
		"lint":        append(noIO, module+"lint/read", module+"lint/rules"),
		"lint/read":   append(noIO, module+"lint/rules"),
		"lint/rules":  noIO,
		"analyzer":    {module + "lsp", module + "internal/probe"},
		"cmd/mcp-lsp": {module + "internal/probe", "github.com/modelcontextprotocol/go-sdk/mcp", "net/http"},
	} {
		listed, err := exec.Command("go", "list", "-deps", module+pkg).Output()
		if err != nil {
			t.Fatal(pkg, err)
		}
		for _, imported := range strings.Fields(string(listed)) {
			if slices.Contains(forbidden, imported) {
				t.Errorf("%s depends on %s", pkg, imported)
			}
		}
	}
}
