// Package suggest finds the name that someone probably meant.
package suggest

import (
	"fmt"
	"strings"
)

// longest bounds the names compared, since the distance is quadratic in them.
const longest = 255

// Nearest returns the known name fewest edits away from name, and how many.
func Nearest(name string, known []string) (nearest string, edits int) {
	if len(name) > longest {
		return "", 0
	}
	wanted := []rune(strings.ToLower(name))
	for _, candidate := range known {
		if len(candidate) > longest {
			continue
		}
		if d := distance(wanted, []rune(strings.ToLower(candidate))); nearest == "" || d < edits {
			nearest, edits = candidate, d
		}
	}
	return nearest, edits
}

// Hint returns `; did you mean "x"?` for the end of an error message, or ""
// when no known name is close.
func Hint(name string, known []string) string {
	nearest, edits := Nearest(name, known)
	if nearest == "" || edits > max(1, len(name)/3) {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	twoUp, up, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range up {
		up[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := up[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, up[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoUp[j-1]+1)
			}
		}
		twoUp, up, row = up, row, twoUp
	}
	return up[len(b)]
}
