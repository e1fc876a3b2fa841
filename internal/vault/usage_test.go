package vault

import (
	"slices"
	"testing"
)

func TestAViewThatTakesWholeRowsUsesEveryColumn(t *testing.T) {
	f := open(t)
	f.Exec(ordersTable + `CREATE VIEW some_columns AS SELECT order_no, count(*) FROM orders GROUP BY 1;
		CREATE VIEW whole_rows AS SELECT order_no, to_jsonb(o) FROM orders o`)
	used, err := newDesign(f.parse("loads: [{name: a, view: some_columns}, {name: b, view: whole_rows}]")).readUsage(t.Context(), f.DB)
	f.must(err)
	for i, want := range []string{"order_no", ""} {
		got := slices.DeleteFunc(used[i], func(u usage) bool { return u.Name != "orders" })
		if len(got) != 1 || got[0].Column != want {
			t.Errorf("view %d: got %+v, want only the column %q", i+1, got, want)
		}
	}
}
