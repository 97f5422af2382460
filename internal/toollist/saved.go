package toollist

import (
	"path/filepath"
	"strings"
)

// SavedFolder is where a project keeps the saved tools of its servers, each in SERVER.json.
const SavedFolder = ".mcpvet/tools"

// SavedServer returns the name of the server whose tools are saved at path, or "" for any other file.
func SavedServer(path string) string {
	folder, file := filepath.Split(path)
	name, isJSON := strings.CutSuffix(file, ".json")
	above, isSaved := strings.CutSuffix(filepath.ToSlash(folder), SavedFolder+"/")
	if !isJSON || !isSaved || above != "" && !strings.HasSuffix(above, "/") {
		return ""
	}
	return name
}
