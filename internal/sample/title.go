package sample

import "slices"

// firstRow returns the index of the table's first row, which is past any titles.
func (v *survey) firstRow() int {
	if v.width == 1 {
		return v.firstRowOfOneColumn()
	}
	columns := 0
	for _, used := range v.used[:v.width] {
		columns += count(used)
	}
	for i := range v.rows {
		if !v.isTitle(i, columns) {
			return i
		}
	}
	return 0
}

// isTitle judges a row above which there are only titles. columns leaves out
// those that are mere padding.
func (v *survey) isTitle(i, columns int) bool {
	r, below := v.rows[i], v.rows[i+1:]
	switch {
	case columns == 1:
		return !r.split()
	case r.filled == 1:
		// ",price" heads an index and one column.
		return columns != 2 || !r.firstEmpty || len(below) == 0 || below[0].values == 0
	case 2*r.filled < columns, r.hashed() && r.cells != v.width && (r.comment() || r.cells < v.width):
		return true
	case len(below) == 0 || below[0].values > 0:
		return false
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
// title is a comment, or is set off by a blank line from a name and its values.
func (v *survey) firstRowOfOneColumn() int {
	if first := slices.IndexFunc(v.rows, func(r surveyRow) bool { return r.values > 0 }); first > 1 {
		if header := first - 1; v.rows[header].afterBlank && v.mostlyValues(first) {
			return header
		}
	}
	return max(slices.IndexFunc(v.rows, func(r surveyRow) bool { return !r.comment() }), 0)
}

// mostlyValues reports whether at least half of the rows from that index on hold a value.
func (v *survey) mostlyValues(from int) bool {
	n := 0
	for _, r := range v.rows[from:] {
		n += count(r.values > 0)
	}
	return n > 0 && 2*n >= len(v.rows)-from
}
