package e2e

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/pgtest"
)

func TestFaultFullDisk(t *testing.T) {
	t.Parallel()
	t.Run("sqlite on a small disk", func(t *testing.T) {
		t.Parallel()
		disk := smallDisk(t)
		database := filepath.Join(disk, "registry.db")
		checkFullDisk(t, database, func(*process) func() { return fillDisk(t, disk) })
	})
	t.Run("sqlite under a limit on file size", func(t *testing.T) {
		t.Parallel()
		checkFullDisk(t, filepath.Join(t.TempDir(), "registry.db"), func(server *process) func() {
			limit := func(size uint64) {
				must(t, unix.Prlimit(server.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
			}
			limit(2 << 20)
			return func() { limit(unix.RLIM_INFINITY) }
		})
	})
	t.Run("postgres with its tables on a small disk", func(t *testing.T) {
		t.Parallel()
		disk, cluster := smallDisk(t), pgtest.NewCluster(t)
		cluster.Start(t)
		space := filepath.Join(disk, "space")
		must(t, os.Mkdir(space, 0o700))
		must(t, cluster.Give(space))
		admin := pgtest.Connect(t, cluster.URL)
		must(t, errorOf(admin.Exec(t.Context(), fmt.Sprintf("CREATE TABLESPACE small LOCATION '%s'", space))))
		must(t, errorOf(admin.Exec(t.Context(), "ALTER DATABASE postgres SET default_tablespace = small")))
		checkFullDisk(t, cluster.URL, func(*process) func() { return fillDisk(t, disk) })
	})
}

func checkFullDisk(t *testing.T, database string, fill func(*process) (free func())) {
	server, writes := serve(t, database), newLedger()
	for range 100 {
		writes.padding += rand.Text() // which no database can compress
	}
	for range ledgerSources {
		must(t, writes.write(t.Context(), server.Client))
	}
	free := fill(server)
	var refusal error
	waitUntil(t, "a write is refused", func() bool {
		refusal = writes.write(t.Context(), server.Client)
		return refusal != nil
	})
	if statusOf(refusal) != http.StatusServiceUnavailable || !strings.Contains(refusal.Error(), "disk is full") {
		t.Errorf("got %d %q, want a 503 that names the full disk", statusOf(refusal), refusal)
	}
	waitUntil(t, "the log names the full disk", func() bool { return strings.Contains(server.log.String(), "disk is full") })
	stop := writes.start(t, server)
	waitUntil(t, "more writes are refused", func() bool { return writes.failed(http.StatusServiceUnavailable) > 20 })
	stop()
	writes.audit(t, server, http.StatusServiceUnavailable)

	free()
	for range 2 * ledgerWriters {
		must(t, writes.write(t.Context(), server.Client))
	}
	server.kill()
	writes.audit(t, serve(t, database))
}

// smallDisk mounts 16 MiB of memory for as long as the test lasts.
func smallDisk(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "disk") //nolint:usetesting // Postgres, as another user, cannot enter a test's folder
	must(t, err)
	t.Cleanup(func() { _ = os.Remove(dir) })
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "size=16m"); err != nil {
		testenv.Missing(t, "a small disk", "run as root, which may mount a tmpfs: "+err.Error())
	}
	t.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	return dir
}

func fillDisk(t *testing.T, disk string) (free func()) {
	t.Helper()
	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 16<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	return func() { must(t, os.Remove(ballast)) }
}
