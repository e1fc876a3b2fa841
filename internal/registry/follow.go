package registry

import (
	"context"
	"sync"
	"time"
)

const (
	// pollInterval bounds the lag where notifications are lost, as behind PgBouncer.
	pollInterval = time.Second
	// restInterval makes a burst of writes cost one notification and one read of the log.
	restInterval = 10 * time.Millisecond
)

// Follow keeps the cache, the tokens and the listeners in step with the
// database until ctx ends. Call it once.
func (r *Registry) Follow(ctx context.Context) {
	defer close(r.feed.stopped)
	var tasks sync.WaitGroup
	tasks.Go(func() { r.listen(ctx) })
	tasks.Go(func() { r.announce(ctx) })
	tasks.Go(func() { r.poll(ctx) })
	tasks.Go(func() {
		for sleep(ctx, pollInterval) {
			_ = r.keys.refresh.run(ctx) // poll reports a database that is away
		}
	})
	tasks.Wait()
}

func (r *Registry) poll(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	away := false
	for sleep(ctx, restInterval) {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-r.feed.notified:
		}
		err := r.Sync(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil && !away:
			r.config.Log.Error("the database is away; only cached reads are served", "error", err)
		case err == nil && away:
			r.config.Log.Info("the database is back")
		}
		away = err != nil
	}
}

// announce tells every server, this one too, of this server's writes. It runs
// outside their transactions, where a NOTIFY would make commits queue.
func (r *Registry) announce(ctx context.Context) {
	for sleep(ctx, restInterval) {
		select {
		case <-ctx.Done():
			return
		case <-r.feed.written:
		}
		signal(r.feed.notified)
		if err := r.store.Notify(ctx); err != nil {
			r.config.Log.Debug("could not notify the other servers, which will poll", "error", err)
		}
	}
}

func (r *Registry) listen(ctx context.Context) {
	for {
		err := r.store.Listen(ctx, func() { signal(r.feed.notified) })
		if !sleep(ctx, pollInterval) {
			return
		}
		r.config.Log.Debug("listening for changes again", "error", err)
	}
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
