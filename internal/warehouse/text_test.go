package warehouse_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"schemaregistry/internal/warehouse"
)

var hostileTexts = []string{
	`it's`, `say "x"`, "back`tick", `ends in \`, `\'; DROP TABLE bystander; --`, "'); DROP TABLE bystander; --",
	"two\nlines;\nDROP TABLE bystander;\n--", "cr\rDROP TABLE bystander;", "/* open", "$$ $1 ? ${x} %s", "{table} {name}", "ü 数",
	"*/ DROP TABLE bystander; /*", "ends in /",
}

func asJSON(t *testing.T, text string) string {
	t.Helper()
	encoded, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

// The text is the table's name, a field's name and path in the notes, a doc, a
// comment and a default, through each kind of statement.
func TestTextStaysText(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e *engine) {
		e.exec(t, "CREATE TABLE bystander (n INT); INSERT INTO bystander VALUES (1)")
		for i, text := range hostileTexts {
			quoted, table := asJSON(t, text), fmt.Sprint(i, text)
			const id = `{"name":"id","type":"int"},`
			first := fmt.Sprintf(`{"name":"first","type":"string","default":%s,"doc":%[1]s}`, quoted)
			later := fmt.Sprintf(`{"name":"later","type":"string","default":%s},{"name":%[1]s,"type":["long","string"]}`, quoted)
			r := warehouse.Request{
				Table: table, History: history(t, id+first, id+later, id+later+`,{"name":"last","type":"int"}`),
				Comments: map[string]string{"later": text}, LikelyRenames: map[string]string{"first": "later"},
			}
			r.To = 1
			e.migrate(t, r)
			e.exec(t, "INSERT INTO "+e.name(table)+" (id) VALUES (1)")
			if r.From, r.To = 1, 2; i%2 == 0 && e.url != "" {
				e.apply(t, r)
			} else {
				e.migrate(t, r)
			}
			e.exec(t, "INSERT INTO "+e.name(table)+" (id) VALUES (2)")
			r.From, r.To, r.Strategy = 2, 3, "rebuild"
			e.migrate(t, r)

			results := e.query(t, e.describe(table), "SELECT "+e.name("first")+", later FROM "+e.name(table))
			check(t, "the comments", []string{text, text}, []string{results[0][1][3], results[0][2][3]})
			check(t, "the defaults", [][]string{{text, text}, {text, text}}, results[1])
			if e.url != "" {
				check(t, "what is left to apply", []warehouse.Statement{}, e.apply(t, r).Statements)
			}
		}
		check(t, "the other table", [][]string{{"1"}}, e.rows(t, "bystander", "n"))
	})
}

func TestTextThatNoCatalogHoldsStillGivesAPlanThatRuns(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e *engine) {
		rest := `{"name":"nul","type":["string","null"],"default":"a\u0000b","doc":"a\u0000b"},
			{"name":"essay","type":"int","default":1,"doc":"😀` + strings.Repeat("é", 3000) + `"},`
		h := history(t, rest+`{"name":"smile","type":"string","default":"😀"}`, rest+`{"name":"smile","type":["string","null"],"default":"😀"}`)
		plan := e.migrate(t, warehouse.Request{Table: "t", History: h, To: 1})
		check(t, "the note", true, strings.HasPrefix(plan.Notes[0], "nul has no default"))
		if r := (warehouse.Request{Table: "t", History: h, From: 1, To: 2}); e.url == "" {
			e.migrate(t, r)
		} else {
			e.apply(t, r)
			check(t, "what is left to apply", []warehouse.Statement{}, e.apply(t, r).Statements)
		}
		e.exec(t, "INSERT INTO t (essay) VALUES (2)")
		check(t, "the defaults", [][]string{{null, "😀"}}, e.rows(t, "t", "nul", "smile"))
		check(t, "the comment", "a\uFFFDb", e.query(t, e.describe("t"))[0][0][3])
	})
}

func TestScriptKeepsNotesAndReasonsInComments(t *testing.T) {
	plan := warehouse.Plan{
		Notes:      []string{"a\nb\rc\x00d\u2028e\u0085f"},
		Statements: []warehouse.Statement{{SQL: "SELECT 1", Reason: `ends in \`}},
	}
	check(t, "the script", "-- Note: a b c d e f\n\n-- ends in \\.\nSELECT 1;\n", plan.Script())
}

func TestLiteralsOfDialectsWithoutAServerHere(t *testing.T) {
	for dialect, want := range map[string][2]string{
		"snowflake":  {"\"a'\"\"`\\\nb\"", `'a''"` + "`" + `\\\nb'`},
		"redshift":   {"\"a'\"\"`\\\nb\"", "'a''\"`\\\\\nb'"},
		"bigquery":   {"`a'\"\\`\\\\\\nb`", `'a\'"` + "`" + `\\\nb'`},
		"clickhouse": {"`a'\"\\`\\\\\\nb`", `'a\'"` + "`" + `\\\nb'`},
		"databricks": {"`a'\"``\\\nb`", `'a\'"` + "`" + `\\\nb'`},
	} {
		const text = "a'\"`\\\nb"
		h := history(t, `{"name":"x","type":"string","default":`+asJSON(t, text)+`}`)
		sql := newPlan(t, warehouse.Request{Dialect: dialect, Table: text, History: h, To: 1}).Statements[0].SQL
		if !strings.HasPrefix(sql, "CREATE TABLE "+want[0]+" (") || !strings.Contains(sql, "DEFAULT "+want[1]) {
			t.Errorf("%s: want the name %s and the default %s in:\n%s", dialect, want[0], want[1], sql)
		}
	}
}
