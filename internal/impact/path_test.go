package impact_test

import (
	"testing"

	"schemaregistry/internal/impact"
)

func TestCovers(t *testing.T) {
	for _, tc := range []struct {
		a, b string
		want bool
	}{
		{"a", "a", true},
		{"a", "a.b", true},
		{"items", "items[].sku", true},
		{"labels", "labels{}", true},
		{"", "a", true},
		{"a", "ab", false},
		{"a.b", "a.c", false},
		{"a[]", "a{}", false},
	} {
		if impact.Covers(tc.a, tc.b) != tc.want || impact.Covers(tc.b, tc.a) != tc.want {
			t.Errorf("Covers of %q and %q is not %v both ways", tc.a, tc.b, tc.want)
		}
	}
}
