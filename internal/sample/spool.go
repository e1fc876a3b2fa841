package sample

import (
	"context"
	"fmt"
	"io"
	"os"
)

// A job is what all the streams of one Sample share.
type job struct {
	size        int64 // of what has been read, after decompression
	interrupted func() error
}

// StopWith makes reading fail once ctx is done. A reader that does the same is
// not enough for zip and XML files, whose rows come from a temporary copy.
func (s *Sample) StopWith(ctx context.Context) { s.interrupted = ctx.Err }

// A spool is the rest of a stream in a temporary file.
type spool struct {
	file *os.File
	size int64
	job  *job
}

// spool copies r, which reads from s, to a file that goes when s is closed.
func (s *stream) spool(r io.Reader) (*spool, error) {
	file, err := os.CreateTemp("", "registry-sample-*")
	if err != nil {
		return nil, fmt.Errorf("spool the sample: %w", err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	unlinked := os.Remove(file.Name()) == nil
	release := s.release
	s.release = func() {
		if _ = file.Close(); !unlinked {
			_ = os.Remove(file.Name())
		}
		if release != nil {
			release()
		}
	}
	size, err := io.Copy(file, r)
	return &spool{file, size, s.job}, err
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.job.interrupted != nil {
		if err := s.job.interrupted(); err != nil {
			return 0, &sourceError{err}
		}
	}
	return s.file.ReadAt(p, offset)
}

func (s *spool) reader() io.Reader { return io.NewSectionReader(s, 0, s.size) }

// A producer is a reader of the text that more appends, a piece at a time. more
// returns io.EOF after the last piece.
type producer struct {
	more func(text []byte) ([]byte, error)
	text []byte
	read int
}

func (p *producer) Read(buf []byte) (n int, err error) {
	for p.read == len(p.text) {
		p.read = 0
		if p.text, err = p.more(p.text[:0]); err != nil {
			p.text = nil
			return 0, err
		}
	}
	n = copy(buf, p.text[p.read:])
	p.read += n
	return n, nil
}
