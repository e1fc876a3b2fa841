package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"schemaregistry/internal/historize"
)

// historize times loads in which 1% of the rows changed, each beside a plain copy of the input.
func (b *bench) historize(ctx context.Context, rows int) error {
	fmt.Printf("historize %d rows, 1%% of them changed (median of %d)\n", rows, b.rounds)
	fmt.Printf("%-8s %-10s %16s %10s %7s %22s\n", "input", "deletes", "CREATE TABLE AS", "historize", "ratio", "to a tenth of the rows")
	for _, c := range []struct {
		kind, query string
		deletes     historize.Deletes
	}{
		{"table", "", historize.Ignore},
		{"table", "", historize.Flag},
		{"query", "SELECT * FROM $input", historize.Terminate},
		// Any query but a scan of one table is copied first.
		{"join", "SELECT * FROM $input JOIN (VALUES (0), (1)) half (odd) ON odd = id % 2", historize.Terminate},
	} {
		small, large := newSeries(rows/10, c.query, c.deletes), newSeries(rows, c.query, c.deletes)
		// The sizes take turns, so that a change in the machine's speed hits them alike.
		for round := range b.rounds + 1 {
			for _, s := range []*series{small, large} {
				if err := s.step(ctx, b, round); err != nil {
					return err
				}
			}
		}
		copying, loading := large.copies.seconds(), large.loads.seconds()
		fmt.Printf("%-8s %-10s %15.3fs %9.3fs %6.2fx %21.1fx\n", c.kind, c.deletes, copying, loading, loading/copying, loading/small.loads.seconds())
	}
	return nil
}

// series is the daily loads of one input.
type series struct {
	rows          int
	input         string
	request       historize.Request
	copies, loads timings
}

func newSeries(rows int, query string, deletes historize.Deletes) *series {
	s := &series{rows: rows, input: fmt.Sprint("input_", rows)}
	s.request = historize.Request{
		Query: strings.ReplaceAll(query, "$input", s.input), Table: fmt.Sprint("history_", rows), Key: []string{"id"}, Deletes: deletes,
	}
	if query == "" {
		s.request.Input = s.input
	}
	return s
}

// step times one day's load. Day 0 makes the tables.
func (s *series) step(ctx context.Context, b *bench, day int) error {
	s.request.At = time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC)
	tables := s.input + ", " + s.request.Table
	if day == 0 {
		err := b.exec(ctx, "DROP TABLE IF EXISTS "+tables, fmt.Sprintf(`
			CREATE TABLE %s AS
			SELECT n::bigint AS id, 'customer ' || n AS name, md5(n::text) AS token, (n %% 1000)::numeric(12,2) AS balance, DATE '2000-01-01' + n %% 9000 AS since
			FROM generate_series(1, %d) n`, s.input, s.rows))
		if err == nil {
			_, err = historize.Run(ctx, b.db, s.request)
		}
		return err
	}
	if err := b.exec(ctx, fmt.Sprintf("UPDATE %s SET balance = balance + 1 WHERE id %% 100 = %d", s.input, day%100), "VACUUM ANALYZE "+tables); err != nil {
		return err
	}
	if err := s.copies.measure(func() error { return b.exec(ctx, "CREATE TABLE copy AS "+cmp.Or(s.request.Query, "TABLE "+s.input)) }); err != nil {
		return err
	}
	if err := b.exec(ctx, "DROP TABLE copy"); err != nil {
		return err
	}
	return s.loads.measure(func() error {
		result, err := historize.Run(ctx, b.db, s.request)
		if changed := int64(s.rows / 100); err == nil && (result.Changed < changed || result.Changed > changed+1) {
			return fmt.Errorf("%d rows changed, not %d", result.Changed, changed)
		}
		return err
	})
}
