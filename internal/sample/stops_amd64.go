//go:build !purego

package sample

// markStops sets a bit of marks for each stop in data, whose length is a
// multiple of stopBlock.
//
//go:noescape
func markStops(marks, data []byte, also byte)
