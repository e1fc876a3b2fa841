package main

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"schemaregistry/api"
	"schemaregistry/bench/internal/process"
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
	server, err := process.Start(ctx, c.program, database.String())
	if err != nil {
		return nil, err
	}
	c.undo = append(c.undo, server.Stop)
	return server.Client, nil
}
