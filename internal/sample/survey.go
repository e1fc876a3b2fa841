package sample

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"schemaregistry/internal/sample/cell"
)

// A survey is the start of a file as one dialect reads it.
type survey struct {
	dialect
	rows     []surveyRow // without the blank ones
	complete bool        // they are all of the file's
	fault    error       // what stopped the reading early
	preamble int         // how many rows stand above a plainly better header
	width    int         // the commonest number of cells, among the later rows of several
	used     []bool      // by position: some row fills it
}

type surveyRow struct {
	text          []byte
	offset        int
	line, lines   int64
	cells, filled int
	values        int  // cells that are numbers, dates and the like
	commas        int  // in those
	nulls         int  // cells such as NA
	foreign       int  // cells that hold a likelier delimiter than a comma
	firstEmpty    bool // the first cell
	firstValue    bool
	ruler         int // the offset of a line of dashes right under the row, or 0
	afterBlank    bool
	sloppy        bool
}

func (r surveyRow) split() bool   { return r.cells > 1 }
func (r surveyRow) hashed() bool  { return r.text[0] == '#' }
func (r surveyRow) comment() bool { return isComment(r.text) }

// names reports whether the row could be nothing but names.
func (r surveyRow) names() bool { return r.values+r.nulls == 0 }

// isRuler knows the line that psql, sqlcmd and Markdown draw under a header.
func isRuler(text []byte) bool {
	return len(bytes.Trim(text, "-=+:"+delimiters+" ")) == 0 && bytes.Contains(text, []byte("---"))
}

func isComment(text []byte) bool { return bytes.HasPrefix(text, []byte("# ")) }

// isProse reports whether a space follows each delimiter, as in a sentence.
func (d dialect) isProse(text []byte) bool {
	return bytes.Count(text, []byte{d.delimiter}) == bytes.Count(text, []byte{d.delimiter, ' '})
}

// isValue reports whether text is a number, a date or the like. "No", "y" and
// "t" are not, as they head columns too.
func isValue(text []byte) bool {
	shape := cell.Read(text).Shape
	kind := shape.Kind()
	return kind != cell.Text && kind != cell.Empty && kind != cell.Marker && !shape.Has(cell.YesNo|cell.Letter)
}

func newSurvey(d dialect, head chunk, maxCells int) *survey {
	const enoughRows = 2000
	v := &survey{dialect: d, complete: head.last}
	s := csvScanner{dialect: d, maxCells: maxCells}
	s.start(&head)
	for afterBlank := false; s.i < len(head.data); {
		r := surveyRow{offset: s.i, line: s.line, afterBlank: afterBlank}
		s.sloppy = false
		if v.fault = s.row(); v.fault != nil || s.i == len(head.data) && !head.last || r.line > enoughRows && len(v.rows) > 1 {
			v.complete = false
			break
		}
		r.text, r.lines, r.sloppy = bytes.TrimRight(head.data[r.offset:s.i], "\r\n"), s.line-r.line, s.sloppy
		if n := len(v.rows); n > 0 && !afterBlank && v.rows[n-1].names() && v.rows[n-1].ruler == 0 && isRuler(r.text) {
			v.rows[n-1].ruler = r.offset
			continue
		}
		v.measure(&r, s.cells)
		if afterBlank = r.filled == 0; !afterBlank {
			v.rows = append(v.rows, r)
		}
	}
	v.preamble = v.findPreamble()
	v.width = commonWidth(v.rows[v.preamble:])
	return v
}

func (v *survey) measure(r *surveyRow, cells [][]byte) {
	r.cells, r.firstEmpty = len(cells), len(cells[0]) == 0
	v.used = append(v.used, make([]bool, max(len(cells)-len(v.used), 0))...)
	for i, text := range cells {
		if len(text) == 0 {
			continue
		}
		r.filled++
		v.used[i] = true
		switch {
		case isValue(text):
			r.values, r.commas = r.values+1, r.commas+bytes.Count(text, []byte(","))
			r.firstValue = r.firstValue || i == 0
		case bytes.ContainsAny(text, ";\t|"):
			r.foreign++
		case cell.Read(text).Shape == cell.Marker:
			r.nulls++
		}
	}
}

func commonWidth(rows []surveyRow) int {
	counts := map[int]int{}
	for _, r := range rows {
		if r.split() && !r.comment() {
			counts[r.cells]++
		}
	}
	width := 1
	for cells, n := range counts {
		if cmp.Or(n-counts[width], cells-width) > 0 {
			width = cells
		}
	}
	return width
}

// evenLines counts the lines that the dialect splits evenly, and half of those
// that it splits at all.
func (v *survey) evenLines() (lines float64) {
	for _, r := range v.rows {
		switch {
		case !r.split() || r.comment():
		case r.cells == v.width && !r.sloppy:
			lines += float64(r.lines)
		default:
			lines += float64(r.lines) / 2
		}
	}
	return lines
}

// firstSplit returns the index of the row where splitting starts in earnest: a
// title with a comma in it does not count.
func (v *survey) firstSplit() int {
	for i, r := range v.rows {
		if r.split() && !r.comment() && (i+1 == len(v.rows) || v.rows[i+1].split()) {
			return i
		}
	}
	return slices.IndexFunc(v.rows, surveyRow.split)
}

// tidiness is high when cells are values, and low when they could be split further.
func (v *survey) tidiness() float64 {
	var score, filled int
	for _, r := range v.rows {
		score, filled = score+r.values-2*r.foreign, filled+r.filled
	}
	return float64(score) / float64(filled)
}

// delimiters are in the order that settles a tie: the rarer in text, the earlier.
const delimiters = "\t;,|"

// chooseDialect returns the survey of the delimiter that splits the most lines
// evenly. Among those that come close, the one that starts first splits the
// header too.
func chooseDialect(head chunk, given byte, maxCells int) *survey {
	if given != 0 {
		return surveyQuoting(given, head, maxCells)
	}
	var tables []*survey
	var tooWide *survey
	var most float64
	for _, delimiter := range []byte(delimiters) {
		if bytes.IndexByte(head.data, delimiter) < 0 {
			continue
		}
		switch v := surveyQuoting(delimiter, head, maxCells); {
		case v.complete && len(v.rows) == 0:
			return v // nothing but delimiters
		case v.tooWide():
			tooWide = v
		case v.isTable():
			tables, most = append(tables, v), max(most, v.evenLines())
		}
	}
	if tooWide != nil && !slices.ContainsFunc(tables, func(v *survey) bool { return v.rows[0].split() }) {
		return tooWide
	}
	if len(tables) == 0 {
		return surveyQuoting(noDelimiter, head, maxCells)
	}
	if i := slices.IndexFunc(tables, (*survey).hasCommaTitle); i >= 0 {
		return tables[i]
	}
	tables = slices.DeleteFunc(tables, func(v *survey) bool { return v.evenLines() < 0.7*most })
	return slices.MinFunc(tables, func(a, b *survey) int {
		return cmp.Or(
			cmp.Compare(a.rows[a.firstSplit()].line, b.rows[b.firstSplit()].line),
			cmp.Compare(b.evenLines()/most+b.tidiness()/4, a.evenLines()/most+a.tidiness()/4))
	})
}

// hasCommaTitle reports whether commas split only the titles, "Sales, March",
// and the numbers, "1;2,5", of a table that has another delimiter.
func (v *survey) hasCommaTitle() bool {
	first := v.firstSplit()
	var titled bool
	for _, r := range v.rows[:first] {
		if !(dialect{delimiter: ','}).isProse(r.text) {
			return false
		}
		titled = titled || bytes.Contains(r.text, []byte(","))
	}
	var commas, inValues int
	for _, r := range v.rows[first:] {
		commas, inValues = commas+bytes.Count(r.text, []byte(",")), inValues+r.commas
	}
	return v.delimiter != ',' && titled && 2*inValues > commas
}

// tooWide reports whether the table starts with more columns than the limit.
func (v *survey) tooWide() bool {
	_, limit := errors.AsType[*LimitError](v.fault)
	return limit && !slices.ContainsFunc(v.rows, surveyRow.split)
}

// surveyQuoting takes backslashes for escapes only if that reads better.
func surveyQuoting(delimiter byte, head chunk, maxCells int) *survey {
	v := newSurvey(dialect{delimiter: delimiter}, head, maxCells)
	if bytes.Contains(head.data, []byte(`\"`)) {
		if other := newSurvey(dialect{delimiter, true}, head, maxCells); other.evenLines() > v.evenLines() {
			return other
		}
	}
	return v
}

// isTable tells a table from one column whose values hold the delimiter.
func (v *survey) isTable() bool {
	first := v.firstSplit()
	if first < 0 {
		return false
	}
	if v.preamble > 0 {
		return true
	}
	if top := v.rows[0]; top.cells == v.width && !v.isProse(top.text) {
		first = 0 // a header, whatever follows
	}
	titles, body := v.rows[:first], v.rows[first:]
	if v.complete {
		const longestFooter = 20
		for n := 0; n < longestFooter && !body[len(body)-1].split(); n++ {
			body = body[:len(body)-1]
		}
	}
	var split, even, prose, wholeValues, values int
	for _, r := range body {
		if r.split() {
			split, values = split+1, values+r.values
			even += count(r.cells == v.width)
			prose += count(v.isProse(r.text))
			wholeValues += count(isValue(r.text))
		}
	}

	if !slices.ContainsFunc(titles, func(r surveyRow) bool { return !r.hashed() }) {
		// The first line is split: "Name, in full" alone may still head one column.
		return prose < split || 2*split >= len(v.rows)-first || split > 1 && values > 0 && split == len(body)
	}
	switch header := body[0]; {
	case wholeValues == split, 5*even < 3*len(body):
		return false
	case header.values == 0 && values > 0:
		return true
	case prose == split:
		return header.afterBlank && split == len(body) && split > 1
	case header.afterBlank:
		return true
	}
	// Nothing but text. A lone word in lower case is a column's name, not a title.
	name := titles[0].text
	named := len(titles) == 1 && 'a' <= name[0] && name[0] <= 'z' && !bytes.Contains(name, []byte(" "))
	return !named && (2*split >= len(v.rows) || v.width > 2 && split == len(body) && split > 1)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
