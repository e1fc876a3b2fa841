//go:build !amd64 || purego

package sample

func markBlocks(marks []uint64, data []byte, x, y, upTo byte) {
	markBlocksPortably(marks, data, x, y, upTo)
}
