// Package schemarules holds the rules on what the protocol, providers and hosts refuse in a tool.
package schemarules

import (
	"strings"

	"github.com/mcpvet/mcpvet/lint"
)

// All returns the package's rules, in the order of the manual.
func All() []*lint.Rule {
	return []*lint.Rule{
		descriptionLong, schemaInvalid, schemaUnportable, schemaInconsistent,
		toolNameInvalid, toolNameTooLong, toolNameCollision, tooManyTools, directoryUnmet,
	}
}

// example is a tool file whose one tool has these properties.
func example(properties string) string {
	return `-- tools.json --
{
  "name": "set_lease",
  "description": "Set how long a lease lasts. Use when asked to extend or shorten one.",
  "inputSchema": {
    "type": "object",
    "properties": {
      ` + properties + `
    }
  }
}
`
}

// exampleNames is a tool file with a tool of each name.
func exampleNames(names ...string) string {
	var tools []string
	for _, name := range names {
		tools = append(tools, `  {"name": "`+name+`", "description": "List the open leases.", "inputSchema": {"type": "object"}}`)
	}
	return "-- tools.json --\n[\n" + strings.Join(tools, ",\n") + "\n]\n"
}
