package registry

import (
	"context"
	"sync"
	"time"
)

// sharedTaskTimeout is how long a silent database takes to count as away.
const sharedTaskTimeout = 5 * time.Second

// sharedTask lets any number of callers share runs of one function. Unlike
// with singleflight, a caller never gets a run that began before its call, so
// the result is never older than the question.
type sharedTask struct {
	do func(context.Context) error

	mu      sync.Mutex
	running bool
	next    *taskRun
}

type taskRun struct {
	done chan struct{}
	err  error
}

func newSharedTask(do func(context.Context) error) *sharedTask { return &sharedTask{do: do} }

func (t *sharedTask) run(ctx context.Context) error {
	t.mu.Lock()
	if t.next == nil {
		t.next = &taskRun{done: make(chan struct{})}
	}
	run := t.next
	if !t.running {
		t.running = true
		go t.work()
	}
	t.mu.Unlock()

	select {
	case <-run.done:
		return run.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *sharedTask) work() {
	for {
		t.mu.Lock()
		run := t.next
		t.next, t.running = nil, run != nil
		t.mu.Unlock()
		if run == nil {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), sharedTaskTimeout)
		run.err = t.do(ctx)
		cancel()
		close(run.done)
	}
}
