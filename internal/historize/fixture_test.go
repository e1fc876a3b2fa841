package historize_test

import (
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/historize"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/warehouse/live"
)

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
		f.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
		test(f)
	})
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
	var text string
	if err := f.db.QueryRowContext(f.Context(), "SELECT coalesce(string_agg(result::text, E'\\n'), '') FROM ("+query+") result").Scan(&text); err != nil {
		f.Fatalf("%s: %v", query, err)
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func (f fixture) expect(query string, want ...string) {
	f.Helper()
	if diff := cmp.Diff(append([]string{}, want...), f.rows(query)); diff != "" {
		f.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

const (
	history      = "SELECT * FROM h ORDER BY 1, 2, 3"
	historyTypes = "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'h'::regclass AND attnum > 0 ORDER BY attnum"
)

func day(n int) time.Time { return time.Date(2000, 1, n, 0, 0, 0, 0, time.UTC) }

// request loads a query into table h by column k, on a day of January 2000.
func request(n int, deletes historize.Deletes, query string) historize.Request {
	return historize.Request{Query: query, Table: "h", Key: []string{"k"}, Deletes: deletes, At: day(n)}
}

func values(rows string) string { return "SELECT * FROM (VALUES " + rows + ") input (k, v)" }

func (f fixture) load(r historize.Request) *historize.Result {
	f.Helper()
	result, err := historize.Run(f.Context(), f.db, r)
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f fixture) refused(r historize.Request, code string) *historize.RefusalError {
	f.Helper()
	_, err := historize.Run(f.Context(), f.db, r)
	refusal, ok := errors.AsType[*historize.RefusalError](err)
	if !ok || refusal.Code != code {
		f.Fatalf("got %v, want a refusal with %s", err, code)
	}
	return refusal
}

// counts are inserted, changed, deleted and unchanged.
type counts [4]int64

func countsOf(r *historize.Result) counts {
	return counts{r.Inserted, r.Changed, r.Deleted, r.Unchanged}
}

func (f fixture) loadCounting(r historize.Request, want counts) {
	f.Helper()
	if got := countsOf(f.load(r)); got != want {
		f.Errorf("inserted, changed, deleted, unchanged: got %v, want %v", got, want)
	}
}
