package sample

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A bitmap has one bit for each byte of a chunk, and one for its end. Marking
// every place where a cell or a string may stop, and then going from mark to
// mark, is several times as fast as searching cell by cell.
type bitmap []uint64

// mark returns b, reused, with the end marked and each byte that is x, y or at
// most upTo, which is ASCII.
func (b bitmap) mark(data []byte, x, y, upTo byte) bitmap {
	whole := len(data) / 64
	b = slices.Grow(b[:0], whole+1)[:whole+1]
	markBlocks(b[:whole], data, x, y, upTo)
	var tail [64]byte // its zeros mark the end
	copy(tail[:], data[whole*64:])
	markBlocks(b[whole:], tail[:], x, y, upTo)
	return b
}

// addAdjacent also marks each of other's marks that is next to one of b's, or
// is the first byte.
func (b bitmap) addAdjacent(other bitmap) {
	before := uint64(1 << 63)
	for i, word := range b {
		beside := word<<1 | before>>63 | word>>1
		if i+1 < len(b) {
			beside |= b[i+1] << 63
		}
		b[i], before = word|beside&other[i], word
	}
}

// next returns the first mark from i on, which is at most the chunk's length.
func (b bitmap) next(i int) int {
	word := b[i>>6] >> (i & 63)
	for word == 0 {
		i = i | 63 + 1
		word = b[i>>6]
	}
	return i + bits.TrailingZeros64(word)
}

// A cursor goes from mark to mark without finding its word again.
type cursor struct {
	base int
	word uint64 // the marks that are left, from base on
}

func (b bitmap) from(i int) cursor { return cursor{i, b[i>>6] >> (i & 63)} }

func (c cursor) next(b bitmap) (int, cursor) {
	for c.word == 0 {
		c.base = c.base | 63 + 1
		c.word = b[c.base>>6]
	}
	return c.base + bits.TrailingZeros64(c.word), cursor{c.base, c.word & (c.word - 1)}
}

// markBlocksPortably is markBlocks for any processor, eight bytes at a time.
func markBlocksPortably(marks []uint64, data []byte, x, y, upTo byte) {
	const ones, low7, high = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	// above sets the high bit of each byte that is greater than n.
	above := func(word uint64, n byte) uint64 { return word&low7 + ones*uint64(0x7f-n) | word }
	for i := range marks {
		var block uint64
		for shift := 0; shift < 64; shift += 8 {
			word := binary.LittleEndian.Uint64(data[i*64+shift:])
			unmarked := above(word^ones*uint64(x), 0) & above(word^ones*uint64(y), 0) & above(word, upTo)
			block |= (^unmarked & high >> 7) * 0x0102040810204080 >> 56 << shift // gathers the eight high bits
		}
		marks[i] = block
	}
}
