//go:build !purego

package sample

// markBlocks fills each of marks from 64 bytes of data, as bitmap.mark says.
//
//go:noescape
func markBlocks(marks []uint64, data []byte, x, y, upTo byte)
