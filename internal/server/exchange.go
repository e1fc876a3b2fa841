package server

import (
	"bytes"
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
	// A body is read ahead once its handler has spent lookaheadAfter on under lookaheadBytes.
	lookaheadAfter = 250 * time.Millisecond
	lookaheadBytes = 4 << 20
)

// exchange is one request's ResponseWriter. It notes the status, and holds the client to a pace.
type exchange struct {
	http.ResponseWriter
	timeout time.Duration
	id      [1]string
	caller  string
	status  int
	body    *pacedBody
	// conn is set only without a body, whose reader may write a 100 Continue at any time.
	conn *gatheringConn
}

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.setWriteDeadline(time.Now().Add(x.timeout))
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (n int, err error) {
	if x.status == 0 {
		x.status = http.StatusOK
	}
	for n < len(p) && err == nil {
		const chunk = 4 * paceBytes
		x.setWriteDeadline(time.Now().Add(x.timeout))
		var sent int
		if part := p[n:min(n+chunk, len(p))]; x.conn != nil && len(part) >= gatherFrom {
			sent, err = x.conn.send(x.ResponseWriter, part)
		} else {
			sent, err = x.ResponseWriter.Write(part)
		}
		n += sent
	}
	return n, err
}

// FlushError lifts the deadline, which in HTTP/2 would end even a stream that has nothing to send.
func (x *exchange) FlushError() error {
	defer x.setWriteDeadline(time.Time{})
	return http.NewResponseController(x.ResponseWriter).Flush()
}

func (x *exchange) setWriteDeadline(at time.Time) {
	_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(at)
}

func (x *exchange) watchBody(r *http.Request) {
	if r.Body == nil || r.Body == http.NoBody {
		x.conn, _ = r.Context().Value(connKey{}).(*gatheringConn)
		return
	}
	x.body = &pacedBody{ReadCloser: r.Body, control: http.NewResponseController(x.ResponseWriter), timeout: x.timeout, http2: r.ProtoMajor == 2}
	if !x.body.http2 {
		// For a body that no handler reads, and net/http then drains.
		_ = x.body.control.SetReadDeadline(time.Now().Add(x.timeout))
	}
	r.Body = &lookahead{ReadCloser: x.body}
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
	http2    bool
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
	if b.http2 {
		// There a deadline ends the body even while nothing reads it.
		_ = b.control.SetReadDeadline(time.Time{})
	}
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

// lookahead notices a client that has left behind a body that is slow to work
// through, as a compressed one may be. Its leaving shows only after its last byte.
type lookahead struct {
	io.ReadCloser
	ahead bytes.Buffer
	// worked is the handler's own time on the last taken bytes.
	worked   time.Duration
	taken    int
	returned time.Time
}

func (l *lookahead) Read(p []byte) (n int, err error) {
	if !l.returned.IsZero() {
		l.worked += time.Since(l.returned)
	}
	if l.worked > lookaheadAfter {
		if _, err := l.ahead.ReadFrom(io.LimitReader(l.ReadCloser, int64(lookaheadBytes-l.ahead.Len()))); err != nil {
			return 0, err
		}
		l.worked, l.taken = 0, 0
	}
	if l.ahead.Len() > 0 {
		n, err = l.ahead.Read(p)
	} else {
		n, err = l.ReadCloser.Read(p)
	}
	if l.taken += n; l.taken >= lookaheadBytes {
		l.worked, l.taken = 0, 0
	}
	l.returned = time.Now()
	return n, err
}
