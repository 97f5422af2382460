package settingsfile

import (
	"encoding/json"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// JSONSchema returns the JSON Schema of the settings for a build with these rules.
func JSONSchema(rules []*lint.Rule) ([]byte, error) {
	root := Describe(rules, nil)
	shared := map[*Shape]string{root.Field("rules").Shape: "rules"}
	if len(rules) > 0 {
		shared[root.Field("rules").Shape.Fields[0].Shape.Or] = "level"
	}
	schema, definitions := schemaOf(root, shared), map[string]any{}
	for shape, name := range shared {
		definitions[name] = schemaOf(shape, shared)
	}
	schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	schema["title"] = "Settings of mcpvet"
	schema["$defs"] = definitions
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}

func schemaOf(shape *Shape, shared map[*Shape]string) map[string]any {
	inner := func(shape *Shape) map[string]any {
		if name, ok := shared[shape]; ok {
			return map[string]any{"$ref": "#/$defs/" + name}
		}
		return schemaOf(shape, shared)
	}
	schema := map[string]any{"type": shape.Kind.String()}
	switch {
	case shape.Values != nil:
		schema["enum"] = shape.Values
	case shape.Kind == tree.String:
		schema["minLength"] = 1
	case shape.Kind == tree.Number:
		schema["type"], schema["minimum"] = "integer", 0
	case shape.Kind == tree.Array:
		schema["items"] = inner(shape.Items)
	case shape.Kind == tree.Object:
		properties, required := map[string]any{}, []string(nil)
		for _, field := range shape.Fields {
			property := inner(field.Shape)
			property["description"] = field.Doc
			properties[field.Key] = property
			if field.Required {
				required = append(required, field.Key)
				schema["required"] = required
			}
		}
		schema["properties"], schema["additionalProperties"] = properties, shape.Open
	}
	if shape.Or != nil {
		return map[string]any{"anyOf": []any{inner(shape.Or), schema}}
	}
	return schema
}
