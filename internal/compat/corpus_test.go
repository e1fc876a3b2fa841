package compat_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/schema"
	"schemaregistry/internal/testenv"
)

func TestCorpus(t *testing.T) {
	for _, file := range []string{"pairs.jsonl", "logical.jsonl"} {
		lines, err := os.ReadFile(testenv.Corpus(t, "avro", file))
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(lines) {
			var c struct {
				Name           string
				Reader, Writer json.RawMessage
				Compatible     bool
				MeaningChanges *bool `json:"meaning_changes"`
			}
			if err := json.Unmarshal(line, &c); err != nil {
				t.Fatal(err)
			}
			got := compat.Check(parse(t, string(c.Reader)), parse(t, string(c.Writer)))
			if got.Compatible() != c.Compatible {
				t.Errorf("%s: compatible = %t, but the problems are %v", c.Name, c.Compatible, got.Problems)
			}
			if c.MeaningChanges != nil && *c.MeaningChanges != (len(got.Warnings) > 0) {
				t.Errorf("%s: meaning changes = %t, but the warnings are %v", c.Name, *c.MeaningChanges, got.Warnings)
			}
		}
	}
}

func parse(t testing.TB, text string) *schema.Type {
	t.Helper()
	parsed, err := schema.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return parsed
}
