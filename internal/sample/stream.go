package sample

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A stream is a reader that can look ahead as far as it is asked to.
type stream struct {
	r           io.Reader
	ahead       []byte
	ended       bool // r has no more
	compression string
	release     func()
	job         *job
	zip         *zipArchive // what the stream held, once unzip has taken it
}

// peek returns the next n bytes, or fewer if the stream ends before them.
func (s *stream) peek(n int) ([]byte, error) {
	var err error
	for len(s.ahead) < n && !s.ended && err == nil {
		// Growing by steps keeps an archive of small files cheap.
		s.ahead, s.ended, err = fill(s.ahead, s.r, min(n, 4*len(s.ahead)+1024))
	}
	return s.ahead[:min(n, len(s.ahead))], onLine(err, 1+countLines(s.ahead))
}

// discard drops n bytes that peek has returned.
func (s *stream) discard(n int) { s.ahead = s.ahead[n:] }

func (s *stream) Read(p []byte) (int, error) {
	if len(s.ahead) > 0 {
		n := copy(p, s.ahead)
		s.discard(n)
		return n, nil
	}
	if s.ahead = nil; s.ended {
		return 0, io.EOF
	}
	return s.r.Read(p)
}

func (s *stream) close() {
	if s != nil && s.release != nil {
		s.release()
		s.release = nil
	}
}

// fill appends from r until buf holds size bytes. Unlike io.ReadFull, it does
// not confuse the stream's end with a reader's own io.ErrUnexpectedEOF.
func fill(buf []byte, r io.Reader, size int) (filled []byte, ended bool, err error) {
	buf = slices.Grow(buf, max(size-len(buf), 0))
	for len(buf) < size {
		n, err := r.Read(buf[len(buf):size])
		buf = buf[:len(buf)+n]
		if err == io.EOF {
			return buf, true, nil
		}
		if err != nil {
			return buf, false, err
		}
	}
	return buf, false, nil
}

// maxZstdWindow is what zstd itself decodes without being told to use more memory.
const maxZstdWindow = 128 << 20

// decompress undoes the compression that r's first bytes announce, if any.
func decompress(r io.Reader) (*stream, error) {
	raw := &stream{r: r}
	magic, err := raw.peek(10)
	if err != nil {
		return nil, err
	}
	plain := &stream{}
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		plain.compression = "gzip"
		plain.r, err = newGzipMembers(raw)
	case isZstd(magic):
		plain.compression = "zstd"
		var z *zstd.Decoder
		z, err = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		plain.r, plain.release = z, z.Close
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
		plain.compression = "bzip2"
		plain.r = bzip2.NewReader(raw)
	default:
		return raw, nil
	}
	if err != nil {
		return nil, asFault(err, plain.compression)
	}
	plain.r = faultReader{plain.r, plain.compression}
	return plain, nil
}

// gzipMembers reads one member after another and, like gzip itself, lets zeros
// follow them: tar and tapes pad a file to whole blocks.
type gzipMembers struct {
	source *bufio.Reader
	member gzip.Reader
	err    error
}

func newGzipMembers(r io.Reader) (*gzipMembers, error) {
	g := &gzipMembers{source: bufio.NewReader(r)}
	return g, g.nextMember()
}

func (g *gzipMembers) nextMember() error {
	for {
		next, err := g.source.Peek(1)
		if err != nil {
			return err
		}
		if next[0] != 0 {
			break
		}
		_, _ = g.source.Discard(1) // Peek has buffered it
	}
	err := g.member.Reset(g.source)
	if g.member.Multistream(false); err == io.EOF { //nolint:errorlint // the end is never wrapped
		return io.ErrUnexpectedEOF
	}
	return err
}

func (g *gzipMembers) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 && g.err == nil {
		if n, g.err = g.member.Read(p); g.err == io.EOF { //nolint:errorlint // the end is never wrapped
			g.err = g.nextMember()
		}
	}
	return n, g.err
}

// isZstd also knows the skippable frame that pzstd writes first.
func isZstd(magic []byte) bool {
	return bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")) || bytes.HasPrefix(magic, []byte("\x50\x2a\x4d\x18"))
}

// count adds what the stream gives to *total, and fails once that is past limit.
func (s *stream) count(total *int64, limit int64) {
	if limit > 0 {
		uncounted := *s
		s.r, s.ahead, s.ended = &countingReader{&uncounted, total, limit}, nil, false
	}
}

type countingReader struct {
	r     io.Reader
	total *int64
	limit int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if *c.total += int64(n); *c.total > c.limit {
		return 0, &LimitError{Limit: SampleSize, Max: c.limit}
	}
	return n, err
}

// A sourceReader marks the errors of the caller's reader, so that they are not
// taken for faults of the file once they have passed through a decompressor.
type sourceReader struct{ r io.Reader }

type sourceError struct{ err error }

func (e *sourceError) Error() string { return "read sample: " + e.err.Error() }
func (e *sourceError) Unwrap() error { return e.err }

func (s sourceReader) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if err != nil && err != io.EOF {
		err = &sourceError{err}
	}
	return n, err
}

// A faultReader turns the errors of a decoder into an *Error.
type faultReader struct {
	r      io.Reader
	format string
}

func (f faultReader) Read(p []byte) (int, error) {
	n, err := f.r.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a failure may wrap io.EOF, but the end is never wrapped
		err = asFault(err, f.format)
	}
	return n, err
}

func asFault(err error, format string) error {
	switch {
	case errors.As(err, new(*sourceError)), errors.As(err, new(*Error)), errors.As(err, new(*LimitError)):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return &Error{Reason: fmt.Sprintf("the %s data is cut off: was the file copied whole?", format)}
	}
	return &Error{Reason: fmt.Sprintf("the %s data is damaged (%v)", format, err)}
}
