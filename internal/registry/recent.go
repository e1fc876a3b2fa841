package registry

import "context"

// RecentChanges returns up to limit changes numbered below before, newest first,
// and the cursor from which Changes goes on without a gap. A before of 0 is
// the end of the log, and an empty source is any.
func (r *Registry) RecentChanges(ctx context.Context, source string, before int64, limit int) (events []Event, head int64, err error) {
	q := LogQuery{Before: before, Prefix: CallerOf(ctx).Prefix, Limit: limit}
	if source != "" {
		if err := admit(ctx, source); err != nil {
			return nil, 0, err
		}
		q.Sources = []string{source}
	}
	if head, err = r.feed.start(ctx, Now, true); err != nil {
		return nil, 0, err
	}
	if before == 0 || before > head {
		q.Before = head + 1
	}
	entries, _, err := r.store.Log(ctx, q)
	if err != nil {
		return nil, 0, err
	}
	events, err = decode(ctx, entries)
	return events, head, err
}
