// Package server is the registry's HTTP side. It holds what every request goes
// through, and the /v1 routes; the other faces are in packages below it.
package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"

	"schemaregistry/api"
	"schemaregistry/internal/registry"
	"schemaregistry/internal/server/confluent"
	"schemaregistry/internal/server/route"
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
	router   *chi.Mux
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
		registry: reg, config: config, router: chi.NewRouter(),
		metrics: newMetrics(reg), ids: newRequestIDs(), origins: http.NewCrossOriginProtection(),
	}
	s.faces = []route.Face{
		s.v1(),
		confluent.Face(reg),
	}
	for _, face := range s.faces {
		for _, r := range face.Routes {
			s.mount(face, r)
		}
	}
	s.router.NotFound(s.unrouted)
	s.router.MethodNotAllowed(s.unrouted)
	return s
}

func (s *Server) mount(face route.Face, r route.Route) {
	if r.Role == "" {
		panic(fmt.Sprintf("%s %s has no role", r.Method, r.Pattern))
	}
	handler := s.newEndpoint(face, r)
	s.router.Method(r.Method, r.Pattern, handler)
	if r.Method == http.MethodGet {
		s.router.Method(http.MethodHead, r.Pattern, handler)
	}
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

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// chi routes on RawPath, which net/url leaves empty where it could be derived.
	r.URL.RawPath = r.URL.EscapedPath()
	s.router.ServeHTTP(w, r)
}

// unrouted answers for a path or a method that no route has, in the format of the path's face.
func (s *Server) unrouted(w http.ResponseWriter, r *http.Request) {
	if s.reroute(w, r) {
		return
	}
	face := s.faces[0]
	for _, other := range s.faces {
		if slices.ContainsFunc(other.Prefixes, func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) }) {
			face = other
		}
	}
	allowed := slices.DeleteFunc(
		[]string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		func(method string) bool { return !s.router.Match(chi.NewRouteContext(), method, r.URL.RawPath) })
	problem := wire.NewProblem(http.StatusNotFound, api.CodeNotFound,
		"there is no route %s: /docs lists them, and a slash in a name is written %%2F", r.URL.RawPath)
	if len(allowed) > 0 {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		problem = wire.NewProblem(http.StatusMethodNotAllowed, api.CodeMethodNotAllowed,
			"%s takes %s, not %s", r.URL.RawPath, strings.Join(allowed, ", "), r.Method)
	}
	s.newEndpoint(face, route.Route{
		Method: "any", Pattern: "unknown", Role: route.Public,
		Handle: func(http.ResponseWriter, *http.Request) error { return problem },
	}).ServeHTTP(w, r)
}

// reroute serves a request again if a face spells its path another way.
func (s *Server) reroute(w http.ResponseWriter, r *http.Request) bool {
	for _, face := range s.faces {
		if face.Respell == nil {
			continue
		}
		if path := face.Respell(r.URL.RawPath); path != r.URL.RawPath {
			r.URL.RawPath = path
			r.URL.Path, _ = url.PathUnescape(path) // net/url encoded it
			chi.RouteContext(r.Context()).Reset()
			s.router.ServeHTTP(w, r)
			return true
		}
	}
	return false
}

// Waiting answers while there is no database yet to make a Server on.
func Waiting() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/healthz" {
			_ = getHealth(w, r)
			return
		}
		w.Header().Set("Retry-After", "1")
		writeProblem(w, r, wire.NewProblem(http.StatusServiceUnavailable, api.CodeUnavailable, "the server is waiting for its database: try again shortly"))
	})
}
