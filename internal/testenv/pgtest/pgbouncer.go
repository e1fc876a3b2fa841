package pgtest

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"schemaregistry/internal/testenv"
)

const bouncerConfig = `[databases]
pooled = host=%s port=%s dbname=%s user=%s password='%s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = %d
server_round_robin = 1
`

// Pooled starts a PgBouncer in transaction mode, which shares so many
// connections to a database among its clients, and returns its URL.
func Pooled(t testing.TB, databaseURL string, connections int) string {
	t.Helper()
	program, err := exec.LookPath("/usr/sbin/pgbouncer")
	if err != nil {
		program = testenv.Program(t, "pgbouncer", "apt-get install pgbouncer, or brew install pgbouncer")
	}
	database, err := url.Parse(databaseURL)
	check(t, err)
	port, err := testenv.FreePort()
	check(t, err)
	dir, err := os.MkdirTemp("", "pgbouncer") //nolint:usetesting // only its owner can enter a test's folder
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	password, _ := database.User.Password()
	config := fmt.Sprintf(bouncerConfig, database.Hostname(), database.Port(), database.Path[1:], database.User.Username(), password, port, connections)
	check(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(strings.Replace(config, " password=''", "", 1)), 0o644))
	bouncer, err := testenv.Daemon(dir, program, "pgbouncer.ini")
	check(t, err)
	var log bytes.Buffer
	bouncer.Stderr = &log
	check(t, bouncer.Start())
	stop := func() {
		_ = bouncer.Process.Kill()
		_ = bouncer.Wait()
	}
	t.Cleanup(stop)

	pooled := fmt.Sprintf("postgres://%s@127.0.0.1:%d/pooled?sslmode=disable", database.User.Username(), port)
	if err := awaitConnection(pooled); err != nil {
		stop()
		t.Fatalf("start PgBouncer: %v: %s", err, &log)
	}
	return pooled
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("start PgBouncer: %v", err)
	}
}
