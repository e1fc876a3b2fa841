package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/sr"
)

func TestConfluentImportLetsOldMessagesDecode(t *testing.T) {
	t.Parallel()
	origin := serveForKafka(t)
	old := franzClient(t, origin)
	must(t, old.SetMode(t.Context(), sr.ModeImport, "orders-value")[0].Err)
	_, err := old.CreateSchemaWithIDAndVersion(t.Context(), "orders-value", sr.Schema{Schema: orderV1}, 4711, 9)
	must(t, err)
	must(t, old.ResetMode(t.Context(), "orders-value")[0].Err)
	message := kafkaMessage(t, 4711, parseAvro(t, orderV1), kafkaOrder{ID: 5})

	importing := func(t *testing.T, status int, text string, flags ...string) {
		t.Helper()
		from := strings.Replace(origin.URL, "://", "://me:"+origin.Token+"@", 1)
		got := run(t, nil, binary, append([]string{"import", "--confluent", from}, flags...)...)
		if printed := got.stdout + got.stderr; got.status != status || !strings.Contains(printed, text) || strings.Contains(printed, origin.Token) {
			t.Errorf("exit status %d, want %d with %q and no secret:\n%s", got.status, status, text, printed)
		}
	}
	onBothDatabases(t, func(t *testing.T, database string) {
		importing(t, 0, "1 version in 1 subject: 1 copied", "--database", database)
		target := serve(t, database)
		sameValue(t, "the record", readAsV2(t, franzClient(t, target), message), kafkaOrder{5, "none"})
		importing(t, 0, "0 copied, 1 already here", "--url", target.URL)
		importing(t, 0, `"skipped": []`, "--url", target.URL, "--skip-unsupported", "--json")
	})
	t.Run("refusals", func(t *testing.T) {
		target := serveForKafka(t)
		importing(t, 2, "either a backup file or --confluent", "backup.jsonl", "--url", target.URL)
		importing(t, 2, "401", "--url", target.URL)
		_, _ = ask(t, target, http.MethodPut, "/mode", `{"mode":"IMPORT"}`)
		_, _ = ask(t, target, http.MethodPost, "/subjects/other/versions", `{"schema":"\"int\"","id":4711}`)
		importing(t, 2, "nothing was imported:\n  id 4711", "--url", target.URL, "--token", target.Token)
	})
}
