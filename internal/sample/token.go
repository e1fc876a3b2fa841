package sample

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// A TokenKind is a kind of JSON value.
type TokenKind uint8

// The kinds of Token.
const (
	Null TokenKind = iota
	False
	True
	Number // also a bare NaN, Infinity or -Infinity
	String
	Object
	Array
)

// A Token is one JSON value in a Row. The members of an object or array at
// index i follow it:
//
//	for j := i + 1; j < row.Next(i); j = row.Next(j) { … }
//
// An object may have a key twice. The later value is the one that counts.
type Token struct {
	Kind                TokenKind
	escaped, keyEscaped bool
	keyStart, keyEnd    uint32
	start, end          uint32 // of an object or array, end is the index of the next token
	lines               uint32 // below the row's first
}

// Next returns the index of the token that follows token i and its members.
func (r *Row) Next(i int) int {
	if t := &r.Tokens[i]; t.Kind >= Object {
		return int(t.end)
	}
	return i + 1
}

// Key returns the key of token i, which is a member of an object. See Decode.
func (r *Row) Key(i int) []byte {
	t := &r.Tokens[i]
	if t.keyEscaped {
		return r.unescape(t.keyStart, t.keyEnd)
	}
	return r.data[t.keyStart:t.keyEnd]
}

// HasPlainKey reports whether token i has that key, written without an escape.
// Unlike Key, it is small enough to be inlined.
func (r *Row) HasPlainKey(i int, key string) bool {
	t := &r.Tokens[i]
	return !t.keyEscaped && string(r.data[t.keyStart:t.keyEnd]) == key
}

// Written returns a number or a word as it is written.
func (r *Row) Written(i int) []byte { return r.data[r.Tokens[i].start:r.Tokens[i].end] }

// Text returns the content of a string, or any other scalar as it is written.
func (r *Row) Text(i int) []byte {
	t := &r.Tokens[i]
	if t.escaped {
		return r.unescape(t.start, t.end)
	}
	return r.data[t.start:t.end]
}

// JSON returns any token as it is written, with its members.
func (r *Row) JSON(i int) []byte {
	switch t := &r.Tokens[i]; t.Kind {
	case String:
		return r.data[t.start-1 : t.end+1]
	case Object, Array:
		return r.data[t.start:containerEnd(r.data, int(t.start))]
	default:
		return r.Written(i)
	}
}

// LineOf returns the line that token i starts on.
func (r *Row) LineOf(i int) int64 { return r.Line + int64(r.Tokens[i].lines) }

// unescape relies on the scanner's having checked every escape.
func (r *Row) unescape(start, end uint32) []byte {
	text, from := r.data[start:end], len(r.scratch)
	for {
		plain, escape, found := bytes.Cut(text, []byte(`\`))
		if r.scratch = append(r.scratch, plain...); !found {
			return r.scratch[from:]
		}
		if escape[0] != 'u' {
			r.scratch, text = append(r.scratch, escapes[escape[0]]), escape[1:]
			continue
		}
		char, _ := hexRune(escape[1:])
		text = escape[5:]
		if second, ok := bytes.CutPrefix(text, []byte(`\u`)); ok && utf16.IsSurrogate(char) {
			low, _ := hexRune(second)
			if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
				char, text = pair, second[4:]
			}
		}
		r.scratch = utf8.AppendRune(r.scratch, char)
	}
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func hexRune(text []byte) (rune, bool) {
	if len(text) < 4 {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[:4]), 16, 16)
	return rune(n), err == nil
}
