package server

import (
	"net/http"

	"schemaregistry/api"
	"schemaregistry/internal/wire"
)

func getHealth(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, api.Health{Status: "ok"})
}

// getReadiness stays 200 while the database is away: every server would leave
// the load balancer at once, and take the cached reads with it.
func (s *Server) getReadiness(w http.ResponseWriter, r *http.Request) error {
	switch {
	case s.draining.Load():
		return wire.NewProblem(http.StatusServiceUnavailable, api.CodeUnavailable, "the server is shutting down")
	case s.registry.Health().Degraded:
		return writeJSON(w, http.StatusOK, api.Health{Status: "degraded"})
	}
	return getHealth(w, r)
}
