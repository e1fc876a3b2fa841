package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"schemaregistry/api"
)

// cluster is a new database and the servers on it.
type cluster struct {
	program  string
	database *url.URL
	undo     []func()
}

func (b *bench) newCluster(ctx context.Context) (*cluster, error) {
	admin, err := pgx.Connect(ctx, b.postgres)
	if err != nil {
		return nil, err
	}
	name := "bench_notify_" + strings.ToLower(rand.Text())
	c := &cluster{program: b.registry}
	c.undo = append(c.undo, func() {
		ctx := context.WithoutCancel(ctx)
		_, _ = admin.Exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
		_ = admin.Close(ctx)
	})
	if c.database, err = url.Parse(b.postgres); err == nil {
		c.database.Path = "/" + name
		_, err = admin.Exec(ctx, "CREATE DATABASE "+name)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *cluster) close() {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
}

// serve starts a server that reaches the database at the given URL.
func (c *cluster) serve(ctx context.Context, database *url.URL) (*api.Client, error) {
	cmd := exec.CommandContext(ctx, c.program, "serve", "--listen", "127.0.0.1:0", "--log-format", "json")
	cmd.Env = append(cmd.Environ(), "REGISTRY_DATABASE="+database.String())
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	c.undo = append(c.undo, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); last = lines.Text() {
		var entry struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
			return &api.Client{URL: entry.URL}, nil
		}
	}
	return nil, fmt.Errorf("the server ended: %s", last)
}
