// Package pgtest gives each test an empty database on a real Postgres server.
//
// The server is a container where Docker runs, and otherwise a throwaway local
// cluster. It starts on first use and is shared by the tests of one package,
// whose TestMain must call Main.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"schemaregistry/internal/testenv"
)

var errNotInstalled = errors.New("not installed")

var (
	stop      = func() {}
	databases atomic.Int64

	serverURL = sync.OnceValues(func() (*url.URL, error) {
		start := startCluster
		if dockerRuns() {
			start = startContainer
		}
		address, stopServer, err := start()
		if err != nil {
			return nil, err
		}
		stop = stopServer
		return url.Parse(address)
	})
)

// Main runs the package's tests, stops the server and exits.
func Main(m Tests) { os.Exit(Stopping(m).Run()) }

// Tests is a *testing.M.
type Tests interface{ Run() int }

// Stopping returns tests that stop the server when they end, for a TestMain that cannot call Main.
func Stopping(m Tests) Tests { return stopping{m} }

type stopping struct{ Tests }

func (m stopping) Run() int {
	defer func() { stop() }()
	return m.Tests.Run()
}

// URL creates an empty database and returns its URL.
func URL(t testing.TB) string {
	t.Helper()
	server, err := serverURL()
	if errors.Is(err, errNotInstalled) {
		testenv.Missing(t, "Postgres", "start Docker, or install the server (apt-get install postgresql, brew install postgresql)")
	}
	if err != nil {
		t.Fatalf("start Postgres: %v", err)
	}
	name := fmt.Sprintf("test_%d", databases.Add(1))
	if _, err := Connect(t, server.String()).Exec(t.Context(), "CREATE DATABASE "+name); err != nil {
		t.Fatalf("create a database: %v", err)
	}
	database := *server
	database.Path = "/" + name
	return database.String()
}

// Connect opens a connection that lasts as long as the test.
func Connect(t testing.TB, databaseURL string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	if err != nil {
		t.Fatalf("connect to Postgres: %v", err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
