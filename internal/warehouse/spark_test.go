package warehouse_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"schemaregistry/internal/warehouse"
)

// sparkSteps is the input of testdata/spark.py, and the rows that its queries should give.
type sparkSteps struct {
	t     *testing.T
	steps [][2]string
	want  [][][]string
}

func (s *sparkSteps) plan(action string, r warehouse.Request) {
	r.Dialect = "databricks"
	for _, statement := range newPlan(s.t, r).Statements {
		if action == "run" {
			statement.SQL = strings.Replace(statement.SQL, "\n) USING DELTA", "\n) USING PARQUET", 1)
		}
		s.steps = append(s.steps, [2]string{action, statement.SQL})
	}
}

func (s *sparkSteps) run(sql string) { s.steps = append(s.steps, [2]string{"run", sql}) }

func (s *sparkSteps) expect(table string, values map[string]string) {
	var columns, row []string
	for column, value := range values {
		columns, row = append(columns, "CAST("+column+" AS STRING)"), append(row, value)
	}
	s.steps = append(s.steps, [2]string{"query", "SELECT " + strings.Join(columns, ", ") + " FROM " + table})
	s.want = append(s.want, [][]string{row})
}

// Spark comes without Delta, and cannot alter a Parquet table's columns. So new
// tables and rebuilds run, on Parquet, and the other plans are only parsed.
func TestOnSpark(t *testing.T) {
	python := os.Getenv("REGISTRY_TEST_PYSPARK")
	if python == "" {
		t.Skip("opt in with REGISTRY_TEST_PYSPARK set to a python that has pyspark (conda install -c conda-forge pyspark)")
	}
	s := &sparkSteps{t: t}
	for seed := range 50 {
		source := &evolution{Rand: rand.New(rand.NewPCG(uint64(seed), 3))}
		for from := range versionsPerHistory {
			source.next()
			s.plan("parse", warehouse.Request{Table: "t", History: source.history, From: from, To: from + 1})
		}
	}
	s.plan("parse", warehouse.Request{Table: "t", History: everyType(t), From: 1, To: 2})

	s.plan("run", warehouse.Request{Table: "types", History: everyType(t), To: 2})
	s.run("INSERT INTO types (id) VALUES (1)")
	s.expect("types", map[string]string{
		"long": "9007199254740993", "string": "it's \\ ${x}\n", "HEX(bytes)": "00FF", "decimal": "-12.34", "date": "2022-01-08",
		"timestamp_micros": "2023-11-14 22:13:20.123456", "local_timestamp_micros": "1969-12-31 23:59:59.999999",
		"array": "[1, 2]", "empty_array": "[]", "map": "{k -> 0.5}",
	})

	s.plan("run", warehouse.Request{Table: "orders", History: orders(t), To: 1})
	s.run("INSERT INTO orders VALUES (1, 'Ada', 10, 20, 9007199254740993, 1.25, 0.25, 7, 'f', STRUCT('Ulm', 2), ARRAY(STRUCT(3)), ARRAY(4))")
	s.plan("run", warehouse.Request{Table: "orders", History: orders(t), From: 1, To: 3, Strategy: "rebuild"})
	s.expect("orders", map[string]string{
		"buyer": "Ada", "south": "10.0", "units__long": "9007199254740993", "units": "9.007199254740992E15", "tax": "0.2500", "channel": "web",
		"address.city": "Ulm", "address.zip": null, "lines[0].qty": "3.0", "lines[0].qty__long": "3", "scores": "[4.0]",
	})

	for i, text := range hostileTexts {
		table, quoted := fmt.Sprint("text", i), asJSON(t, text)
		s.plan("run", warehouse.Request{Table: table, To: 1, History: history(t, fields("id:int")+`,{"name":"s","type":"string","default":`+quoted+`,"doc":`+quoted+`}`)})
		s.run("INSERT INTO " + table + " (id) VALUES (1)")
		s.expect(table, map[string]string{"s": text})
	}
	check(t, "the rows", s.want, s.results(python))
}

func (s *sparkSteps) results(python string) [][][]string {
	input, err := json.Marshal(s.steps)
	if err != nil {
		s.t.Fatal(err)
	}
	script, err := filepath.Abs(filepath.Join("testdata", "spark.py"))
	if err != nil {
		s.t.Fatal(err)
	}
	cmd := exec.CommandContext(s.t.Context(), python, script, "rows.json")
	cmd.Dir, cmd.Stdin, cmd.Env = s.t.TempDir(), bytes.NewReader(input), append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, out)
	}
	rows, err := os.ReadFile(filepath.Join(cmd.Dir, "rows.json"))
	if err != nil {
		s.t.Fatal(err)
	}
	return decodeResults(s.t, rows, len(s.want))
}
