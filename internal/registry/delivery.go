package registry

import (
	"context"
	"slices"
	"time"

	"schemaregistry/internal/impact"
)

// Delivery is how far a webhook has come.
type Delivery struct {
	// LastChange is the cursor: all up to it was delivered or filtered out.
	LastChange int64
	// Failures counts the attempts since the last success.
	Failures                 int
	LastError                string
	AttemptedAt, DeliveredAt *time.Time
}

// Backlog is a hook that has not come to the end of the change log.
type Backlog struct {
	ID string
	// Free says that no lease on it runs.
	Free, Failing bool
}

// LogGrown returns a channel that is closed when this server next learns of a change.
func (r *Registry) LogGrown() <-chan struct{} { return r.feed.grown() }

// DueWebhooks returns the IDs of the hooks that are behind the log and free to lease.
func (r *Registry) DueWebhooks(ctx context.Context) (due []string, err error) {
	backlogs, err := r.store.Backlogs(ctx)
	if err != nil {
		return nil, err
	}
	var failing int64
	for _, b := range backlogs {
		if b.Free {
			due = append(due, b.ID)
		}
		if b.Failing {
			failing++
		}
	}
	r.failingWebhooks.Store(failing)
	return due, nil
}

// LeaseWebhook keeps a hook for holder during the term, which runs on the
// database's clock. It returns false if the hook is no longer due.
func (r *Registry) LeaseWebhook(ctx context.Context, id, holder string, term time.Duration) (Webhook, bool, error) {
	return r.store.LeaseWebhook(ctx, id, holder, term)
}

// SaveDelivery records a hook's progress and starts a new term; one of 0 frees
// the hook. It returns false if the hook was deleted, or has another holder.
func (r *Registry) SaveDelivery(ctx context.Context, id, holder string, d Delivery, term time.Duration) (bool, error) {
	return r.store.SaveDelivery(ctx, id, holder, d, term)
}

// WebhookChanges reads up to limit changes past a hook's cursor. It returns
// those that pass the hook's filters, and the cursor after them all.
func (r *Registry) WebhookChanges(ctx context.Context, hook Webhook, limit int) (wanted []Event, next int64, err error) {
	// A failing hook will likely fail again, and needs no more than its first change.
	if hook.Failures > 0 {
		limit = 1
	}
	events, next, err := r.Changes(ctx, ChangeQuery{After: hook.LastChange, Sources: hook.Sources, Limit: limit})
	if err != nil {
		return nil, 0, err
	}
	owners := map[string]string{"": ""}
	for _, e := range events {
		if _, known := owners[e.Source]; !known && hook.Owner != "" {
			if owners[e.Source], err = r.sourceOwner(ctx, e.Source); err != nil {
				return nil, 0, err
			}
		}
		if hook.wants(e, owners[e.Source]) {
			wanted = append(wanted, e)
		}
	}
	return wanted, next, nil
}

// sourceOwner also knows that of a deleted source, who should hear of the deletion.
func (r *Registry) sourceOwner(ctx context.Context, name string) (string, error) {
	found, err := r.store.Sources(ctx, SourceQuery{Name: name, Deleted: true})
	if err != nil || len(found) == 0 {
		return "", err
	}
	return found[0].Owner, nil
}

// wants applies the filters on owner and severity. For a source's owner every
// consumer that is hit counts; for any other, only its own.
func (h Webhook) wants(e Event, sourceOwner string) bool {
	everyHit := h.Owner == "" || h.Owner == sourceOwner
	return everyHit && h.MinSeverity == "" || slices.ContainsFunc(e.Impact, func(hit impact.Impact) bool {
		return (everyHit || hit.Owner == h.Owner) && hit.Severity.AtLeast(h.MinSeverity)
	})
}
