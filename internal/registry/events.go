package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// EventType is the kind of a change.
type EventType string

// The kinds of change. SettingsUpdated has no source.
const (
	VersionCreated  EventType = "registry.version.created"
	VersionDeleted  EventType = "registry.version.deleted"
	VersionsPurged  EventType = "registry.version.purged"
	SourceObserved  EventType = "registry.source.observed"
	SourceUpdated   EventType = "registry.source.updated"
	SourceDeleted   EventType = "registry.source.deleted"
	SettingsUpdated EventType = "registry.settings.updated"
)

// LogEntry is a change as it is stored. Sequence numbers have no gaps, and
// entries become visible in their order.
type LogEntry struct {
	Sequence int64
	Type     EventType
	Source   string
	// SchemaID is that of the version created, if any; the store gives it.
	SchemaID int
	// Details is the JSON of a Details.
	Details []byte
	At      time.Time
	By      string
}

// Details is the part of a change that depends on its type. Its JSON is stored.
type Details struct {
	Version  int   `json:"version,omitempty"`
	Versions []int `json:"versions,omitempty"`
	Effect
}

// LogQuery selects up to Limit entries past After.
type LogQuery struct {
	After int64
	// Before, if it is set, selects the entries below it, newest first.
	Before int64
	// Sources, if there are any, and Prefix both limit the entries.
	Sources []string
	Prefix  string
	Limit   int
}

func (q LogQuery) matches(e LogEntry) bool {
	return (len(q.Sources) == 0 || slices.Contains(q.Sources, e.Source)) && Caller{Prefix: q.Prefix}.Sees(e.Source)
}

// Event is a change, decoded.
type Event struct {
	Sequence int64
	Type     EventType
	Source   string
	SchemaID int
	At       time.Time
	By       string
	Details
}

// Now is the cursor at the end of the change log.
const Now int64 = -1

// ChangeQuery asks for up to Limit changes past the cursor After.
type ChangeQuery struct {
	After int64
	// Sources limits the changes to these, if there are any.
	Sources []string
	Limit   int
	// Wait is how long to wait while there are none.
	Wait time.Duration
}

const maxSourceFilters = 100

// Changes returns changes in order, and the cursor to go on from, which also
// moves over those filtered out. Waiting costs no database query, and ends
// early, with no error, when the registry stops following the log.
func (r *Registry) Changes(ctx context.Context, q ChangeQuery) (events []Event, next int64, err error) {
	if len(q.Sources) > maxSourceFilters {
		return nil, 0, invalid("source", "at most %d sources can be named", maxSourceFilters)
	}
	for _, source := range q.Sources {
		if err := admit(ctx, source); err != nil {
			return nil, 0, err
		}
	}
	if next, err = r.feed.start(ctx, q.After, q.Wait == 0); err != nil {
		return nil, 0, err
	}
	timeout := time.NewTimer(q.Wait)
	defer timeout.Stop()
	for {
		grown := r.feed.grown()
		var entries []LogEntry
		entries, next, err = r.feed.read(ctx, LogQuery{After: next, Sources: q.Sources, Prefix: CallerOf(ctx).Prefix, Limit: q.Limit})
		if err != nil {
			return nil, 0, err
		}
		if len(entries) > 0 {
			events, err = decode(ctx, entries)
			return events, next, err
		}
		select {
		case <-grown:
		case <-timeout.C:
			return nil, next, nil
		case <-r.feed.stopped:
			return nil, next, nil
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		}
	}
}

// Stopped is closed when the registry no longer follows the change log, so that streams can end.
func (r *Registry) Stopped() <-chan struct{} { return r.feed.stopped }

func decode(ctx context.Context, entries []LogEntry) ([]Event, error) {
	events := make([]Event, len(entries))
	for i, e := range entries {
		events[i] = Event{Sequence: e.Sequence, Type: e.Type, Source: e.Source, SchemaID: e.SchemaID, At: e.At, By: e.By}
		if err := json.Unmarshal(e.Details, &events[i].Details); err != nil {
			return nil, fmt.Errorf("decode change %d: %w", e.Sequence, err)
		}
		events[i].Impact = visibleImpact(ctx, events[i].Impact)
	}
	return events, nil
}
