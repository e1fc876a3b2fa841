package store

import (
	"context"
	"errors"
	"sync"
	"time"
)

// The change log's counter lets one transaction commit at a time, so Postgres
// cannot flush several at once. Writes that queue up share a transaction instead.
const (
	groupsAtOnce = 2 // one commits while the next reads and decides
	largestGroup = 32
	// groupPatience bounds the wait for a turn, so that a slow write holds up no later group.
	groupPatience = 10 * time.Millisecond
	// groupLockTimeout is how long all of a group wait for a source that another server holds.
	groupLockTimeout = 100 * time.Millisecond
)

var errLocked = errors.New("a lock was not granted in time")

// writeQueue gathers writes to different sources into groups.
type writeQueue struct {
	turns chan struct{}

	mu   sync.Mutex
	open *group         // waiting for its turn
	busy map[string]int // writes under way, by source
}

type group struct {
	writes []*write
	done   chan struct{}
}

func newWriteQueue() *writeQueue {
	return &writeQueue{turns: make(chan struct{}, groupsAtOnce), busy: map[string]int{}}
}

// run returns once commit has had w, alone or in a group. The first write of a group leads it.
func (q *writeQueue) run(w *write, commit func([]*write)) {
	g, leads := q.join(w)
	defer q.leave(w)
	if leads {
		q.lead(g, commit)
	} else if g != nil {
		<-g.done
	}
	if g == nil || w.retry {
		commit([]*write{w})
	}
}

func (q *writeQueue) lead(g *group, commit func([]*write)) {
	defer close(g.done)
	select {
	case q.turns <- struct{}{}:
		defer func() { <-q.turns }()
	case <-time.After(groupPatience):
	}
	commit(q.seal(g))
}

// join returns nil for a write that is likely to wait for a lock, as others would then too.
func (q *writeQueue) join(w *write) (g *group, leads bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.busy[w.Source]++; w.Source == "" || w.Exclusive || w.Consumers || q.busy[w.Source] > 1 {
		return nil, false
	}
	if leads = q.open == nil || len(q.open.writes) == largestGroup; leads {
		q.open = &group{done: make(chan struct{})}
	}
	q.open.writes = append(q.open.writes, w)
	return q.open, leads
}

func (q *writeQueue) seal(g *group) []*write {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == g {
		q.open = nil
	}
	return g.writes
}

func (q *writeQueue) leave(w *write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.busy[w.Source]--; q.busy[w.Source] == 0 {
		delete(q.busy, w.Source)
	}
}

// sharedSession is a group's transaction, which no one client's leaving may cut off.
type sharedSession struct {
	session
	err error // the first, which has ended the transaction for all
}

func (s *sharedSession) run(ctx context.Context, statements ...statement) error {
	if s.err == nil {
		s.err = s.session.run(context.WithoutCancel(ctx), statements...)
	}
	return s.err
}
