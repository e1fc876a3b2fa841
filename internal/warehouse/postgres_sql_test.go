package warehouse_test

import (
	"testing"

	"schemaregistry/internal/warehouse"
)

func TestPostgresHolds(t *testing.T) {
	for _, tc := range []struct {
		a, b                string
		aHoldsB, andBHoldsA bool
	}{
		{"bigint", "smallint", true, false},
		{"double precision", "integer", true, false},
		{"double precision", "bigint", false, false},
		{"real", "integer", false, false},
		{"numeric", "double precision", true, false},
		{"numeric(12,2)", "integer", true, false},
		{"numeric(12,2)", "bigint", false, false},
		{"bigint", "numeric(18,0)", true, false},
		{"numeric(14,4)", "numeric(12,2)", true, false},
		{"numeric(12,4)", "numeric(12,2)", false, false},
		{"text", "character varying", true, true},
		{"character varying(30)", "character varying(20)", true, false},
		{"text", "character(3)", true, false},
		{"text", "integer", false, false},
		{"bigint[]", "integer[]", true, false},
		{"integer[]", "integer", false, false},
		{"jsonb", "json", true, true},
		{"timestamp without time zone", "timestamp(3) without time zone", true, false},
		{"timestamp(6) with time zone", "timestamp with time zone", true, true},
		{"timestamp without time zone", "timestamp with time zone", false, false},
		{"timestamp without time zone", "date", false, false},
		{"bit(8)", "bit(4)", false, false},
	} {
		if got := warehouse.Postgres.Holds(tc.a, tc.b); got != tc.aHoldsB {
			t.Errorf("%s holds %s: got %v", tc.a, tc.b, got)
		}
		if got := warehouse.Postgres.Holds(tc.b, tc.a); got != tc.andBHoldsA {
			t.Errorf("%s holds %s: got %v", tc.b, tc.a, got)
		}
	}
}
