package main

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/rogpeppe/go-internal/testscript"

	"schemaregistry/internal/testenv"
	"schemaregistry/internal/testenv/pgtest"
	"schemaregistry/internal/testenv/regtest"
)

// TestHistoryScripts runs the scripts of historize and vault, each with an empty
// database in which "sql FILE" runs a file. The registry is at $SERVER.
func TestHistoryScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "history"), UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REGISTRY_WAREHOUSE", pgtest.URL(env.T().(testing.TB)))
			env.Setenv("SERVER", regtest.Start(env.T().(testing.TB), regtest.Options{}).URL)
			env.Setenv("EXAMPLES", filepath.Join(testenv.Root(), "examples"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"sql": func(ts *testscript.TestScript, _ bool, args []string) {
				ctx := context.Background()
				conn, err := pgx.Connect(ctx, ts.Getenv("REGISTRY_WAREHOUSE"))
				ts.Check(err)
				defer conn.Close(ctx)
				_, err = conn.Exec(ctx, ts.ReadFile(args[0]))
				ts.Check(err)
			},
		},
	})
}
