package sample

import "slices"

// A spacedCell is a quoted cell that starts or ends with white space.
type spacedCell struct {
	index int
	text  []byte
}

// Verbatim returns cell i with any white space that its quotes enclose. That
// says nothing of a value's type, but is part of a text.
func (s *Scanner) Verbatim(i int) []byte {
	at, found := slices.BinarySearchFunc(s.csv.spaced, i, func(c spacedCell, i int) int { return c.index - i })
	if !found {
		return s.Cells[i]
	}
	return s.csv.spaced[at].text
}
