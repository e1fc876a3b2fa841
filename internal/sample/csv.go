package sample

import (
	"bytes"
	"fmt"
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
	for !s.simpleCells() {
		text, err := s.anyCell()
		if err != nil {
			return err
		}
		text = trimSpace(text)
		if len(s.cells) < s.maxCells {
			s.cells = append(s.cells, text)
		} else if len(text) > 0 {
			return &LimitError{Limit: ColumnCount, Max: int64(s.maxCells), Line: s.line}
		}
		if s.i == len(data) || isLineEnd(data[s.i]) {
			break
		}
		s.i++
	}
	s.i = pastLineEnd(data, s.i)
	s.line++
	return nil
}

// simpleCells is the hot path. It reads cells for as long as they are on one line
// and need no trimming and no unescaping, and reports whether it ended the row.
func (s *csvScanner) simpleCells() (ended bool) {
	data, i, n := s.chunk.data, s.i, len(s.cells)
	cells := s.cells[:min(cap(s.cells), s.maxCells)]
	for stops := s.stops.from(i); uint(n) < uint(len(cells)); {
		var stop int
		if stop, stops = stops.next(s.stops); uint(stop) >= uint(len(data)) {
			break
		}
		from, to, c := i, stop, data[stop]
		if c == '"' && stop == i && !s.backslash {
			for c = 0; c != '"' && !isLineEnd(c); c = data[to] {
				if to, stops = stops.next(s.stops); to+1 >= len(data) {
					s.cells, s.i = cells[:n], i
					return false
				}
			}
			if from++; c != '"' || !s.endsCell(data[to+1]) || maybeSpace[data[from]]|maybeSpace[data[to-1]] != 0 {
				break
			}
			stop, stops = stops.next(s.stops)
			c = data[stop]
		}
		if isLineEnd(c) {
			cells[n] = data[from:to]
			s.cells, s.i = cells[:n+1], stop
			return true
		}
		if c != s.delimiter {
			break
		}
		cells[n], n, i = data[from:to], n+1, stop+1
	}
	s.cells, s.i = cells[:n], i
	return false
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
