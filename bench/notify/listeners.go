package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"time"

	"schemaregistry/api"
)

// settle is the pause before each change, in which the listeners go back to waiting.
const settle = 300 * time.Millisecond

// listener calls heard with the id of each change, until ctx ends.
type listener func(ctx context.Context, server *api.Client, heard func(id string)) error

type arrival struct {
	id string
	at time.Time
}

// fanOut writes on one server, and times each change from the start of its
// request to its arrival at each listener of another.
func (b *bench) fanOut(ctx context.Context) error {
	fmt.Fprintln(b.out, "listeners\tkind\tmedian ms\tp99 ms\tstatements a change\tstatements a second")
	for _, kind := range []struct {
		name   string
		listen listener
	}{{"long poll", longPoll}, {"stream", stream}} {
		for _, count := range []int{1, b.listeners} {
			if err := b.measureListeners(ctx, kind.name, kind.listen, count); err != nil {
				return err
			}
		}
	}
	fmt.Fprintln(b.out, "Statements are all those of the listeners' server, its periodic polls included.")
	return nil
}

func (b *bench) measureListeners(ctx context.Context, kind string, listen listener, count int) error {
	c, err := b.newCluster(ctx)
	if err != nil {
		return err
	}
	defer c.close()
	counter, err := c.newCounter()
	if err != nil {
		return err
	}
	writer, err := c.serve(ctx, c.database)
	if err != nil {
		return err
	}
	reader, err := c.serve(ctx, counter.url)
	if err != nil {
		return err
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	arrivals := startListeners(ctx, fail, reader, listen, count)
	// The first change opens connections and prepares statements, and is not counted.
	if _, err := announce(ctx, writer, 1, arrivals); err != nil {
		return err
	}
	var delays []time.Duration
	began, before := time.Now(), counter.statements.Load()
	for round := range b.rounds {
		more, err := announce(ctx, writer, round+2, arrivals)
		if err != nil {
			return err
		}
		delays = append(delays, more...)
	}
	statements := float64(counter.statements.Load() - before)
	fmt.Fprintf(b.out, "%d\t%s\t%.1f\t%.1f\t%.1f\t%.1f\n", count, kind, percentile(delays, 50), percentile(delays, 99),
		statements/float64(b.rounds), statements/time.Since(began).Seconds())
	return nil
}

// startListeners returns once each has sent its request. The channel has room for one arrival from each.
func startListeners(ctx context.Context, fail func(error), server *api.Client, listen listener, count int) <-chan arrival {
	server.HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: count}}
	arrivals := make(chan arrival, count)
	for range count {
		connecting, connected := context.WithCancel(ctx)
		traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: connected})
		go func() { fail(listen(traced, server, func(id string) { arrivals <- arrival{id, time.Now()} })) }()
		<-connecting.Done()
	}
	return arrivals
}

// announce makes the change of that number, and returns its delay to each listener.
func announce(ctx context.Context, writer *api.Client, change int, arrivals <-chan arrival) (delays []time.Duration, err error) {
	time.Sleep(settle)
	id, began := strconv.Itoa(change), time.Now()
	schema := `{"type": "record", "name": "sales", "fields": [{"name": "field_` + id + `", "type": "long", "default": 0}]}`
	if _, err := writer.Register(ctx, "sales", api.Schema(schema), api.RegisterParams{}); err != nil {
		return nil, err
	}
	for range cap(arrivals) {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case a := <-arrivals:
			if a.id != id {
				return nil, fmt.Errorf("a listener got change %s in place of %s", a.id, id)
			}
			delays = append(delays, a.at.Sub(began))
		}
	}
	return delays, nil
}

func longPoll(ctx context.Context, server *api.Client, heard func(string)) error {
	for after := "0"; ; {
		page, err := server.ListChanges(ctx, api.ListChangesParams{After: after, Wait: "60s"})
		if err != nil {
			return err
		}
		for _, e := range page.Changes {
			heard(e.ID)
		}
		after = page.Next
	}
}

func stream(ctx context.Context, server *api.Client, heard func(string)) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"/v1/changes", nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "text/event-stream")
	resp, err := server.HTTP.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var id string
	for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
		switch name, value, _ := strings.Cut(lines.Text(), ": "); name {
		case "id":
			id = value
		case "data":
			heard(id)
		}
	}
	return fmt.Errorf("a stream that answered %s: %w", resp.Status, io.ErrUnexpectedEOF)
}
