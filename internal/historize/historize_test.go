package historize_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"schemaregistry/internal/historize"
)

func TestWorkedExample(t *testing.T) {
	const (
		misspelt = "(1,2000-01-01,2000-01-08,Monroe,Marilin,1926-06-01"
		monroe   = "(1,2000-01-08,9999-12-31,Monroe,Marilyn,1926-06-01"
	)
	f := open(t)
	for deletes, want := range map[historize.Deletes][]string{
		historize.Ignore:    {misspelt + ")", monroe + ")", "(2,2000-01-01,9999-12-31,Dean,James,1931-02-08)"},
		historize.Terminate: {misspelt + ")", monroe + ")", "(2,2000-01-01,2000-01-10,Dean,James,1931-02-08)"},
		historize.Flag: {
			misspelt + ",N)", monroe + ",N)",
			"(2,2000-01-01,2000-01-10,Dean,James,1931-02-08,N)", "(2,2000-01-10,9999-12-31,Dean,James,1931-02-08,Y)",
		},
	} {
		f.run(string(deletes), func(f fixture) {
			on := func(n int) historize.Request {
				return historize.Request{Input: "person", Table: "h", Key: []string{"person_no"}, Deletes: deletes, At: day(n)}
			}
			f.Exec(`CREATE TABLE person (person_no int, name text, first_name text, date_of_birth date);
				INSERT INTO person VALUES (1, 'Monroe', 'Marilin', '1926-06-01'), (2, 'Dean', 'James', '1931-02-08')`)
			f.loadCounting(on(1), counts{2, 0, 0, 0})
			f.Exec("UPDATE person SET first_name = 'Marilyn' WHERE person_no = 1")
			f.loadCounting(on(8), counts{0, 1, 0, 1})
			f.Exec("DELETE FROM person WHERE person_no = 2")
			if deletes == historize.Ignore {
				f.loadCounting(on(10), counts{0, 0, 0, 1})
			} else {
				f.loadCounting(on(10), counts{0, 0, 1, 1})
			}
			f.Expect(history, want...)

			const versions = "SELECT xmin, ctid FROM h ORDER BY ctid"
			written := f.Rows(versions)
			f.loadCounting(on(10), counts{0, 0, 0, 1})
			f.loadCounting(on(11), counts{0, 0, 0, 1})
			f.Expect(versions, written...)
		})
	}
}

func TestHistories(t *testing.T) {
	const ignore, terminate, flag = historize.Ignore, historize.Terminate, historize.Flag
	type loads = []historize.Request
	f := open(t)
	for _, tc := range []struct {
		name  string
		loads loads
		want  []string
	}{
		{
			"NULL equals NULL and differs from the empty string",
			loads{request(1, "", values("(1, NULL)")), request(2, "", values("(1, NULL)")), request(3, "", values("(1, '')"))},
			[]string{"(1,2000-01-01,2000-01-03,)", `(1,2000-01-03,9999-12-31,"")`},
		},
		{
			"a change and its reversal in one day leave no trace",
			loads{request(1, "", values("(1, 'a')")), request(2, "", values("(1, 'b')")), request(2, "", values("(1, 'a')"))},
			[]string{"(1,2000-01-01,9999-12-31,a)"},
		},
		{
			"a key that returns with the same values gets a new row",
			loads{request(1, flag, values("(1, 'a')")), request(2, "", values("(2, 'b')")), request(3, "", values("(1, 'a'), (2, 'b')"))},
			[]string{"(1,2000-01-01,2000-01-02,a,N)", "(1,2000-01-02,2000-01-03,a,Y)", "(1,2000-01-03,9999-12-31,a,N)", "(2,2000-01-02,9999-12-31,b,N)"},
		},
		{
			"a load that changed nothing does not count as the last",
			loads{request(1, "", values("(1, 'a')")), request(9, "", values("(1, 'a')")), request(5, "", values("(1, 'b')"))},
			[]string{"(1,2000-01-01,2000-01-05,a)", "(1,2000-01-05,9999-12-31,b)"},
		},
		{
			"a new column changes only the keys with a value in it",
			loads{request(1, "", "SELECT generate_series(1, 2) k"), request(2, "", values("(1, NULL), (2, 'b')"))},
			[]string{"(1,2000-01-01,9999-12-31,)", "(2,2000-01-01,2000-01-02,)", "(2,2000-01-02,9999-12-31,b)"},
		},
		{
			"a column that is gone is NULL in new rows but kept in a flagged copy",
			loads{request(1, flag, "SELECT generate_series(1, 3) k, 'a' v, 'x' old"), request(2, flag, values("(1, 'a'), (2, 'b')"))},
			[]string{
				"(1,2000-01-01,9999-12-31,a,x,N)", "(2,2000-01-01,2000-01-02,a,x,N)", "(2,2000-01-02,9999-12-31,b,,N)",
				"(3,2000-01-01,2000-01-02,a,x,N)", "(3,2000-01-02,9999-12-31,a,x,Y)",
			},
		},
		{
			"the later load of a day wins in a column that it lacks",
			loads{request(1, "", "SELECT 1 k, 'a' v, 'x' old"), request(1, "", values("(1, 'a')"))},
			[]string{"(1,2000-01-01,9999-12-31,a,)"},
		},
		{
			"entering flag mode marks the old rows N",
			loads{request(1, ignore, values("(1, 'a'), (2, 'b')")), request(2, flag, values("(1, 'a')"))},
			[]string{"(1,2000-01-01,9999-12-31,a,N)", "(2,2000-01-01,2000-01-02,b,N)", "(2,2000-01-02,9999-12-31,b,Y)"},
		},
		{
			"entering flag mode flags what was terminated the same day",
			loads{request(1, terminate, values("(1, 'a'), (2, 'b')")), request(2, terminate, values("(1, 'a')")), request(2, flag, values("(1, 'a')"))},
			[]string{"(1,2000-01-01,9999-12-31,a,N)", "(2,2000-01-01,2000-01-02,b,N)", "(2,2000-01-02,9999-12-31,b,Y)"},
		},
		{
			"an empty input does nothing when deletions are ignored",
			loads{request(1, "", values("(1, 'a')")), request(2, "", values("(1, 'a')")+" WHERE false;\n")},
			[]string{"(1,2000-01-01,9999-12-31,a)"},
		},
		{
			"a float keeps all its digits in a numeric column",
			loads{request(1, "", values("(1, 0.30000000000000004::float8)")), request(2, "", values("(1, 0.30000000000000004)")), request(3, "", values("(1, 0.1::float8 + 0.2)"))},
			[]string{"(1,2000-01-01,9999-12-31,0.30000000000000004)"},
		},
	} {
		f.run(tc.name, func(f fixture) {
			for _, r := range tc.loads {
				f.load(r)
			}
			f.Expect(history, tc.want...)
		})
	}
}

func TestComparison(t *testing.T) {
	f := open(t)
	for _, tc := range []struct{ sqlType, value, same, other string }{
		{"text", "a", "a", "a "},
		{"json", `{"a":1,"b":2}`, `{"b": 2, "a": 1}`, `{"a":1}`},
		{"json[]", `{"{\"a\":1}"}`, `{"{\"a\": 1}"}`, `{"{\"a\":2}"}`},
		{"json", `{"a":"\u0000"}`, `{"a":"\u0000"}`, `{"a":""}`},
		{"json", `"\ud83d"`, `"\ud83d"`, `"\ude00"`},
		{"json", `["\ud83d\ude00"]`, `[ "😀" ]`, `["\u0000"]`},
		{"json[]", `{"\"\\u0000\""}`, `{"\"\\u0000\""}`, `{1}`},
		{"int[]", "{1,NULL}", "{1,NULL}", "{NULL,1}"},
		{"numeric", "1.0", "1.00", "1.01"},
		{"float8", "NaN", "NaN", "Infinity"},
		{"timestamptz", "2000-01-01 12:00+00", "2000-01-01 13:00+01", "2000-01-01 12:00+01"},
		{"point", "(1,2)", "(1.0,2)", "(2,1)"},
		{"box", "(0,0),(1,1)", "(1,1),(0,0)", "(5,5),(6,6)"},
		{"citext", "a", "a", "A"},
		{"pair", "(1,)", "(1,)", "(,)"},
		{"filled", "a", "a", "b"},
		{`text COLLATE "POSIX"`, "a", "a", "A"},
	} {
		f.run(tc.sqlType, func(f fixture) {
			f.Exec("CREATE EXTENSION citext; CREATE TYPE pair AS (a int, b json); CREATE DOMAIN filled text NOT NULL")
			for i, step := range []struct {
				value string
				want  counts
			}{{tc.value, counts{1, 0, 0, 0}}, {tc.same, counts{0, 0, 0, 1}}, {tc.other, counts{0, 1, 0, 0}}} {
				f.loadCounting(request(i+1, "", "SELECT 1 k, '"+step.value+"'::"+tc.sqlType+" v"), step.want)
			}
		})
	}
}

func TestTypesFollowTheInput(t *testing.T) {
	f := open(t)
	f.load(request(1, "", "SELECT 'a'::varchar(5) v, 1 k, 1.5::numeric(4,1) n"))
	widened := f.load(request(2, "", "SELECT 1::bigint k, 'a'::varchar(9) v, 1.5::numeric(3,1) n"))
	if widened.Unchanged != 1 || len(widened.Altered) != 2 {
		t.Errorf("got %+v, want two columns widened and no new row", widened)
	}
	f.Expect(historyTypes, "(k,bigint)", "(valid_from,date)", "(invalid_from,date)", `(v,"character varying(9)")`, `(n,"numeric(4,1)")`)

	f.Exec("ALTER TABLE h ADD loaded_by text DEFAULT 'etl', ADD twice numeric GENERATED ALWAYS AS (n * 2) STORED")
	narrow := f.load(request(3, historize.Flag, "SELECT 2 k, 'b'::varchar(9) v"))
	if len(narrow.Warnings) != 1 || !strings.Contains(narrow.Warnings[0], `"n"`) {
		t.Errorf("got warnings %q, want one that names n", narrow.Warnings)
	}
	f.Expect(history, "(1,2000-01-01,2000-01-03,a,1.5,etl,3.0,N)", "(1,2000-01-03,9999-12-31,a,1.5,etl,3.0,Y)", "(2,2000-01-03,9999-12-31,b,,etl,,N)")
}

func TestTimeIsTruncatedInUTC(t *testing.T) {
	f := open(t, "TimeZone=Pacific/Kiritimati", "DateStyle=German")
	at := time.Date(2000, 1, 2, 0, 59, 59, 999_900_000, time.FixedZone("", 3600))
	for g, want := range map[historize.Granularity]string{
		historize.Day: "2000-01-01 00:00:00.000", historize.Second: "2000-01-01 23:59:59.000", historize.Millisecond: "2000-01-01 23:59:59.999",
	} {
		f.run(string(g), func(f fixture) {
			r := request(1, "", values("(1, 'a')"))
			r.At, r.Granularity = at, g
			f.load(r)
			f.Expect("SELECT to_char(valid_from, 'YYYY-MM-DD HH24:MI:SS.MS'), invalid_from = '9999-12-31' FROM h", `("`+want+`",t)`)

			r = request(1, "", values("(1, 'b')"))
			r.At = time.Time{}
			if now := f.load(r); now.Granularity != g || time.Since(now.At) > 25*time.Hour || time.Until(now.At) > time.Minute {
				f.Errorf("by the clock: got %+v", now)
			}
		})
	}
}

func TestOddNames(t *testing.T) {
	f := open(t)
	f.Exec(`CREATE SCHEMA "My.Schema";
		CREATE TABLE "My.Schema"."in""put" ("Key, 1" text, "it's" int, "$body$" text, change text, tally text, c text, "a\b%s" text, faults int);
		INSERT INTO "My.Schema"."in""put" VALUES ('a|', 1, 'x'), ('a', 2, 'y');
		CREATE TABLE plain (k int)`)
	r := historize.Request{Input: `"My.Schema"."in""put"`, Table: `"My.Schema".Hist'ory`, Key: []string{"key, 1", "it's"}, Deletes: historize.Flag, At: day(1)}
	f.loadCounting(r, counts{2, 0, 0, 0})
	f.Exec(`UPDATE "My.Schema"."in""put" SET change = 'z', "it's" = 1`)
	r.At = day(2)
	f.loadCounting(r, counts{1, 1, 1, 0})
	f.Expect(`SELECT count(*) FROM "My.Schema"."Hist'ory"`, "(5)")
	f.Exec(`UPDATE "My.Schema"."in""put" SET "Key, 1" = 'a'`)
	if got := f.refused(r, historize.DuplicateKey).Examples; !slices.Equal(got, []string{`Key, 1="a", it's=1 (2 rows)`}) {
		t.Errorf("got examples %q", got)
	}
	f.load(historize.Request{Input: "PUBLIC.PLAIN", Table: "h", Key: []string{"K"}})
}

func TestANewTablesSchemaIsLookedUpAsWrittenAndThenInLowerCase(t *testing.T) {
	f := open(t)
	f.Exec(`CREATE SCHEMA "Both"; CREATE SCHEMA "both"`)
	r := request(1, historize.Ignore, values("(1, 'a')"))
	for table, want := range map[string]string{"PUBLIC.h": "public.h", "Both.h": "Both.h"} {
		r.Table = table
		if got := f.load(r).Table; got != want {
			t.Errorf("%s: got %s, want %s", table, got, want)
		}
	}
	r.Table = `"PUBLIC".other`
	if _, err := historize.Run(t.Context(), f.DB, r); err == nil || !strings.Contains(err.Error(), `no schema "PUBLIC"`) {
		t.Errorf("got %v, want an error that names the schema", err)
	}
}

func TestAQueryIsReadOnce(t *testing.T) {
	f := open(t)
	f.Exec("CREATE SEQUENCE reads; CREATE VIEW volatile AS SELECT nextval('reads') k")
	f.load(request(1, "", "SELECT nextval('reads') k"))
	f.load(historize.Request{Input: "volatile", Table: "h", Key: []string{"k"}})
	f.Expect("SELECT last_value FROM reads", "(2)")

	f.Exec("DROP TABLE h; CREATE TABLE input AS SELECT generate_series(1, 1000) n; ANALYZE input")
	f.loadCounting(request(1, historize.Terminate, "SELECT nextval('reads') k FROM input"), counts{1000, 0, 0, 0})
	f.loadCounting(request(2, historize.Terminate, "SELECT n k FROM input WHERE nextval('reads') > 0"), counts{2, 0, 2, 998})
	f.Exec("CREATE TABLE few AS SELECT generate_series(1, 3) n; ANALYZE few, h")
	f.loadCounting(request(3, historize.Ignore, "SELECT nextval('reads') k FROM few"), counts{3, 0, 0, 0})
	f.Expect("SELECT last_value FROM reads", "(2005)")
}

func TestOnlyAQueryThatIsCostlyToRepeatIsCopied(t *testing.T) {
	f := open(t)
	f.Exec("CREATE TABLE input AS SELECT generate_series(1, 1000) n; ANALYZE input")
	for query, want := range map[string]bool{
		"SELECT n k, n * 2 v FROM input":                             false,
		"SELECT n k FROM input WHERE n > 10":                         false,
		"SELECT 1 k, n v FROM input WHERE n = 10":                    true,
		"SELECT n k FROM input LIMIT 900":                            true,
		"SELECT n k FROM input TABLESAMPLE BERNOULLI (90)":           true,
		"SELECT n k FROM input JOIN input other USING (n)":           true,
		"SELECT n k FROM input WHERE n > (SELECT min(n) FROM input)": true,
	} {
		f.Exec("DROP TABLE IF EXISTS h")
		r := request(1, historize.Terminate, query)
		script, err := historize.Script(t.Context(), f.DB, r)
		if got := strings.Contains(script, "TEMPORARY TABLE historize_input"); err != nil || got != want {
			t.Errorf("%s: copied is %v (%v), want %v", query, got, err, want)
		}
		f.load(r)
	}
	f.Exec("DROP TABLE h; CREATE TABLE one AS SELECT 7 n")
	f.load(request(1, historize.Terminate, "SELECT n k FROM input"))
	f.loadCounting(request(2, historize.Terminate, "SELECT 2 k, n v FROM one"), counts{0, 1, 999, 0})
	_ = f.refused(request(3, historize.Terminate, "SELECT n / 2 k FROM input"), historize.DuplicateKey)
}

func TestRunsAtOnceTakeTurns(t *testing.T) {
	f := open(t, "default_transaction_isolation=serializable")
	var runs sync.WaitGroup
	for _, table := range []string{"h", "public.h", `"h"`, "h"} {
		runs.Go(func() {
			r := historize.Request{Query: "SELECT generate_series(1, 500) k, random() v", Table: table, Key: []string{"k"}, Granularity: historize.Millisecond}
			if _, err := historize.Run(t.Context(), f.DB, r); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	f.Expect("SELECT count(*), count(DISTINCT valid_from), count(*) FILTER (WHERE invalid_from = '9999-12-31') FROM h", "(2000,4,500)")
}

func TestScriptChangesNothingUntilItIsRun(t *testing.T) {
	f := open(t)
	for n, rows := range []string{"(1, 'a'), (2, 'b')", "(1, 'c')"} {
		const state = "SELECT relname, pg_relation_size(oid) FROM pg_class WHERE relname ~ '^h' ORDER BY 1"
		before := f.Rows(state)
		script, err := historize.Script(t.Context(), f.DB, request(n+1, historize.Terminate, values(rows)+" -- a comment"))
		if err != nil {
			t.Fatal(err)
		}
		f.Expect(state, before...)
		f.Exec(script)
	}
	f.Expect(history, "(1,2000-01-01,2000-01-02,a)", "(1,2000-01-02,9999-12-31,c)", "(2,2000-01-01,2000-01-02,b)")
}
