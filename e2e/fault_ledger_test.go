package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"schemaregistry/api"
)

var long = flag.Bool("long", false, "run the long forms of the fault and limit tests")

// quickOrLong picks a test's size.
func quickOrLong[T any](quick, full T) T {
	if *long {
		return full
	}
	return quick
}

// waitUntil is for what a server does on its own clock, and gives no signal of.
func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// statusOf is the status of a refusal, 200 for no error, and 0 if there was no reply.
func statusOf(err error) int {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem.Status
	}
	if err == nil {
		return http.StatusOK
	}
	return 0
}

// noted is a schema that is compatible with every other of its kind.
func noted(note string) api.Schema {
	return fmt.Appendf(nil, `{"type":"record","name":"Row","doc":%q,"fields":[{"name":"id","type":"long"}]}`, note)
}

// receipt is what a server said of one version.
type receipt struct {
	source      string
	version, id int
}

// ledger writes from several goroutines, and remembers what was acknowledged.
// A write that fails is sent again, as a producer would, so that one applied
// twice shows.
type ledger struct {
	// padding makes each schema larger.
	padding string

	mu       sync.Mutex
	receipts map[string]receipt // by the schema's note
	failures map[int]int        // by status
	unsent   []int
	notes    int
}

const ledgerWriters, ledgerSources = 6, 4

func newLedger() *ledger { return &ledger{receipts: map[string]receipt{}, failures: map[int]int{}} }

// start writes to the servers until stop is called, or the test ends.
func (l *ledger) start(t *testing.T, servers ...*process) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	for i := range ledgerWriters {
		writers.Go(func() {
			for ctx.Err() == nil {
				if l.write(t.Context(), servers[i%len(servers)].Client) != nil {
					time.Sleep(10 * time.Millisecond)
				}
			}
		})
	}
	stop = func() {
		cancel()
		writers.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func (l *ledger) write(ctx context.Context, client *api.Client) error {
	n := l.next()
	note := strconv.Itoa(n) + l.padding
	got, err := client.Register(ctx, fmt.Sprint("ledger-", n%ledgerSources), noted(note), api.RegisterParams{})
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		// A connection that was refused carried no write.
		if !errors.Is(err, syscall.ECONNREFUSED) {
			l.failures[statusOf(err)]++
		}
		l.unsent = append(l.unsent, n)
		return err
	}
	l.receipts[note] = receipt{got.Source, got.Version, got.ID}
	return nil
}

func (l *ledger) next() (n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.unsent) > 0 {
		n, l.unsent = l.unsent[0], l.unsent[1:]
		return n
	}
	l.notes++
	return l.notes
}

func (l *ledger) acknowledged() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.receipts)
}

func (l *ledger) failed(status int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failures[status]
}

// awaitMore returns once n more writes are acknowledged.
func (l *ledger) awaitMore(t *testing.T, n int) {
	t.Helper()
	for first, have := l.acknowledged(), 0; have < n; have = l.acknowledged() - first {
		waitUntil(t, "another write is acknowledged", func() bool { return l.acknowledged()-first > have })
	}
}

// audit checks, once the writers have stopped, that each acknowledged write is
// stored as it was acknowledged, and that the others failed with these statuses only.
func (l *ledger) audit(t *testing.T, server *process, statuses ...int) {
	t.Helper()
	stored := storedVersions(t, server)
	for note, want := range l.receipts {
		if got := stored[note]; got != want {
			t.Errorf("write %.10s was acknowledged as %v, and is stored as %v", note, want, got)
		}
	}
	t.Logf("%d writes acknowledged, %d stored; failures by status: %v", len(l.receipts), len(stored), l.failures)
	for _, status := range statuses {
		delete(l.failures, status)
	}
	if len(l.failures) > 0 {
		t.Errorf("writes failed with other statuses than %v: %v", statuses, l.failures)
	}
}

// storedVersions returns the ledger's versions by note. It checks that no
// note, number or id is there twice, and that the change log tells the same story.
func storedVersions(t *testing.T, server *process) map[string]receipt {
	t.Helper()
	logged := loggedVersions(t, server)
	stored, ids := map[string]receipt{}, map[int]bool{}
	for i := range ledgerSources {
		for position, v := range versionsOf(t, server, fmt.Sprint("ledger-", i)) {
			var schema struct{ Doc string }
			if err := json.Unmarshal(v.Schema, &schema); err != nil {
				t.Fatal(err)
			}
			found := receipt{v.Source, v.Version, v.ID}
			if _, twice := stored[schema.Doc]; twice || ids[v.ID] || v.Version != position+1 {
				t.Errorf("%v repeats a write or an id, or follows a gap", found)
			}
			if logged[found] != 1 {
				t.Errorf("%v has %d change events", found, logged[found])
			}
			stored[schema.Doc], ids[v.ID] = found, true
			delete(logged, found)
		}
	}
	if len(logged) > 0 {
		t.Errorf("change events without a version: %v", logged)
	}
	return stored
}

func versionsOf(t *testing.T, server *process, source string) (all []api.Version) {
	t.Helper()
	for after := ""; ; {
		page, err := server.ListVersions(t.Context(), source, api.ListVersionsParams{After: after})
		if err != nil {
			t.Fatalf("list the versions of %s: %v", source, err)
		}
		if all, after = append(all, page.Versions...), page.Next; after == "" {
			return all
		}
	}
}

// loggedVersions counts the events of each of the ledger's versions, in a log that has no gap.
func loggedVersions(t *testing.T, server *process) map[receipt]int {
	t.Helper()
	logged := map[receipt]int{}
	for sequence := 0; ; {
		page, err := server.ListChanges(t.Context(), api.ListChangesParams{After: strconv.Itoa(sequence)})
		if err != nil {
			t.Fatalf("read the change log: %v", err)
		}
		if len(page.Changes) == 0 {
			return logged
		}
		for _, e := range page.Changes {
			if sequence++; e.ID != strconv.Itoa(sequence) {
				t.Fatalf("change %s is in the place of %d", e.ID, sequence)
			}
			if e.Type == "registry.version.created" && strings.HasPrefix(e.Subject, "ledger-") {
				logged[receipt{e.Subject, e.Data.Version, e.Data.ID}]++
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
