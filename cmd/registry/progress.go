package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay = 500 * time.Millisecond
	progressFrame = 100 * time.Millisecond
	progressWidth = 30
)

// progressBar counts the bytes read through it. It draws only on a terminal,
// and only once reading has taken a noticeable time.
type progressBar struct {
	source   io.Reader
	name     string
	total    int64
	mu       sync.Mutex
	terminal io.Writer
	read     int64
	nextDraw time.Time
	drawn    bool
}

func (c *console) progress(source io.Reader, name string, total int64) *progressBar {
	bar := &progressBar{source: source, name: printable(name), total: total, nextDraw: time.Now().Add(progressDelay)}
	if file, ok := c.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) && total > 0 {
		bar.terminal = file
	}
	return bar
}

func (b *progressBar) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.read += int64(n); b.terminal != nil && time.Now().After(b.nextDraw) {
		b.nextDraw, b.drawn = time.Now().Add(progressFrame), true
		done := min(b.read, b.total)
		filled := strings.Repeat("=", int(done*progressWidth/b.total))
		fmt.Fprintf(b.terminal, "\r%.24s [%-*s] %3d%% of %s", b.name, progressWidth, filled, done*100/b.total, byteSize(b.total))
	}
	return n, err
}

// clear erases the bar for good.
func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn {
		fmt.Fprint(b.terminal, "\r\x1b[K")
	}
	b.terminal, b.drawn = nil, false
}
