package toollist

import (
	"unicode/utf8"

	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

// TokenMethod says how [Tokens] counts, as a sentence for people.
const TokenMethod = "Tokens are an estimate: one for each word, number and run of punctuation in the name, description and input schema, as compact JSON."

// Tokens estimates what the tools add to each request that offers them to a model.
func Tokens(tools ...*lint.Tool) int {
	var c tokenCounter
	for _, tool := range tools {
		c.text(`{"name":`)
		c.value(tool.Name)
		if tool.Description != nil {
			c.text(`,"description":`)
			c.value(tool.Description)
		}
		if tool.InputSchema != nil {
			c.text(`,"inputSchema":`)
			c.value(tool.InputSchema)
		}
		c.text("}")
		c.last = blank
	}
	return c.tokens
}

type byteClass uint8

const (
	blank byteClass = iota
	lower
	upper
	digit
	mark
	wide // a byte of a character beyond ASCII
)

// bytesPerToken is the longest run of each class that counts as one token.
var bytesPerToken = [...]int{blank: 1 << 30, lower: 10, upper: 6, digit: 3, mark: 4, wide: 4}

func classOf(b byte) byteClass {
	switch {
	case 'a' <= b && b <= 'z':
		return lower
	case b == ' ':
		return blank
	case 'A' <= b && b <= 'Z':
		return upper
	case '0' <= b && b <= '9':
		return digit
	case b >= utf8.RuneSelf:
		return wide
	}
	return mark
}

type tokenCounter struct {
	tokens, run int
	last        byteClass
}

func (c *tokenCounter) text(s string) {
	tokens, run, last := c.tokens, c.run, c.last
	for i := range len(s) {
		class := classOf(s[i])
		continues := class == last || class == lower && last == upper
		if run++; class != blank && (!continues || run > bytesPerToken[class]) {
			tokens, run = tokens+1, 1
		}
		last = class
	}
	c.tokens, c.run, c.last = tokens, run, last
}

func (c *tokenCounter) marks(count int) { c.text(`":",`[:count]) }

func (c *tokenCounter) value(n *tree.Node) {
	switch {
	case !n.Known():
	case n.Kind == tree.String:
		c.marks(1)
		c.text(n.Text)
		c.marks(1)
	case n.Kind == tree.Object || n.Kind == tree.Array:
		for _, child := range n.Children {
			if c.marks(1); n.Kind == tree.Object {
				c.marks(1)
				c.text(child.Key)
				c.marks(2)
			}
			c.value(child)
		}
		c.marks(1)
	default:
		c.text(n.Text)
	}
}
