package sample

import (
	"bytes"
	"regexp"
	"slices"
)

// A Table is the layout of a delimited file.
type Table struct {
	// First is the first row below any titles, on line Line.
	First [][]byte
	Line  int64
	// FirstIsData makes Scanners return First, and rows that repeat it, like any
	// other. Unless an option says so, only the whole file can tell whether First
	// is a header: a first pass leaves it out, and a second sets this beforehand.
	FirstIsData bool

	dialect     dialect
	offset      int64 // of First
	firstFilled int   // cells of First
	annex       int64 // the offset of a line of dashes or units under First, or 0
	hasUnits    bool
	titles      map[string]bool // those of one cell, which each page of a report repeats
	habits
}

// separatorLine is how a file tells Excel its delimiter.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=(.)"?[,;\t| ]*(\r\n|\r|\n)`)

func (f *File) openTable(s *stream, o Options) error {
	f.text, f.next.line = s, 1
	delimiter := o.delimiter()
	if m := separatorLine.FindSubmatch(s.ahead); m != nil && usableDelimiter(m[1][0]) {
		f.skip(len(m[0]))
		if delimiter == 0 {
			delimiter = m[1][0]
		}
	}
	v, head, err := f.surveyHead(delimiter)
	if err != nil {
		return err
	}

	first := v.firstRow()
	t := &Table{
		Line: v.rows[first].line, FirstIsData: o.Header != nil && !*o.Header,
		dialect: v.dialect, habits: v.habits(first),
	}
	for _, title := range v.rows[:first] {
		f.notes.Titles.Add(Lines{int64(1 + count(title.ruler > 0)), title.line})
		if title.filled == 1 && title.names() && t.columns > 1 {
			t.addTitle(title.text)
		}
	}
	scanner := csvScanner{dialect: v.dialect, maxCells: f.limits.MaxColumns}
	scanner.start(&head)
	scanner.i, scanner.line = v.rows[first].offset, t.Line
	if err := scanner.row(); err != nil {
		return err
	}
	for _, text := range scanner.cells {
		t.First = append(t.First, bytes.Clone(text))
	}
	if ruler := v.rows[first].ruler; ruler > 0 {
		t.annex = head.offset + int64(ruler)
	} else if units, found := v.unitsRow(first, &scanner); found && !t.FirstIsData {
		t.annex, t.hasUnits = head.offset+int64(units.offset), true
	}
	f.skip(v.rows[first].offset)
	t.offset, t.firstFilled = f.next.offset, filledCells(t.First)

	f.Table, f.Format.Kind, f.Format.Header = t, CSV, o.Header
	if v.delimiter != noDelimiter {
		f.Format.Delimiter = string(rune(v.delimiter))
	}
	return nil
}

func (t *Table) addTitle(line []byte) {
	if t.titles == nil {
		t.titles = map[string]bool{}
	}
	t.titles[string(bytes.Trim(line, `" `+string(rune(t.dialect.delimiter))))] = true
}

// skip drops the next n bytes, which are whole lines that have been peeked at.
func (f *File) skip(n int) {
	f.next = f.next.after(f.text.ahead[:n])
	f.text.discard(n)
}

// surveyHead reads ahead until it has enough rows to know the dialect by.
func (f *File) surveyHead(delimiter byte) (*survey, chunk, error) {
	const enoughRows, enoughBytes = 8, 1 << 20
	for size := sniffBytes; ; size *= 4 {
		data, err := f.text.peek(size)
		if err != nil {
			return nil, chunk{}, err
		}
		head := chunk{position: f.next, data: data, last: len(data) < size}
		head.trimEndOfFile()
		final := head.last || size > f.limits.MaxRowBytes
		if !final && size < enoughBytes && countLines(data) < enoughRows {
			continue
		}
		v := chooseDialect(head, delimiter, f.limits.MaxColumns)
		switch rows := len(v.rows); {
		case v.tooWide():
			return nil, head, v.fault
		case rows >= enoughRows, rows > 1 && size >= enoughBytes, rows > 0 && final:
			return v, head, nil
		case !final:
		case !head.last:
			return nil, head, f.rowTooLong(head.line)
		case v.fault != nil:
			return nil, head, v.fault
		default:
			return nil, head, &Error{Line: head.line, Reason: "the file is empty: no cell is filled"}
		}
	}
}

func (s *Scanner) startTableChunk() {
	s.csv.dialect, s.csv.maxCells = s.file.Table.dialect, s.file.limits.MaxColumns
	s.csv.start(&s.chunk)
	s.footer = len(s.chunk.data)
	if s.chunk.last {
		var lines Lines
		s.footer, lines = s.file.Table.findFooter(s.csv)
		s.file.note(func(n *Notes) { n.Footers = lines })
	}
}

// scanTableRow finds the chunk's next row that is data.
func (s *Scanner) scanTableRow() (found bool, err error) {
	t := s.file.Table
	for s.csv.i < s.footer {
		start := s.csv.i
		s.Line, s.Offset = s.csv.line, s.chunk.offset+int64(start)
		if err := s.csv.row(); err != nil {
			return false, err
		}
		if limit := s.file.limits.MaxRowBytes; s.csv.i-start > limit && len(bytes.TrimRight(s.chunk.data[start:s.csv.i], "\r\n")) > limit {
			return false, s.file.rowTooLong(s.Line)
		}
		s.Cells = s.csv.cells
		switch first := s.Cells[0]; {
		case len(first) == 0 && filledCells(s.Cells) == 0:
		case s.Offset == t.offset:
			if t.FirstIsData {
				return true, nil
			}
		case !t.FirstIsData && t.repeatsFirst(s.Cells):
			s.file.note(func(n *Notes) { n.Repeats.Add(Lines{1, s.Line}) })
		case t.titles != nil && t.repeatsTitle(s.Cells):
			s.file.note(func(n *Notes) { n.Titles.Add(Lines{1, s.Line}) })
		case s.Offset == t.annex, s.chunk.data[start] == '#' && t.isCommentRow(s.Cells):
			if s.Offset == t.annex && t.hasUnits {
				s.file.note(func(n *Notes) { n.Units.Add(Lines{1, s.Line}) })
			} else {
				s.file.note(func(n *Notes) { n.Comments.Add(Lines{1, s.Line}) })
			}
		default:
			return true, nil
		}
	}
	return false, nil
}

// repeatsFirst sees past the byte order mark that joining two files leaves.
func (t *Table) repeatsFirst(cells [][]byte) bool {
	first := cells[0]
	if len(first) >= len(utf8BOM) && string(first[:len(utf8BOM)]) == utf8BOM {
		first = bytes.Trim(first[len(utf8BOM):], `"`)
	}
	if !bytes.Equal(first, t.First[0]) {
		return false
	}
	shared := min(len(cells), len(t.First))
	for i := 1; i < shared; i++ {
		if !bytes.Equal(cells[i], t.First[i]) {
			return false
		}
	}
	return filledCells(cells) == t.firstFilled && filledCells(cells[shared:]) == 0
}

func (t *Table) repeatsTitle(cells [][]byte) bool {
	return !slices.ContainsFunc(cells[1:], func(text []byte) bool { return len(text) > 0 }) && t.titles[string(cells[0])]
}

// isCommentRow judges a row that starts with #, which "#12,bolt" does too.
func (t *Table) isCommentRow(cells [][]byte) bool {
	if isComment(cells[0]) {
		return len(cells) < t.columns || (t.columns > 1 || t.numeric) && filledCells(cells) == 1
	}
	return len(cells) == 1 && t.columns > 1
}
