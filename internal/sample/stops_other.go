//go:build !amd64 || purego

package sample

func markStops(marks, data []byte, also byte) { markStopsPortably(marks, data, also) }
