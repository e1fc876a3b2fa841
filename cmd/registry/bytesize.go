package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// byteSize is a flag such as 4MiB, 500MB or 1024.
type byteSize int64

var byteUnits = []struct {
	name string
	size int64
}{
	{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10},
	{"GB", 1e9}, {"MB", 1e6}, {"KB", 1e3}, {"B", 1}, {"", 1},
}

func (s *byteSize) UnmarshalText(text []byte) error {
	for _, unit := range byteUnits {
		digits, ok := strings.CutSuffix(strings.ToLower(string(text)), strings.ToLower(unit.name))
		if n, err := strconv.ParseInt(strings.TrimSpace(digits), 10, 64); ok && err == nil && n >= 0 && n <= math.MaxInt64/unit.size {
			*s = byteSize(n * unit.size)
			return nil
		}
	}
	return fmt.Errorf("%q is not a size such as 64MiB", text)
}

// String is exact if the size is a whole number of its unit.
func (s byteSize) String() string {
	for _, unit := range byteUnits[:3] {
		if int64(s) >= unit.size {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(s)/float64(unit.size)), ".0") + unit.name
		}
	}
	return fmt.Sprintf("%dB", int64(s))
}
