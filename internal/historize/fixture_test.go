package historize_test

import (
	"errors"
	"testing"
	"time"

	"schemaregistry/internal/historize"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/testenv/sqltest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type fixture struct{ sqltest.Database }

func open(t *testing.T, settings ...string) fixture { return fixture{sqltest.Open(t, settings...)} }

func (f fixture) run(name string, test func(fixture)) {
	f.RunEmptied(name, func(d sqltest.Database) { test(fixture{d}) })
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
	result, err := historize.Run(f.Context(), f.DB, r)
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f fixture) refused(r historize.Request, code string) *historize.RefusalError {
	f.Helper()
	_, err := historize.Run(f.Context(), f.DB, r)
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
