package syntax

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcpvet/mcpvet/lint/tree"
)

const byteOrderMark = "\uFEFF"

var (
	savedAsUTF16 = &cause{rule: EncodingRule, message: "the file is saved as UTF-16, and is read as UTF-8", fix: "Convert the file to UTF-8", safe: true}
	refusedMark  = &cause{rule: EncodingRule, message: "the file starts with a byte order mark (BOM), which {reader} refuses", fix: "Remove the byte order mark", safe: true}
	notText      = &cause{rule: EncodingRule, message: "the file is not UTF-8 text: it holds binary data", remedy: "restore the file, or save it as UTF-8"}
	notUTF8      = &cause{rule: EncodingRule, message: "this byte is not valid UTF-8", fix: "Convert from Windows-1252 to UTF-8", habit: true}
)

// decode sets the text, and reports whether data is text at all.
func (s *source) decode(data []byte) bool {
	order := utf16Order(data)
	if order == nil {
		s.text = string(data)
	} else if s.text = decodeUTF16(data, order); !bytes.Equal(Encode(s.text, data), data) {
		s.text = "\x00" // Broken UTF-16 could not be written back.
	}
	if strings.Contains(s.text[:min(len(s.text), 8000)], "\x00") {
		s.text = ""
		s.report(notText, 0, 0)
		return false
	}
	s.file.Text = s.text
	if strings.HasPrefix(s.text, byteOrderMark) {
		s.start = len(byteOrderMark)
	}
	switch {
	case order != nil:
		s.report(savedAsUTF16, 0, s.start, s.edit(0, s.start, ""))
	case s.start > 0 && s.dialect.BOM == Refused:
		s.report(refusedMark, 0, s.start, s.edit(0, s.start, ""))
	}
	if s.invalidUTF8 = !utf8.ValidString(s.text); s.invalidUTF8 {
		s.reportInvalidBytes()
	}
	return true
}

func (s *source) reportInvalidBytes() {
	for at, r := range s.text {
		if r == utf8.RuneError && !strings.HasPrefix(s.text[at:], string(utf8.RuneError)) {
			s.report(notUTF8, at, at+1, s.edit(at, at+1, string(charmap.Windows1252.DecodeByte(s.text[at]))))
		}
	}
}

func mendValues(root *tree.Node) {
	root.Walk(func(n *tree.Node) bool {
		n.Key, n.Text = strings.ToValidUTF8(n.Key, string(utf8.RuneError)), strings.ToValidUTF8(n.Text, string(utf8.RuneError))
		return true
	})
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// utf16Order returns nil unless data starts with UTF-16's byte order mark, or with ASCII in UTF-16.
func utf16Order(data []byte) byteOrder {
	if len(data) < 2 {
		return nil
	}
	for _, order := range []byteOrder{binary.LittleEndian, binary.BigEndian} {
		if first := order.Uint16(data); first == 0xFEFF || (first > 0 && first < utf8.RuneSelf) {
			return order
		}
	}
	return nil
}

// decodeUTF16 returns a text that starts with a byte order mark, whose removal is the fix.
func decodeUTF16(data []byte, order byteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return byteOrderMark + strings.TrimPrefix(string(utf16.Decode(units)), byteOrderMark)
}

// Encode returns text, an edited form of original, as bytes in original's encoding.
// A UTF-16 file whose byte order mark was removed becomes UTF-8.
func Encode(text string, original []byte) []byte {
	order := utf16Order(original)
	if order == nil || !strings.HasPrefix(text, byteOrderMark) {
		return []byte(text)
	}
	if order.Uint16(original) != 0xFEFF {
		text = text[len(byteOrderMark):]
	}
	data := make([]byte, 0, 2*len(text))
	var units [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			data = order.AppendUint16(data, unit)
		}
	}
	return data
}
