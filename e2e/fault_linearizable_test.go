package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"schemaregistry/api"
	"schemaregistry/internal/testenv/pgtest"
)

// The model's schemas have one field, of a type on this ladder. A type reads those before it.
var ladder = []string{"int", "long", "double"}

const notesPerType = 3

type verb int

const (
	registerSchema verb = iota
	deleteVersion
	setLevel
	readFresh
)

// command is one request about the history's source.
type command struct {
	verb verb
	// schema is a number below len(ladder)*notesPerType.
	schema, version int
	level           string
}

// answer has the version that a reply names, if any.
type answer struct {
	status, version int
	created         bool
}

type liveVersion struct{ number, schema int }

// sourceModel is all that the rules say of one source. A step copies what it changes.
type sourceModel struct {
	level string
	last  int
	live  []liveVersion
}

func (s sourceModel) step(c command) (sourceModel, answer) {
	switch c.verb {
	case registerSchema:
		return s.register(c.schema)
	case deleteVersion:
		i := slices.IndexFunc(s.live, func(v liveVersion) bool { return v.number == c.version })
		if i < 0 {
			return s, answer{status: http.StatusNotFound}
		}
		s.live = slices.Delete(slices.Clone(s.live), i, i+1)
	case setLevel:
		s.level = c.level
	case readFresh:
		if len(s.live) == 0 {
			return s, answer{status: http.StatusNotFound}
		}
		return s, answer{status: http.StatusOK, version: s.live[len(s.live)-1].number}
	}
	return s, answer{status: http.StatusOK}
}

func (s sourceModel) register(schema int) (sourceModel, answer) {
	if i := slices.IndexFunc(s.live, func(v liveVersion) bool { return v.schema == schema }); i >= 0 {
		return s, answer{status: http.StatusOK, version: s.live[i].number}
	}
	if len(s.live) > 0 {
		from, to := s.live[len(s.live)-1].schema/notesPerType, schema/notesPerType
		if s.level == "BACKWARD" && to < from || s.level == "FORWARD" && to > from {
			return s, answer{status: http.StatusConflict}
		}
	}
	s.last++
	s.live = append(slices.Clone(s.live), liveVersion{s.last, schema})
	return s, answer{status: http.StatusOK, version: s.last, created: true}
}

var registryModel = porcupine.Model{
	Init: func() any { return sourceModel{level: "BACKWARD"} },
	Step: func(state, input, output any) (bool, any) {
		next, want := state.(sourceModel).step(input.(command))
		return output == want, next
	},
	Equal: func(a, b any) bool {
		x, y := a.(sourceModel), b.(sourceModel)
		return x.level == y.level && x.last == y.last && slices.Equal(x.live, y.live)
	},
}

// randomCommand aims its deletes at the versions just below the newest that the client has seen.
func randomCommand(random *rand.Rand, newest int) command {
	switch n := random.IntN(10); {
	case n < 4:
		return command{verb: registerSchema, schema: random.IntN(len(ladder) * notesPerType)}
	case n < 7:
		return command{verb: deleteVersion, version: max(1, newest-random.IntN(4))}
	case n < 8:
		return command{verb: setLevel, level: []string{"BACKWARD", "FORWARD", "NONE"}[random.IntN(3)]}
	}
	return command{verb: readFresh}
}

func (c command) send(ctx context.Context, client *api.Client, source string) answer {
	switch c.verb {
	case registerSchema:
		schema := fmt.Appendf(nil, `{"type":"record","name":"Row","doc":"%d","fields":[{"name":"n","type":%q}]}`, c.schema, ladder[c.schema/notesPerType])
		got, err := client.Register(ctx, source, schema, api.RegisterParams{})
		if err != nil {
			return answer{status: statusOf(err)}
		}
		return answer{http.StatusOK, got.Version, got.Created}
	case deleteVersion:
		return answer{status: statusOf(errorOf(client.DeleteVersion(ctx, source, strconv.Itoa(c.version))))}
	case setLevel:
		return answer{status: statusOf(errorOf(client.PatchSource(ctx, source, api.SourcePatch{Compatibility: &c.level})))}
	}
	got, err := client.GetVersion(ctx, source, "latest", api.GetVersionParams{})
	if err != nil {
		return answer{status: statusOf(err)}
	}
	return answer{status: http.StatusOK, version: got.Version}
}

type noCache struct{}

func (noCache) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Cache-Control", "no-cache")
	return http.DefaultTransport.RoundTrip(r)
}

// recordHistory has two clients on each server work on one source at once.
func recordHistory(t *testing.T, servers []*process, seed uint64) []porcupine.Operation {
	const commandsEach = 25
	start, source := time.Now(), fmt.Sprint("history-", seed)
	histories := make([][]porcupine.Operation, 2*len(servers))
	var clients sync.WaitGroup
	for id := range histories {
		client := &api.Client{URL: servers[id%len(servers)].URL, HTTP: &http.Client{Transport: noCache{}}}
		clients.Go(func() {
			random, newest := rand.New(rand.NewPCG(seed, uint64(id))), 0
			for range commandsEach {
				c, called := randomCommand(random, newest), time.Since(start)
				got := c.send(t.Context(), client, source)
				newest = max(newest, got.version)
				histories[id] = append(histories[id], porcupine.Operation{
					ClientId: id, Input: c, Output: got, Call: int64(called), Return: int64(time.Since(start)),
				})
			}
		})
	}
	clients.Wait()
	return slices.Concat(histories...)
}

func TestFaultThreeServersAreLinearizable(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, database string) {
		servers := startTogether(t, database)
		for seed := range quickOrLong[uint64](3, 100) {
			history := recordHistory(t, servers, seed)
			if verdict := porcupine.CheckOperationsTimeout(registryModel, history, time.Minute); verdict != porcupine.Ok {
				t.Fatalf("history %d is %s:\n%+v", seed, verdict, history)
			}
			checkEventsOf(t, servers[0], fmt.Sprint("history-", seed), history)
		}
	})
}

// checkEventsOf wants one event for each version that a history made or deleted, and no other.
func checkEventsOf(t *testing.T, server *process, source string, history []porcupine.Operation) {
	t.Helper()
	var want, got []string
	for _, op := range history {
		if c, a := op.Input.(command), op.Output.(answer); a.created {
			want = append(want, fmt.Sprint("registry.version.created", a.version))
		} else if c.verb == deleteVersion && a.status == http.StatusOK {
			want = append(want, fmt.Sprint("registry.version.deleted", c.version))
		}
	}
	events, err := server.ListChanges(t.Context(), api.ListChangesParams{Source: []string{source}, Limit: len(history)})
	must(t, err)
	for _, e := range events.Changes {
		if e.Type != "registry.source.updated" {
			got = append(got, fmt.Sprint(e.Type, e.Data.Version))
		}
	}
	slices.Sort(want)
	if slices.Sort(got); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s has the events %v, want %v", source, got, want)
	}
}

func TestFaultServersThatShareNoDatabaseAreNotLinearizable(t *testing.T) {
	t.Parallel()
	history := recordHistory(t, []*process{serve(t, pgtest.URL(t)), serve(t, pgtest.URL(t))}, 0)
	if verdict := porcupine.CheckOperationsTimeout(registryModel, history, time.Minute); verdict != porcupine.Illegal {
		t.Errorf("the history is %s, so the check cannot tell", verdict)
	}
}
