package main

import (
	"context"
	"net/url"
	"slices"

	"schemaregistry/api"
	"schemaregistry/bench/internal/process"
	"schemaregistry/bench/internal/scratch"
)

// cluster is a new database and the servers on it.
type cluster struct {
	program  string
	database *url.URL
	undo     []func()
}

func (b *bench) newCluster(ctx context.Context) (*cluster, error) {
	database, drop, err := scratch.Database(ctx)
	return &cluster{program: b.registry, database: database, undo: []func(){drop}}, err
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
