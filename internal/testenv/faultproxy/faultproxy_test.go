package faultproxy_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"schemaregistry/internal/testenv/faultproxy"
)

func TestProxy(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(server.Close)
	proxy, url := faultproxy.StartURL(t, server.URL)
	for _, step := range []struct {
		name    string
		do      func()
		reaches bool
	}{
		{"it forwards at first", func() {}, true},
		{"a new connection passes after a cut", proxy.Cut, true},
		{"it refuses", proxy.Refuse, false},
		{"it resumes after refusing", proxy.Resume, true},
		{"it stalls", proxy.Stall, false},
		{"it resumes after stalling", proxy.Resume, true},
	} {
		step.do()
		client := &http.Client{Timeout: time.Minute}
		if !step.reaches {
			client.Timeout = 100 * time.Millisecond
		}
		resp, err := client.Get(url)
		if err == nil {
			resp.Body.Close()
		}
		if (err == nil) != step.reaches {
			t.Errorf("%s: got the error %v", step.name, err)
		}
	}
}
