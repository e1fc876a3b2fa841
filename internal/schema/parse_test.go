package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"schemaregistry/internal/schema"
)

func parse(t testing.TB, text string) *schema.Type {
	t.Helper()
	parsed, err := schema.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return parsed
}

func record(fields string) string { return `{"type":"record","name":"R","fields":[` + fields + `]}` }

func withDefault(typ, value string) string {
	return record(`{"name":"a","type":` + typ + `,"default":` + value + `}`)
}

const enumAB = `{"type":"enum","name":"E","symbols":["A","B"]}`

var refusals = []struct {
	name, text, reason string
	lenient            bool // a lenient parse only warns
}{
	{"no text", " ", "empty", false},
	{"a comment", `/* x */ "int"`, "no comments", false},
	{"a trailing comma", `["int",]`, "expected a JSON value", false},
	{"text after the schema", `"int" "long"`, "end of the text", false},
	{"an open string", `{"type":"int`, "never closed", false},
	{"a number with a leading zero", `{"type":"int","x":01}`, "expected ',' or '}'", false},
	{"a bad escape", `"\x41"`, "no JSON escape", false},
	{"invalid UTF-8", "{\"type\":\"int\",\"doc\":\"\xff\"}", "UTF-8", false},
	{"a lone surrogate", `{"type":"int","doc":"\ud83d!"}`, "surrogate", true},
	{"a repeated key", `{"type":"int","\u0074ype":"long"}`, "twice", true},
	{"a repeated key in a property", `{"type":"int","x":[{"k":1,"k":2}]}`, "twice", true},
	{"a misspelled primitive", `"Integer"`, `write "int"`, false},
	{"a logical type as a name", `"date"`, `"logicalType": "date"`, false},
	{"an array without its object", record(`{"name":"a","type":"array","items":"int"}`), "object of its own", false},
	{"null without quotes", `[null,"int"]`, "in quotes", false},
	{"a union in a union", `["null",["int"]]`, "another union", false},
	{"two branches of one kind", `["int",{"type":"int","logicalType":"date"}]`, "both int and date", false},
	{"a named branch twice", `[` + enumAB + `,"E"]`, "twice", false},
	{"a name defined twice", `[` + enumAB + `,{"type":"fixed","name":"E","size":1}]`, "defined twice", false},
	{"use before definition", record(`{"name":"a","type":"E"},{"name":"b","type":` + enumAB + `}`), "before it is used", true},
	{"two fields of one name", record(`{"name":"a","type":"int"},{"name":"a","type":"int"}`), "two fields", false},
	{"a name that is not ASCII", record(`{"name":"größe","type":"int"}`), "no legal field name", true},
	{"a bad namespace", `{"type":"fixed","name":"X","namespace":"my-co","size":1}`, "namespace", true},
	{"a primitive's name", `{"type":"fixed","name":"int","size":1}`, "cannot name", false},
	{"a type alias that is no name", `{"type":"fixed","name":"X","aliases":["a b"],"size":1}`, "Java", true},
	{"an alias that is a sibling", record(`{"name":"a","type":"int","aliases":["b"]},{"name":"b","type":"int"}`), "another field", true},
	{"an unknown order", record(`{"name":"a","type":"int","order":"up"}`), "ascending", true},
	{"an enum default that is no symbol", `{"type":"enum","name":"E","symbols":["A"],"default":"Z"}`, "not one of", true},
	{"a negative size", `{"type":"fixed","name":"X","size":-1}`, "whole number", false},
	{"an int default past 32 bits", withDefault(`"int"`, `2147483648`), "32 bits", true},
	{"a null default without null", withDefault(`"string"`, `null`), "union", true},
	{"a quoted number for a double", withDefault(`"double"`, `"1.5"`), "a number", true},
	{"an unknown symbol as default", withDefault(enumAB, `"Z"`), "symbols", true},
	{"a fixed default of another length", withDefault(`{"type":"fixed","name":"X","size":2}`, `"a"`), "2 characters", true},
	{"a bytes default past U+00FF", withDefault(`"bytes"`, `"€"`), "each byte", true},
	{"a default that holds its own record", withDefault(`{"type":"array","items":"R"}`, `[{"a":[]}]`), "Java", true},
}

func TestParseRefuses(t *testing.T) {
	for _, tc := range refusals {
		t.Run(tc.name, func(t *testing.T) {
			_, err := schema.Parse([]byte(tc.text))
			if invalid, ok := errors.AsType[*schema.InvalidError](err); !ok || !strings.Contains(invalid.Reason, tc.reason) {
				t.Errorf("error = %v, want one with %q", err, tc.reason)
			}
			_, warnings, err := schema.ParseWith([]byte(tc.text), schema.Options{Lenient: true})
			if tc.lenient != (err == nil) || tc.lenient && (len(warnings) != 1 || !strings.Contains(warnings[0], tc.reason)) {
				t.Errorf("lenient: warnings %q, error %v", warnings, err)
			}
		})
	}
}

func TestParseAccepts(t *testing.T) {
	for name, text := range map[string]string{
		"a byte order mark":             "\ufeff\"int\"",
		"a surrogate pair":              `{"type":"int","doc":"\ud83d\ude00"}`,
		"a default of a later branch":   withDefault(`["null","int"]`, `5`),
		"NaN as a default":              withDefault(`"double"`, `"NaN"`),
		"null for namespace and doc":    `{"type":"fixed","name":"X","namespace":null,"doc":null,"size":1}`,
		"a reference inside an object":  `[` + enumAB + `,{"type":"array","items":{"type":"E"}}]`,
		"an error type":                 `{"type":"error","name":"Oops","fields":[]}`,
		"an empty list of its own kind": withDefault(`{"type":"array","items":"R"}`, `[]`),
		"a type from outside any namespace": `[` + enumAB + `,{"type":"record","name":"n.R","fields":[
			{"name":"a","type":"E"},{"name":"b","type":{"type":"fixed","name":"E","size":1}},{"name":"c","type":".E"}]}]`,
	} {
		t.Run(name, func(t *testing.T) { checkRoundTrip(t, parse(t, text)) })
	}
}

func TestErrorNamesThePlace(t *testing.T) {
	_, err := schema.Parse([]byte(record(`{"name":"items","type":{"type":"array","items":
 {"type":"record","name":"I","doc":"é","fields":[{"name":"sku","type":"strng"}]}}}`)))
	want := `invalid schema at line 2, column 71 (field items[].sku): unknown type "strng"`
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("error = %v, want %s", err, want)
	}
}

func nested(levels int) string {
	text := `"long"`
	for i := range levels {
		text = fmt.Sprintf(`{"type":"record","name":"R%d","fields":[{"name":"a","type":["null",%s],"default":null}]}`, i, text)
	}
	return text
}

func TestLimits(t *testing.T) {
	longNamespace := `{"type":"record","name":"R","namespace":"` + strings.Repeat("n", 2000) + `","fields":[{"name":"a","type":` +
		strings.Repeat(`["R",{"type":"array","items":`, 20) + `"int"` + strings.Repeat(`}]`, 20) + `}]}`
	for _, tc := range []struct {
		name, text string
		limits     schema.Limits
		want       schema.LimitKind
	}{
		{"100 optional records deep", nested(100), schema.Limits{}, 0},
		{"101 records deep", nested(101), schema.Limits{}, schema.Depth},
		{"an array is a level", record(`{"name":"a","type":{"type":"array","items":"int"}}`), schema.Limits{MaxDepth: 1}, schema.Depth},
		{"a million brackets", strings.Repeat("[", 1_000_000), schema.Limits{}, schema.Depth},
		{"fields at the limit", nested(3), schema.Limits{MaxFields: 3}, 0},
		{"fields count over all records", nested(4), schema.Limits{MaxFields: 3}, schema.FieldCount},
		{"too much text", `"string"`, schema.Limits{MaxBytes: 7}, schema.TextSize},
		{"a namespace that the canonical form repeats", longNamespace, schema.Limits{MaxBytes: 4000}, schema.TextSize},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, _, err := schema.ParseWith([]byte(tc.text), schema.Options{Limits: tc.limits})
			if limit, ok := errors.AsType[*schema.LimitError](err); ok && limit.Limit != tc.want || !ok && (err != nil || tc.want != 0) {
				t.Errorf("error = %v, want limit %d", err, tc.want)
			}
		})
	}
}

// Each level's value fits two records until the very last, so that a plain
// search would try 2^40 ways.
func TestAmbiguousDefaultEnds(t *testing.T) {
	fields, below, value := "", `"int"`, `"x"`
	for i := range 40 {
		for _, name := range []string{"A", "B"} {
			fields += fmt.Sprintf(`{"name":"%[1]s%[2]d","type":{"type":"record","name":"%[1]s%[2]d","fields":[{"name":"v","type":%[3]s}]}},`, name, i, below)
		}
		below, value = fmt.Sprintf(`["A%d","B%d"]`, i, i), `{"v":`+value+`}`
	}
	_, err := schema.Parse([]byte(record(fields + `{"name":"z","type":` + below + `,"default":` + value + `}`)))
	if err == nil || !strings.Contains(err.Error(), "too many branches") {
		t.Errorf("error = %v", err)
	}
}

func TestReferences(t *testing.T) {
	common := parse(t, record(`{"name":"e","type":{"type":"enum","name":"n.E","symbols":["A"]}}`))
	got, _, err := schema.ParseWith([]byte(`{"type":"array","items":"n.E"}`), schema.Options{References: []*schema.Type{common}})
	if err != nil {
		t.Fatal(err)
	}
	if want := `{"type":"array","items":{"type":"enum","name":"E","namespace":"n","symbols":["A"]}}`; string(got.JSON()) != want {
		t.Errorf("JSON = %s, want %s", got.JSON(), want)
	}
}

func FuzzParse(f *testing.F) {
	for _, tc := range refusals {
		f.Add([]byte(tc.text))
	}
	f.Add([]byte(everything))
	f.Fuzz(func(t *testing.T, text []byte) {
		compact, err := schema.Compact(text)
		body := strings.TrimPrefix(string(text), "\ufeff")
		if isJSON := json.Valid([]byte(body)) && utf8.Valid(text); isJSON != (err == nil) {
			t.Fatalf("is JSON: %t, but the error is %v", isJSON, err)
		}
		if err == nil && identity(t, string(text)) != identity(t, string(compact)) {
			t.Errorf("%s has another identity", compact)
		}
		lenient, warnings, lenientErr := schema.ParseWith(text, schema.Options{Lenient: true})
		if lenientErr == nil && !json.Valid(lenient.JSON()) {
			t.Errorf("printed as %s", lenient.JSON())
		}
		parsed, err := schema.Parse(text)
		if (err == nil) != (lenientErr == nil && len(warnings) == 0) {
			t.Fatalf("strict: %v; lenient: %v, %q", err, lenientErr, warnings)
		}
		if err == nil {
			checkRoundTrip(t, parsed)
		}
	})
}
