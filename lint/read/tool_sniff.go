package read

import (
	"bytes"
	"slices"

	"github.com/mcpvet/mcpvet/lint"
)

var (
	schemaKeys = []string{"inputSchema", "input_schema"}
	hintKeys   = []string{lint.ReadOnlyHint, lint.DestructiveHint, lint.IdempotentHint, lint.OpenWorldHint}
	geminiKeys = []string{"functionDeclarations", "function_declarations"}
)

// mentionsTools tells from the bytes alone whether a file is worth parsing. Most files of a walk end here.
func mentionsTools(path string, text []byte) bool {
	if hasAnyKey(text, schemaKeys) || hasKey(text, "tools", opensCollection) {
		return true
	}
	if !hasKey(text, "name", anyValue) && !hasKey(text, "annotations", opensMap) {
		return false
	}
	return namedForTools(path) ||
		bytes.Contains(text, []byte("Hint")) && hasAnyKey(text, hintKeys) ||
		hasKey(text, "parametersJsonSchema", opensMap) || bytes.Contains(text, []byte("eclarations")) && hasAnyKey(text, geminiKeys) ||
		hasKey(text, "function", opensMap) || hasKey(text, "desc", anyValue) && hasKey(text, "arguments", opensCollection) ||
		hasKey(text, "parameters", opensMap) && hasKey(text, "properties", opensMap) && !isAPIDescription(text)
}

func isAPIDescription(text []byte) bool {
	head := text[:min(len(text), 512)]
	return hasKey(head, "openapi", anyValue) || hasKey(head, "swagger", anyValue)
}

func hasAnyKey(text []byte, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return hasKey(text, key, anyValue) })
}

// hasKey reports whether text holds key as a key of JSON or YAML, in any quotes, before a value that fits.
func hasKey(text []byte, key string, fits func(value []byte) bool) bool {
	for from := 0; ; {
		at := bytes.Index(text[from:], []byte(key))
		if at < 0 {
			return false
		}
		at += from
		from = at + len(key)
		if at > 0 && isWordByte(text[at-1]) {
			continue
		}
		if value, ok := bytes.CutPrefix(bytes.TrimLeft(text[from:], "\"'”’ \t\r\n"), []byte(":")); ok && fits(value) {
			return true
		}
	}
}

func isWordByte(b byte) bool {
	return b == '_' || b == '-' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func anyValue([]byte) bool { return true }

// opensCollection tells a list or a map from a scalar. In YAML they start on the next line.
func opensCollection(value []byte) bool {
	value = bytes.TrimLeft(value, " \t")
	return len(value) == 0 || bytes.IndexByte([]byte("[{\r\n#&*/"), value[0]) >= 0
}

func opensMap(value []byte) bool {
	rest := bytes.TrimLeft(value, " \t\r\n")
	return opensCollection(value) && len(rest) > 0 && rest[0] != '[' && rest[0] != '-'
}

// asASCII returns data without a byte order mark, and UTF-16 narrowed so that its ASCII words can be found.
func asASCII(data []byte) []byte {
	if rest, ok := bytes.CutPrefix(data, []byte("\uFEFF")); ok || len(data) < 2 {
		return rest
	}
	marked := data[0] == 0xFF && data[1] == 0xFE || data[0] == 0xFE && data[1] == 0xFF
	if marked {
		data = data[2:]
	} else if data[0] != 0 && data[1] != 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte{0}, nil)
}
