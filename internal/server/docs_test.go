package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"schemaregistry/internal/server/route"
)

func TestTheServedDocumentIsValidWithItsExamples(t *testing.T) {
	s := start(t)
	served, err := openapi3.NewLoader().LoadFromData([]byte(s.call(200, "GET /openapi.json", "").Body))
	if err != nil {
		t.Fatal(err)
	}
	if err := served.Validate(t.Context()); err != nil {
		t.Error(err)
	}
	equal(t, "paths", document().Paths.InMatchingOrder(), served.Paths.InMatchingOrder())
}

func TestTheDocumentListsEveryRouteWithItsRole(t *testing.T) {
	var served, listed []string
	for _, r := range start(t).Handler.Routes() {
		// Pages are for people, and a trailing slash is another spelling of a route.
		if !strings.HasPrefix(r.Pattern, "/ui") && !strings.HasPrefix(r.Pattern, "/docs") && (r.Pattern == "/" || !strings.HasSuffix(r.Pattern, "/")) {
			served = append(served, fmt.Sprint(r.Method, " ", r.Pattern, " ", r.Role))
		}
	}
	for path, item := range document().Paths.Map() {
		for method, operation := range item.Operations() {
			role, ok := operation.Extensions["x-role"]
			if !ok {
				role = route.Public
			}
			listed = append(listed, fmt.Sprint(method, " ", path, " ", role))
		}
	}
	slices.Sort(served)
	slices.Sort(listed)
	equal(t, "routes in the document", served, listed)
}

func TestEveryBodyInTheDocumentHasAnExample(t *testing.T) {
	for path, item := range document().Paths.Map() {
		for method, operation := range item.Operations() {
			var bodies []openapi3.Content
			if operation.RequestBody != nil {
				bodies = append(bodies, operation.RequestBody.Value.Content)
			}
			for _, response := range operation.Responses.Map() {
				bodies = append(bodies, response.Value.Content)
			}
			for _, body := range bodies {
				shown := len(body) == 0
				for _, media := range body {
					shown = shown || media.Example != nil
				}
				if !shown {
					t.Errorf("%s %s has a body without an example", method, path)
				}
			}
		}
	}
}

func TestTheExplorerIsServedFromTheBinary(t *testing.T) {
	s := start(t)
	page := s.call(200, "GET /docs", "").Body
	_, rest, _ := strings.Cut(page, `<script src="`)
	script, _, _ := strings.Cut(rest, `"`)
	if !strings.HasPrefix(script, "/docs/") || strings.Contains(page, `="http`) {
		t.Fatalf("the page loads something from elsewhere:\n%s", page)
	}
	s.call(200, "GET "+script, "")
}
