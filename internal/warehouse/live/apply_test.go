package live_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/mysqltest"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/warehouse"
	"schemaregistry/internal/warehouse/live"
)

func TestMain(m *testing.M) { pgtest.Main(mysqltest.Stopping(m)) }

// database is an empty one, with a connection of the test's own.
type database struct {
	*live.DB
	t    *testing.T
	url  string
	conn *sql.Conn
}

func open(t *testing.T, url string) *database {
	db, err := live.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if db.Dialect() == "mysql" {
		return &database{db, t, url, mysqltest.Connect(t, url)}
	}
	pool, err := sql.Open("pgx", url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pool.Close() })
	conn, err := pool.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &database{db, t, url, conn}
}

func onEachDatabase(t *testing.T, test func(*testing.T, *database)) {
	t.Parallel()
	for name, url := range map[string]func(testing.TB) string{"postgres": pgtest.URL, "mysql": mysqltest.URL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, url(t)))
		})
	}
}

func (d *database) exec(script string) {
	d.t.Helper()
	if _, err := d.conn.ExecContext(d.t.Context(), script); err != nil {
		d.t.Fatalf("%v, in %s", err, script)
	}
}

func (d *database) value(query string) (text string) {
	d.t.Helper()
	if err := d.conn.QueryRowContext(d.t.Context(), query).Scan(&text); err != nil {
		d.t.Fatalf("%v, in %s", err, query)
	}
	return text
}

// columns lists those of table t.
func (d *database) columns() string {
	d.t.Helper()
	record, err := d.Describe(d.t.Context(), "t", "t")
	if err != nil {
		d.t.Fatal(err)
	}
	var names []string
	for _, f := range record.Fields {
		names = append(names, f.Name)
	}
	return strings.Join(names, " ")
}

// apply allows a rewrite, and checks that a second run would do nothing.
func (d *database) apply(r warehouse.Request) *warehouse.Plan {
	d.t.Helper()
	plan, err := d.Apply(d.t.Context(), r, live.Options{AllowRewrite: true})
	if err != nil {
		d.t.Fatal(err)
	}
	again, err := d.Plan(d.t.Context(), r)
	if err != nil {
		d.t.Fatal(err)
	}
	check(d.t, "the second run", []warehouse.Statement{}, again.Statements)
	return plan
}

// versions asks for table t at the last of some versions, each a list of fields
// such as "a:long" or, with an alias, "b:long@a". Every field is optional.
func versions(each ...string) warehouse.Request {
	r := warehouse.Request{Table: "t", To: len(each)}
	kinds := map[string]schema.Kind{"int": schema.Int, "long": schema.Long, "double": schema.Double, "string": schema.String}
	for i, list := range each {
		record := schema.NewRecord("Row")
		for field := range strings.FieldsSeq(list) {
			name, rest, _ := strings.Cut(field, ":")
			parts := strings.Split(rest, "@")
			f := schema.OptionalField(name, schema.Primitive(kinds[parts[0]]))
			f.Aliases = parts[1:]
			record.Fields = append(record.Fields, f)
		}
		r.History = append(r.History, warehouse.Version{Number: i + 1, Schema: record})
	}
	return r
}

func check[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError[E error](t *testing.T, err error, text string) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want a %T with %q", err, *new(E), text)
	}
}

func wantNote(t *testing.T, plan *warehouse.Plan, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(plan.Notes, "\n"), text) {
		t.Errorf("no note has %q: %q", text, plan.Notes)
	}
}

func TestApplyPlansAgainstWhatIsThere(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		for _, tc := range []struct {
			name, table, row string
			request          warehouse.Request
			columns          string
			query, want      string
		}{
			{
				"some versions behind", "a int, b text", "1, 'x'", versions("a:int b:string", "a:long c:string@b", "a:long d:string@c e:int"),
				"a d e", "CONCAT(a, d)", "1x",
			},
			{
				"columns added by hand", "a int, mine text, b bigint", "1, 'x', 2", versions("a:int", "a:int b:int c:int"),
				"a mine b c", "CONCAT(mine, b)", "x2",
			},
			{
				"the new name added by hand", "a int, b int", "1, NULL", versions("a:int", "b:int@a"),
				"a b", "CONCAT(a, b)", "11",
			},
			{
				"a swap that is still to do", "a int, b int", "1, 2", versions("a:int b:int", "b:int@a a:int@b"),
				"b a", "CONCAT(a, b)", "21",
			},
			{
				"a swap that is done", "b int, a int", "1, 2", versions("a:int b:int", "b:int@a a:int@b"),
				"b a", "CONCAT(a, b)", "21",
			},
			{
				"a name that another field has taken since", "a int", "1", versions("a:int", "b:int@a", "b:int@a a:int"),
				"b a", "CONCAT(b, COALESCE(a, 0))", "10",
			},
			{
				"a confirmed rename", "a int, b int", "1, NULL", versions("a:int", "a:int b:int", "b:int@a"),
				"a b", "b", "1",
			},
		} {
			t.Log(tc.name)
			d.exec("DROP TABLE IF EXISTS t; CREATE TABLE t (" + tc.table + "); INSERT INTO t VALUES (" + tc.row + ")")
			d.apply(tc.request)
			check(t, tc.name, []string{tc.columns, tc.want}, []string{d.columns(), d.value("SELECT " + tc.query + " FROM t")})
		}
	})
}

func TestASwapThatOnlyOrderSettlesIsNoted(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec("CREATE TABLE t (a int, b int)")
		wantNote(t, d.apply(versions("a:int b:int", "b:int@a a:int@b")), "their order in the table")
		d.exec("DROP TABLE t; CREATE TABLE t (b text, a int)")
		plan := d.apply(versions("a:int b:string", "b:int@a a:string@b"))
		check(t, "a note where the types settle it", false, strings.Contains(plan.Script(), "their order"))
		check(t, "columns", "a b", d.columns())
	})
}

func TestARebuildKeepsWritersOutFromTheCopyToTheSwap(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.apply(versions("a:int"))
		writer := open(t, d.url)
		writer.exec(map[string]string{"postgres": "SET lock_timeout = 20", "mysql": "SET lock_wait_timeout = 1"}[d.Dialect()])
		r := versions("a:int", "a:long")
		r.Dialect, r.From, r.Strategy = d.Dialect(), 1, "rebuild"
		plan, err := warehouse.NewPlan(r)
		if err != nil {
			t.Fatal(err)
		}
		untilSwap, rest, _ := strings.Cut(plan.Script(), "-- Keep the old table")
		d.exec(untilSwap)
		if _, err := writer.conn.ExecContext(t.Context(), "INSERT INTO t VALUES (1)"); err == nil {
			t.Error("a row got into the old table after the copy")
		}
		d.exec("-- " + rest)
		writer.exec("INSERT INTO t VALUES (9007199254740993)")
		check(t, "rows in the new and the old table", "10", d.value("SELECT CONCAT((SELECT count(*) FROM t), (SELECT count(*) FROM t__old))"))
	})
}

func TestAWriterThatWaitsForARebuildOnMySQLGoesOnInTheNewTable(t *testing.T) {
	t.Parallel()
	d := open(t, mysqltest.URL(t))
	if strings.Contains(d.value("SELECT VERSION()"), "MariaDB") {
		t.Skip("MariaDB cannot swap two locked tables at once: set REGISTRY_TEST_MYSQLD")
	}
	d.apply(versions("a:int"))
	r := versions("a:int", "a:long")
	r.Dialect, r.From, r.Strategy = d.Dialect(), 1, "rebuild"
	plan, err := warehouse.NewPlan(r)
	if err != nil {
		t.Fatal(err)
	}
	untilSwap, rest, _ := strings.Cut(plan.Script(), "-- Keep the old table")
	d.exec(untilSwap)
	writer, watcher, written := open(t, d.url), open(t, d.url), make(chan error)
	go func() {
		_, err := writer.conn.ExecContext(t.Context(), "INSERT INTO t VALUES (9007199254740993)")
		written <- err
	}()
	for watcher.value("SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%metadata lock'") == "0" {
		time.Sleep(10 * time.Millisecond)
	}
	d.exec("-- " + rest)
	check(t, "the writer's error", nil, <-written)
	check(t, "its row", "9007199254740993", d.value("SELECT a FROM t"))
}

func TestADefaultChangedByHandStays(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		r := versions("a:int b:int c:int")
		for _, f := range r.History[0].Schema.Fields {
			f.Default = []byte("1")
		}
		d.apply(r)
		d.exec("ALTER TABLE t ALTER a SET DEFAULT 2, ALTER b DROP DEFAULT")
		plan := d.apply(r)
		check(t, "statements", []warehouse.Statement{}, plan.Statements)
		check(t, "notes", []string{"b has no default, where a new table's would be 1. It is left as it is."}, plan.Notes)
	})
}

func TestAFillRunsOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		history := []string{"a:int", "a:int b:int", "b:int@a", "b:int@a a:int"}
		d.apply(versions(history[:3]...))
		d.apply(versions(history...))
		d.exec("INSERT INTO t (a) VALUES (1)") // a is another thing now
		d.apply(versions(history...))
		check(t, "rows with a b", "0", d.value("SELECT count(b) FROM t"))
	})
}

func TestADeletedVersionCountsOnlyIfItWasApplied(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		bad := versions("a:long", "a:double junk:int")
		undone := bad
		undone.To = 1
		d.apply(undone)
		check(t, "columns", "a", d.columns())
		d.apply(bad)
		check(t, "after the undo", []warehouse.Statement{}, d.apply(undone).Statements)
	})
}

func TestADeletedRenameSaysHowToBringTheValuesBack(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		r := versions("a:int", "b:int@a")
		d.apply(r)
		d.exec("INSERT INTO t VALUES (7)")
		r.To = 1
		_, backfill, _ := strings.Cut(strings.Join(d.apply(r).Notes, ""), "To copy them back, run: ")
		d.exec(backfill)
		check(t, "the value", "7", d.value("SELECT a FROM t"))
		check(t, "the next run's notes", []string{}, d.apply(r).Notes)
	})
}

func TestWhatPeopleMadeIsKept(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec("CREATE TABLE t (id int PRIMARY KEY, code varchar(8) DEFAULT 'a,b''c' NOT NULL, n int DEFAULT 5 NOT NULL, mine int NOT NULL)")
		r := versions("id:int code:string n:long")
		r.Comments = map[string]string{"code": "New."}
		plan := d.apply(r)
		for _, note := range []string{"id is a key", "may not take every value of code", "mine is NOT NULL without a default"} {
			wantNote(t, plan, note)
		}
		d.exec("INSERT INTO t (id, mine) VALUES (1, 1); INSERT INTO t VALUES (2, NULL, 9007199254740993, 1)")
		check(t, "the defaults", "a,b'c5", d.value("SELECT CONCAT(code, n) FROM t WHERE id = 1"))
	})
}

func TestMySQLModifyRepeatsWhatItWouldDrop(t *testing.T) {
	t.Parallel()
	d := open(t, mysqltest.URL(t))
	d.exec("CREATE TABLE t (`Id` int AUTO_INCREMENT PRIMARY KEY COMMENT 'Mine, NOT NULL (really).'," +
		"s varchar(9) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL DEFAULT 'COMMENT'," +
		"n int NOT NULL DEFAULT 1 CHECK (n > 0), `odd, (name` int)")
	d.apply(versions("id:long s:string n:long"))
	d.exec("INSERT INTO t () VALUES ()")
	check(t, "the row", "1 COMMENT latin1_bin 1", d.value("SELECT CONCAT_WS(' ', id, s, COLLATION(s), n) FROM t"))
	check(t, "the key", "Id bigint Mine, NOT NULL (really).", d.value(`SELECT CONCAT_WS(' ', column_name, data_type, column_comment)
		FROM information_schema.columns WHERE table_schema = DATABASE() AND ordinal_position = 1`))
	if _, err := d.conn.ExecContext(t.Context(), "INSERT INTO t (n) VALUES (0)"); err == nil {
		t.Error("the check is gone")
	}
}

func TestTextAddedToALatin1TableHoldsAnyCharacter(t *testing.T) {
	t.Parallel()
	d := open(t, mysqltest.URL(t))
	d.exec("CREATE TABLE t (a longtext) CHARSET latin1")
	wantNote(t, d.apply(versions("a:string b:string")), "a has the character set latin1")
	d.exec("INSERT INTO t (b) VALUES ('数😀')")
	check(t, "the value", "数😀", d.value("SELECT b FROM t"))
}

func TestPostgresNamesWhatIsInTheWay(t *testing.T) {
	t.Parallel()
	d := open(t, pgtest.URL(t))
	d.exec(`CREATE TABLE t (a int, k int) PARTITION BY LIST (k); CREATE TABLE part PARTITION OF t DEFAULT;
		CREATE VIEW report AS SELECT a FROM part`)
	_, err := d.Apply(t.Context(), versions("a:long k:int"), live.Options{AllowRewrite: true})
	wantError[*live.ViewError](t, err, `view report reads column "a"`)
	d.exec("DROP VIEW report; CREATE POLICY positive ON t USING (a > 0)")
	_, err = d.Apply(t.Context(), versions("a:long k:int"), live.Options{AllowRewrite: true})
	wantError[*live.StatementError](t, err, "policy positive")
}

func TestRefusedPlansChangeNothing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec("CREATE TABLE t (a int, b date, c int); CREATE VIEW report AS SELECT x.a FROM t x; CREATE VIEW other AS SELECT c FROM t")

		_, err := d.Apply(t.Context(), versions("c:int", "z:int b:long"), live.Options{})
		wantError[*warehouse.MismatchError](t, err, `column "b" is date`)

		d.exec("DROP VIEW other")
		plan, err := d.Apply(t.Context(), versions("c:int", "c:long z:int"), live.Options{})
		wantError[*live.RewriteError](t, err, "Widen c")
		check(t, "the plan's statements", 2, len(plan.Statements))

		d.exec("CREATE VIEW other AS SELECT c FROM t")
		r := versions("a:int", "y:long@a z:int")
		_, err = d.Apply(t.Context(), r, live.Options{AllowRewrite: true})
		wantError[*live.ViewError](t, err, `report reads column "a" of`)
		if plan, err = d.Plan(t.Context(), r); err != nil {
			t.Fatal(err)
		}
		wantNote(t, plan, "report reads a")
		check(t, "columns", "a b c", d.columns())

		r.Table = "report"
		_, err = d.Apply(t.Context(), r, live.Options{})
		wantError[error](t, err, "is a view")
	})
}

func TestPostgresUndoesAPlanThatFails(t *testing.T) {
	t.Parallel()
	d := open(t, pgtest.URL(t))
	d.exec("CREATE TABLE t (a int, b int, doubled int GENERATED ALWAYS AS (b * 2) STORED)")
	_, err := d.Apply(t.Context(), versions("a:int b:int", "z:int@a b:long"), live.Options{AllowRewrite: true})
	wantError[*live.StatementError](t, err, "nothing was changed")
	check(t, "columns", "a b doubled", d.columns())
}

func TestMySQLCarriesOnAfterAPlanThatFails(t *testing.T) {
	t.Parallel()
	d := open(t, mysqltest.URL(t))
	d.exec(`CREATE TABLE t (a bigint); INSERT INTO t VALUES (7);
		CREATE TRIGGER frozen BEFORE UPDATE ON t FOR EACH ROW SIGNAL SQLSTATE '45000'`)
	r := versions("a:long", "a:double")
	_, err := d.Apply(t.Context(), r, live.Options{AllowRewrite: true})
	wantError[*live.StatementError](t, err, "2 earlier statements")
	d.exec("DROP TRIGGER frozen; INSERT INTO t (a) VALUES (0.5)")
	d.apply(r)
	check(t, "the sum", "7.5", d.value("SELECT sum(a) FROM t"))
}

func TestApplyGivesWayToALongQuery(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.apply(versions("a:int"))
		long := open(t, d.url)
		long.exec("BEGIN")
		long.value("SELECT count(*) FROM t")
		r, o := versions("a:int", "a:int b:int"), live.Options{LockTimeout: 20 * time.Millisecond}
		_, err := d.Apply(t.Context(), r, o)
		wantError[*live.LockError](t, err, "still in use")

		plans, retries := 0, 0
		o.RetryFor, o.OnPlan = time.Minute, func(*warehouse.Plan) { plans++ }
		o.OnRetry = func(error, time.Duration) {
			retries++
			d.value("SELECT count(*) FROM t") // a report gets through while the long query runs
			long.exec("COMMIT")
		}
		if _, err := d.Apply(t.Context(), r, o); err != nil {
			t.Fatal(err)
		}
		check(t, "columns, plans shown and whether it retried", "a b 1 true", fmt.Sprint(d.columns(), " ", plans, retries > 0))
	})
}

func TestRunsOnOneTableTakeTurns(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec("CREATE TABLE t (a int, b int); INSERT INTO t VALUES (1, 2)")
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				if _, err := d.Apply(t.Context(), versions("a:int b:int", "b:int@a a:int@b c:int"), live.Options{RetryFor: time.Minute}); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		check(t, "the row", "21", d.value("SELECT CONCAT(a, b) FROM t"))
	})
}

// script is a Feed whose Wait runs the next step.
type script struct {
	request warehouse.Request
	steps   []func() error
}

func (s *script) Request(context.Context) (warehouse.Request, error) { return s.request, nil }

func (s *script) Wait(context.Context) error {
	step := s.steps[0]
	s.steps = s.steps[1:]
	return step()
}

func TestFollowOutlastsOutagesAndStopsAtARewrite(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		history := []string{"a:int", "a:int b:int", "a:long b:int c:int"}
		feed := &script{request: versions(history[:1]...)}
		feed.steps = []func() error{
			func() error { return &live.AwayError{Err: errors.New("the registry is restarting")} },
			func() error {
				feed.request = versions(history[:2]...)
				if d.Dialect() == "postgres" {
					d.exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'registry'")
				} else {
					d.exec("KILL " + d.value("SELECT max(id) FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"))
				}
				return nil
			},
			func() error { feed.request = versions(history...); return nil },
		}
		wantError[*live.RewriteError](t, d.Follow(t.Context(), feed, live.Options{}), "Widen a")
		check(t, "columns", "a b", d.columns())
	})
}

func TestErrorsKeepThePasswordOut(t *testing.T) {
	port, err := testenv.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range []string{
		"postgres://u:hunter2@127.0.0.1:%d/db", "mysql://u:hunter2@127.0.0.1:%d/db", "oracle://u:hunter2@127.0.0.1:%d/db",
		"postgres://u:hunter2%%zz@127.0.0.1:%d/db", "mysql://u:hunter2%%zz@127.0.0.1:%d/db", "mysql://u:hunter2@127.0.0.1:%d/db?timeout=soon",
	} {
		if _, err := live.Open(t.Context(), fmt.Sprintf(pattern, port)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
}
