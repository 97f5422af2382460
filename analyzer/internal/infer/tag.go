package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpvet/mcpvet/analyzer/internal/ir"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// The keys of a struct tag that speak of the schema.
const (
	schemaKey      = "jsonschema"
	descriptionKey = "jsonschema_description"
)

// Tag is a struct field's tag.
type Tag struct {
	field *ir.StructField
	// at covers the tag's literal, or else the field.
	at      tree.Span
	written bool
}

// newTag returns the tag of a field that lies at a place.
func newTag(p *ir.Program, field *ir.StructField, at tree.Span) Tag {
	if literal := p.FieldSpan(*field, field.TagAt); literal.File != nil {
		return Tag{field, literal, true}
	}
	return Tag{field: field, at: at}
}

// Get returns the value of a key.
func (t Tag) Get(key string) (string, bool) { return t.field.Lookup(key) }

// pair is one key of a tag with its quoted value, which lies at an offset.
type pair struct {
	key, quoted string
	offset      int
}

// pairs reads the tag as far as package reflect does, and reports whether that is all of it.
func (t Tag) pairs() (pairs []pair, whole bool) {
	for rest := strings.TrimLeft(t.field.Tag, " "); rest != ""; rest = strings.TrimLeft(rest, " ") {
		key, value, _ := strings.Cut(rest, ":")
		quoted, err := strconv.QuotedPrefix(value)
		if err != nil || key == "" || quoted[0] != '"' || strings.ContainsAny(key, " \"\t\n") {
			return pairs, false
		}
		pairs, rest = append(pairs, pair{key, quoted, len(t.field.Tag) - len(value)}), value[len(quoted):]
	}
	return pairs, true
}

// span returns where a key's quoted value was written.
func (t Tag) span(key string) tree.Span {
	pairs, _ := t.pairs()
	at := slices.IndexFunc(pairs, func(p pair) bool { return p.key == key })
	if at < 0 || t.at.Text() != "`"+t.field.Tag+"`" {
		return t.at
	}
	start := t.at.Start + 1 + pairs[at].offset
	return tree.Span{File: t.at.File, Start: start, End: start + len(pairs[at].quoted)}
}

// rewrite returns the edit that sets keys to values, given in turn. An empty value takes its key away.
func (t Tag) rewrite(changes ...string) (lint.Edit, bool) {
	pairs, whole := t.pairs()
	for change := range slices.Chunk(changes, 2) {
		next := pair{key: change[0], quoted: strconv.Quote(change[1])}
		switch at := slices.IndexFunc(pairs, func(p pair) bool { return p.key == next.key }); {
		case change[1] == "":
			pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.key == next.key })
		case at >= 0:
			pairs[at] = next
		default:
			pairs = append(pairs, next)
		}
	}
	var parts []string
	for _, p := range pairs {
		parts = append(parts, p.key+":"+p.quoted)
	}
	text := strings.Join(parts, " ")
	switch {
	case strings.Contains(text, "`"):
		text = strconv.Quote(text)
	case text != "":
		text = "`" + text + "`"
	}
	return lint.Edit{Span: t.at, Text: text}, whole && t.written
}

// fix is a fix that rewrites the tag, or none when the tag cannot be rewritten.
func (t Tag) fix(title string, changes []string, more ...lint.Intent) []lint.Fix {
	if edit, ok := t.rewrite(changes...); ok {
		return []lint.Fix{{Title: title, Intents: append([]lint.Intent{edit}, more...)}}
	}
	return nil
}

// withEnum returns the edit that makes a dialect read the values as the field's enum.
func (t Tag) withEnum(dialect Dialect, values []string, kind string) (lint.Edit, bool) {
	text, _ := t.Get(schemaKey)
	if dialect == Plain || slices.ContainsFunc(values, func(v string) bool { return v == "" || strings.ContainsAny(v, `,=\`) }) {
		return lint.Edit{}, false
	}
	if dialect == PlainWithEnums && (kind != "string" || hasForeignOption(text)) {
		return lint.Edit{}, false
	}
	return t.rewrite(schemaKey, strings.TrimPrefix(text+",enum="+strings.Join(values, ",enum="), ","))
}

// keywords is a tag in invopop's dialect, taken apart.
type keywords struct {
	// description has the pieces that commas cut off joined on again. kept is what invopop leaves of it.
	description, kept string
	// loose is the text that belongs to no keyword.
	loose    []string
	enum     []string
	required bool
	// others are the other keywords, as written.
	others []string
}

func isKeyword(name string) bool {
	return slices.Contains([]string{
		"description", "enum", "required", "title", "type", "anchor", "default", "example", "format", "pattern", "nullable",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems",
		"uniqueItems", "readOnly", "writeOnly", "oneof_required", "anyof_required", "oneof_type", "anyof_type", "oneof_ref", "anyof_ref",
	}, name)
}

func parseKeywords(text string) (k keywords) {
	const comma = "\x00"
	inDescription := false
	for part := range strings.SplitSeq(strings.ReplaceAll(text, `\,`, comma), ",") {
		part = strings.ReplaceAll(part, comma, ",")
		name, value, hasValue := strings.Cut(part, "=")
		switch {
		case name == "description" && hasValue:
			k.description, k.kept, inDescription = value, value, true
			continue
		case name == "enum" && hasValue:
			k.enum = append(k.enum, value)
		case part == "required":
			k.required = true
		case isKeyword(name) && (hasValue || name == "nullable" || name == "uniqueItems"):
			k.others = append(k.others, part)
		case part == "", part == "omitempty", part == "optional":
		case inDescription:
			k.description += "," + part
			continue
		default:
			k.loose = append(k.loose, part)
		}
		inDescription = false
	}
	return k
}

// text returns the description that the author meant.
func (k keywords) text() string {
	if k.description != "" {
		return k.description
	}
	return strings.TrimSpace(strings.Join(k.loose, ","))
}
