package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"schemaregistry/api"
	"schemaregistry/bench/internal/process"
)

const (
	sources = 200
	columns = 30
)

// action is one kind of request, about the nth source or feed.
type action struct {
	name    string
	percent int
	do      func(ctx context.Context, c *api.Client, n int) error
}

var mix = []action{
	{"read the latest version", 60, func(ctx context.Context, c *api.Client, n int) error {
		return only(c.GetVersion(ctx, topic(n), "latest", api.GetVersionParams{}))
	}},
	{"list versions", 6, func(ctx context.Context, c *api.Client, n int) error {
		return only(c.ListVersions(ctx, topic(n), api.ListVersionsParams{Limit: 10}))
	}},
	{"search", 4, func(ctx context.Context, c *api.Client, n int) error {
		return only(c.ListSources(ctx, api.ListSourcesParams{Search: feed(n), Limit: 20}))
	}},
	{"plan", 5, func(ctx context.Context, c *api.Client, n int) error {
		return only(c.GetPlan(ctx, feed(n), api.GetPlanParams{Dialect: "postgres"}))
	}},
	{"impact", 5, func(ctx context.Context, c *api.Client, n int) error {
		return only(c.GetImpact(ctx, feed(n), api.GetImpactParams{}))
	}},
	{"register", 10, register},
	{"post a sample", 7, observe},
	{"declare a consumer", 2, declare},
	{"register and delete", 1, func(ctx context.Context, c *api.Client, n int) error {
		made, err := c.Register(ctx, "scratch", newSchema(n), api.RegisterParams{})
		if err != nil {
			return err
		}
		return only(c.DeleteVersion(ctx, made.Source, fmt.Sprint(made.Version)))
	}},
}

func only[T any](_ T, err error) error { return err }

func topic(n int) string { return fmt.Sprint("topic-", n) }

func feed(n int) string { return fmt.Sprint("feed-", n) }

// newSchema differs from every other in its doc.
func newSchema(n int) api.Schema {
	fields := make([]string, columns)
	for i := range fields {
		fields[i] = fmt.Sprintf(`{"name":"field_%d","type":["null","long"],"default":null}`, i)
	}
	return fmt.Appendf(nil, `{"type":"record","name":"Row","doc":"%d-%d","fields":[%s]}`, n, rand.Int64(), strings.Join(fields, ","))
}

func register(ctx context.Context, c *api.Client, n int) error {
	return only(c.Register(ctx, topic(n), newSchema(n), api.RegisterParams{}))
}

// observe posts 200 rows. Its last column comes and goes, so absences start and end.
func observe(ctx context.Context, c *api.Client, n int) error {
	var file strings.Builder
	width := columns + rand.IntN(2)
	for i := range width {
		fmt.Fprintf(&file, "column_%d,", i)
	}
	file.WriteString("day\n")
	for row := range 200 {
		file.WriteString(strings.Repeat(fmt.Sprint(row, ".5,"), width) + "2024-05-01\n")
	}
	return only(c.Observe(ctx, feed(n), strings.NewReader(file.String()), api.ObserveParams{}))
}

func declare(ctx context.Context, c *api.Client, n int) error {
	return only(c.PutConsumer(ctx, fmt.Sprint("report-", n), api.Consumer{Kind: "report", Reads: []api.Read{{Source: feed(n)}}}))
}

func seed(ctx context.Context, c *api.Client) error {
	for n := range sources {
		for _, do := range []func(context.Context, *api.Client, int) error{register, observe, declare} {
			if err := do(ctx, c, n); err != nil {
				return err
			}
		}
	}
	return nil
}

func pick() action {
	left := rand.IntN(100)
	for _, a := range mix {
		if left -= a.percent; left < 0 {
			return a
		}
	}
	return mix[0]
}

// drive sends the mix at the set rate, or slower if every client is waiting, until ctx ends.
// Beside it, each server has a listener, and a backup is taken once a minute.
func drive(ctx context.Context, servers []*process.Server, counts *tally) {
	var tasks sync.WaitGroup
	every := func(ticks <-chan time.Time, do func() (string, error)) {
		tasks.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-ticks:
				}
				if name, err := do(); ctx.Err() == nil {
					counts.add(name, err)
				}
			}
		})
	}
	turns := time.Tick(time.Second / time.Duration(*rate))
	for range clients {
		every(turns, func() (string, error) {
			a := pick()
			return a.name, a.do(ctx, servers[rand.IntN(len(servers))].Client, rand.IntN(sources))
		})
	}
	for _, server := range servers {
		cursor := "now"
		every(time.Tick(250*time.Millisecond), func() (string, error) {
			page, err := server.ListChanges(ctx, api.ListChangesParams{After: cursor, Wait: "5s"})
			if err == nil {
				cursor = page.Next
			}
			return "follow the changes", err
		})
	}
	every(time.Tick(time.Minute), func() (string, error) { return "back up", export(ctx, servers[rand.IntN(len(servers))].Client) })
	tasks.Wait()
}

func export(ctx context.Context, c *api.Client) error {
	backup, err := c.ExportBackup(ctx)
	if err != nil {
		return err
	}
	defer backup.Close()
	return only(io.Copy(io.Discard, backup))
}
