package store_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"schemaregistry/internal/registry"
	"schemaregistry/internal/store"
	"schemaregistry/internal/testenv/pgtest"
)

// versionCall reads inside the transaction, and then adds a version.
func versionCall(ctx context.Context, source, sha256 string) store.Call {
	return store.Call{Ctx: ctx, Source: source, Decide: func(db registry.Reader, state *registry.State) (*registry.Mutation, error) {
		_, err := db.Defaults(ctx)
		state.Source.Deleted = false
		state.Source.LastVersion++
		return &registry.Mutation{
			Source: &state.Source,
			Version: &registry.Version{
				Source: source, Number: state.Source.LastVersion, Schema: &registry.Schema{SHA256: sha256, Text: []byte(`"int"`)}, CreatedAt: noon,
			},
			Entry: &registry.LogEntry{Type: registry.VersionCreated, Source: source, Details: []byte("{}"), At: noon},
		}, err
	}}
}

func logOf(t *testing.T, s *store.Store) (lines []string) {
	entries, head, err := s.Log(t.Context(), registry.LogQuery{Limit: 1000})
	if err != nil || head != int64(len(entries)) {
		t.Fatalf("the log has %d entries and head %d: %v", len(entries), head, err)
	}
	for _, e := range entries {
		lines = append(lines, fmt.Sprintf("#%d %s has id %d", e.Sequence, e.Source, e.SchemaID))
	}
	return lines
}

func TestWritesOfAGroupEachHaveTheirOwnOutcome(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		must(addVersion(ctx, s, "old", registry.Schema{SHA256: "old"}))
		left, leave := context.WithCancel(ctx)
		leave()
		refusal := errors.New("refused")
		ending := func(source string, err error) store.Call {
			return store.Call{Ctx: ctx, Source: source, Decide: func(registry.Reader, *registry.State) (*registry.Mutation, error) { return nil, err }}
		}
		ids, errs := s.WriteTogether(
			versionCall(left, "left", "never"), versionCall(ctx, "z", "twice"), ending("refused", refusal),
			ending("old", refusal), ending("dry", nil), versionCall(ctx, "m", "once"), versionCall(ctx, "a", "twice"))

		equal(t, "errors", []error{context.Canceled, nil, refusal, refusal, nil, nil, nil}, errs, cmpopts.EquateErrors())
		equal(t, "ids", []int{0, 2, 0, 0, 0, 3, 2}, ids)
		equal(t, "the log", []string{"#1 old has id 1", "#2 a has id 2", "#3 m has id 3", "#4 z has id 2"}, logOf(t, s))
		var names []string
		for _, source := range must(s.Sources(ctx, registry.SourceQuery{Deleted: true})) {
			names = append(names, source.Name)
		}
		equal(t, "sources", []string{"a", "m", "old", "z"}, names)
	})
}

func TestAGroupThatCannotCommitStoresNothingAndTellsEveryWriter(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *store.Store) {
		must(addVersion(t.Context(), s, "b", registry.Schema{SHA256: "old"}))
		clash := versionCall(t.Context(), "b", "new")
		decide := clash.Decide
		clash.Decide = func(db registry.Reader, state *registry.State) (*registry.Mutation, error) {
			state.Source.LastVersion = 0
			return decide(db, state)
		}
		if _, errs := s.WriteTogether(versionCall(t.Context(), "a", "other"), clash); errs[0] == nil || errs[1] == nil {
			t.Errorf("errors are %v, want two", errs)
		}
		equal(t, "the log", []string{"#1 b has id 1"}, logOf(t, s))
	})
}

func TestGroupsOverTheSameSourcesDoNotDeadlock(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *store.Store) {
		var writers sync.WaitGroup
		for _, order := range [][]string{{"a", "b", "c"}, {"c", "b", "a"}, {"b", "c", "a"}} {
			writers.Go(func() {
				for range 10 {
					var calls []store.Call
					for _, source := range order {
						calls = append(calls, versionCall(t.Context(), source, source))
					}
					if _, errs := s.WriteTogether(calls...); errors.Join(errs...) != nil {
						t.Error(errs)
					}
				}
			})
		}
		writers.Wait()
		equal(t, "changes", 90, len(logOf(t, s)))
	})
}

func TestALockedSourceBreaksItsGroupUp(t *testing.T) {
	t.Parallel()
	location := pgtest.URL(t)
	s := open(t, location)
	must(addVersion(t.Context(), s, "held", registry.Schema{SHA256: "a"}))
	holder := pgtest.Connect(t, location)
	must(holder.Exec(t.Context(), "BEGIN; SELECT FROM sources FOR UPDATE"))

	_, errs := s.WriteTogether(versionCall(t.Context(), "held", "b"), versionCall(t.Context(), "free", "c"))
	equal(t, "errors", []error{store.ErrToGoAlone, store.ErrToGoAlone}, errs, cmpopts.EquateErrors())
	equal(t, "the log", []string{"#1 held has id 1"}, logOf(t, s))
}

func TestAWriteCountsTheIdsThatItsGroupMayTakeFirst(t *testing.T) {
	onEachStore(t, func(t *testing.T, s *store.Store) {
		var highest int
		s.WriteTogether(versionCall(t.Context(), "a", "a"), store.Call{
			Ctx: t.Context(), Source: "b",
			Decide: func(_ registry.Reader, state *registry.State) (*registry.Mutation, error) {
				highest = state.MaxSchemaID
				return nil, nil
			},
		})
		equal(t, "the highest id", 1, highest)
	})
}

func TestWritesScanNoTableThatWasSmallWhenAnalyzed(t *testing.T) {
	t.Parallel()
	const writes = 100
	location := pgtest.URL(t)
	s, conn := open(t, location), pgtest.Connect(t, location)
	for n := range writes {
		if n == 5 {
			must(conn.Exec(t.Context(), "ANALYZE"))
		}
		must(addVersion(t.Context(), s, fmt.Sprint("source", n), registry.Schema{SHA256: fmt.Sprint(n)}))
	}
	s.Close() // a session reports its counts as it ends
	var inserted, scanned int
	for deadline := time.Now().Add(time.Minute); inserted < writes && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if err := conn.QueryRow(t.Context(), `SELECT min(n_tup_ins), sum(seq_tup_read) FROM pg_stat_user_tables
			WHERE schemaname = current_schema AND relname IN ('sources', 'schemas', 'versions')`).Scan(&inserted, &scanned); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, "rows inserted, and rows scanned", [2]int{writes, 0}, [2]int{inserted, scanned})
}
