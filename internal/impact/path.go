package impact

import "strings"

// Covers reports whether reading the declared field path touches path: they
// are equal, or one lies inside the other, as items[].sku does in items. The
// empty path is the whole schema.
func Covers(declared, path string) bool {
	return within(declared, path) || within(path, declared)
}

// within reports whether path is outer or lies inside it.
func within(outer, path string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (outer == "" || rest == "" || startsStep(rest[0]))
}

func startsStep(c byte) bool { return c == '.' || c == '[' || c == '{' }
