package e2e

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"schemaregistry/internal/store"
)

// execSQL runs a script on either kind of database, behind the registry's back.
func execSQL(t *testing.T, database, script string) {
	t.Helper()
	db := openSQL(t, database)
	defer db.Close()
	must(t, errorOf(db.ExecContext(t.Context(), script)))
}

func openSQL(t *testing.T, database string) *sql.DB {
	t.Helper()
	driver := "sqlite"
	if store.IsPostgres(database) {
		driver = "pgx"
	}
	db, err := sql.Open(driver, database)
	must(t, err)
	return db
}

func TestFaultDatabaseOfANewerReleaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, database string) {
		server := serve(t, database)
		furnish(t, server)
		server.stop()
		backup := exportFrom(t, "--database", database)
		execSQL(t, database, "INSERT INTO registry_migrations (version_id, is_applied) VALUES (999, true)")
		before := footprint(t, database)

		for _, args := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"token", "create", "new"}, {"export"}} {
			got := run(t, nil, binary, append(args, "--database", database)...)
			if got.status != 2 || !strings.Contains(got.stderr, "format 999, from a newer release") {
				t.Errorf("%s: status %d, %q", args[0], got.status, got.stderr)
			}
		}
		if footprint(t, database) != before {
			t.Error("the database was changed")
		}
		execSQL(t, database, "DELETE FROM registry_migrations WHERE version_id = 999")
		sameBackup(t, backup, exportFrom(t, "--database", database))
	})
}

// footprint is a SQLite file's bytes or, on Postgres, what a backup would not
// show: the tables and indexes as last altered, and the migrations.
func footprint(t *testing.T, database string) (text string) {
	t.Helper()
	if !store.IsPostgres(database) {
		file, err := os.ReadFile(database)
		must(t, err)
		return string(file)
	}
	db := openSQL(t, database)
	defer db.Close()
	must(t, db.QueryRowContext(t.Context(), `SELECT
		(SELECT string_agg(relname || xmin, ' ' ORDER BY relname) FROM pg_class WHERE relnamespace = 'public'::regnamespace) ||
		(SELECT string_agg(m::text, ' ' ORDER BY id) FROM registry_migrations m)`).Scan(&text))
	return text
}
