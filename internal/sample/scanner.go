package sample

// A Row is one data row: Cells of a table, or Tokens of a JSON object. It is
// valid until the next call of Scan.
type Row struct {
	Line   int64
	Offset int64 // in the decoded text; it orders rows that share a line

	// Cells are without quotes and surrounding spaces. A row may have fewer than
	// the header, or more. See Decode.
	Cells [][]byte
	// Tokens are the row's values in the order written, the row itself first.
	Tokens []Token

	data    []byte // what Tokens point into
	scratch []byte // text that had to be unescaped
}

// A Scanner reads rows. The Scanners of one File may run in parallel: each row
// goes to one of them, and each sees its own rows in the file's order.
type Scanner struct {
	Row

	file   *File
	chunk  chunk
	csv    csvScanner
	json   jsonScanner
	footer int // where the chunk's footer starts
}

// Scanner returns a new Scanner of the rows that no other has taken.
func (f *File) Scanner() *Scanner { return &Scanner{file: f} }

// Scan moves to the next data row. It returns false when no row is left for
// this Scanner, or at a fault, which File.Finish reports.
func (s *Scanner) Scan() bool {
	for {
		var found bool
		var err error
		if s.file.Table != nil {
			found, err = s.scanTableRow()
		} else if s.chunk.data != nil {
			found, err = s.scanJSONRow()
		}
		if found {
			if s.file.sheet != nil {
				restoreLineEnds(s.Cells)
			}
			return true
		}
		if err != nil {
			s.file.fail(s.chunk.offset, err)
			return false
		}
		if !s.takeChunk() {
			return false
		}
	}
}

// Fail stops the file's Scanners, as a fault in the current row would.
func (s *Scanner) Fail(err error) { s.file.fail(s.chunk.offset, err) }

func (s *Scanner) takeChunk() bool {
	c, ok := s.file.nextChunk(s)
	if !ok {
		return false
	}
	s.chunk = c
	if i := firstInvalid(c.data); i >= 0 {
		if s.file.strictUTF8 {
			s.Fail(c.faultAt(i, "the text is not UTF-8: name its real encoding, or leave the encoding option out"))
			return false
		}
		line := c.after(c.data[:i]).line
		s.file.note(func(n *Notes) { n.NotUTF8 = earlier(n.NotUTF8, line) })
	}
	if s.file.Table != nil {
		s.startTableChunk()
	} else {
		s.startJSONChunk()
	}
	return true
}
