package sample

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// indexOrLineEnd returns the index, from i on, of c or a line end, or else len(data).
func indexOrLineEnd(data []byte, i int, c byte) int {
	for i < len(data) && data[i] != c && !isLineEnd(data[i]) {
		i++
	}
	return i
}

func lineEnd(data []byte, i int) int { return indexOrLineEnd(data, i, '\n') }

// lastLineEnd returns the index of the last CR or LF, or -1. Searching forward
// is much the faster, so it passes over long lines a block at a time.
func lastLineEnd(data []byte) int {
	const block = 256
	for len(data) > block {
		tail := data[len(data)-block:]
		if bytes.IndexByte(tail, '\n') >= 0 || bytes.IndexByte(tail, '\r') >= 0 {
			break
		}
		data = data[:len(data)-block]
	}
	i := len(data) - 1
	for i >= 0 && !isLineEnd(data[i]) {
		i--
	}
	return i
}

// pastLineEnd returns the start of the line after the one that ends at i.
func pastLineEnd(data []byte, i int) int {
	if i+1 < len(data) && data[i] == '\r' && data[i+1] == '\n' {
		return i + 2
	}
	return min(i+1, len(data))
}

// countLines counts line ends: LF, CRLF and CR.
func countLines(data []byte) int64 {
	lines := bytes.Count(data, []byte("\n"))
	if returns := bytes.Count(data, []byte("\r")); returns > 0 {
		lines += returns - bytes.Count(data, []byte("\r\n"))
	}
	return int64(lines)
}

// countCharacters is utf8.RuneCount, which is slow on a file that is all one line.
func countCharacters(data []byte) (n int) {
	for len(data) > 0 {
		if len(data) >= 16 && (binary.LittleEndian.Uint64(data)|binary.LittleEndian.Uint64(data[8:]))&0x8080808080808080 == 0 {
			n, data = n+16, data[16:]
			continue
		}
		_, size := utf8.DecodeRune(data)
		n, data = n+1, data[size:]
	}
	return n
}
