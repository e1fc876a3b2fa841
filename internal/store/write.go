package store

import (
	"context"
	"time"

	"schemaregistry/internal/registry"
)

// Write implements registry.Store. On Postgres it takes two round trips: one
// to lock and read, one to store and commit.
func (s *Store) Write(ctx context.Context, target registry.Target, decide func(registry.Reader, *registry.State) (*registry.Mutation, error)) (schemaID int, err error) {
	tx, err := s.db.session(ctx, true)
	if err != nil {
		return 0, err
	}
	defer tx.release()

	state := &registry.State{}
	if err := tx.run(ctx, s.lock(target, state)...); err != nil {
		return 0, err
	}
	m, err := decide(reader{tx, s.db}, state)
	if err != nil || m == nil {
		return 0, err
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	// A client that leaves now must not cut the commit off, and its outcome with it.
	err = tx.run(context.WithoutCancel(ctx), append(apply(s.db, target.Source, m, &schemaID), sqlOf("COMMIT"))...)
	return schemaID, err
}

// lock takes the target's locks and then reads its state. Each statement sees
// all that was committed before it began, so the reads come after the wait.
func (s *Store) lock(target registry.Target, state *registry.State) []statement {
	statements := s.db.begin(target)
	if target.Source == "" {
		return append(statements, selectDefaults(&state.Defaults))
	}
	statements = append(statements,
		sqlOf(`INSERT INTO sources (name, created_at, updated_at) VALUES ($1, $2, $2) ON CONFLICT DO NOTHING`,
			target.Source, time.Now().UTC().Truncate(time.Microsecond)),
		sqlOf(`SELECT `+sourceColumns+`, label_terms, field_terms FROM sources WHERE name = $1`+s.db.lockSource(), target.Source).
			into(append(sourceFields(&state.Source), &state.Source.LabelTerms, &state.Source.FieldTerms)...),
		sqlOf(`SELECT compatibility, mode, normalize,
				EXISTS (SELECT 1 FROM consumer_sources WHERE source = $1 AND NOT writes),
				EXISTS (SELECT 1 FROM observed_fields WHERE source = $1),
				(SELECT coalesce(max(id), 0) FROM schemas)
			FROM registry`, target.Source).
			into(append(policyFields(&state.Defaults), &state.HasReaders, &state.HasObserved, &state.MaxSchemaID)...),
		selectVersion(&state.Latest, `v.source = $1`, target.Source),
	)
	if target.SHA256 != "" {
		statements = append(statements, selectVersion(&state.Twin, `v.source = $1 AND s.sha256 = $2`, target.Source, target.SHA256))
	}
	return statements
}

func apply(d dialect, source string, m *registry.Mutation, schemaID *int) (statements []statement) {
	add := func(more ...statement) { statements = append(statements, more...) }
	if m.Source != nil {
		add(updateSource(m.Source))
	}
	add(deleteVersions(source, m.Deleted, m.Purged)...)
	add(saveObserved(source, m.Observed, m.Forgotten)...)
	if m.Sample != nil {
		add(insertSample(source, m.Sample)...)
	}
	add(saveConsumers(m.Consumers, m.DeletedConsumers)...)
	if m.Entry == nil {
		return statements
	}

	// From here to the commit, the counter's row lock puts all writes in one
	// line. That orders the change log, and lets ids be counted without a race.
	add(d.queueForCounter()...)
	add(sqlOf(`UPDATE registry SET last_change = last_change + 1`))
	if m.Defaults != nil {
		add(updateDefaults(*m.Defaults))
	}
	number := 0
	if m.Version != nil {
		add(insertVersion(m.Version, schemaID)...)
		number = m.Version.Number
	}
	add(insertEntry(m.Entry, number))
	return statements
}
