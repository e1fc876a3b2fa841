package vault

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/testenv/sqltest"
	"schemaregistry/internal/vault/model"
)

var update = flag.Bool("update", false, "rewrite the golden script and the example's workbook")

func TestMain(m *testing.M) { pgtest.Main(m) }

type fixture struct{ sqltest.Database }

func open(t *testing.T, settings ...string) fixture { return fixture{sqltest.Open(t, settings...)} }

// offline has no database.
func offline(t *testing.T) fixture { return fixture{sqltest.Database{T: t}} }

func (f fixture) run(name string, test func(fixture)) {
	f.RunEmptied(name, func(d sqltest.Database) { test(fixture{d}) })
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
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
	plan, err := Check(f.Context(), f.DB, m, nil)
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
	plan, err := Apply(f.Context(), f.DB, m, nil, f.templates(""))
	f.must(err)
	return plan
}

func day(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }

// load loads on a day of March 2026, and wants no step to fail.
func (f fixture) load(m *model.Model, n int) *Run {
	f.Helper()
	run, err := Load(f.Context(), f.DB, m, LoadOptions{At: day(n), Jobs: 4})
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
