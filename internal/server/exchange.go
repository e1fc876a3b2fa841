package server

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"schemaregistry/api"
	"schemaregistry/internal/wire"
)

const (
	// paceBytes is how much a client must send, or take, in each ClientTimeout.
	// A fixed deadline would cut off a large upload; this cuts off only a stalled one.
	paceBytes = 16 << 10
	// lingerTime is how long the rest of a refused upload is read and dropped.
	lingerTime = 2 * time.Second
)

// exchange is one request's ResponseWriter. It notes the status, and holds the client to a pace.
type exchange struct {
	http.ResponseWriter
	timeout time.Duration
	id      [1]string
	caller  string
	status  int
	written int
	body    *pacedBody
}

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (n int, err error) {
	if x.status == 0 {
		x.status = http.StatusOK
	}
	// A small reply goes into the socket's buffer without waiting, and needs no timer.
	if x.written += len(p); x.written <= paceBytes {
		return x.ResponseWriter.Write(p)
	}
	for n < len(p) && err == nil {
		const chunk = 4 * paceBytes
		_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Now().Add(x.timeout))
		var sent int
		sent, err = x.ResponseWriter.Write(p[n:min(n+chunk, len(p))])
		n += sent
	}
	return n, err
}

func (x *exchange) watchBody(r *http.Request) {
	if r.Body == nil || r.Body == http.NoBody {
		return
	}
	x.body = &pacedBody{ReadCloser: r.Body, control: http.NewResponseController(x.ResponseWriter), timeout: x.timeout}
	// Also for a body that no handler reads, and net/http then drains.
	_ = x.body.control.SetReadDeadline(time.Now().Add(x.timeout))
	r.Body = x.body
}

// refuse sends an error, and then lets a client that is still uploading finish.
// Many read no reply before that, and would see only a broken connection.
func (x *exchange) refuse(write func()) {
	if x.body == nil || x.body.err != nil {
		write()
		return
	}
	_ = x.body.control.EnableFullDuplex()
	x.Header().Set("Connection", "close")
	write()
	_ = x.body.control.Flush()
	_ = x.body.control.SetReadDeadline(time.Now().Add(lingerTime))
	_, _ = io.Copy(io.Discard, x.body.ReadCloser)
}

// pacedBody counts only the time spent waiting for the client, not the server's own.
type pacedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	timeout  time.Duration
	waited   time.Duration
	received int
	err      error
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	start := time.Now()
	_ = b.control.SetReadDeadline(start.Add(b.timeout - b.waited))
	n, err := b.ReadCloser.Read(p)
	b.waited += time.Since(start)
	if b.received += n; b.received >= paceBytes {
		b.waited, b.received = 0, 0
	}
	switch {
	case err == nil || errors.Is(err, io.EOF):
		b.err = err
	case errors.Is(err, os.ErrDeadlineExceeded):
		b.err = wire.NewProblem(http.StatusRequestTimeout, api.CodeTimeout, "the body stalled: under %d bytes came in %s", paceBytes, b.timeout)
	default:
		b.err = wire.NewProblem(http.StatusBadRequest, api.CodeInvalidRequest, "the body was cut off: %v", err)
	}
	return n, b.err
}
