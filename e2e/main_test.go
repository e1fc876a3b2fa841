// Package e2e tests the built binary, as its users run it.
package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"schemaregistry/api"
	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/mysqltest"
	"schemaregistry/internal/testenv/pgtest"
)

// binary is the path of the built program.
var binary string

func TestMain(m *testing.M) { pgtest.Main(mysqltest.Stopping(withBinary{m})) }

type withBinary struct{ *testing.M }

func (m withBinary) Run() int {
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "registry")
	build := exec.Command("go", "build", "-o", binary, "./cmd/registry")
	build.Dir = testenv.Root()
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build the binary: %v\n%s", err, out)
		return 1
	}
	return m.M.Run()
}

// onBothDatabases runs a test on a new SQLite file and on an empty Postgres database.
func onBothDatabases(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, filepath.Join(t.TempDir(), "registry.db"))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, pgtest.URL(t))
	})
}

// process is a running "registry serve", which is killed with its test.
type process struct {
	*api.Client
	cmd    *exec.Cmd
	log    *serverLog
	exited chan struct{}
}

// serve starts a server on a free loopback port, unless the flags name one, and waits until it listens.
func serve(t *testing.T, database string, flags ...string) *process {
	t.Helper()
	p := launch(t, exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0", "--database", database}, flags...)...))
	p.awaitListening(t)
	return p
}

// launch starts a server's command and does not wait for it.
func launch(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{cmd: cmd, log: &serverLog{listening: make(chan string, 1)}, exited: make(chan struct{})}
	cmd.Stderr = p.log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(p.exited)
	}()
	t.Cleanup(p.kill)
	return p
}

func (p *process) awaitListening(t *testing.T) {
	t.Helper()
	select {
	case url := <-p.log.listening:
		p.Client = &api.Client{URL: url}
	case <-p.exited:
		t.Fatalf("the server ended before it listened:\n%s", p.log)
	case <-time.After(time.Minute):
		t.Fatalf("the server does not listen:\n%s", p.log)
	}
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// stop sends SIGTERM and returns the exit status.
func (p *process) stop() int {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

var listeningLine = regexp.MustCompile(`listening\W+url\W+(https?://[^\s"]+)[\s"]`)

type serverLog struct {
	mu        sync.Mutex
	text      bytes.Buffer
	listening chan string
	found     bool
}

func (l *serverLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text.Write(p)
	if !l.found {
		if match := listeningLine.FindSubmatch(l.text.Bytes()); match != nil {
			l.found = true
			l.listening <- string(match[1])
		}
	}
	return len(p), nil
}

func (l *serverLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// result is what a command printed, and its exit status.
type result struct {
	stdout, stderr string
	status         int
}

// run runs a command to its end, which may take a minute at most.
func run(t *testing.T, prepare func(*exec.Cmd), program string, args ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = testenv.Root(), &stdout, &stderr, time.Second
	if prepare != nil {
		prepare(cmd)
	}
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("run %s: %v", program, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
