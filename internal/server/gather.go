package server

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// net/http sends a reply of over 4 KiB, as most schemas are, in two system
// calls, and they are most of a warm read's cost. Gathering makes them one.

// gatherFrom is the body size from which a reply, with its headers, may outgrow net/http's buffer.
const gatherFrom = 3850

// Gathering prepares a server and its listener for that. It does nothing for TLS.
func Gathering(server *http.Server, listener net.Listener) net.Listener {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	return gatheringListener{listener}
}

type connKey struct{}

type gatheringListener struct{ net.Listener }

func (l gatheringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &gatheringConn{TCPConn: tcp}, nil
	}
	return conn, err
}

type gatheringConn struct {
	*net.TCPConn
	held *[]byte
}

var heldBytes = sync.Pool{New: func() any { return new([]byte) }}

func (c *gatheringConn) Write(p []byte) (int, error) {
	if c.held == nil {
		return c.TCPConn.Write(p)
	}
	*c.held = append(*c.held, p...)
	return len(p), nil
}

// send writes part of a reply, and all that is buffered before it, at once.
func (c *gatheringConn) send(w http.ResponseWriter, p []byte) (int, error) {
	held := heldBytes.Get().(*[]byte)
	defer heldBytes.Put(held)
	*held, c.held = (*held)[:0], held
	n, err := w.Write(p)
	if err == nil {
		err = http.NewResponseController(w).Flush()
	}
	if c.held = nil; err != nil {
		return n, err
	}
	if _, err := c.TCPConn.Write(*held); err != nil {
		// net/http takes the bytes for sent, and must not answer another request here.
		_ = c.Close()
		return 0, err
	}
	return n, nil
}
