package sample

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	utf8Name    = "utf-8"
	guessedName = "windows-1252"
	utf8BOM     = "\xef\xbb\xbf"
)

// Decode returns the text of a cell, a key or a string in UTF-8. Rows come in
// UTF-8 already, except that a file which claims no encoding may turn out, at
// any row, to be Windows-1252.
func Decode(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	var b strings.Builder
	for _, c := range text {
		b.WriteRune(charmap.Windows1252.DecodeByte(c))
	}
	return b.String()
}

type charset struct {
	name string
	encoding.Encoding
}

// byteOrderMarks has UTF-32 first, since its mark starts with that of UTF-16.
var byteOrderMarks = []struct {
	mark string
	charset
}{
	{"\xff\xfe\x00\x00", charset{"utf-32le", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}},
	{"\x00\x00\xfe\xff", charset{"utf-32be", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}},
	{"\xff\xfe", utf16LE},
	{"\xfe\xff", utf16BE},
	{utf8BOM, plainUTF8},
}

var (
	plainUTF8 = charset{utf8Name, unicode.UTF8}
	utf16LE   = charset{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	utf16BE   = charset{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}

	// labelAliases are common names that WHATWG lacks.
	labelAliases = map[string]string{"latin-1": "latin1", "utf-8-sig": "utf-8", "utf16": "utf-16", "cp932": "shift_jis"}
)

func charsetByLabel(label string) (charset, error) {
	if alias, ok := labelAliases[strings.ToLower(label)]; ok {
		label = alias
	}
	e, err := htmlindex.Get(label)
	if err != nil {
		return charset{}, err
	}
	if e == encoding.Replacement {
		return charset{}, errors.ErrUnsupported
	}
	name, err := htmlindex.Name(e)
	return charset{name, e}, err
}

// decodeText returns the stream in UTF-8 without a byte order mark, and the name
// of its encoding. A mark wins over the label, as it does in browsers.
func decodeText(s *stream, head []byte, label string) (*stream, string) {
	set := charsetByZeros(head)
	if label != "" {
		set, _ = charsetByLabel(label) // Validate has seen it
	}
	for _, bom := range byteOrderMarks {
		if bytes.HasPrefix(head, []byte(bom.mark)) {
			set = bom.charset
			s.discard(len(bom.mark))
			break
		}
	}
	if set.name == utf8Name {
		return s, set.name
	}
	return &stream{r: set.NewDecoder().Reader(s)}, set.name
}

// charsetByZeros finds UTF-16 by the zero byte in each of its ASCII characters,
// of which any table or JSON has some: delimiters, digits and line ends.
func charsetByZeros(head []byte) charset {
	var little, big int
	for i := 0; i+1 < len(head); i += 2 {
		switch a, b := head[i], head[i+1]; {
		case b == 0 && isPlainASCII(a):
			little++
		case a == 0 && isPlainASCII(b):
			big++
		}
	}
	switch enough := max(len(head)/64, 1); {
	case little > enough && little > 4*big:
		return utf16LE
	case big > enough && big > 4*little:
		return utf16BE
	}
	return plainUTF8
}

func isPlainASCII(c byte) bool { return ' ' <= c && c <= '~' || c == '\t' || c == '\n' || c == '\r' }

// firstInvalid returns the index of the first byte that is not UTF-8, or -1.
func firstInvalid(data []byte) int {
	if utf8.Valid(data) {
		return -1
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
}
