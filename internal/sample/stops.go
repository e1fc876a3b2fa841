package sample

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// stops has one bit for each byte of a chunk, set where a cell or a string may
// end: at a quote, a control character, or one more byte of the scanner's choice.
// Finding them all first is several times as fast as searching cell by cell.
type stops []byte

// stopBlock is how many bytes markStops takes at a time.
const stopBlock = 16

// findStops reuses buf. The end of the data is a stop too.
func findStops(buf stops, data []byte, also byte) stops {
	whole := len(data) &^ (stopBlock - 1)
	size := whole/8 + stopBlock/8 + 8 // next reads eight bytes at a time
	s := slices.Grow(buf[:0], size)[:size]
	markStops(s, data[:whole], also)
	var tail [stopBlock]byte // its zeros are control characters
	copy(tail[:], data[whole:])
	markStops(s[whole/8:], tail[:], also)
	return s
}

// next returns the first stop from i on, which is at most the data's length.
func (s stops) next(i int) int {
	for {
		if word := binary.LittleEndian.Uint64(s[i>>3:]) >> (i & 7); word != 0 {
			return i + bits.TrailingZeros64(word)
		}
		i += 56
	}
}

// markStopsPortably is markStops for any processor, eight bytes at a time.
func markStopsPortably(marks, data []byte, also byte) {
	const ones, low7, high = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	// A byte's high bit is set in nonZero unless the byte is 0.
	nonZero := func(word uint64) uint64 { return word&low7 + low7 | word }
	for i := 0; i < len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		plain := nonZero(word^ones*'"') & nonZero(word^ones*uint64(also)) & nonZero(word&(ones*0xe0))
		marks[i/8] = byte((^plain & high >> 7) * 0x0102040810204080 >> 56) // gathers the eight high bits
	}
}
