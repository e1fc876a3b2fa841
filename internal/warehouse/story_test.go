package warehouse_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/warehouse"
)

// sales is a source whose column vanishes, turns out to be renamed, and whose
// integers gain fractions.
func sales(t *testing.T) []warehouse.Version {
	const store = `{"name":"store","type":["null","string"],"default":null,"source_name":"Store"},`
	return history(t,
		store+`{"name":"daily_sales","type":["null","long"],"default":null,"source_name":"Daily Sales"},
			{"name":"units","type":["null","long"],"default":null}`,
		store+`{"name":"daily_sales","type":["null","long"],"default":null,"source_name":"Daily Sales"},
			{"name":"units","type":["null","double"],"default":null},
			{"name":"total_day_sales","type":["null","long"],"default":null}`,
		store+`{"name":"units","type":["null","double"],"default":null},
			{"name":"total_day_sales","type":["null","long"],"default":null,"aliases":["daily_sales"]}`,
	)
}

func check[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestConfirmedRenameBringsTheOldValuesAcross(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e *engine) {
		h := sales(t)
		e.migrate(t, warehouse.Request{Table: "sales", History: h, To: 1})
		e.exec(t, "INSERT INTO sales VALUES ('monday', 100, 9007199254740993)")
		e.migrate(t, warehouse.Request{Table: "sales", History: h, From: 1, To: 2})
		e.exec(t, "INSERT INTO sales (store, total_day_sales, units) VALUES ('tuesday', 200, 2.5)")
		e.migrate(t, warehouse.Request{Table: "sales", History: h, From: 2, To: 3})

		check(t, "sales", [][]string{{"monday", "100", "100"}, {"tuesday", null, "200"}}, e.rows(t, "sales", "store", "daily_sales", "total_day_sales"))
		exact := map[string]string{"postgres": "units"}[e.dialect]
		if exact == "" {
			exact = "units__long"
		}
		rows := e.rows(t, "sales", "store", exact, "units")
		check(t, "Monday's exact units", "9007199254740993", rows[0][1])
		check(t, "Monday's units are under the old name", true, strings.HasPrefix(strings.Replace(rows[0][2], ".", "", 1), "900719925474099"))
		check(t, "Tuesday's units", "2.5", rows[1][2])
	})
}

func TestLikelyRenameNoteHasAStatementThatRuns(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e *engine) {
		h := sales(t)
		e.migrate(t, warehouse.Request{Table: "sales", History: h, To: 1})
		e.exec(t, "INSERT INTO sales VALUES ('monday', 100, 1)")
		plan := e.migrate(t, warehouse.Request{Table: "sales", History: h, From: 1, To: 2, LikelyRenames: map[string]string{"daily_sales": "total_day_sales"}})
		check(t, "before the backfill", [][]string{{null}}, e.rows(t, "sales", "total_day_sales"))
		for _, note := range plan.Notes {
			if _, backfill, ok := strings.Cut(note, "or run: "); ok {
				e.exec(t, backfill)
			}
		}
		check(t, "after the backfill", [][]string{{"100"}}, e.rows(t, "sales", "total_day_sales"))
	})
}
