package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"schemaregistry/internal/testenv"
)

func TestPySparkExample(t *testing.T) {
	if os.Getenv("REGISTRY_TEST_PYSPARK") == "" {
		t.Skip("opt-in: set REGISTRY_TEST_PYSPARK=1, with the python of conda-forge's pyspark on PATH")
	}
	python := testenv.Program(t, "python", "install pyspark and openjdk from conda-forge")
	dir := t.TempDir()
	server := serve(t, filepath.Join(dir, "registry.db"))
	for name, text := range map[string]string{
		"first.jsonl": `{"id":1,"zip":"007","price":2.5,"day":"2024-03-09","at":"2024-03-09T12:00:00Z","items":[{"sku":"a"}]}`,
		"later.csv":   "day,Unit.Cost,zip,id\n2024-03-10,1.5,010,2\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want, program string, args ...string) {
		t.Helper()
		// On a busy machine, Spark takes longer to start than run allows.
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "REGISTRY_URL="+server.URL, "TZ=UTC", "SPARK_LOCAL_IP=127.0.0.1",
			"PYSPARK_SUBMIT_ARGS=--master local[1] --conf spark.ui.enabled=false --driver-java-options -XX:TieredStopAtLevel=1 pyspark-shell")
		var log strings.Builder
		cmd.Stderr = &log
		if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%v: %v\nwant:\n%s\ngot:\n%s\n%s", args, err, want, out, &log)
		}
	}
	script := filepath.Join(testenv.Root(), "examples", "pyspark", "registry_spark.py")
	const fields = "id:bigint,zip:string,price:double,day:date,at:timestamp,items:array<struct<sku:string>>"

	expect("1 row", binary, "convert", "first.jsonl", "--output", "first.parquet")
	expect("eu/orders: version 1\nadded id\n", python, script, "register", "eu/orders", "first.parquet")
	expect("struct<"+fields+">\n"+`{"id":1,"zip":"007","price":2.5,"day":"2024-03-09","at":"2024-03-09T12:00:00.000Z","items":[{"sku":"a"}]}`,
		python, script, "read", "eu/orders", "first.jsonl")

	expect("version 2", binary, "observe", "eu/orders", "later.csv")
	expect("struct<"+fields+",Unit.Cost:double>\n"+`{"id":2,"zip":"010","day":"2024-03-10","Unit.Cost":1.5}`,
		python, script, "read", "eu/orders", "later.csv")
}
