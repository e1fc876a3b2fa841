package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"schemaregistry/internal/testenv/pgtest"
)

func TestConfluentTwoServersOnOnePostgres(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	writer, reader := serve(t, database), serve(t, database)
	lags := shareChanges(t, writer, reader, 5)
	slices.Sort(lags)
	t.Logf("a change showed on the other server after %s as the median, and %s at most", lags[len(lags)/2], lags[len(lags)-1])
}

func TestConfluentChangesShowWithoutNotifications(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	writer := serve(t, database)
	reader := serve(t, withoutNotifications(t, database))
	shareChanges(t, writer, reader, 1)
}

// withoutNotifications returns a database's URL by way of a proxy that cuts
// every connection that asks to LISTEN, and lets the others be.
func withoutNotifications(t *testing.T, database string) string {
	t.Helper()
	u, err := url.Parse(database)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var cuts atomic.Int64
	t.Cleanup(func() {
		if _ = listener.Close(); cuts.Load() == 0 {
			t.Error("no connection asked to LISTEN, so none was cut")
		}
	})
	go func(postgres string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go forwardUntilListen(client, postgres, &cuts)
		}
	}(u.Host)
	u.Host = listener.Addr().String()
	return u.String()
}

func forwardUntilListen(client net.Conn, postgres string, cuts *atomic.Int64) {
	defer client.Close()
	server, err := net.Dial("tcp", postgres)
	if err != nil {
		return
	}
	defer server.Close()
	go io.Copy(client, server) //nolint:errcheck // it ends with the connections
	for buffer := make([]byte, 32<<10); err == nil; {
		var n int
		if n, err = client.Read(buffer); bytes.Contains(buffer[:n], []byte("LISTEN ")) {
			cuts.Add(1)
			return
		}
		_, _ = server.Write(buffer[:n]) // the next read reports a broken connection
	}
}

// shareChanges writes on one server, and returns how long each change took to show on the other.
func shareChanges(t *testing.T, writer, reader *process, rounds int) (lags []time.Duration) {
	t.Helper()
	client := franzClient(t, writer)
	for round := range rounds {
		subject := fmt.Sprint("orders-", round)
		shows := func(text string) {
			start := time.Now()
			waitUntil(t, "the other server's latest has "+text, func() bool {
				_, reply := ask(t, reader, http.MethodGet, "/subjects/"+subject+"/versions/latest", "")
				return strings.Contains(reply, text)
			})
			lags = append(lags, time.Since(start))
		}
		create := func(text string) {
			// The doc makes the schema, and so its id, new.
			text = strings.Replace(text, "{", `{"doc":"`+subject+`",`, 1)
			created, err := client.CreateSchema(t.Context(), subject, sr.Schema{Schema: text})
			must(t, err)
			if status, reply := ask(t, reader, http.MethodGet, fmt.Sprintf("/schemas/ids/%d/schema", created.ID), ""); reply != text {
				t.Fatalf("the other server answers a new id with %d %s", status, reply)
			}
		}
		create(orderV1)
		shows(`"version":1`)
		create(orderV2)
		shows(`"version":2`)
		must(t, client.DeleteSchema(t.Context(), subject, 2, sr.SoftDelete))
		shows(`"version":1`)
		_, err := client.DeleteSubject(t.Context(), subject, sr.SoftDelete)
		must(t, err)
		shows("40401")
	}
	return lags
}
