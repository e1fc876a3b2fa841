package registry

import (
	"context"
	"sync"
	"sync/atomic"

	"schemaregistry/internal/cache"
)

// The tail's bounds. A listener further behind reads the database.
const (
	tailEntries = 1000
	tailBytes   = 8 << 20
)

// feed follows the change log once for the whole server. It drops from the
// cache what each change outdates, and keeps the log's tail for listeners.
type feed struct {
	store Store
	cache *cache.Cache
	// catchUp reads the log to its end.
	catchUp  *sharedTask
	degraded atomic.Bool
	// writes counts this server's changes, and writesRead those that the tail is sure to have.
	writes, writesRead atomic.Int64
	// written and notified wake the follower; stopped is closed when it ends.
	written, notified, stopped chan struct{}

	mu sync.RWMutex
	// tail has no gaps and ends at head.
	tail     []LogEntry
	tailSize int
	head     int64
	growth   chan struct{}
}

func newFeed(ctx context.Context, store Store, c *cache.Cache) (*feed, error) {
	f := &feed{
		store: store, cache: c, growth: make(chan struct{}),
		written: make(chan struct{}, 1), notified: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
	f.catchUp = newSharedTask(f.readToEnd)
	var err error
	_, f.head, err = store.Log(ctx, LogQuery{})
	return f, err
}

// Sync returns once reads show every write that any server committed before the call.
func (r *Registry) Sync(ctx context.Context) error { return r.feed.catchUp.run(ctx) }

// wrote makes this server's own write show at once.
func (f *feed) wrote(e LogEntry) {
	f.invalidate(e)
	f.writes.Add(1)
	signal(f.written)
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (f *feed) invalidate(e LogEntry) {
	if e.Type == VersionsPurged {
		f.cache.Forget(schemaScope)
	}
	f.cache.Forget(e.Source)
}

func (f *feed) readToEnd(ctx context.Context) error {
	after, writes := f.position(), f.writes.Load()
	entries, head, err := f.store.Log(ctx, LogQuery{After: after, Limit: tailEntries})
	if f.degraded.Store(err != nil); err != nil {
		return err
	}
	if head != after {
		f.advance(after, entries, head)
	}
	f.writesRead.Store(writes)
	return nil
}

func (f *feed) advance(after int64, entries []LogEntry, head int64) {
	// Far behind, or the database was restored: start afresh from its head.
	lost := after+int64(len(entries)) != head
	if lost {
		f.cache.Clear()
		entries = nil
	}
	for _, e := range entries {
		f.invalidate(e)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if lost {
		f.tail, f.tailSize = nil, 0
	}
	f.extendTail(entries)
	f.head = head
	close(f.growth)
	f.growth = make(chan struct{})
}

func (f *feed) extendTail(entries []LogEntry) {
	f.tail = append(f.tail, entries...)
	for _, e := range entries {
		f.tailSize += len(e.Details)
	}
	for len(f.tail) > tailEntries || len(f.tail) > 1 && f.tailSize > tailBytes {
		f.tailSize -= len(f.tail[0].Details)
		f.tail[0] = LogEntry{}
		f.tail = f.tail[1:]
	}
}

func (f *feed) position() int64 {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.head
}

// grown returns a channel that is closed when the head next moves.
func (f *feed) grown() <-chan struct{} {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.growth
}

// start turns a client's cursor into a position. It asks the database only if
// the answer must be exact, or the tail is known not to be enough.
func (f *feed) start(ctx context.Context, after int64, exact bool) (int64, error) {
	if exact || after == Now || after > f.position() || f.writes.Load() > f.writesRead.Load() || f.degraded.Load() {
		if err := f.catchUp.run(ctx); err != nil {
			return 0, err
		}
	}
	head := f.position()
	if after == Now {
		return head, nil
	}
	if after > head {
		return 0, &CursorError{After: after, Head: head}
	}
	return after, nil
}

// read returns entries and the position to go on from.
func (f *feed) read(ctx context.Context, q LogQuery) (entries []LogEntry, next int64, err error) {
	entries, next, ok := f.readTail(q)
	if !ok {
		if entries, next, err = f.store.Log(ctx, q); err != nil {
			return nil, 0, err
		}
		// Whoever is told of a change may read it next, so the cache must know of it first.
		if next > f.position() {
			if err := f.catchUp.run(ctx); err != nil {
				return nil, 0, err
			}
		}
	}
	if len(entries) == q.Limit {
		next = entries[len(entries)-1].Sequence
	}
	return entries, next, nil
}

func (f *feed) readTail(q LogQuery) (entries []LogEntry, head int64, ok bool) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	unread := max(0, f.head-q.After)
	if unread > int64(len(f.tail)) {
		return nil, 0, false
	}
	for _, e := range f.tail[len(f.tail)-int(unread):] {
		if len(entries) < q.Limit && q.matches(e) {
			entries = append(entries, e)
		}
	}
	return entries, f.head, true
}
