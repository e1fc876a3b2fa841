package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"schemaregistry/api"
	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/faultproxy"
	"schemaregistry/internal/testenv/pgtest"
)

func TestFaultPostgresRestarts(t *testing.T) {
	t.Parallel()
	cluster := pgtest.NewCluster(t)
	cluster.Start(t)
	start := func() { cluster.Start(t) }
	survive(t, cluster.URL, quickOrLong(1, 5), outage{cluster.Stop, start}, outage{cluster.Crash, start})
}

func TestFaultPostgresIsUnreachable(t *testing.T) {
	t.Parallel()
	proxy, database := faultproxy.StartURL(t, pgtest.URL(t))
	survive(t, database, quickOrLong(1, 5), outage{proxy.Refuse, proxy.Resume})
}

func TestFaultPostgresFallsSilent(t *testing.T) {
	t.Parallel()
	proxy, database := faultproxy.StartURL(t, pgtest.URL(t))
	survive(t, database+"&connect_timeout=1", quickOrLong(1, 3), outage{proxy.Stall, proxy.Resume})
}

func TestFaultPostgresRestartsBehindPgBouncer(t *testing.T) {
	t.Parallel()
	if !*long {
		t.Skip("PgBouncer takes 15 seconds to try again: run with -long")
	}
	cluster := pgtest.NewCluster(t)
	cluster.Start(t)
	survive(t, pgtest.Pooled(t, cluster.URL, 4), 1, outage{cluster.Stop, func() { cluster.Start(t) }})
}

type outage struct{ begin, end func() }

// survive takes a server under load through each outage, so many times.
func survive(t *testing.T, database string, rounds int, outages ...outage) {
	server, writes := serve(t, database), newLedger()
	for _, source := range []string{"warm", "cold"} {
		if _, err := server.Register(t.Context(), source, noted(source), api.RegisterParams{}); err != nil {
			t.Fatal(err)
		}
	}
	stop := writes.start(t, server)
	for range rounds {
		for _, o := range outages {
			writes.awaitMore(t, 20)
			warm(t, server)
			o.begin()
			awaitReadiness(t, server, "degraded")
			checkDegraded(t, server)
			o.end()
			awaitReadiness(t, server, "ok")
		}
	}
	writes.awaitMore(t, 20)
	stop()
	writes.audit(t, server, http.StatusServiceUnavailable)
	if err := readLatest(t.Context(), server, "cold"); err != nil {
		t.Errorf("after the outage: %v", err)
	}
	waitUntil(t, "the log tells of the outage and its end", func() bool {
		log := server.log.String()
		return strings.Contains(log, "the database is away") && strings.Contains(log, "the database is back")
	})
}

// warm reads the log to its end first, so that no old change empties the cache later.
func warm(t *testing.T, server *process) {
	t.Helper()
	if _, err := server.ListChanges(t.Context(), api.ListChangesParams{After: "now"}); err != nil {
		t.Fatal(err)
	}
	if err := readLatest(t.Context(), server, "warm"); err != nil {
		t.Fatal(err)
	}
}

func readLatest(ctx context.Context, server *process, source string) error {
	return errorOf(server.GetVersion(ctx, source, "latest", api.GetVersionParams{}))
}

func errorOf[T any](_ T, err error) error { return err }

func awaitReadiness(t *testing.T, server *process, want string) {
	t.Helper()
	waitUntil(t, "/readyz is 200 and says "+want, func() bool {
		health, err := server.GetReadiness(t.Context())
		return err == nil && health.Status == want
	})
}

func checkDegraded(t *testing.T, server *process) {
	t.Helper()
	ctx := t.Context()
	if err := readLatest(ctx, server, "warm"); err != nil {
		t.Errorf("a cached read failed: %v", err)
	}
	if up := metricOf(t, server, "registry_database_up"); up != 0 {
		t.Errorf("registry_database_up is %v", up)
	}
	var calls sync.WaitGroup
	for name, call := range map[string]func() error{
		"an uncached version": func() error { return readLatest(ctx, server, "cold") },
		"an unknown source":   func() error { return readLatest(ctx, server, "unknown") },
		"an unknown version":  func() error { return errorOf(server.GetVersion(ctx, "warm", "9", api.GetVersionParams{})) },
		"an unknown consumer": func() error { return errorOf(server.GetConsumer(ctx, "unknown")) },
		"the list of sources": func() error { return errorOf(server.ListSources(ctx, api.ListSourcesParams{})) },
		"the changes":         func() error { return errorOf(server.ListChanges(ctx, api.ListChangesParams{})) },
		"a backup":            func() error { return errorOf(server.ExportBackup(ctx)) },
		"a delete":            func() error { return errorOf(server.DeleteSource(ctx, "cold")) },
		"a sample": func() error {
			return errorOf(server.Observe(ctx, "new", strings.NewReader("id\n1\n"), api.ObserveParams{}))
		},
	} {
		calls.Go(func() {
			if err := call(); statusOf(err) != http.StatusServiceUnavailable {
				t.Errorf("%s: got %d (%v), want 503", name, statusOf(err), err)
			}
		})
	}
	calls.Wait()
}

func TestFaultConnectionsAreCut(t *testing.T) {
	t.Parallel()
	proxy, database := faultproxy.StartURL(t, pgtest.URL(t))
	server, writes := serve(t, database), newLedger()
	stop := writes.start(t, server)
	for range quickOrLong(10, 200) {
		writes.awaitMore(t, 10)
		proxy.Cut()
	}
	writes.awaitMore(t, 20)
	stop()
	if writes.failed(http.StatusServiceUnavailable) == 0 {
		t.Error("no cut met a write")
	}
	writes.audit(t, server, http.StatusServiceUnavailable)
}

func TestFaultServerStartsBeforeItsDatabase(t *testing.T) {
	t.Parallel()
	cluster := pgtest.NewCluster(t)
	server, stopped := launchWaiting(t, cluster.URL), launchWaiting(t, cluster.URL)
	if _, err := server.GetHealth(t.Context()); err != nil {
		t.Errorf("/healthz: %v", err)
	}
	for _, err := range []error{errorOf(server.GetReadiness(t.Context())), readLatest(t.Context(), server, "sales")} {
		if statusOf(err) != http.StatusServiceUnavailable {
			t.Errorf("while waiting: got %v, want 503", err)
		}
	}
	if status := stopped.stop(); status != 0 {
		t.Errorf("SIGTERM ended a waiting server with status %d", status)
	}
	cluster.Start(t)
	server.awaitListening(t)
	if err := newLedger().write(t.Context(), server.Client); err != nil {
		t.Error(err)
	}
}

func TestFaultDatabaseLeavesDuringTheFirstStart(t *testing.T) {
	t.Parallel()
	direct := pgtest.URL(t)
	proxy, database := faultproxy.StartURL(t, direct)
	// A table of the same name, not yet committed, holds the migration up.
	blocker, watcher := pgtest.Connect(t, direct), pgtest.Connect(t, direct)
	if _, err := blocker.Exec(t.Context(), "BEGIN; CREATE TABLE tokens ()"); err != nil {
		t.Fatal(err)
	}
	server := launchServer(t, database)
	waitUntil(t, "the migration waits", func() (waits bool) {
		const query = "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
		return watcher.QueryRow(t.Context(), query).Scan(&waits) == nil && waits
	})
	proxy.Cut()
	if _, err := blocker.Exec(t.Context(), "ROLLBACK"); err != nil {
		t.Fatal(err)
	}
	server.awaitListening(t)
	if err := newLedger().write(t.Context(), server.Client); err != nil {
		t.Error(err)
	}
}

// launchServer is serve without the wait.
func launchServer(t *testing.T, database string) *process {
	return launch(t, exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--database", database))
}

// launchWaiting returns a server that has found its database away.
func launchWaiting(t *testing.T, database string) *process {
	t.Helper()
	port, err := testenv.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	address := fmt.Sprint("127.0.0.1:", port)
	server := launch(t, exec.Command(binary, "serve", "--listen", address, "--database", database))
	server.Client = &api.Client{URL: "http://" + address}
	waitUntil(t, "the server waits", func() bool { return strings.Contains(server.log.String(), "waiting for the database") })
	return server
}

// metricOf reads one series, which is named with its labels.
func metricOf(t *testing.T, server *process, series string) (value float64) {
	t.Helper()
	body, err := server.GetMetrics(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	for lines := bufio.NewScanner(body); lines.Scan(); {
		if text, ok := strings.CutPrefix(lines.Text(), series+" "); ok {
			value, _ = strconv.ParseFloat(text, 64)
			return value
		}
	}
	t.Fatalf("there is no metric %s", series)
	return 0
}
