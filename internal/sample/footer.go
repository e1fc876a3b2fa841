package sample

import (
	"bytes"
	"slices"

	"schemaregistry/internal/sample/cell"
)

// footerBytes is how near to a file's end a footer's lines must end.
const footerBytes = 16 << 10

// A tailRow is a row near the end of a table.
type tailRow struct {
	offset int
	line   int64
	role   tailRole
}

type tailRole uint8

const (
	dataRow   tailRole = iota
	blankRow           // fills no cell
	noteRow            // a footer wherever it is among the last lines
	sparseRow          // a footer below a blank row or a total, and otherwise data
	totalRow
)

// findFooter returns where the footer starts in the file's last chunk, and its lines.
func (t *Table) findFooter(s csvScanner) (offset int, lines Lines) {
	c := s.chunk
	s.cells, s.spaced, s.scratch = nil, nil, nil
	var tail []tailRow
	for s.i < len(c.data) {
		r := tailRow{offset: s.i, line: s.line}
		if s.row() != nil {
			return len(c.data), Lines{} // the scan proper will report it
		}
		if s.i > len(c.data)-footerBytes && c.offset+int64(r.offset) > t.offset {
			r.role = t.role(s.cells, c.data[r.offset:s.i])
		}
		if r.role == dataRow {
			tail = tail[:0]
		} else {
			tail = append(tail, r)
		}
	}

	offset = len(c.data)
	for _, r := range tail[footerStart(tail):] {
		if offset = min(offset, r.offset); r.role != blankRow {
			lines.Add(Lines{1, r.line})
		}
	}
	return offset, lines
}

// footerStart returns the index of the first footer among rows that end a table.
func footerStart(tail []tailRow) int {
	// A table may end in a total and a grand total. Any before those are data.
	const mostTotals = 2
	start, totals := len(tail), 0
	unexplained := false // sparse rows below, with no blank row or total yet above them
	for i, r := range slices.Backward(tail) {
		switch r.role {
		case totalRow:
			if totals++; totals > mostTotals {
				return start
			}
			start, unexplained = i, false
		case blankRow:
			start, unexplained = i, false
		case sparseRow:
			unexplained = true
		case noteRow:
			if !unexplained {
				start = i
			}
		}
	}
	return start
}

func (t *Table) role(cells [][]byte, text []byte) tailRole {
	filled := filledCells(cells)
	switch {
	case filled == 0:
		return blankRow
	case isTotal(cells[0]) && (t.columns > 1 || t.numeric):
		return totalRow
	case t.columns == 1:
		if t.numeric && cell.Read(cells[0]).Shape.Kind() == cell.Text {
			return sparseRow
		}
		return dataRow
	case len(cells) == 1:
		return noteRow
	case filled == 1, len(cells) < t.columns && t.dialect.isProse(text) && !isValue(cells[0]):
		return sparseRow
	}
	return dataRow
}

func isTotal(text []byte) bool {
	text = bytes.TrimSuffix(text, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total"}, func(word string) bool {
		return bytes.EqualFold(text, []byte(word))
	})
}
