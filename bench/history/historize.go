package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"schemaregistry/internal/historize"
)

// historize times loads in which 1% of the rows changed, each beside a plain copy of the input.
func (b *bench) historize(ctx context.Context, rows int) error {
	fmt.Printf("historize, 1%% of the rows changed (median of %d)\n", b.rounds)
	fmt.Printf("%-8s %-10s %9s %16s %10s %7s %15s\n", "input", "deletes", "rows", "CREATE TABLE AS", "historize", "ratio", "to a tenth")
	for _, c := range []struct {
		kind    string
		request historize.Request
	}{
		{"table", historize.Request{Input: "input", Deletes: historize.Ignore}},
		{"table", historize.Request{Input: "input", Deletes: historize.Flag}},
		{"query", historize.Request{Query: "SELECT * FROM input", Deletes: historize.Terminate}},
		// Any query but a scan of one table is copied first.
		{"join", historize.Request{Query: "SELECT * FROM input JOIN (VALUES (0), (1)) half (odd) ON odd = id % 2", Deletes: historize.Terminate}},
	} {
		r, tenth := c.request, 0.0
		for _, n := range []int{rows / 10, rows} {
			copying, loading, err := b.history(ctx, r, n)
			if err != nil {
				return err
			}
			fmt.Printf("%-8s %-10s %9d %15.3fs %9.3fs %6.2fx", c.kind, r.Deletes, n, copying, loading, loading/copying)
			if tenth > 0 {
				fmt.Printf(" %14.1fx", loading/tenth)
			}
			fmt.Println()
			tenth = loading
		}
	}
	return nil
}

func (b *bench) history(ctx context.Context, r historize.Request, rows int) (copying, loading float64, err error) {
	if err := b.exec(ctx, "DROP TABLE IF EXISTS input, history", fmt.Sprintf(`
		CREATE TABLE input AS
		SELECT n::bigint AS id, 'customer ' || n AS name, md5(n::text) AS token, (n %% 1000)::numeric(12,2) AS balance, DATE '2000-01-01' + n %% 9000 AS since
		FROM generate_series(1, %d) n`, rows)); err != nil {
		return 0, 0, err
	}
	r.Table, r.Key, r.At = "history", []string{"id"}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	if _, err := historize.Run(ctx, b.db, r); err != nil {
		return 0, 0, err
	}
	var copies, loads timings
	for round := range b.rounds {
		r.At = r.At.AddDate(0, 0, 1)
		if err := b.exec(ctx, fmt.Sprintf("UPDATE input SET balance = balance + 1 WHERE id %% 100 = %d", round%100), "VACUUM ANALYZE input, history"); err != nil {
			return 0, 0, err
		}
		if err := copies.measure(func() error { return b.exec(ctx, "CREATE TABLE copy AS "+cmp.Or(r.Query, "SELECT * FROM input")) }); err != nil {
			return 0, 0, err
		}
		if err := b.exec(ctx, "DROP TABLE copy"); err != nil {
			return 0, 0, err
		}
		if err := loads.measure(func() error { return b.load(ctx, r, rows/100) }); err != nil {
			return 0, 0, err
		}
	}
	return copies.seconds(), loads.seconds(), nil
}

func (b *bench) load(ctx context.Context, r historize.Request, changed int) error {
	result, err := historize.Run(ctx, b.db, r)
	if err == nil && (result.Changed < int64(changed) || result.Changed > int64(changed)+1) {
		return fmt.Errorf("%d rows changed, not %d", result.Changed, changed)
	}
	return err
}
