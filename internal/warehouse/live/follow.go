package live

import (
	"context"
	"errors"
	"time"

	"schemaregistry/internal/warehouse"
)

// Feed is a source's side of Follow. An error that may pass is an *AwayError.
type Feed interface {
	// Request returns what the table should be now.
	Request(ctx context.Context) (warehouse.Request, error)
	// Wait returns when the source may have changed since Request was last called.
	Wait(ctx context.Context) error
}

// AwayError is a Feed that cannot be reached for now.
type AwayError struct {
	Err error
}

func (e *AwayError) Error() string { return e.Err.Error() }
func (e *AwayError) Unwrap() error { return e.Err }

// Follow applies the feed's request, and again after each change, until ctx ends
// or a plan is refused. It outlasts a locked table and a registry or database
// that is away. It keeps no state: after a restart, the table says where it was.
func (db *DB) Follow(ctx context.Context, feed Feed, o Options) error {
	const firstPause = 250 * time.Millisecond
	pause := backoff{next: firstPause}
	for {
		r, err := feed.Request(ctx)
		passing := isAway(err)
		if err == nil {
			_, err = db.Apply(ctx, r, o)
			passing = err != nil && db.engine.classify(err) != refused
		}
		if err == nil {
			pause.next = firstPause
			err = feed.Wait(ctx)
			passing = isAway(err)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case passing:
			err = pause.wait(ctx, err, o.OnRetry)
		}
		if err != nil {
			return err
		}
	}
}

func isAway(err error) bool {
	var away *AwayError
	return errors.As(err, &away)
}
