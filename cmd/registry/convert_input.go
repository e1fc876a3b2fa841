package main

import (
	"context"
	"fmt"
	"io"
	"os"
)

// rereadable is a sample that can be opened twice.
type rereadable struct {
	*console
	paths []string
	name  string
	pass  *sampleFiles
	spool *os.File // holds what came through a pipe
}

// prepare spools a pipe, and refuses to write over a file that is to be read.
func (r *rereadable) prepare(ctx context.Context, outputs ...string) error {
	info, err := os.Stat(r.paths[0])
	if len(r.paths) == 1 && (r.paths[0] == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()) {
		return r.spoolPipe(ctx)
	}
	files, _, err := dataFiles(r.paths)
	for _, file := range files {
		for _, output := range outputs {
			if output != "" && samePath(file, output) {
				return fmt.Errorf("%s is an input, and would be written over", output)
			}
		}
	}
	return err
}

func (r *rereadable) spoolPipe(ctx context.Context) error {
	pipe, err := r.openSample(r.paths)
	if err != nil {
		return err
	}
	defer pipe.close()
	if r.spool, err = os.CreateTemp("", "registry-input-*"); err != nil {
		return err
	}
	r.name = pipe.name
	_ = os.Remove(r.spool.Name()) // where that works, not even a crash leaves it behind
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(r.spool, pipe)
		copied <- err
	}()
	select {
	case err := <-copied:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *rereadable) open() (_ io.Reader, err error) {
	r.endPass()
	if r.spool != nil {
		size, err := r.spool.Seek(0, io.SeekEnd)
		bar := r.progress(io.NewSectionReader(r.spool, 0, size), r.name, size)
		r.pass = &sampleFiles{Reader: bar, close: bar.clear}
		return r.pass, err
	}
	if r.pass, err = r.openSample(r.paths); err != nil {
		return nil, err
	}
	r.name = r.pass.name
	return r.pass, nil
}

func (r *rereadable) endPass() {
	if r.pass != nil {
		r.pass.close()
		r.pass = nil
	}
}

func (r *rereadable) close() {
	if r.endPass(); r.spool != nil {
		_ = r.spool.Close()
		_ = os.Remove(r.spool.Name())
	}
}
