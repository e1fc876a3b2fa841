package warehouse_test

import (
	"fmt"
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

func TestALateAliasFillsAColumnThatHasADefault(t *testing.T) {
	const id, b = `{"name":"id","type":"int"},`, `{"name":"b","type":"long","default":0`
	onEachEngine(t, func(t *testing.T, e *engine) {
		for i, tc := range []struct {
			name, a, beside string
			want            string // in the first row
		}{
			{"the default gives way", `{"name":"a","type":"int"}`, "", "5"},
			{"the old column's default is no value", `{"name":"a","type":"int","default":7}`, "", "5"},
			{"a default that may have been loaded stays", `{"name":"a","type":["int","null"]}`, `,{"name":"a","type":["int","null"]}`, "0"},
		} {
			for _, strategy := range []string{"alter", "rebuild"} {
				table := fmt.Sprint(strategy, i)
				h := history(t, id+tc.a, id+b+"}"+tc.beside, id+b+`,"aliases":["a"]}`)
				e.migrate(t, warehouse.Request{Table: table, History: h, To: 1})
				e.exec(t, "INSERT INTO "+table+" VALUES (1, 5)")
				e.migrate(t, warehouse.Request{Table: table, History: h, From: 1, To: 2})
				e.exec(t, "INSERT INTO "+table+" (id, b) VALUES (2, 6)")
				plan := e.migrate(t, warehouse.Request{Table: table, History: h, From: 2, To: 3, Strategy: strategy})
				check(t, tc.name+", by "+strategy, [][]string{{"1", tc.want}, {"2", "6"}}, e.rows(t, table, "id", "b"))
				check(t, tc.name+": a note", tc.want == "0", strings.Contains(plan.Script(), "are not copied"))
			}
		}
	})
}

func TestACommentFollowsItsFieldUntilThePathIsReused(t *testing.T) {
	h := shortHistory(t, "a:int; b:long@a; b:long@a a:string")
	for to, want := range map[int]string{2: `"b" IS 'Mine.'`, 3: `"a" IS 'Mine.'`} {
		plan := newPlan(t, warehouse.Request{Dialect: "postgres", Table: "t", History: h, To: to, Comments: map[string]string{"a": "Mine."}})
		if script := plan.Script(); !strings.Contains(script, want) || strings.Count(script, "Mine.") != 1 {
			t.Errorf("want only %s in:\n%s", want, script)
		}
	}
}

func TestMySQLRewritesTheTableOnceAndNeverDropsAComment(t *testing.T) {
	h := shortHistory(t, "a:int b:int; a:null|long b:null|int")
	plan := newPlan(t, warehouse.Request{Dialect: "mysql", Table: "t", History: h, From: 1, To: 2, Comments: map[string]string{"a": "A.", "b": "B."}})
	check(t, "statements", []warehouse.Statement{{
		SQL:    "ALTER TABLE `t`\n  MODIFY COLUMN `a` BIGINT COMMENT 'A.',\n  MODIFY COLUMN `b` INT COMMENT 'B.'",
		Reason: "Change a from INT to BIGINT and to allow NULL, b to allow NULL.", Blocks: warehouse.BlocksWrites, Rewrites: true,
	}}, plan.Statements)
}
