package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"schemaregistry/internal/registry"
)

// write is one call of Write.
type write struct {
	registry.Target
	ctx    context.Context
	decide func(registry.Reader, *registry.State) (*registry.Mutation, error)

	state     registry.State
	newSource bool // its row was inserted to have something to lock
	retry     bool // its group broke up before anything was decided
	mutation  *registry.Mutation
	schemaID  int
	err       error
}

// errAbandoned is a write's result until it has another, and stays if one of its group panics.
var errAbandoned = errors.New("the write's transaction was abandoned")

// Write implements registry.Store. On Postgres it takes two round trips: one
// to lock and read, one to store and commit.
func (s *Store) Write(ctx context.Context, target registry.Target, decide func(registry.Reader, *registry.State) (*registry.Mutation, error)) (schemaID int, err error) {
	w := &write{Target: target, ctx: ctx, decide: decide}
	s.queue.run(w, s.writeTogether)
	return w.schemaID, w.err
}

func (s *Store) writeTogether(writes []*write) {
	for _, w := range writes {
		w.state, w.newSource, w.err = registry.State{}, false, errAbandoned
	}
	err := s.transact(writes)
	for _, w := range writes {
		if errors.Is(w.err, errAbandoned) {
			w.err = err
		}
	}
}

// transact settles the writes that store nothing, and returns the result of the rest.
func (s *Store) transact(writes []*write) error {
	ctx, shared := writes[0].ctx, len(writes) > 1
	if shared {
		ctx = context.WithoutCancel(ctx)
	}
	tx, err := s.db.session(ctx, true)
	if err != nil {
		return err
	}
	defer tx.release()
	if shared {
		tx = &sharedSession{session: tx}
	}

	// Locks taken in one order cannot deadlock.
	slices.SortFunc(writes, func(a, b *write) int { return strings.Compare(a.Source, b.Source) })
	var locks []statement
	for _, w := range writes {
		locks = append(locks, w.lock(s.db)...)
	}
	if shared {
		locks = s.db.waitingAtMost(groupLockTimeout, locks)
	}
	if err := tx.run(ctx, append(s.db.begin(writes[0].Target), locks...)...); err != nil {
		for _, w := range writes {
			w.retry = shared && errors.Is(err, errLocked)
		}
		return err
	}

	stores, newIDs := false, 0
	for _, w := range writes {
		w.state.MaxSchemaID += newIDs
		m, err := w.decide(reader{tx, s.db}, &w.state)
		if err == nil && m != nil {
			err = w.ctx.Err()
		}
		if err != nil || m == nil {
			w.err = err
			continue
		}
		if w.mutation, stores = m, true; m.Version != nil {
			newIDs++
		}
	}
	if !stores {
		return nil
	}
	// A client that leaves now must not cut the commit off, and its outcome with it.
	return tx.run(context.WithoutCancel(ctx), commit(s.db, writes)...)
}

// lock takes the source's lock and then reads its state. Each statement sees
// all that was committed before it began, so the reads come after the wait.
func (w *write) lock(d dialect) []statement {
	state := &w.state
	if w.Source == "" {
		return []statement{selectDefaults(&state.Defaults)}
	}
	statements := []statement{
		sqlOf(`INSERT INTO sources (name, created_at, updated_at) VALUES ($1, $2, $2) ON CONFLICT DO NOTHING RETURNING true`,
			w.Source, time.Now().UTC().Truncate(time.Microsecond)).into(&w.newSource),
		sqlOf(`SELECT `+sourceColumns+`, label_terms, field_terms FROM sources WHERE name = $1`+d.lockSource(), w.Source).
			into(append(sourceFields(&state.Source), &state.Source.LabelTerms, &state.Source.FieldTerms)...),
		sqlOf(`SELECT compatibility, mode, normalize,
				EXISTS (SELECT 1 FROM consumer_sources WHERE source = $1 AND NOT writes),
				EXISTS (SELECT 1 FROM observed_fields WHERE source = $1),
				(SELECT coalesce(max(id), 0) FROM schemas)
			FROM registry`, w.Source).
			into(append(policyFields(&state.Defaults), &state.HasReaders, &state.HasObserved, &state.MaxSchemaID)...),
		selectVersion(&state.Latest, `v.source = $1`, w.Source),
	}
	if w.SHA256 != "" {
		statements = append(statements, selectVersion(&state.Twin, `v.source = $1 AND s.sha256 = $2`, w.Source, w.SHA256))
	}
	return statements
}

func commit(d dialect, writes []*write) (statements []statement) {
	var logged []*write
	for _, w := range writes {
		statements = append(statements, w.ownRows()...)
		if w.mutation != nil && w.mutation.Entry != nil {
			logged = append(logged, w)
		}
	}
	if len(logged) > 0 {
		// From here to the commit, the counter's row lock puts all writes in one
		// line. That orders the change log, and lets ids be counted without a race.
		statements = append(statements, d.queueForCounter()...)
		statements = append(statements, sqlOf(`UPDATE registry SET last_change = last_change + $1`, len(logged)))
	}
	for i, w := range logged {
		statements = append(statements, w.countedRows(len(logged)-1-i)...)
	}
	return append(statements, sqlOf("COMMIT"))
}

// ownRows stores what the source's lock is enough for.
func (w *write) ownRows() (statements []statement) {
	m := w.mutation
	switch {
	case m == nil && w.newSource:
		return []statement{sqlOf(`DELETE FROM sources WHERE name = $1`, w.Source)}
	case m == nil:
		return nil
	case m.Source != nil:
		statements = append(statements, updateSource(m.Source))
	}
	statements = slices.Concat(statements, deleteVersions(w.Source, m.Deleted, m.Purged), saveObserved(w.Source, m.Observed, m.Forgotten))
	if m.Sample != nil {
		statements = append(statements, insertSample(w.Source, m.Sample)...)
	}
	return append(statements, saveConsumers(m.Consumers, m.DeletedConsumers)...)
}

// countedRows stores what needs the counter's lock. So many of the group's changes come later.
func (w *write) countedRows(later int) (statements []statement) {
	m, number := w.mutation, 0
	if m.Defaults != nil {
		statements = append(statements, updateDefaults(*m.Defaults))
	}
	if m.Version != nil {
		statements, number = append(statements, insertVersion(m.Version, &w.schemaID)...), m.Version.Number
	}
	return append(statements, insertEntry(m.Entry, number, later))
}
