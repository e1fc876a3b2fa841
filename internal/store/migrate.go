package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"schemaregistry/migrations"
)

// NewerFormatError is a database or a backup that a later release wrote.
type NewerFormatError struct{ Found, Known int64 }

func (e *NewerFormatError) Error() string {
	return fmt.Sprintf("it has format %d, from a newer release, and this one knows formats up to %d: upgrade the registry", e.Found, e.Known)
}

// migrationsTable is not goose's default: the database may hold another program's history.
const migrationsTable = "registry_migrations"

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string) error {
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, goose.WithTableName(migrationsTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("read the database's format: %w", err)
	case current > known:
		return fmt.Errorf("the database is left untouched: %w", &NewerFormatError{Found: current, Known: known})
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("upgrade the database from format %d: %w", current, err)
	}
	return nil
}
