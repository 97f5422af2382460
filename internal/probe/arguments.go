package probe

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/internal/example"
	"github.com/mcpvet/mcpvet/lint"
)

// argumentsFor returns the arguments to try in turn. A schema does not say whether a path is a file or a folder,
// nor that one of several optional parameters is needed.
func argumentsFor(tool *lint.Tool, space *scratch) (attempts []json.RawMessage) {
	for _, optional := range []int{0, 1} {
		for _, path := range []string{space.sample, space.work} {
			arguments := example.Builder{Optional: optional, Text: func(param string) string {
				if namesPath(param) {
					return path
				}
				return "example"
			}}.Arguments(tool.InputSchema)
			if !slices.ContainsFunc(attempts, func(earlier json.RawMessage) bool { return slices.Equal(earlier, arguments) }) {
				attempts = append(attempts, arguments)
			}
		}
	}
	return attempts
}

func namesPath(param string) bool {
	param = strings.TrimSuffix(strings.ToLower(param), "s")
	return slices.ContainsFunc([]string{"path", "file", "filename", "file_name", "dir", "directory", "folder", "cwd", "root"},
		func(ending string) bool { return strings.HasSuffix(param, ending) })
}
