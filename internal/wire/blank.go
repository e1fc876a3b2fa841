package wire

import (
	"maps"
	"slices"
)

// Blank reports whether decoded JSON says nothing: it is null, false or "", or
// an array or object of such values.
func Blank(value any) bool {
	filled := func(v any) bool { return !Blank(v) }
	switch v := value.(type) {
	case []any:
		return !slices.ContainsFunc(v, filled)
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(v)), filled)
	}
	return value == nil || value == false || value == ""
}
