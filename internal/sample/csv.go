package sample

import (
	"bytes"
	"fmt"
)

// A csvScanner splits delimited text into rows of cells.
type csvScanner struct {
	dialect
	chunk    *chunk
	maxCells int

	i       int
	line    int64
	cells   [][]byte
	scratch []byte
	sloppy  bool // some quote so far was misplaced
}

func (s *csvScanner) start(c *chunk) { s.chunk, s.i, s.line = c, 0, c.line }

// row reads the row at s.i into s.cells. An empty line has one empty cell.
func (s *csvScanner) row() error {
	data, i, cells := s.chunk.data, s.i, s.cells[:0]
	s.scratch = s.scratch[:0]
	for {
		for i < len(data) && s.isPadding(data[i]) {
			i++
		}
		var text []byte
		if i < len(data) && data[i] == '"' {
			var err error
			if text, i, err = s.quotedCell(i); err != nil {
				return err
			}
		} else {
			end := indexOrLineEnd(data, i, s.delimiter)
			text, i = data[i:end], end
		}
		if n := len(text); n > 0 && (maybeSpace[text[0]] || maybeSpace[text[n-1]]) {
			text = trimSpace(text)
		}
		if len(cells) < s.maxCells {
			cells = append(cells, text)
		} else if len(text) > 0 {
			return &LimitError{Limit: ColumnCount, Max: int64(s.maxCells), Line: s.line}
		}
		if i == len(data) || isLineEnd(data[i]) {
			s.i, s.cells = pastLineEnd(data, i), cells
			s.line++
			return nil
		}
		i++
	}
}

// quotedCell returns the text of the cell that opens at that index, and its end.
func (s *csvScanner) quotedCell(open int) (text []byte, end int, err error) {
	data := s.chunk.data
	// Most quoted cells are on one line and hold no quote.
	if i := indexOrLineEnd(data, open+1, '"'); i+1 < len(data) && data[i] == '"' && s.endsCell(data[i+1]) && !s.backslash {
		return data[open+1 : i], i + 1, nil
	}

	q := s.quoted(data, open, true)
	switch q.style {
	case unclosed:
		return nil, 0, s.chunk.faultAt(open, "the quote that opens here is never closed")
	case broken:
		return nil, 0, s.chunk.faultAt(open, fmt.Sprintf(
			"the quote that opens here is never closed: the next one, on line %d, does not end a cell",
			s.line+countLines(data[open:q.close])))
	case bare:
		s.sloppy = true
		return data[open:q.end], q.end, nil
	case unescaped:
		s.sloppy = true
	}
	text = data[open+1 : q.close]
	s.line += countLines(text)
	return s.unescape(text, q.style), q.end, nil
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
var maybeSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, 0xc2: true, 0xa0: true}

// trimSpace also trims no-break spaces, in UTF-8 and in Windows-1252.
func trimSpace(text []byte) []byte {
	const noBreak = "\u00a0"
	for {
		size := len(text)
		text = bytes.Trim(text, " \t\r\n")
		text = bytes.TrimSuffix(bytes.TrimPrefix(text, []byte(noBreak)), []byte(noBreak))
		text = bytes.TrimPrefix(text, []byte{0xa0})
		if n := len(text); n > 1 && text[n-1] == 0xa0 && text[n-2] < 0x80 {
			text = text[:n-1]
		}
		if len(text) == size {
			return text
		}
	}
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
