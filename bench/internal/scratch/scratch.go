// Package scratch gives a benchmark Postgres databases of its own.
package scratch

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"
)

var postgres = flag.String("postgres", "", "the `URL` of a Postgres, for a user who may create databases")

// Database creates an empty database on the server that the -postgres flag names.
func Database(ctx context.Context) (database *url.URL, drop func(), err error) {
	if database, err = url.Parse(*postgres); err != nil || database.Scheme == "" {
		return nil, nil, errors.New("-postgres needs a URL, such as postgres://localhost/postgres")
	}
	admin, err := pgx.Connect(ctx, *postgres)
	if err != nil {
		return nil, nil, err
	}
	name := "bench_" + strings.ToLower(rand.Text())
	if _, err := admin.Exec(ctx, "CREATE DATABASE "+name); err != nil {
		return nil, nil, errors.Join(err, admin.Close(ctx))
	}
	database.Path = "/" + name
	return database, func() {
		ctx := context.WithoutCancel(ctx)
		_, _ = admin.Exec(ctx, "DROP DATABASE "+name+" WITH (FORCE)")
		_ = admin.Close(ctx)
	}, nil
}
