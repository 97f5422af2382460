// Helpdesk serves a folder of support tickets over MCP. It has three faults for mcpvet to find.
package main

import (
	"context"
	"flag"
	"log"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var folder = flag.String("tickets", "tickets", "the folder of tickets, with a subfolder for each queue")

type listArgs struct {
	Queue string `json:"queue" jsonschema:"The queue to list. One of: billing, bugs, sales"`
}

type ticketArgs struct {
	Path string `json:"path" jsonschema:"The ticket's path, from list_tickets"`
}

func listTickets(_ context.Context, _ *mcp.CallToolRequest, in listArgs) (*mcp.CallToolResult, any, error) {
	paths, err := filepath.Glob(filepath.Join(*folder, in.Queue, "*.md"))
	return text(strings.Join(paths, "\n")), nil, err
}

func ticketHistory(ctx context.Context, _ *mcp.CallToolRequest, in ticketArgs) (*mcp.CallToolResult, any, error) {
	out, err := git(ctx, "log", "--oneline", "--", in.Path)
	return text(out), nil, err
}

func git(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "git", args...).Output()
	return string(out), err
}

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}

func main() {
	flag.Parse()
	server := mcp.NewServer(&mcp.Implementation{Name: "helpdesk", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "list_tickets",
		Description: "List the tickets in a queue. Use first, to learn their paths.",
	}, listTickets)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "get_ticket_history",
		Description: "Show who changed a ticket and when. Use when a customer disputes an answer.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}, ticketHistory)
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
