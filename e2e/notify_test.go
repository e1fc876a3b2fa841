package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"schemaregistry/api"
	"schemaregistry/internal/testenv/pgtest"
)

// heard is the changes that one listener got, in the order of their arrival.
type heard struct {
	mu     sync.Mutex
	events []api.Event
	grown  chan struct{}
}

func newHeard() *heard { return &heard{grown: make(chan struct{}, 1)} }

func (h *heard) add(events ...api.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = append(h.events, events...)
	select {
	case h.grown <- struct{}{}:
	default:
	}
}

func (h *heard) addJSON(text []byte) {
	var e api.Event
	if json.Unmarshal(text, &e) == nil {
		h.add(e)
	}
}

// through waits for a change, and returns all that was heard.
func (h *heard) through(t *testing.T, id string) []api.Event {
	t.Helper()
	for deadline := time.After(time.Minute); ; {
		h.mu.Lock()
		events := slices.Clone(h.events)
		h.mu.Unlock()
		if slices.ContainsFunc(events, func(e api.Event) bool { return e.ID == id }) {
			return events
		}
		select {
		case <-h.grown:
		case <-deadline:
			t.Fatalf("change %s does not come after %d others", id, len(events))
		}
	}
}

// pollChanges long-polls, and goes on to the next server when one fails.
func pollChanges(ctx context.Context, servers []*process, into *heard) {
	for after, i := "0", 0; ctx.Err() == nil; {
		page, err := servers[i%len(servers)].ListChanges(ctx, api.ListChangesParams{After: after, Wait: "30s"})
		if err != nil {
			i++
			continue
		}
		after = page.Next
		into.add(page.Changes...)
	}
}

// streamChanges resumes as a browser's EventSource does, but on the next server.
func streamChanges(ctx context.Context, servers []*process, into *heard) {
	for lastID, i := "", 0; ctx.Err() == nil; i++ {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, servers[i%len(servers)].URL+"/v1/changes", nil)
		req.Header = http.Header{"Accept": {"text/event-stream"}, "Last-Event-Id": {lastID}}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			continue
		}
		fields := map[string]string{}
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
			name, value, _ := strings.Cut(lines.Text(), ": ")
			if fields[name] = value; lines.Text() == "" && fields["data"] != "" {
				into.addJSON([]byte(fields["data"]))
				lastID = fields["id"]
				clear(fields)
			}
		}
		_ = resp.Body.Close()
	}
}

func TestEveryListenerGetsEveryChangeInOrderThoughAServerIsKilled(t *testing.T) {
	t.Parallel()
	const writers, writes = 4, 10
	database := pgtest.URL(t)
	// The doomed server alone delivers at first, so it is sure to die holding the hook's lease.
	doomed := serve(t, database, "--webhook-allow", "127.0.0.0/8")
	polled, streamed, hooked := newHeard(), newHeard(), newHeard()
	var calls atomic.Int64
	holding := make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := calls.Add(1)
		if call%2 == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if hooked.addJSON(body); call == 2 {
			close(holding)
			<-r.Context().Done()
		}
	}))
	defer receiver.Close()
	defer doomed.kill()
	if _, err := doomed.CreateWebhook(t.Context(), api.NewWebhook{URL: receiver.URL}); err != nil {
		t.Fatal(err)
	}
	registerInt(t, doomed, "first")
	hooked.through(t, "1")
	<-holding
	survivor := serve(t, database, "--webhook-allow", "127.0.0.0/8")
	servers := []*process{doomed, survivor}

	ctx, stop := context.WithCancel(t.Context())
	var listening, writing sync.WaitGroup
	defer listening.Wait()
	defer stop()
	listening.Go(func() { pollChanges(ctx, servers, polled) })
	listening.Go(func() { streamChanges(ctx, servers, streamed) })
	polled.through(t, "1")
	streamed.through(t, "1")

	var written atomic.Int64
	for writer := range writers {
		writing.Go(func() {
			for i := range writes {
				source := fmt.Sprintf("source-%d-%d", writer, i)
				if _, err := servers[writer%2].Register(ctx, source, api.Schema(`"int"`), api.RegisterParams{}); err != nil {
					registerInt(t, survivor, source)
				}
				if written.Add(1) == writers*writes/2 {
					doomed.kill()
				}
			}
		})
	}
	writing.Wait()

	const total = 1 + writers*writes
	for name, listener := range map[string]*heard{"poller": polled, "stream": streamed, "webhook": hooked} {
		events := listener.through(t, strconv.Itoa(total))
		if listener == hooked {
			if events[1].ID != "1" {
				t.Errorf("the delivery that the kill cut off was not repeated")
			}
			events = slices.CompactFunc(events, func(a, b api.Event) bool { return a.ID == b.ID })
		}
		sources := map[string]bool{}
		for i, e := range events {
			if sources[e.Subject] = true; e.ID != strconv.Itoa(i+1) {
				t.Fatalf("the %s got change %s in place %d", name, e.ID, i+1)
			}
		}
		if len(sources) != total {
			t.Errorf("the %s heard of %d sources, want %d", name, len(sources), total)
		}
	}
}

func registerInt(t *testing.T, p *process, source string) {
	t.Helper()
	if _, err := p.Register(t.Context(), source, api.Schema(`"int"`), api.RegisterParams{}); err != nil {
		t.Errorf("register %s: %v", source, err)
	}
}

func TestWatchMissesNothingAcrossARestart(t *testing.T) {
	t.Parallel()
	database := filepath.Join(t.TempDir(), "registry.db")
	first := serve(t, database)
	watch := exec.CommandContext(t.Context(), binary, "watch", "--json", "--after", "0", "--url", first.URL)
	output, err := watch.StdoutPipe()
	if err == nil {
		err = watch.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = watch.Wait() })
	printed := newHeard()
	go func() {
		for lines := bufio.NewScanner(output); lines.Scan(); {
			printed.addJSON(lines.Bytes())
		}
	}()
	registerInt(t, first, "before")
	printed.through(t, "1")

	other := serve(t, database)
	first.stop()
	registerInt(t, other, "meanwhile")
	registerInt(t, serve(t, database, "--listen", strings.TrimPrefix(first.URL, "http://")), "after")
	var sources []string
	for _, e := range printed.through(t, "3") {
		sources = append(sources, e.Subject)
	}
	if want := []string{"before", "meanwhile", "after"}; !slices.Equal(sources, want) {
		t.Errorf("watch printed %q, want %q", sources, want)
	}
}

func TestAWebhookToLoopbackNeedsTheFlag(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	database := filepath.Join(t.TempDir(), "registry.db")
	hook := api.NewWebhook{URL: receiver.URL}
	if _, err := serve(t, database).CreateWebhook(t.Context(), hook); err == nil || !strings.Contains(err.Error(), "--webhook-allow 127.0.0.1/32") {
		t.Errorf("without the flag: %v", err)
	}
	if _, err := serve(t, database, "--webhook-allow", "127.0.0.1", "--webhook-allow", "::1/128").CreateWebhook(t.Context(), hook); err != nil {
		t.Errorf("with the flag: %v", err)
	}
	if got := run(t, nil, binary, "serve", "--webhook-allow", "intranet"); got.status != 2 || !strings.Contains(got.stderr, "not a range") {
		t.Errorf("with a bad range: %+v", got)
	}
}
