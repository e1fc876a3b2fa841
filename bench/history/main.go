// Command history measures "registry historize" and the Data Vault generator.
//
//	go run ./bench/history postgres://localhost/scratch
//
// It works in a schema of its own, history_bench, which it drops at the end.
package main

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

func main() {
	rows := flag.Int("rows", 1_000_000, "rows to historize; a tenth of them is measured too")
	loads := flag.Int("loads", 1000, "loads in the vault's model; a tenth of them is measured too")
	rounds := flag.Int("rounds", 5, "times to measure each; the median is shown")
	flag.Parse()
	if flag.NArg() != 1 || *rows < 1000 || *loads < 10 || *rounds < 1 {
		fmt.Fprintln(os.Stderr, "usage: history [-rows N] [-loads N] [-rounds N] POSTGRES_URL")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *rows, *loads, *rounds); err != nil {
		fmt.Fprintln(os.Stderr, "history:", err)
		os.Exit(1)
	}
}

type bench struct {
	db      *sql.DB
	rounds  int
	queries atomic.Int64
}

func run(url string, rows, loads, rounds int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return errors.New("the URL is not one of Postgres")
	}
	b := &bench{rounds: rounds}
	config.Tracer, config.DefaultQueryExecMode = b, pgx.QueryExecModeExec
	config.RuntimeParams["search_path"] = "history_bench"
	b.db = stdlib.OpenDB(*config)
	defer b.db.Close()

	if err := b.exec(ctx, "CREATE SCHEMA history_bench"); err != nil {
		return err
	}
	if err = b.historize(ctx, rows); err == nil {
		err = b.vault(ctx, loads)
	}
	return errors.Join(err, b.exec(context.WithoutCancel(ctx), "DROP SCHEMA history_bench CASCADE"))
}

func (b *bench) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	b.queries.Add(1)
	return ctx
}

func (*bench) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

func (b *bench) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := b.db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%.60s: %w", statement, err)
		}
	}
	return nil
}

type timings []time.Duration

func (t *timings) measure(work func() error) error {
	started := time.Now()
	err := work()
	*t = append(*t, time.Since(started))
	return err
}

// seconds returns the median.
func (t timings) seconds() float64 { return slices.Sorted(slices.Values(t))[len(t)/2].Seconds() }
