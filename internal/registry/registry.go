// Package registry holds the rules: what becomes a version, who may ask, and
// what the change log says. Every HTTP face calls these methods, and a Store
// only reads and writes their rows.
package registry

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"sync/atomic"
	"time"

	"schemaregistry/internal/cache"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/schema"
)

// Config tunes a Registry. Start from DefaultConfig.
type Config struct {
	SchemaLimits schema.Limits
	SampleLimits sample.Limits
	CacheBytes   int64
	// MaxInferences is how many samples may be read at once.
	MaxInferences int
	// AdminToken, if set, is accepted as an admin's token beside the stored ones.
	AdminToken string
	// Auth says when a request needs a token.
	Auth AuthPolicy
	Log  *slog.Logger
}

// DefaultConfig returns the settings of a server started without flags.
func DefaultConfig() Config {
	return Config{
		SchemaLimits:  schema.DefaultLimits,
		SampleLimits:  sample.DefaultLimits,
		CacheBytes:    256 << 20,
		MaxInferences: max(32, 2*runtime.GOMAXPROCS(0)),
		Log:           slog.New(slog.DiscardHandler),
	}
}

// Registry is safe for concurrent use, and any number of them may share a database.
type Registry struct {
	store      Store
	config     Config
	cache      *cache.Cache
	feed       *feed
	keys       *keyring
	inferences chan struct{}

	failingWebhooks atomic.Int64
}

// New returns a registry that is ready for requests. Until Follow runs, it
// sees other servers' writes only on a miss.
func New(ctx context.Context, store Store, config Config) (*Registry, error) {
	r := &Registry{
		store:      store,
		config:     config,
		cache:      cache.New(config.CacheBytes),
		keys:       newKeyring(store, config),
		inferences: make(chan struct{}, config.MaxInferences),
	}
	var err error
	if r.feed, err = newFeed(ctx, store, r.cache); err != nil {
		return nil, fmt.Errorf("read the change log: %w", err)
	}
	if err := r.keys.refresh.run(ctx); err != nil {
		return nil, fmt.Errorf("read the tokens: %w", err)
	}
	return r, nil
}

// SchemaLimits returns the limits on a schema's text.
func (r *Registry) SchemaLimits() schema.Limits { return r.config.SchemaLimits }

// SampleLimits returns the limits on a data file.
func (r *Registry) SampleLimits() sample.Limits { return r.config.SampleLimits }

// Health is a snapshot for monitoring.
type Health struct {
	// Degraded says that the database did not answer the last poll.
	Degraded   bool
	LastChange int64
	CacheBytes int64
	Inferences int
	// FailingWebhooks counts those, of the whole registry, whose last attempt failed.
	FailingWebhooks int64
}

// Health never waits for the database.
func (r *Registry) Health() Health {
	return Health{
		Degraded:        r.feed.degraded.Load(),
		LastChange:      r.feed.position(),
		CacheBytes:      r.cache.Size(),
		Inferences:      len(r.inferences),
		FailingWebhooks: r.failingWebhooks.Load(),
	}
}

// now is cut to what Postgres stores, so that a reply equals every later read.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
