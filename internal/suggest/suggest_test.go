package suggest_test

import (
	"testing"

	"schemaregistry/internal/suggest"
)

func TestHint(t *testing.T) {
	known := []string{"sales", "stock", "daily_sales", "dry_run"}
	for _, tc := range []struct{ name, typed, want string }{
		{"a missing letter", "dryrun", `; did you mean "dry_run"?`},
		{"swapped letters", "slaes", `; did you mean "sales"?`},
		{"another case", "DAILY_SALES", `; did you mean "daily_sales"?`},
		{"nothing close", "customers", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := suggest.Hint(tc.typed, known); got != tc.want {
				t.Errorf("Hint(%q) = %q, want %q", tc.typed, got, tc.want)
			}
		})
	}
}
