package vault

import (
	"database/sql"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/vault/model"
	"schemaregistry/internal/warehouse/live"
)

var update = flag.Bool("update", false, "rewrite the golden script and the example's workbook")

func TestMain(m *testing.M) { pgtest.Main(m) }

type fixture struct {
	*testing.T
	db *sql.DB
}

// open gives a test a database of its own, and so lets it run in parallel.
func open(t *testing.T, settings ...string) fixture {
	t.Helper()
	t.Parallel()
	db, err := live.OpenPostgres(t.Context(), strings.Join(append([]string{pgtest.URL(t)}, settings...), "&"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return fixture{t, db}
}

// run is t.Run in the same database, emptied: making a new one is slower than most cases.
func (f fixture) run(name string, test func(fixture)) {
	f.Run(name, func(t *testing.T) {
		f := fixture{t, f.db}
		f.exec("DROP SCHEMA IF EXISTS public, dv CASCADE; CREATE SCHEMA public")
		test(f)
	})
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) exec(statements string) {
	f.Helper()
	if _, err := f.db.ExecContext(f.Context(), statements); err != nil {
		f.Fatalf("%s: %v", statements, err)
	}
}

// rows returns each row as Postgres writes a record.
func (f fixture) rows(query string) []string {
	f.Helper()
	rows := []string{}
	if err := queryJSON(f.Context(), f.db, &rows, "SELECT json_agg(result::text) FROM ("+query+") result"); err != nil {
		f.Fatalf("%s: %v", query, err)
	}
	return rows
}

func (f fixture) expect(query string, want ...string) {
	f.Helper()
	if diff := cmp.Diff(append([]string{}, want...), f.rows(query)); diff != "" {
		f.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

func examplePath(name string) string { return filepath.Join(testenv.Root(), "examples", "vault", name) }

func (f fixture) read(path string) string {
	f.Helper()
	text, err := os.ReadFile(path)
	f.must(err)
	return string(text)
}

// parse reads a model after replacing, for each pair of edits, the first with the second.
func (f fixture) parse(text string, edits ...string) *model.Model {
	f.Helper()
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			f.Fatalf("the model has no %q", edits[i])
		}
		text = strings.ReplaceAll(text, edits[i], edits[i+1])
	}
	m, err := model.ReadYAML([]byte(text))
	f.must(err)
	return m
}

func (f fixture) templates(dir string) *Templates {
	f.Helper()
	templates, err := LoadTemplates(dir)
	f.must(err)
	return templates
}

func (f fixture) check(m *model.Model) *Plan {
	f.Helper()
	plan, err := Check(f.Context(), f.db, m, nil)
	f.must(err)
	return plan
}

func (f fixture) generate(m *model.Model) *Script {
	f.Helper()
	script, err := f.check(m).Generate(f.templates(""))
	f.must(err)
	return script
}

func (f fixture) apply(m *model.Model) *Plan {
	f.Helper()
	plan, err := Apply(f.Context(), f.db, m, nil, f.templates(""))
	f.must(err)
	return plan
}

func day(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }

// load loads on a day of March 2026, and wants no step to fail.
func (f fixture) load(m *model.Model, n int) *Run {
	f.Helper()
	run, err := Load(f.Context(), f.db, m, LoadOptions{At: day(n), Jobs: 4})
	f.must(err)
	if run.Failed > 0 {
		f.Fatalf("a step failed: %s", toJSON(run))
	}
	return run
}

const ordersTable = "CREATE TABLE orders (order_no bigint, manager text, amount numeric, status text);"

const orders = `hubs:
  - {name: order, keys: [{name: order_no, type: bigint}]}
  - {name: manager, keys: [{name: code, type: varchar(5)}]}
links:
  - {name: managed, hubs: [{hub: order}, {hub: manager}], driving_key: [order]}
satellites:
  - name: details
    hub: order
    attributes: [{name: amount, type: "numeric(12,2)", required: true}, {name: status, type: text}]
loads:
  - name: orders
    view: orders
    record_source: crm
    mappings:
      - {hub: order, columns: {order_no: order_no}}
      - {hub: manager, columns: {code: manager}}
      - {link: managed, columns: {order.order_no: order_no, manager.code: manager}}
      - {satellite: details, columns: {order_no: order_no, amount: amount, status: status}}
    rules:
      - {name: positive, check: "amount >= 0", action: reject}
pits: [{name: order, hub: order, satellites: [details]}]
post_checks: [{name: huge, query: "select amount from dv.sat_details where amount > 1e9;"}]
`
