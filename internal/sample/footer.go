package sample

import (
	"bytes"
	"slices"

	"schemaregistry/internal/sample/cell"
)

// footerBytes is how near to a file's end a footer's lines must end.
const footerBytes = 16 << 10

// habits are what a table's first rows are like, by which its last are judged.
type habits struct {
	columns int
	margin  int  // unused columns on the left
	numeric bool // most rows hold a number, a date or the like
	keyed   bool // and that in their first cell
	prose   bool // a space follows each delimiter
	// loose tables have blank rows all through, or many rows of one value, so
	// that neither marks a footer.
	loose bool
}

func (v *survey) habits(first int) habits {
	body := v.rows[first+1:]
	h := habits{
		columns: v.width, margin: max(slices.Index(v.used, true), 0),
		numeric: v.mostlyValues(first + 1), prose: v.isProse(v.rows[first].text),
		keyed: v.mostly(first+1, func(r surveyRow) bool { return r.firstValue }),
	}
	if v.usedColumns() == 1 {
		h.columns = 1
	}
	h.loose = len(body) > 2 && (!slices.ContainsFunc(body, func(r surveyRow) bool { return !r.afterBlank }) ||
		v.mostly(first+2, func(r surveyRow) bool { return r.split() && r.filled == 1 && r.firstValue }))
	return h
}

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
	filled, first := filledCells(cells), cells[min(t.margin, len(cells)-1)]
	switch {
	case filled == 0:
		return blankRow
	case isTotal(first) && (t.columns > 1 || t.numeric):
		return totalRow
	case t.columns == 1:
		if t.numeric && cell.Read(first).Shape.Kind() == cell.Text {
			return sparseRow
		}
		return dataRow
	case len(cells) == 1:
		return noteRow
	case filled == 1 && t.loose && (!t.keyed || len(first) == 0 || isValue(first)):
		return dataRow
	case filled == 1:
		return sparseRow
	case t.dialect.isProse(text) && !isValue(first) && (len(cells) < t.columns || t.keyed && !t.prose):
		return sparseRow // a sentence with a comma in it
	}
	return dataRow
}

func isTotal(text []byte) bool {
	text = bytes.TrimSuffix(text, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total"}, func(word string) bool {
		return bytes.EqualFold(text, []byte(word))
	})
}
