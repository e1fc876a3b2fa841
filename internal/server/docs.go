package server

import (
	"net/http"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/swaggest/swgui"
	"github.com/swaggest/swgui/v5emb"

	"schemaregistry/api"
	"schemaregistry/internal/server/route"
)

var openAPIJSON = sync.OnceValues(func() ([]byte, error) { return yaml.YAMLToJSON([]byte(api.Document)) })

func getOpenAPI(w http.ResponseWriter, _ *http.Request) error {
	document, err := openAPIJSON()
	if err == nil {
		route.Write(w, http.StatusOK, jsonType, document)
	}
	return err
}

// explore turns off the explorer's validator, which is a service on the internet.
var explore = serveWith(v5emb.NewHandlerWithConfig(swgui.Config{
	Title: "Schema registry API", SwaggerJSON: "/openapi.json", BasePath: "/docs/",
	SettingsUI: map[string]string{"validatorUrl": "null"},
}))

func serveWith(handler http.Handler) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		handler.ServeHTTP(w, r)
		return nil
	}
}
