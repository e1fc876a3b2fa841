// Package faultproxy puts a network that can fail between two programs on loopback.
package faultproxy

import (
	"net"
	"net/url"
	"sync"
	"testing"
)

// Proxy forwards TCP connections to one address until it is told otherwise.
type Proxy struct {
	listener net.Listener
	target   string
	tasks    sync.WaitGroup

	mu       sync.Mutex
	refusing bool
	// flowing is closed unless the proxy is stalled.
	flowing chan struct{}
	conns   map[net.Conn]struct{}
}

// Start forwards a free loopback port to target, a host:port, for as long as the test lasts.
func Start(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatalf("start a proxy: %v", err)
	}
	p := &Proxy{listener: listener, target: target, flowing: make(chan struct{}), conns: map[net.Conn]struct{}{}}
	close(p.flowing)
	p.tasks.Go(p.accept)
	t.Cleanup(func() {
		_ = listener.Close()
		p.Refuse()
		p.tasks.Wait()
	})
	return p
}

// StartURL is Start for the host of a URL. It also returns that URL by way of the proxy.
func StartURL(t testing.TB, target string) (p *Proxy, proxied string) {
	t.Helper()
	u, err := url.Parse(target)
	if err != nil {
		t.Fatalf("start a proxy: %v", err)
	}
	p = Start(t, u.Host)
	u.Host = p.Addr()
	return p, u.String()
}

// Addr is the host:port to connect to.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Cut resets the open connections. New ones go through.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

// Refuse resets the open connections, and each new one until Resume. The port
// stays taken, so that no other test gets it.
func (p *Proxy) Refuse() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusing = true
	p.cut()
	p.flow()
}

// Stall holds all bytes back until Resume and closes nothing, as a lost route does.
func (p *Proxy) Stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.flow()
	p.flowing = make(chan struct{})
}

// Resume ends Refuse or Stall.
func (p *Proxy) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusing = false
	p.flow()
}

func (p *Proxy) flow() {
	select {
	case <-p.flowing:
	default:
		close(p.flowing)
	}
}

func (p *Proxy) cut() {
	for conn := range p.conns {
		reset(conn)
	}
	clear(p.conns)
}

func reset(conn net.Conn) {
	_ = conn.(*net.TCPConn).SetLinger(0)
	_ = conn.Close()
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.tasks.Go(func() { p.forward(client) })
	}
}

func (p *Proxy) forward(client net.Conn) {
	if !p.admit(client) {
		return
	}
	defer p.drop(client)
	server, err := net.Dial("tcp", p.target)
	if err != nil || !p.admit(server) {
		return
	}
	defer p.drop(server)
	var directions sync.WaitGroup
	directions.Go(func() { p.copy(server, client) })
	directions.Go(func() { p.copy(client, server) })
	directions.Wait()
}

func (p *Proxy) admit(conn net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.refusing {
		reset(conn)
		return false
	}
	p.conns[conn] = struct{}{}
	return true
}

func (p *Proxy) drop(conn net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.conns, conn)
	_ = conn.Close()
}

// copy closes to when from ends, which also ends the other direction.
func (p *Proxy) copy(to, from net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := from.Read(buffer)
		p.awaitFlow()
		if _, err := to.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}

func (p *Proxy) awaitFlow() {
	p.mu.Lock()
	flowing := p.flowing
	p.mu.Unlock()
	<-flowing
}
