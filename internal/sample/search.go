package sample

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// The scanners look at eight bytes at a time. Cells and strings are too short
// for bytes.IndexByte to pay, and end at one of several bytes.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// below marks, in its high bit, each byte of word that is less than n. Marks
// after the first may be wrong.
func below(word uint64, n byte) uint64 { return (word - lowBits*uint64(n)) &^ word & highBits }

// equal likewise marks each byte that is c.
func equal(word uint64, c byte) uint64 { return below(word^lowBits*uint64(c), 1) }

// indexOrLineEnd returns the index, from i on, of c or a line end, or else len(data).
func indexOrLineEnd(data []byte, i int, c byte) int {
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		if marks := equal(word, c) | equal(word, '\n') | equal(word, '\r'); marks != 0 {
			return i + bits.TrailingZeros64(marks)/8
		}
	}
	for i < len(data) && data[i] != c && !isLineEnd(data[i]) {
		i++
	}
	return i
}

// indexStringStop returns the index, from i on, of a quote, a backslash or a
// control character, or else len(data).
func indexStringStop(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		if marks := equal(word, '"') | equal(word, '\\') | below(word, ' '); marks != 0 {
			return i + bits.TrailingZeros64(marks)/8
		}
	}
	for i < len(data) && data[i] != '"' && data[i] != '\\' && data[i] >= ' ' {
		i++
	}
	return i
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func lineEnd(data []byte, i int) int { return indexOrLineEnd(data, i, '\n') }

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
