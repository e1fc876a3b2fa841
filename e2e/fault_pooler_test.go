package e2e

import (
	"strings"
	"testing"

	"schemaregistry/api"
	"schemaregistry/internal/testenv/pgtest"
)

// startTogether starts three servers at once, so that they race to make the tables.
func startTogether(t *testing.T, database string) []*process {
	t.Helper()
	servers := []*process{launchServer(t, database), launchServer(t, database), launchServer(t, database)}
	for _, server := range servers {
		server.awaitListening(t)
	}
	return servers
}

func TestFaultThreeServersBehindPgBouncer(t *testing.T) {
	t.Parallel()
	// Fewer connections than servers, so that none can count on one of its own.
	servers, writes := startTogether(t, pgtest.Pooled(t, pgtest.URL(t), 2)), newLedger()
	stop := writes.start(t, servers...)
	writes.awaitMore(t, quickOrLong(100, 5000))
	stop()
	for _, server := range servers {
		writes.audit(t, server)
	}

	t.Run("a write reaches the caches and listeners of the others without a notification", func(t *testing.T) {
		ctx := t.Context()
		before, err := servers[1].GetVersion(ctx, "ledger-0", "latest", api.GetVersionParams{})
		must(t, err)
		head, err := servers[2].ListChanges(ctx, api.ListChangesParams{After: "now"})
		must(t, err)
		must(t, errorOf(servers[0].Register(ctx, "ledger-0", noted("last"), api.RegisterParams{})))
		heard, err := servers[2].ListChanges(ctx, api.ListChangesParams{After: head.Next, Wait: "30s"})
		if must(t, err); len(heard.Changes) != 1 {
			t.Errorf("the listener heard %v", heard.Changes)
		}
		waitUntil(t, "the cached latest version moves", func() bool {
			after, err := servers[1].GetVersion(ctx, "ledger-0", "latest", api.GetVersionParams{})
			return err == nil && after.Version == before.Version+1
		})
	})

	t.Run("every kind of row is written, exported and imported", func(t *testing.T) {
		furnish(t, servers[0])
		backup := exportFrom(t, "--url", servers[1].URL, "--token", issueToken(t, servers[0]))
		restored := pgtest.Pooled(t, pgtest.URL(t), 2)
		mustImport(t, backup, "--database", restored)
		sameBackup(t, backup, exportFrom(t, "--database", restored))
	})

	for _, server := range servers {
		if _, logged, found := strings.Cut(server.log.String(), "level=ERROR"); found {
			t.Errorf("a server logged an error:%.500s", logged)
		}
	}
}
