package warehouse_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/mysqltest"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/warehouse"
	"schemaregistry/internal/warehouse/live"
)

func TestMain(m *testing.M) { pgtest.Main(mysqltest.Stopping(m)) }

// null stands for NULL in the rows of a query.
const null = "<null>"

// engine is an empty database on a real server.
type engine struct {
	dialect string
	url     string // "" if apply cannot reach it
	// exec runs a script, at the latest before the next query.
	exec func(t *testing.T, script string)
	// query returns each query's rows, whose values must be text.
	query func(t *testing.T, queries ...string) [][][]string

	quoteMark, textType string
	// catalog lists name, type, nullability, comment and default of the table named by %s.
	catalog string
	// inRange moves the extreme dates to the dialect's own, if those are nearer.
	inRange *strings.Replacer
}

var engines = map[string]func(*testing.T) *engine{"postgres": openPostgres, "duckdb": openDuckDB, "mysql": openMySQL, "clickhouse": openChDB}

func onEachEngine(t *testing.T, test func(*testing.T, *engine)) {
	t.Parallel()
	for name, open := range engines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

func (e *engine) name(name string) string {
	if e.dialect == "clickhouse" {
		name = strings.ReplaceAll(name, `\`, `\\`)
	}
	return e.quoteMark + strings.ReplaceAll(name, e.quoteMark, e.quoteMark+e.quoteMark) + e.quoteMark
}

func (e *engine) text(text string) string {
	if e.dialect == "mysql" || e.dialect == "clickhouse" {
		text = strings.ReplaceAll(text, `\`, `\\`)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func (e *engine) asText(value string) string { return "CAST(" + value + " AS " + e.textType + ")" }

func (e *engine) describe(table string) string {
	return strings.Replace(e.catalog, "%s", e.text(table), 1)
}

// rows returns the named columns of a table, ordered by the first.
func (e *engine) rows(t *testing.T, table string, columns ...string) [][]string {
	t.Helper()
	var values []string
	for _, c := range columns {
		values = append(values, e.asText(c))
	}
	return e.query(t, "SELECT "+strings.Join(values, ", ")+" FROM "+e.name(table)+" ORDER BY 1")[0]
}

// migrate runs a plan's script.
func (e *engine) migrate(t *testing.T, r warehouse.Request) *warehouse.Plan {
	t.Helper()
	r.Dialect = e.dialect
	plan := newPlan(t, r)
	if len(plan.Statements) > 0 {
		e.exec(t, plan.Script())
	}
	return plan
}

// apply brings a live table up to date.
func (e *engine) apply(t *testing.T, r warehouse.Request) *warehouse.Plan {
	t.Helper()
	db, err := live.Open(t.Context(), e.url)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	plan, err := db.Apply(t.Context(), r, live.Options{AllowRewrite: true})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func openPostgres(t *testing.T) *engine {
	url := pgtest.URL(t)
	db, err := sql.Open("pgx", url+"&default_query_exec_mode=simple_protocol&timezone=UTC")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return over(conn, &engine{
		dialect: "postgres", url: url, quoteMark: `"`, textType: "text",
		catalog: `SELECT attname, format_type(atttypid, atttypmod), attnotnull::text, coalesce(col_description(attrelid, attnum), ''),
				(SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum)
			FROM pg_attribute WHERE attrelid = quote_ident(%s)::regclass AND attnum > 0 ORDER BY attnum`,
	})
}

func openMySQL(t *testing.T) *engine {
	url := mysqltest.URL(t)
	return over(mysqltest.Connect(t, url), &engine{
		dialect: "mysql", url: url, quoteMark: "`", textType: "CHAR",
		catalog: `SELECT column_name, column_type, IF(is_nullable = 'NO', 'true', 'false'), column_comment, column_default FROM information_schema.columns
			WHERE table_schema = DATABASE() AND table_name = %s ORDER BY ordinal_position`,
	})
}

func over(conn *sql.Conn, e *engine) *engine {
	e.exec = func(t *testing.T, script string) {
		t.Helper()
		if _, err := conn.ExecContext(t.Context(), script); err != nil {
			t.Fatalf("%v, in:\n%s", err, script)
		}
	}
	e.query = func(t *testing.T, queries ...string) (results [][][]string) {
		t.Helper()
		for _, query := range queries {
			rows, err := readRows(t, conn, query)
			if err != nil {
				t.Fatalf("%v, in:\n%s", err, query)
			}
			results = append(results, rows)
		}
		return results
	}
	return e
}

func readRows(t *testing.T, conn *sql.Conn, query string) (all [][]string, err error) {
	rows, err := conn.QueryContext(t.Context(), query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	for err == nil && rows.Next() {
		cells := make([]any, len(names))
		for i := range cells {
			cells[i] = new(*string)
		}
		err = rows.Scan(cells...)
		var row []string
		for _, cell := range cells {
			row = append(row, orNull(*cell.(**string)))
		}
		all = append(all, row)
	}
	if err != nil {
		return nil, err
	}
	return all, rows.Err()
}

func orNull(cell *string) string {
	if cell == nil {
		return null
	}
	return *cell
}

// openDuckDB saves scripts up, since each run of the program takes a while.
func openDuckDB(t *testing.T) *engine {
	program := testenv.Program(t, "duckdb", "install the DuckDB command line (conda install -c conda-forge duckdb-cli, brew install duckdb)")
	file := filepath.Join(t.TempDir(), "test.duckdb")
	var pending strings.Builder
	return &engine{
		dialect: "duckdb", quoteMark: `"`, textType: "VARCHAR",
		catalog: `SELECT column_name, data_type, (NOT is_nullable)::VARCHAR, coalesce(comment, ''), column_default FROM duckdb_columns()
			WHERE table_name = %s ORDER BY column_index`,
		exec: func(_ *testing.T, script string) { pending.WriteString(script + "\n;\n") },
		query: func(t *testing.T, queries ...string) [][][]string {
			t.Helper()
			defer pending.Reset()
			for _, query := range queries {
				pending.WriteString("SELECT to_json(coalesce(list(cells), [])) FROM (SELECT [*COLUMNS(*)] AS cells FROM (" + query + "));\n")
			}
			cmd := exec.CommandContext(t.Context(), program, "-bail", "-batch", "-list", "-noheader", "-cmd", "SET TimeZone = 'UTC'; SET threads = 1", file)
			var stderr bytes.Buffer
			cmd.Stdin, cmd.Stderr = strings.NewReader(pending.String()), &stderr
			out, err := cmd.Output()
			if err != nil {
				t.Fatalf("%v: %s, in:\n%s", err, &stderr, &pending)
			}
			return decodeResults(t, out, len(queries))
		},
	}
}

// decodeResults reads one JSON list of rows for each query.
func decodeResults(t *testing.T, out []byte, queries int) [][][]string {
	t.Helper()
	results := make([][][]string, queries)
	decoder := json.NewDecoder(bytes.NewReader(out))
	for i := range results {
		var rows [][]*string
		if err := decoder.Decode(&rows); err != nil {
			t.Fatalf("%v, in:\n%s", err, out)
		}
		results[i] = withNulls(rows)
	}
	return results
}

func withNulls(rows [][]*string) (all [][]string) {
	for _, cells := range rows {
		var row []string
		for _, cell := range cells {
			row = append(row, orNull(cell))
		}
		all = append(all, row)
	}
	return all
}

func newPlan(t *testing.T, r warehouse.Request) *warehouse.Plan {
	t.Helper()
	plan, err := warehouse.NewPlan(r)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// history makes a version of each list of fields, which is JSON without its brackets.
func history(t *testing.T, fields ...string) []warehouse.Version {
	t.Helper()
	var versions []warehouse.Version
	for i, list := range fields {
		versions = append(versions, warehouse.Version{Number: i + 1, Schema: parse(t, `{"type":"record","name":"Row","fields":[`+list+`]}`)})
	}
	return versions
}

func parse(t *testing.T, text string) *schema.Type {
	t.Helper()
	parsed, _, err := schema.ParseWith([]byte(text), schema.Options{Lenient: true})
	if err != nil {
		t.Fatalf("%v, in %s", err, text)
	}
	return parsed
}
