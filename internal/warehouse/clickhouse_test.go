package warehouse_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schemaregistry/internal/testenv"
	"schemaregistry/internal/warehouse"
)

const clickhouseConfig = `<yandex>
	<logger><level>error</level><console>1</console></logger>
	<listen_host>127.0.0.1</listen_host><http_port>%d</http_port>
	<path>./</path><mark_cache_size>5368709120</mark_cache_size><users_config>config.xml</users_config>
	<profiles><default/></profiles><quotas><default/></quotas>
	<users><default><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota></default></users>
</yandex>`

// clickhouseServer is the URL of a throwaway server.
type clickhouseServer string

func startClickHouse(t *testing.T) clickhouseServer {
	program := os.Getenv("REGISTRY_TEST_CLICKHOUSE")
	if program == "" {
		t.Skip("opt in with REGISTRY_TEST_CLICKHOUSE=/usr/sbin/clickhouse-server (apt-get install clickhouse-server)")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "clickhouse") //nolint:usetesting // the server's user cannot enter a t.TempDir
	must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	port, err := testenv.FreePort()
	must(err)
	config := filepath.Join(dir, "config.xml")
	must(os.WriteFile(config, fmt.Appendf(nil, clickhouseConfig, port), 0o644))
	cmd, err := testenv.Daemon(dir, program, "--config-file="+config)
	must(err)
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	must(cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })

	server := clickhouseServer(fmt.Sprintf("http://127.0.0.1:%d/", port))
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if _, err := server.post("SELECT 1"); err == nil || time.Now().After(deadline) {
			must(err)
			return server
		}
	}
}

func (s clickhouseServer) post(sql string) ([]byte, error) {
	reply, err := http.Post(string(s), "text/plain", strings.NewReader(sql))
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s, in %s", body, sql)
	}
	return body, err
}

func (s clickhouseServer) run(t *testing.T, sql string) []byte {
	t.Helper()
	body, err := s.post(sql)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func (s clickhouseServer) rows(t *testing.T, query string) (rows [][]string) {
	t.Helper()
	var reply struct{ Data [][]*string }
	if err := json.Unmarshal(s.run(t, query+" FORMAT JSONCompact"), &reply); err != nil {
		t.Fatal(err)
	}
	return withNulls(reply.Data)
}

// The test keeps to what Debian's ClickHouse 18.16 has. That leaves out renames,
// fills, the swap of a rebuild, and the types Bool, Date32, DateTime64 and Map,
// which the other tests run on chDB.
func TestOnClickHouse(t *testing.T) {
	server := startClickHouse(t)
	migrate := func(r warehouse.Request) {
		t.Helper()
		r.Dialect = "clickhouse"
		for _, s := range newPlan(t, r).Statements {
			server.run(t, s.SQL)
		}
	}
	h := history(t,
		fields("id:int ratio:float gone:string code:null|long")+`,{"name":"tags","type":{"type":"array","items":"int"}}`,
		fields("id:long ratio:double code:null|long|string price:money")+`,{"name":"tags","type":{"type":"array","items":["null","long"]}},
			{"name":"channel","type":"string","default":"web"}`)
	migrate(warehouse.Request{Table: "steps", History: h, To: 1})
	server.run(t, "INSERT INTO steps VALUES (2147483647, 0.5, 'x', 9007199254740993, [1])")
	migrate(warehouse.Request{Table: "steps", History: h, From: 1, To: 2})
	server.run(t, "INSERT INTO steps (id, ratio, code__string, price, tags) VALUES (9223372036854775807, 1e300, 'n/a', 99999999.99, [NULL])")
	migrate(warehouse.Request{Table: "direct", History: h, To: 2})

	const catalog = "SELECT name, type, default_expression FROM system.columns WHERE database = 'default' AND table = "
	check(t, "the table", server.rows(t, catalog+"'direct'"), server.rows(t, catalog+"'steps'"))
	check(t, "the rows", [][]string{
		{"2147483647", "0.5", "x", "9007199254740993", null, null, "[1]", "web"},
		{"9223372036854775807", "1e300", null, null, "n/a", "99999999.99", "[NULL]", "web"},
	}, server.rows(t, "SELECT toString(id), toString(ratio), gone, toString(code), code__string, toString(price), toString(tags), channel FROM steps ORDER BY id"))

	for i, text := range hostileTexts {
		r := warehouse.Request{Table: fmt.Sprint("text", i, text), To: 1, History: history(t,
			fields("id:int"), fields("id:int")+`,{"name":"s","type":"string","default":`+asJSON(t, text)+`}`)}
		migrate(r)
		r.From, r.To = 1, 2
		migrate(r)
		r.History = append(r.History, warehouse.Version{Number: 3, Schema: r.History[1].Schema})
		r.From, r.To, r.Comments = 2, 3, map[string]string{"s": text}
		migrate(r)
		table := "`" + strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(r.Table) + "`"
		server.run(t, "INSERT INTO "+table+" (id) VALUES (1)")
		check(t, "the default", [][]string{{text}}, server.rows(t, "SELECT s FROM "+table))
		check(t, "the name and the comment", [][]string{{r.Table, text}},
			server.rows(t, fmt.Sprintf("SELECT table, comment FROM system.columns WHERE name = 's' AND match(table, '^text%d[^0-9]')", i)))
	}
}
