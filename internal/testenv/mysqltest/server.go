package mysqltest

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"schemaregistry/internal/testenv"
)

var errNotInstalled = errors.New("not installed")

// prepare returns the server's program and its own options, with dir ready for it.
func prepare(dir string) (program string, options []string, err error) {
	if program = os.Getenv("REGISTRY_TEST_MYSQLD"); program != "" {
		initialize, err := testenv.Daemon(dir, program, "--no-defaults", "--initialize-insecure", "--datadir="+dir)
		if err != nil {
			return "", nil, err
		}
		if out, err := initialize.CombinedOutput(); err != nil {
			return "", nil, fmt.Errorf("initialize: %w: %s", err, out)
		}
		return program, []string{"--mysqlx=OFF", "--skip-log-bin"}, nil
	}
	for _, name := range []string{"mariadbd", "/usr/sbin/mariadbd"} {
		if program, err = exec.LookPath(name); err == nil {
			// Without accounts it starts in an empty folder, which saves seconds.
			return program, []string{"--skip-grant-tables", "--debug-no-sync", "--innodb-stats-persistent=OFF", "--innodb-file-per-table=OFF"}, nil
		}
	}
	return "", nil, errNotInstalled
}

func startServer() (address string, stop func(), err error) {
	dir, err := os.MkdirTemp("", "mysqltest")
	if err != nil {
		return "", nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()
	program, options, err := prepare(dir)
	if err != nil {
		return "", nil, err
	}
	port, err := testenv.FreePort()
	if err != nil {
		return "", nil, err
	}
	server, err := testenv.Daemon(dir, program, append([]string{
		"--no-defaults", "--datadir=" + dir, "--socket=" + filepath.Join(dir, "socket"), "--tmpdir=" + dir,
		"--bind-address=127.0.0.1", "--port=" + strconv.Itoa(port),
		"--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=OFF",
	}, options...)...)
	if err != nil {
		return "", nil, err
	}
	var log bytes.Buffer
	server.Stderr = &log
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- server.Wait(); close(exited) }()
	stop = func() {
		_ = server.Process.Kill()
		<-exited
		_ = os.RemoveAll(dir)
	}
	address = net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	if err := awaitPort(address, exited); err != nil {
		stop()
		return "", nil, fmt.Errorf("%w: %s", err, &log)
	}
	return address, stop, nil
}

func awaitPort(address string, exited <-chan error) error {
	deadline := time.After(time.Minute)
	for {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			return conn.Close()
		}
		select {
		case <-exited:
			return errors.New("the server exited")
		case <-deadline:
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}
