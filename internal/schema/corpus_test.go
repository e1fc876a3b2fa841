package schema_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/testenv"
)

func TestValidityCorpus(t *testing.T) {
	lines, err := os.ReadFile(testenv.Corpus(t, "avro", "validity.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var c struct {
			Name, Canonical, Fingerprint string
			Text                         string `json:"schema_text"`
			Valid                        bool
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		got, err := schema.Parse([]byte(c.Text))
		switch {
		case c.Valid != (err == nil):
			t.Errorf("%s: valid = %t, but the error is %v", c.Name, c.Valid, err)
		case c.Valid && (got.Canonical() != c.Canonical || got.Fingerprint() != c.Fingerprint):
			t.Errorf("%s: got %s %s, want %s %s", c.Name, got.Fingerprint(), got.Canonical(), c.Fingerprint, c.Canonical)
		case c.Valid:
			checkRoundTrip(t, got)
		}
	}
}

func checkRoundTrip(t *testing.T, original *schema.Type) {
	t.Helper()
	printed := original.JSON()
	again, err := schema.Parse(printed)
	if err != nil {
		t.Fatalf("printed as %s, which does not parse: %v", printed, err)
	}
	if !bytes.Equal(again.JSON(), printed) || again.Canonical() != original.Canonical() {
		t.Errorf("printed as %s, which parses as %s", printed, again.JSON())
	}
}
