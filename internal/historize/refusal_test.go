package historize_test

import (
	"errors"
	"strings"
	"testing"

	"schemaregistry/internal/historize"
	"schemaregistry/internal/testenv/sqltest"
)

func TestRefusalsWriteNothing(t *testing.T) {
	f := open(t)
	f.load(request(1, historize.Flag, values("(1, 'a'), (2, 'b')")))
	f.load(request(5, historize.Flag, values("(1, 'a'), (2, 'c')")))
	f.Exec("CREATE TABLE other (k int PRIMARY KEY)")
	rows, types := f.Rows(history), f.Rows(historyTypes)

	with := func(change func(*historize.Request)) historize.Request {
		r := request(6, "", values("(1, 'z')"))
		change(&r)
		return r
	}
	for _, tc := range []struct {
		name       string
		request    historize.Request
		code, says string
	}{
		{"an earlier time", request(4, "", values("(1, 'z')")), historize.OutOfOrder, "2000-01-05"},
		{"a new key twice", request(6, "", values("(3, 'a'), (3, 'b')")), historize.DuplicateKey, "k=3 (2 rows)"},
		{"an unchanged row twice", request(6, "", values("(1, 'a'), (1, 'a'), (2, 'c')")), historize.DuplicateKey, "k=1"},
		{"an unchanged row twice, in place of a missing key", request(6, "", values("(1, 'a'), (1, 'a')")), historize.DuplicateKey, "k=1"},
		{"a key both changed and not", request(6, "", values("(1, 'a'), (1, 'z'), (2, 'c')")), historize.DuplicateKey, "k=1"},
		{"a NULL key, with a new column", request(6, "", "SELECT NULL::int k, 'z' v, 1 extra"), historize.NullKey, `"k": null`},
		{"a NULL key, beside JSON that jsonb refuses", request(6, "", `SELECT NULL::int k, '"\u0000"'::json extra`), historize.NullKey, "u0000"},
		{"an empty input", request(6, "", values("(1, 'a')")+" LIMIT 0"), historize.EmptyInput, "--allow-empty"},
		{"a type that loses values", request(6, "", values("(1, 2)")), historize.TypeChanged, `"v" is integer in the input and text`},
		{"a reserved name", request(6, "", "SELECT 1 k, 2 valid_from"), historize.ReservedColumn, "valid_from"},
		{"another key", with(func(r *historize.Request) { r.Key = []string{"v"} }), historize.TableMismatch, "(k), not (v)"},
		{"another granularity", with(func(r *historize.Request) { r.Granularity = historize.Second }), historize.TableMismatch, "day, not second"},
		{"leaving flag mode", with(func(r *historize.Request) { r.Deletes = historize.Ignore }), historize.TableMismatch, "flags"},
		{"some other table", with(func(r *historize.Request) { r.Table = "other" }), historize.TableMismatch, "no history table"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := fixture{sqltest.Database{T: t, DB: f.DB}}
			if got := f.refused(tc.request, tc.code).Error(); !strings.Contains(got, tc.says) {
				t.Errorf("%q does not say %q", got, tc.says)
			}
			f.Expect(history, rows...)
			f.Expect(historyTypes, types...)
		})
	}

	empty := request(6, "", values("(1, 'a')")+" LIMIT 0")
	empty.AllowEmpty = true
	f.loadCounting(empty, counts{0, 0, 2, 0})
	empty.AllowEmpty = false
	f.loadCounting(empty, counts{})
}

func TestRefusalCountsAllAndShowsTen(t *testing.T) {
	f := open(t)
	for code, query := range map[string]string{
		historize.DuplicateKey: "SELECT n % 25 k FROM generate_series(1, 75) n",
		historize.NullKey:      "SELECT NULL::int k, generate_series(1, 25) v",
	} {
		if got := f.refused(request(1, "", query), code); got.Count != 25 || len(got.Examples) != 10 {
			t.Errorf("got %+v, want a count of 25 and 10 examples", got)
		}
	}
	f.Expect("SELECT to_regclass('h')", "()")
}

func TestASmallInputIsCheckedAgainstALargeTable(t *testing.T) {
	f := open(t)
	f.load(request(1, "", "SELECT generate_series(1, 1000) k, 'a' v"))
	r := request(2, "", values("(1, 'a'), (2, 'b'), (0, 'c')"))
	if script, err := historize.Script(t.Context(), f.DB, r); err != nil || !strings.Contains(script, "LEFT JOIN") {
		t.Errorf("the script reads every current row (%v):\n%s", err, script)
	}
	f.loadCounting(r, counts{1, 1, 0, 1})
	_ = f.refused(request(3, "", values("(1, 'a'), (1, 'a')")), historize.DuplicateKey)
}

func TestBadRequests(t *testing.T) {
	f := open(t)
	f.Exec("CREATE TABLE input (amount int)")
	for says, r := range map[string]historize.Request{
		"either an input table or a query": {Table: "h", Key: []string{"k"}},
		`did you mean "amount"`:            {Input: "input", Table: "h", Key: []string{"amont"}},
		"twice":                            {Input: "input", Table: "h", Key: []string{"amount", "AMOUNT"}},
		"not a table or view":              {Input: "nothing", Table: "h", Key: []string{"k"}},
		"63 bytes":                         {Input: "input", Table: strings.Repeat("h", 64), Key: []string{"amount"}},
		"not closed":                       {Input: `"input`, Table: "h", Key: []string{"amount"}},
		"multiple commands":                request(1, "", "SELECT 1 k; DROP TABLE input"),
		"division by zero":                 request(1, "", "SELECT 1 / (2 - n) k FROM generate_series(1, 3) n"),
		"before 9999-12-31":                request(3_000_000, "", "SELECT 1 k"),
	} {
		_, err := historize.Run(t.Context(), f.DB, r)
		if _, refusal := errors.AsType[*historize.RefusalError](err); err == nil || refusal || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error that says %q", err, says)
		}
	}
	f.Expect("SELECT to_regclass('h'), to_regclass('input')", "(,input)")
}
