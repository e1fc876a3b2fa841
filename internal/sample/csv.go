package sample

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// A csvScanner splits delimited text into rows of cells.
type csvScanner struct {
	dialect
	chunk    *chunk
	maxCells int

	stops   stops
	i       int
	line    int64
	cells   [][]byte
	scratch []byte
	sloppy  bool // some quote so far was misplaced
}

func (s *csvScanner) start(c *chunk) {
	s.chunk, s.i, s.line = c, 0, c.line
	s.stops = findStops(s.stops, c.data, s.delimiter)
}

// row reads the row at s.i into s.cells. An empty line has one empty cell.
func (s *csvScanner) row() error {
	s.cells, s.scratch = s.cells[:0], s.scratch[:0]
	for {
		ended := s.plainCells()
		if !ended {
			text, err := s.anyCell()
			if err != nil {
				return err
			}
			if len(s.cells) < s.maxCells {
				s.cells = append(s.cells, trimSpace(text))
			} else if len(trimSpace(text)) > 0 {
				return &LimitError{Limit: ColumnCount, Max: int64(s.maxCells), Line: s.line}
			}
		}
		if data := s.chunk.data; s.i == len(data) || isLineEnd(data[s.i]) {
			s.i = pastLineEnd(data, s.i)
			s.line++
			return nil
		}
		s.i++
	}
}

// plainCells is the hot path. It reads cells for as long as they need no
// unescaping or trimming, and reports whether that took it to the row's end.
func (s *csvScanner) plainCells() (ended bool) {
	data, stops, i := s.chunk.data, s.stops, s.i
	cells, n := s.cells[:min(cap(s.cells), s.maxCells)], len(s.cells)
	for n < len(cells) {
		start, end := i, stops.next(i)
		after := end
		if end == i && i < len(data) && data[i] == '"' {
			start, end = i+1, stops.next(i+1)
			for end < len(data) && data[end] == s.delimiter && s.delimiter != noDelimiter {
				end = stops.next(end + 1)
			}
			if after = end + 1; end == len(data) || data[end] != '"' || s.backslash {
				break
			}
		}
		if after >= len(data) || end > start && maybeSpace[data[start]]|maybeSpace[data[end-1]] != 0 {
			break
		}
		if c := data[after]; isLineEnd(c) {
			cells[n], n, i, ended = data[start:end], n+1, after, true
			break
		} else if c != s.delimiter {
			break
		}
		cells[n], n, i = data[start:end], n+1, after+1
	}
	s.cells, s.i = cells[:n], i
	return ended
}

// anyCell reads the cell at s.i, up to the delimiter or line end after it.
func (s *csvScanner) anyCell() ([]byte, error) {
	data, open := s.chunk.data, s.i
	for open < len(data) && s.isPadding(data[open]) {
		open++
	}
	if open == len(data) || data[open] != '"' {
		for s.i = s.stops.next(open); s.i < len(data) && !s.endsCell(data[s.i]); {
			s.i = s.stops.next(s.i + 1)
		}
		return data[open:s.i], nil
	}

	q := s.quoted(data, open, true)
	switch s.i = q.end; q.style {
	case unclosed:
		return nil, s.chunk.faultAt(open, "the quote that opens here is never closed")
	case broken:
		return nil, s.chunk.faultAt(open, fmt.Sprintf(
			"the quote that opens here is never closed: the next one, on line %d, does not end a cell",
			s.line+countLines(data[open:q.close])))
	case bare:
		s.sloppy = true
		return data[open:q.end], nil
	case unescaped:
		s.sloppy = true
	}
	text := data[open+1 : q.close]
	s.line += countLines(text)
	return s.unescape(text, q.style), nil
}

func (s *csvScanner) unescape(text []byte, style quoting) []byte {
	escape := byte('"')
	if style == backslashed {
		escape = '\\'
	}
	start := len(s.scratch)
	for {
		i := bytes.IndexByte(text, escape)
		if i < 0 || i+1 == len(text) {
			s.scratch = append(s.scratch, text...)
			return s.scratch[start:]
		}
		if next := text[i+1]; next == '"' || next == escape {
			s.scratch, text = append(append(s.scratch, text[:i]...), next), text[i+2:]
		} else {
			s.scratch, text = append(s.scratch, text[:i+1]...), text[i+1:]
		}
	}
}

// maybeSpace holds the bytes that white space starts or ends with.
var maybeSpace = [256]uint8{' ': 1, '\t': 1, '\r': 1, '\n': 1, 0xc2: 1, 0xa0: 1}

// trimSpace also trims no-break spaces, in UTF-8 and in Windows-1252.
func trimSpace(text []byte) []byte {
	const noBreak = "\u00a0"
	for len(text) > 0 && maybeSpace[text[0]]|maybeSpace[text[len(text)-1]] != 0 {
		size := len(text)
		for len(text) > 0 && text[0] < utf8.RuneSelf && maybeSpace[text[0]] != 0 {
			text = text[1:]
		}
		for n := len(text); n > 0 && text[n-1] < utf8.RuneSelf && maybeSpace[text[n-1]] != 0; n-- {
			text = text[:n-1]
		}
		text = bytes.TrimSuffix(bytes.TrimPrefix(text, []byte(noBreak)), []byte(noBreak))
		text = bytes.TrimPrefix(text, []byte{0xa0})
		if n := len(text); n > 1 && text[n-1] == 0xa0 && text[n-2] < utf8.RuneSelf {
			text = text[:n-1]
		}
		if len(text) == size {
			break
		}
	}
	return text
}

func filledCells(cells [][]byte) int {
	n := 0
	for _, text := range cells {
		if len(text) > 0 {
			n++
		}
	}
	return n
}
