package sample

import (
	"bytes"
	"cmp"
	"io"
	"slices"
)

// Within a cell these stand for line ends until a Scanner hands it out, so that
// a line of the CSV is the row of that number. XML cannot hold either.
const (
	cellLF = 0x1e
	cellCR = 0x1f
)

func appendCell(line, text []byte) []byte {
	if !slices.ContainsFunc(text, func(c byte) bool { return c <= '"' || c == ',' }) {
		return append(line, text...)
	}
	line = append(line, '"')
	for _, c := range bytes.Trim(text, "\r\n") {
		switch c {
		case '"':
			line = append(line, '"')
		case '\n':
			c = cellLF
		case '\r':
			c = cellCR
		case cellLF, cellCR:
			c = ' '
		}
		line = append(line, c)
	}
	return append(line, '"')
}

func restoreLineEnds(cells [][]byte) {
	for _, text := range cells {
		for i, c := range text {
			switch c {
			case cellLF:
				text[i] = '\n'
			case cellCR:
				text[i] = '\r'
			}
		}
	}
}

func appendCommas(line []byte, n int) []byte {
	for range n {
		line = append(line, ',')
	}
	return line
}

// A sheetTable pads a sheet's rows to one width, as Excel does when it saves CSV.
// Since the width that a sheet declares is often wrong, it looks ahead.
type sheetTable struct {
	*sheetRows
	ahead       []sheetLine
	widest      int
	written     int // the number of the last row
	belowValues bool
}

type sheetLine struct {
	text          []byte
	number, width int
	note          bool
}

func (t *sheetTable) appendRows(out []byte) ([]byte, error) {
	const enoughRows, enoughBytes = 2000, 1 << 20
	for size := 0; len(t.ahead) == 0 || size > 0 && size < enoughBytes && len(t.ahead) < enoughRows; size += len(t.line) {
		if !t.next() {
			break
		}
		// A lone text under a column of numbers is a footer, which has no delimiter.
		note := t.width == 1 && !t.startsTyped && t.belowValues
		t.ahead = append(t.ahead, sheetLine{bytes.Clone(t.line), t.number, t.width, note})
		t.widest, t.belowValues = max(t.widest, t.width), t.startsTyped || note
	}
	if err := t.fault(); err != nil || len(t.ahead) == 0 {
		return nil, cmp.Or(err, io.EOF)
	}
	row := t.ahead[0]
	for t.ahead = t.ahead[1:]; t.written+1 < row.number; t.written++ {
		out = append(out, '\n')
	}
	if out, t.written = append(out, row.text...), row.number; !row.note {
		out = appendCommas(out, t.widest-row.width)
	}
	return append(out, '\n'), nil
}
