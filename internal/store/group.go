package store

import (
	"context"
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
)

// writeQueue gathers writes to different sources into groups.
type writeQueue struct {
	turns chan struct{}

	mu   sync.Mutex
	open *group          // waiting for its turn
	busy map[string]bool // the sources that are in a group
}

type group struct {
	writes []*write
	done   chan struct{}
}

func newWriteQueue() *writeQueue {
	return &writeQueue{turns: make(chan struct{}, groupsAtOnce), busy: map[string]bool{}}
}

// run returns once commit has had w, alone or in a group. The first write of a group leads it.
func (q *writeQueue) run(w *write, commit func([]*write)) {
	g, leads := q.join(w)
	switch {
	case g == nil:
		commit([]*write{w})
	case leads:
		defer q.finish(g)
		select {
		case q.turns <- struct{}{}:
			defer func() { <-q.turns }()
		case <-time.After(groupPatience):
		}
		commit(q.seal(g))
	default:
		<-g.done
	}
}

// join returns nil for a write that is likely to wait for a lock, as others would then too.
func (q *writeQueue) join(w *write) (g *group, leads bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if w.Source == "" || w.Exclusive || w.Consumers || q.busy[w.Source] {
		return nil, false
	}
	if leads = q.open == nil || len(q.open.writes) == largestGroup; leads {
		q.open = &group{done: make(chan struct{})}
	}
	q.open.writes, q.busy[w.Source] = append(q.open.writes, w), true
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

func (q *writeQueue) finish(g *group) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, w := range g.writes {
		delete(q.busy, w.Source)
	}
	close(g.done)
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
