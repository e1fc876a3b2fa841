package store

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"schemaregistry/internal/registry"
)

// heldQueue records the groups of a queue, none of which ends until it is released.
type heldQueue struct {
	*writeQueue
	release chan struct{}
	seen    sync.Mutex
	groups  []string
}

func withHeldQueue(t *testing.T, test func(q *heldQueue, want func(groups ...string))) {
	synctest.Test(t, func(t *testing.T) {
		q := &heldQueue{writeQueue: newWriteQueue(), release: make(chan struct{})}
		defer close(q.release)
		test(q, func(groups ...string) {
			t.Helper()
			synctest.Wait()
			q.seen.Lock()
			defer q.seen.Unlock()
			if !slices.Equal(groups, q.groups) {
				t.Errorf("groups are %q, want %q", q.groups, groups)
			}
		})
	})
}

func (q *heldQueue) start(target registry.Target) {
	go q.run(&write{Target: target}, func(writes []*write) {
		var sources []string
		for _, w := range writes {
			sources = append(sources, w.Source)
			w.retry = slices.ContainsFunc(writes, func(w *write) bool { return w.Source == "locked" })
		}
		q.seen.Lock()
		q.groups = append(q.groups, strings.Join(sources, ""))
		q.seen.Unlock()
		<-q.release
	})
	synctest.Wait()
}

func (q *heldQueue) write(sources ...string) {
	for _, source := range sources {
		q.start(registry.Target{Source: source})
	}
}

func TestOnlyWritesThatMustWaitAreGrouped(t *testing.T) {
	withHeldQueue(t, func(q *heldQueue, want func(...string)) {
		q.write("a", "b", "c", "d")
		want("a", "b")
		q.release <- struct{}{}
		want("a", "b", "cd")
	})
}

func TestSlowGroupsHoldUpNoLaterOne(t *testing.T) {
	withHeldQueue(t, func(q *heldQueue, want func(...string)) {
		q.write("a", "b", "c", "d")
		time.Sleep(groupPatience)
		want("a", "b", "cd")
	})
}

func TestAWriteThatWouldWaitForALockGoesAlone(t *testing.T) {
	withHeldQueue(t, func(q *heldQueue, want func(...string)) {
		q.write("a", "b", "c", "a", "c")
		q.start(registry.Target{Source: "x", Exclusive: true})
		q.start(registry.Target{Consumers: true})
		q.write("d")
		time.Sleep(groupPatience)
		want("a", "b", "a", "c", "x", "", "cd")
	})
}

func TestAFullGroupTakesNoMore(t *testing.T) {
	withHeldQueue(t, func(q *heldQueue, want func(...string)) {
		q.write("a", "b")
		var full []string
		for n := range largestGroup {
			full = append(full, strconv.Itoa(n))
		}
		q.write(full...)
		time.Sleep(groupPatience / 2)
		q.write("z")
		time.Sleep(groupPatience)
		want("a", "b", strings.Join(full, ""), "z")
	})
}

func TestTheWritesOfABrokenGroupGoOnAlone(t *testing.T) {
	withHeldQueue(t, func(q *heldQueue, want func(...string)) {
		q.write("a", "b", "c", "locked")
		time.Sleep(groupPatience)
		want("a", "b", "clocked")
		for range 3 {
			q.release <- struct{}{}
		}
		synctest.Wait()
		q.seen.Lock()
		slices.Sort(q.groups[3:]) // they race
		q.seen.Unlock()
		want("a", "b", "clocked", "c", "locked")
	})
}
