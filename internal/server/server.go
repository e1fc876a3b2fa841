// Package server is the registry's HTTP side. It holds what every request goes
// through, and the /v1 routes; the other faces are in packages below it.
package server

import (
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"schemaregistry/api"
	"schemaregistry/internal/registry"
	"schemaregistry/internal/server/confluent"
	"schemaregistry/internal/server/route"
	"schemaregistry/internal/server/ui"
	"schemaregistry/internal/wire"
)

// Config tunes a Server. The zero value works.
type Config struct {
	Log *slog.Logger
	// AllowedHosts are names, beside localhost, by which a server without
	// tokens may be reached on loopback.
	AllowedHosts []string
	// ClientTimeout is how long a client may take over 16 KiB of a request or a reply.
	ClientTimeout time.Duration
	// CheckWebhookURL, if set, refuses a new webhook that could never be delivered.
	CheckWebhookURL func(url string) error
}

// Server is an http.Handler.
type Server struct {
	registry *registry.Registry
	config   Config
	router   *router
	faces    []route.Face
	metrics  *metrics
	ids      requestIDs
	origins  *http.CrossOriginProtection
	draining atomic.Bool
}

// New returns the handler of every route.
func New(reg *registry.Registry, config Config) *Server {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	if config.ClientTimeout == 0 {
		config.ClientTimeout = 30 * time.Second
	}
	s := &Server{
		registry: reg, config: config, router: newRouter(),
		metrics: newMetrics(reg), ids: newRequestIDs(), origins: http.NewCrossOriginProtection(),
	}
	s.faces = []route.Face{
		s.v1(),
		confluent.Face(reg),
		ui.Face(reg),
	}
	for _, face := range s.faces {
		for _, r := range face.Routes {
			s.router.add(s.newEndpoint(face, r))
		}
	}
	return s
}

// Routes lists the routes of every face.
func (s *Server) Routes() (all []route.Route) {
	for _, face := range s.faces {
		all = append(all, face.Routes...)
	}
	return all
}

// Drain makes /readyz fail, so that a load balancer sends no more requests.
func (s *Server) Drain() { s.draining.Store(true) }

// Waiting answers while there is no database yet to make a Server on.
func Waiting() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/healthz" {
			_ = getHealth(w, r)
			return
		}
		w.Header().Set("Retry-After", "1")
		face := faceOf(r.URL.Path, route.Face{Fail: writeProblem}, confluent.Errors)
		face.Fail(w, r, wire.NewProblem(http.StatusServiceUnavailable, api.CodeUnavailable, "the server is waiting for its database: try again shortly"))
	})
}
