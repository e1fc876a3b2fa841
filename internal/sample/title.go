package sample

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// firstRow returns the index of the table's first row, which is past any titles.
func (v *survey) firstRow() int {
	if v.width == 1 {
		return v.firstRowOfOneColumn()
	}
	if v.preamble > 0 {
		return v.preamble
	}
	columns := v.usedColumns()
	if columns == 1 && v.rows[0].split() {
		return v.firstRowOfOneColumn()
	}
	for i := range v.rows {
		if !v.isTitle(i, columns) {
			return i
		}
	}
	return 0
}

// usedColumns leaves out the columns that are mere padding.
func (v *survey) usedColumns() (n int) {
	for _, used := range v.used[:v.width] {
		n += count(used)
	}
	return n
}

// findPreamble counts the rows above a header that plainly starts the table, as
// in a bank's statement under pairs such as "Account;123". They may outnumber
// the table's own rows.
func (v *survey) findPreamble() int {
	const longest = 50
	fullest, prose := 0, true
	for i := 1; i <= longest && i+1 < len(v.rows); i++ {
		above, header := v.rows[i-1], v.rows[i]
		fullest, prose = max(fullest, above.filled), prose && v.isProse(above.text)
		if fullest < 2 || header.filled < 2 || !header.names() || header.hashed() || v.rows[i+1].values == 0 {
			continue
		}
		setOff := header.afterBlank && !v.rows[i+1].afterBlank &&
			(header.filled > fullest || prose && !v.isProse(header.text))
		if (setOff && !v.endsLongerTable(i) || header.filled > 2*fullest) && commonWidth(v.rows[i+1:]) == header.cells {
			return i
		}
	}
	return 0
}

// endsLongerTable reports whether the rows above that index are a table of
// their own, with more rows than what follows it.
func (v *survey) endsLongerTable(i int) bool {
	for j, r := range v.rows[:i-1] {
		labelled := bytes.Contains(r.text, []byte(":"))
		if next := v.rows[j+1]; r.filled > 1 && r.names() && !labelled && next.values > 0 && next.cells == r.cells {
			return i-j > len(v.rows)-i
		}
	}
	return false
}

// isTitle judges a row above which there are only titles. columns leaves out
// those that are mere padding.
func (v *survey) isTitle(i, columns int) bool {
	r, below := v.rows[i], v.rows[i+1:]
	switch {
	case columns == 1:
		return !r.split()
	case r.cells == v.width && r.firstValue && r.values == r.filled && len(below) > 0 && below[0].firstValue:
		return false // a sparse row of a table without a header
	case r.filled == 1:
		// ",price" heads an index and one column.
		return columns != 2 || !r.firstEmpty || len(below) == 0 || below[0].values == 0
	case 2*r.filled < columns, r.hashed() && r.cells != v.width && (r.comment() || r.cells < v.width):
		return true
	case len(below) == 0 || !below[0].names():
		return false
	case r.firstEmpty && r.filled == columns-1:
		return false // only the index has no name
	}

	// A title may hold a comma or two. It is known by the better header under it.
	next := below[0]
	headsValues := next.filled >= columns && len(below) > 1 && below[1].values > 0
	if r.comment() {
		return headsValues || next.comment()
	}
	if r.filled >= next.filled || next.cells != v.width {
		return false
	}
	return headsValues || r.cells < v.width && (next.afterBlank || v.isProse(r.text))
}

// firstRowOfOneColumn needs more to go on, since every line fills one cell: a
// title is a comment, or stands above a name and its values and is either set
// off by a blank line or too wordy for a header.
func (v *survey) firstRowOfOneColumn() int {
	if first := slices.IndexFunc(v.rows, func(r surveyRow) bool { return r.values > 0 }); first > 1 {
		if header := first - 1; v.rows[header].afterBlank && v.mostlyValues(first) || v.isWordyTitle(header) {
			return header
		}
	}
	return max(slices.IndexFunc(v.rows, func(r surveyRow) bool { return !r.comment() }), 0)
}

// isWordyTitle judges the lines above that index. The other reading is a header
// over a stray text or two, so there must be no text further down.
func (v *survey) isWordyTitle(header int) bool {
	words := 0
	for _, r := range v.rows[:header] {
		n := len(bytes.Fields(r.text))
		if words += n; n < 2 || r.nulls > 0 {
			return false
		}
	}
	name, body := v.rows[header], v.rows[header+1:]
	first, _ := utf8.DecodeRune(name.text[count(name.text[0] == '"'):])
	return words > 2 && name.names() && unicode.IsLetter(first) && !slices.ContainsFunc(body, surveyRow.names)
}

func (v *survey) mostlyValues(from int) bool {
	return v.mostly(from, func(r surveyRow) bool { return r.values > 0 })
}

// mostly reports whether at least half of the rows from that index on pass the test.
func (v *survey) mostly(from int, test func(surveyRow) bool) bool {
	n := 0
	for _, r := range v.rows[from:] {
		n += count(test(r))
	}
	return n > 0 && 2*n >= len(v.rows)-from
}
