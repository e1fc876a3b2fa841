// Package mysqltest gives each test an empty database on a real MariaDB server,
// or on the MySQL whose mysqld is named by REGISTRY_TEST_MYSQLD.
//
// The server is a throwaway one. It starts on first use and is shared by the
// tests of one package, whose TestMain must run them through Stopping.
package mysqltest

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	_ "github.com/go-sql-driver/mysql" // registers the driver

	"schemaregistry/internal/testenv"
)

var (
	stop      = func() {}
	databases atomic.Int64

	serverAddress = sync.OnceValues(func() (string, error) {
		address, stopServer, err := startServer()
		if err == nil {
			stop = stopServer
		}
		return address, err
	})
)

// Tests is a testing.M, or one wrapped.
type Tests interface{ Run() int }

type stopping struct{ Tests }

func (s stopping) Run() int {
	defer func() { stop() }()
	return s.Tests.Run()
}

// Stopping returns tests that stop the server when they have run.
func Stopping(m Tests) Tests { return stopping{m} }

// URL creates an empty database and returns its mysql:// URL.
func URL(t testing.TB) string {
	t.Helper()
	address, err := serverAddress()
	if errors.Is(err, errNotInstalled) {
		testenv.Missing(t, "MariaDB", "install the server (apt-get install mariadb-server, brew install mariadb)")
	}
	if err != nil {
		t.Fatalf("start MariaDB: %v", err)
	}
	server := "mysql://root@" + address + "/"
	name := fmt.Sprintf("test_%d", databases.Add(1))
	if _, err := Connect(t, server).ExecContext(t.Context(), "CREATE DATABASE "+name+" CHARACTER SET utf8mb4"); err != nil {
		t.Fatalf("create a database: %v", err)
	}
	return server + name
}

// Connect opens one connection, which takes whole scripts and lasts as long as the test.
func Connect(t testing.TB, databaseURL string) *sql.Conn {
	t.Helper()
	u, err := url.Parse(databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("mysql", "root@tcp("+u.Host+")"+u.Path+"?multiStatements=true")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatalf("connect to MariaDB: %v", err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}
