package sample

import (
	"bytes"
	"fmt"
	"math/bits"
	"unicode/utf8"
)

const (
	lastControl = 0x1f
	noBreak     = "\u00a0"
)

// A csvScanner splits delimited text into rows of cells.
type csvScanner struct {
	dialect
	chunk    *chunk
	maxCells int

	stops   bitmap // what may end a cell, and any space next to that
	spaces  bitmap
	i       int
	line    int64
	cells   [][]byte
	spaced  []spacedCell
	scratch []byte
	sloppy  bool // some quote so far was misplaced
}

func (s *csvScanner) start(c *chunk) {
	s.chunk, s.i, s.line = c, 0, c.line
	s.stops = s.stops.mark(c.data, '"', s.delimiter, lastControl)
	s.spaces = s.spaces.mark(c.data, noBreak[0], noBreak[1], ' ')
	s.stops.addAdjacent(s.spaces)
}

// row reads the row at s.i into s.cells. An empty line has one empty cell.
func (s *csvScanner) row() error {
	data := s.chunk.data
	s.cells, s.spaced, s.scratch = s.cells[:0], s.spaced[:0], s.scratch[:0]
	for {
		text, ok := s.simpleCell(s.bareCells())
		if !ok {
			var err error
			if text, err = s.anyCell(); err != nil {
				return err
			}
			text = trimSpace(text)
		}
		if len(s.cells) < s.maxCells {
			s.cells = append(s.cells, text)
		} else if len(text) > 0 {
			return &LimitError{Limit: ColumnCount, Max: int64(s.maxCells), Line: s.line}
		}
		if s.i == len(data) || isLineEnd(data[s.i]) {
			s.i = pastLineEnd(data, s.i)
			s.line++
			return nil
		}
		s.i++
	}
}

// bareCells is the hot path. It reads cells for as long as each next stop is a
// delimiter, and returns the first stop that is not.
func (s *csvScanner) bareCells() (stop int) {
	data, i, n := s.chunk.data, s.i, len(s.cells)
	if s.delimiter == noDelimiter {
		return s.stops.next(i)
	}
	cells := s.cells[:min(cap(s.cells), s.maxCells)]
	base, word := i, s.stops[i>>6]>>(i&63)
	for ; ; word &= word - 1 {
		for word == 0 {
			base = base | 63 + 1
			word = s.stops[base>>6]
		}
		stop = base + bits.TrailingZeros64(word)
		if uint(stop) >= uint(len(data)) || data[stop] != s.delimiter || uint(n) >= uint(len(cells)) {
			s.cells, s.i = cells[:n], i
			return stop
		}
		cells[n], n, i = data[i:stop], n+1, stop+1
	}
}

// simpleCell reads the cell at s.i, whose first stop is given, if it needs no
// trimming and no unescaping and is on one line.
func (s *csvScanner) simpleCell(stop int) (text []byte, ok bool) {
	data, start := s.chunk.data, s.i
	if stop == len(data) || isLineEnd(data[stop]) {
		s.i = stop
		return data[start:stop], true
	}
	if stop != start || data[stop] != '"' || s.backslash {
		return nil, false
	}
	for stop = s.stops.next(stop + 1); stop+1 < len(data) && !isLineEnd(data[stop]); stop = s.stops.next(stop + 1) {
		if data[stop] == '"' {
			if !s.endsCell(data[stop+1]) || maybeSpace[data[start+1]]|maybeSpace[data[stop-1]] != 0 {
				break
			}
			s.i = stop + 1
			return data[start+1 : stop], true
		}
	}
	return nil, false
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
	if text = s.unescape(text, q.style); len(trimSpace(text)) < len(text) && len(s.cells) < s.maxCells {
		s.spaced = append(s.spaced, spacedCell{len(s.cells), text})
	}
	return text, nil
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
