// Package sqltest sets up and inspects a test's Postgres database in SQL.
// The package's TestMain must call pgtest.Main.
package sqltest

import (
	"database/sql"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/warehouse/live"
)

// Database is a test and its database. Its methods end the test on an error.
type Database struct {
	*testing.T
	DB *sql.DB
}

// Open gives a test a database of its own, and so lets it run in parallel.
// Settings are parameters of the URL, such as "TimeZone=UTC".
func Open(t *testing.T, settings ...string) Database {
	t.Helper()
	t.Parallel()
	db, err := live.OpenPostgres(t.Context(), strings.Join(append([]string{pgtest.URL(t)}, settings...), "&"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return Database{t, db}
}

// RunEmptied is t.Run in the same database, left with only an empty public schema:
// making a new one is slower than most cases.
func (d Database) RunEmptied(name string, test func(Database)) {
	d.Run(name, func(t *testing.T) {
		d := Database{t, d.DB}
		d.Exec(`DO $$ BEGIN
			EXECUTE (SELECT 'DROP SCHEMA ' || string_agg(quote_ident(nspname), ', ') || ' CASCADE'
			         FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema');
			CREATE SCHEMA public;
		END $$`)
		test(d)
	})
}

// Exec runs one or more statements.
func (d Database) Exec(statements string) {
	d.Helper()
	if _, err := d.DB.ExecContext(d.Context(), statements); err != nil {
		d.Fatalf("%s: %v", statements, err)
	}
}

// Rows returns each row as Postgres writes a record.
func (d Database) Rows(query string) (rows []string) {
	d.Helper()
	var text []byte
	err := d.DB.QueryRowContext(d.Context(), "SELECT coalesce(json_agg(result::text), '[]') FROM ("+query+") result").Scan(&text)
	if err == nil {
		err = json.Unmarshal(text, &rows)
	}
	if err != nil {
		d.Fatalf("%s: %v", query, err)
	}
	return rows
}

// Expect compares a query's Rows with those wanted, and lets the test go on if they differ.
func (d Database) Expect(query string, want ...string) {
	d.Helper()
	if diff := cmp.Diff(append([]string{}, want...), d.Rows(query)); diff != "" {
		d.Errorf("%s (-want +got):\n%s", query, diff)
	}
}
