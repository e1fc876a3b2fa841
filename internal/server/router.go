package server

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"schemaregistry/api"
	"schemaregistry/internal/server/route"
	"schemaregistry/internal/wire"
)

// router asks chi only which pattern matches. Letting chi serve would copy
// every request to carry its parameters, which is half the work of a warm read.
type router struct {
	patterns  *chi.Mux
	endpoints map[[2]string]*endpoint // by method and pattern
	scratch   sync.Pool
}

func newRouter() *router {
	return &router{
		patterns: chi.NewRouter(), endpoints: map[[2]string]*endpoint{},
		scratch: sync.Pool{New: func() any { return chi.NewRouteContext() }},
	}
}

func (rt *router) add(e *endpoint) {
	if e.route.Role == "" {
		panic(fmt.Sprintf("%s %s has no role", e.route.Method, e.route.Pattern))
	}
	rt.patterns.Method(e.route.Method, e.route.Pattern, e)
	rt.endpoints[[2]string{e.route.Method, e.route.Pattern}] = e
}

// find returns nil if no route has the method and the encoded path.
func (rt *router) find(method, path string) *endpoint {
	if method == http.MethodHead {
		method = http.MethodGet
	}
	scratch := rt.scratch.Get().(*chi.Context)
	defer rt.scratch.Put(scratch)
	scratch.Reset()
	return rt.endpoints[[2]string{method, rt.patterns.Find(scratch, method, path)}]
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// route.Param reads RawPath, which net/url leaves empty where it could be derived.
	r.URL.RawPath = r.URL.EscapedPath()
	e := s.router.find(r.Method, r.URL.RawPath)
	if e == nil && s.respell(r.URL) {
		e = s.router.find(r.Method, r.URL.RawPath)
	}
	if e == nil {
		e = s.unrouted(w, r)
	}
	r.Pattern = e.route.Pattern
	e.ServeHTTP(w, r)
}

// respell changes a path that a face spells another way.
func (s *Server) respell(u *url.URL) bool {
	for _, face := range s.faces {
		if face.Respell == nil {
			continue
		}
		if path := face.Respell(u.RawPath); path != u.RawPath {
			u.RawPath = path
			u.Path, _ = url.PathUnescape(path) // net/url encoded it
			return true
		}
	}
	return false
}

// unrouted answers for a path or a method that no route has, in the format of the path's face.
func (s *Server) unrouted(w http.ResponseWriter, r *http.Request) *endpoint {
	allowed := slices.DeleteFunc(
		[]string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete},
		func(method string) bool { return s.router.find(method, r.URL.RawPath) == nil })
	problem := wire.NewProblem(http.StatusNotFound, api.CodeNotFound,
		"there is no route %s: /docs lists them, and a slash in a name is written %%2F", r.URL.RawPath)
	if len(allowed) > 0 {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		problem = wire.NewProblem(http.StatusMethodNotAllowed, api.CodeMethodNotAllowed,
			"%s takes %s, not %s", r.URL.RawPath, strings.Join(allowed, ", "), r.Method)
	}
	return s.newEndpoint(faceOf(r.URL.Path, s.faces...), route.Route{
		Method: "any", Pattern: "unknown", Role: route.Public,
		Handle: func(http.ResponseWriter, *http.Request) error { return problem },
	})
}

// faceOf returns the face that a path lies under, and else the first.
func faceOf(path string, faces ...route.Face) route.Face {
	for _, face := range faces {
		if slices.ContainsFunc(face.Prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			return face
		}
	}
	return faces[0]
}
