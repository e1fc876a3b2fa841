package sample

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// A jsonScanner checks JSON and lists its values as tokens. Its methods take
// the index to start at and return the one after what they read, or failed.
type jsonScanner struct {
	chunk    *chunk
	data     []byte
	stops    bitmap // what may end a string
	maxDepth int

	i             int
	state         rowsState
	line, rowLine int64
	tokens        []Token
	err           error // why a method failed
}

const failed = -1

// peek returns 0 at the end.
func (s *jsonScanner) peek(i int) byte {
	if uint(i) < uint(len(s.data)) {
		return s.data[i]
	}
	return 0
}

// space passes white space.
func (s *jsonScanner) space(i int) int {
	if uint(i) < uint(len(s.data)) && s.data[i] > ' ' {
		return i
	}
	return s.someSpace(i)
}

func (s *jsonScanner) someSpace(i int) int {
	for ; i < len(s.data); i++ {
		switch s.data[i] {
		case ' ', '\t':
		case '\n':
			s.line++
		case '\r':
			if s.peek(i+1) != '\n' {
				s.line++
			}
		default:
			return i
		}
	}
	return i
}

// add appends a token, which stays where it is only until the next is added.
func (s *jsonScanner) add() *Token {
	s.tokens = append(s.tokens, Token{})
	return &s.tokens[len(s.tokens)-1]
}

// value reads the value of t, the last token, inside depth objects and arrays.
func (s *jsonScanner) value(t *Token, i, depth int) int {
	t.start, t.lines = uint32(i), uint32(s.line-s.rowLine)
	switch s.peek(i) {
	case '"':
		if end := s.stops.next(i + 1); s.peek(end) == '"' {
			i = end + 1
		} else {
			i, t.escaped = s.text(end)
		}
		t.Kind, t.start, t.end = String, t.start+1, uint32(i-1)
		return i
	case '{':
		t.Kind = Object
		return s.members(i+1, depth+1, '}')
	case '[':
		t.Kind = Array
		return s.members(i+1, depth+1, ']')
	case 't':
		t.Kind, i = True, s.word(i, "true")
	case 'f':
		t.Kind, i = False, s.word(i, "false")
	case 'n':
		t.Kind, i = Null, s.word(i, "null")
	case 'N':
		t.Kind, i = Number, s.word(i, "NaN")
	default:
		t.Kind, i = Number, s.number(i)
	}
	t.end = uint32(i)
	return i
}

// members reads the rest of the object or array that is the last token.
func (s *jsonScanner) members(i, depth int, closer byte) int {
	if depth > s.maxDepth {
		s.err = &LimitError{Limit: Depth, Max: int64(s.maxDepth), Line: s.line}
		return failed
	}
	self := len(s.tokens) - 1
	i = s.space(i)
	for more := s.peek(i) != closer; more; {
		t := s.add()
		if closer == '}' {
			if i = s.key(t, i); i == failed {
				return failed
			}
		}
		if i = s.value(t, i, depth); i == failed {
			return failed
		}
		i = s.space(i)
		if more = s.peek(i) == ','; more {
			i = s.space(i + 1)
		} else if s.peek(i) != closer {
			return s.expected(i, fmt.Sprintf("',' or '%c'", closer))
		}
	}
	s.tokens[self].end = uint32(len(s.tokens))
	return i + 1
}

// key reads up to the value.
func (s *jsonScanner) key(t *Token, i int) int {
	if s.peek(i) != '"' {
		return s.expected(i, "a key in double quotes")
	}
	t.keyStart = uint32(i + 1)
	if i = s.stops.next(i + 1); s.peek(i) == '"' {
		i++
	} else if i, t.keyEscaped = s.text(i); i == failed {
		return failed
	}
	t.keyEnd = uint32(i - 1)
	if i = s.space(i); s.peek(i) != ':' {
		return s.expected(i, "':'")
	}
	return s.space(i + 1)
}

// text reads the rest of a string.
func (s *jsonScanner) text(i int) (end int, escaped bool) {
	for {
		i = s.stops.next(i)
		switch c := s.peek(i); {
		case c == '"':
			return i + 1, escaped
		case c != '\\':
			return s.expected(i, "the string's closing quote"), false
		case escapes[s.peek(i+1)] != 0:
			i += 2
		case s.peek(i+1) != 'u':
			return s.expected(i+1, `an escape such as \" or \\`), false
		default:
			if _, ok := hexRune(s.data[i+2:]); !ok {
				return s.expected(i+2, "four hex digits"), false
			}
			i += len(`\u0000`)
		}
		escaped = true
	}
}

func (s *jsonScanner) word(i int, word string) int {
	if len(s.data)-i < len(word) || string(s.data[i:i+len(word)]) != word {
		return s.expected(i, "a value")
	}
	return i + len(word)
}

func (s *jsonScanner) number(i int) int {
	if s.peek(i) == '-' {
		i++
	}
	switch c := s.peek(i); {
	case c == '0':
		if i++; s.peek(i)-'0' <= 9 {
			return s.expected(i, "a number without a leading zero")
		}
	case c-'0' <= 9:
		i = s.digits(i)
	default:
		return s.word(i, "Infinity")
	}
	if s.peek(i) == '.' {
		i = s.digits(i + 1)
	}
	if s.peek(i)|0x20 == 'e' {
		if i++; s.peek(i) == '+' || s.peek(i) == '-' {
			i++
		}
		i = s.digits(i)
	}
	return i
}

func (s *jsonScanner) digits(start int) int {
	i := start
	for s.peek(i)-'0' <= 9 {
		i++
	}
	if i == start {
		return s.expected(i, "a digit")
	}
	return i
}

func (s *jsonScanner) expected(i int, what string) int {
	rest := s.data[i:]
	var found string
	switch {
	case len(rest) > 0 && isLineEnd(rest[0]):
		found = "the end of the line"
	case len(rest) > 0:
		r, _ := utf8.DecodeRune(rest)
		found = fmt.Sprintf("%q", r)
	case s.chunk.last:
		found = "the end of the file"
		i = len(bytes.TrimRight(s.data, " \t\r\n"))
	default:
		found = "'{'" // cutJSON took it for the start of a row
	}
	reason := fmt.Sprintf("broken JSON: expected %s, found %s", what, found)
	if c := s.peek(i); c == '/' || c == '#' {
		reason += " (JSON has no comments)"
	}
	if s.rowLine > 0 && s.rowLine < s.chunk.after(s.data[:i]).line {
		reason += fmt.Sprintf(", in the row that starts on line %d", s.rowLine)
	}
	s.err = s.chunk.faultAt(i, reason)
	return failed
}
