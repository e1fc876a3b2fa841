package sample

import (
	"bytes"
	"cmp"
	"math"
	"sync"
	"sync/atomic"
)

// A chunk fits in a core's own cache, unless it must grow to hold a few rows.
const (
	defaultChunkBytes = 256 << 10
	largestChunkBytes = 2 << 20
)

// hugeChunkBytes is passed only by a long row. The Scanner that meets one reads
// the rest alone, so that there is one set of large buffers, not one for each core.
const hugeChunkBytes = 2 << 20

// A File is one file of a sample, whose rows Scanners read.
type File struct {
	Name   string // empty unless it is a member of an archive
	Format Format
	Table  *Table // nil for JSON

	// Declaration is set for a file that states its types. Scanners get no rows from it.
	Declaration *Declaration

	// ChunkBytes is about how much a Scanner takes at a time; 0 is the default.
	// No result depends on it.
	ChunkBytes int

	limits     Limits
	strictUTF8 bool       // an option named the encoding, so it is not to be guessed
	sheet      *sheetRows // nil unless the file is a workbook
	doubts     []Doubt
	hasObject  atomic.Bool // some JSON row is one

	mu    sync.Mutex // guards the rest
	text  *stream
	next  position // of rest
	rest  []byte   // read, but not yet in a chunk
	step  int      // how much to read for a chunk
	done  bool
	sole  *Scanner // the one that met a huge chunk
	err   error
	errAt int64
	notes Notes
}

// Notes lists what Scanners passed over or had to guess.
type Notes struct {
	Titles, Comments, Footers Lines
	Units                     Lines // under the header
	Repeats                   Lines // of the table's first row
	NotObjects                Lines // JSON values in the place of a row
	NotUTF8                   int64 // the first line that made the file Windows-1252, or 0
}

// Lines counts lines of one sort.
type Lines struct{ Count, First int64 }

// Add counts other's lines too.
func (l *Lines) Add(other Lines) {
	l.Count, l.First = l.Count+other.Count, earlier(l.First, other.First)
}

// earlier returns the lower of two line numbers, of which 0 is none.
func earlier(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// Finish returns the notes, or the file's first fault, once every Scanner has
// stopped. It corrects Format.Encoding if the rows showed it to be wrong.
func (f *File) Finish() (Notes, error) {
	if f.err == nil && f.Table == nil && !f.hasObject.Load() {
		f.err = &Error{Line: max(f.notes.NotObjects.First, 1), Reason: "the JSON has no object to read as a row"}
	}
	if f.notes.NotUTF8 > 0 {
		f.Format.Encoding = guessedName
	}
	return f.notes, inFile(f.err, f.Name)
}

// Small reports whether the whole file is in memory already, and so is not
// worth a second Scanner.
func (f *File) Small() bool { return f.text.ended && f.ChunkBytes == 0 }

// Size returns how much text Scanners have taken, once they have stopped. Every
// Row's Offset is below it.
func (f *File) Size() int64 { return f.next.offset }

// note changes the file's notes from a Scanner's goroutine.
func (f *File) note(change func(*Notes)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.notes)
}

// fail stops the handing out of chunks. Those being scanned may still show an
// earlier fault, and the earliest is kept.
func (f *File) fail(offset int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failLocked(offset, err)
}

func (f *File) failLocked(offset int64, err error) {
	if f.done = true; f.err == nil || offset < f.errAt {
		f.err, f.errAt = err, offset
	}
}

// A position is a place between two rows.
type position struct {
	offset  int64
	line    int64
	column  int  // characters before it on its line
	inArray bool // in JSON, after a comma of the array of rows
}

func (p position) after(data []byte) position {
	p.offset += int64(len(data))
	if lines := countLines(data); lines > 0 {
		p.line, p.column = p.line+lines, 0
		data = data[lastLineEnd(data)+1:]
	}
	p.column += countCharacters(data)
	return p
}

// A chunk is a run of whole rows.
type chunk struct {
	position
	data []byte
	last bool
}

// trimEndOfFile drops the Ctrl-Z with which DOS programs end a file.
func (c *chunk) trimEndOfFile() {
	if c.last {
		c.data = bytes.TrimSuffix(c.data, []byte{endOfFile})
	}
}

// faultAt returns an *Error for the byte at index i.
func (c *chunk) faultAt(i int, reason string) error {
	at := c.after(c.data[:i])
	return &Error{Line: at.line, Column: at.column + 1, Reason: reason}
}

// nextChunk reads the next chunk into s's buffer, and reports whether there is one for s.
func (f *File) nextChunk(s *Scanner) (chunk, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.done || f.sole != nil && f.sole != s {
		return chunk{}, false
	}
	c, err := f.readChunk(s.chunk.data)
	if len(c.data) > hugeChunkBytes {
		f.sole = s
	}
	if err != nil {
		f.failLocked(math.MaxInt64, onLine(err, c.after(c.data).line))
	}
	return c, err == nil
}

func (f *File) readChunk(buf []byte) (c chunk, err error) {
	c = chunk{position: f.next, data: append(buf[:0], f.rest...)}
	f.step = max(f.step, defaultChunkBytes, min(4*len(f.rest), largestChunkBytes))
	step := cmp.Or(f.ChunkBytes, f.step)
	if f.Small() {
		step = len(f.text.ahead) + 1
	}
	// Beyond this much without a row's end, the first row is too long.
	most := f.limits.MaxRowBytes + footerBytes + sniffBytes
	for size := len(c.data) + step; ; size = min(2*size, most) {
		if c.data, c.last, err = fill(c.data, f.text, size); err != nil || c.last {
			f.done, f.next.offset = true, c.offset+int64(len(c.data))
			c.trimEndOfFile()
			return c, err
		}
		end, inArray := f.cut(c)
		if end > 0 {
			f.rest = append(f.rest[:0], c.data[end:]...)
			c.data = c.data[:end]
			f.next = c.after(c.data)
			f.next.inArray = inArray
			return c, nil
		}
		if size >= most {
			blank := len(c.data) - len(bytes.TrimLeft(c.data, " \t\r\n"))
			return c, f.rowTooLong(c.after(c.data[:blank]).line)
		}
	}
}

// cut returns the end of a late row in c, or 0 if no row is known to end there.
func (f *File) cut(c chunk) (end int, inArray bool) {
	if f.Table != nil {
		// Holding some back keeps every footer in the last chunk.
		return f.Table.dialect.cut(c.data, len(c.data)-footerBytes-1), false
	}
	return cutJSON(c.data, c.inArray)
}

func (f *File) rowTooLong(line int64) error {
	return &LimitError{Limit: RowSize, Max: int64(f.limits.MaxRowBytes), Line: line}
}
