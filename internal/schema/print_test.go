package schema_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/schema"
)

const everything = `{"type":"record","name":"Order","namespace":"shop","doc":"two\nlines","aliases":["Old"],"fields":[` +
	`{"name":"id","type":{"type":"string","logicalType":"uuid"},"doc":"Größe <kg>","aliases":["key"],"order":"ignore","source_name":"ID","pii":false},` +
	`{"name":"total","type":["null",{"type":"bytes","logicalType":"decimal","precision":12,"scale":2}],"default":null},` +
	`{"name":"odd","type":{"type":"bytes","logicalType":"decimal","precision":2,"scale":5},"doc":""},` +
	`{"name":"items","type":{"type":"array","items":{"type":"record","name":"Item","namespace":"","fields":[` +
	`{"name":"state","type":{"type":"enum","name":"State","symbols":["A","B"],"default":"A"}}]}}},` +
	`{"name":"labels","type":{"type":"map","values":["null","Item"]}},` +
	`{"name":"hash","type":{"type":"fixed","name":"Hash","size":4}},` +
	`{"name":"parent","type":["null","Order"]}],"ticket":9007199254740993}`

func TestJSONLosesNothing(t *testing.T) {
	if got := string(parse(t, everything).JSON()); got != everything {
		t.Errorf("JSON =\n%s, want\n%s", got, everything)
	}
}

func TestCanonical(t *testing.T) {
	got := parse(t, `{"type":"record","namespace":"n","name":"R","doc":"x","fields":[
		{"default":0,"type":{"type":"int","logicalType":"date"},"name":"a"},{"name":"b","type":["null","R"]}]}`).Canonical()
	if want := `{"name":"n.R","type":"record","fields":[{"name":"a","type":"int"},{"name":"b","type":["null","n.R"]}]}`; got != want {
		t.Errorf("canonical form = %s, want %s", got, want)
	}
	if got := parse(t, `"int"`).Fingerprint(); got != "7275d51a3f395c8f" {
		t.Errorf("fingerprint = %s", got)
	}
}

func TestString(t *testing.T) {
	var got []string
	for _, f := range parse(t, everything).Fields {
		got = append(got, f.Type.String())
	}
	want := []string{"uuid", "null | decimal(12,2)", "bytes", "array of record Item", "map of (null | record Item)", "fixed Hash(4)", "null | record Order"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("descriptions (-want +got):\n%s", diff)
	}
}

func TestLogicalTypes(t *testing.T) {
	for text, want := range map[string]schema.Logical{
		`{"type":"long","logicalType":"local-timestamp-nanos"}`:                       schema.LocalTimestampNanos,
		`{"type":"int","logicalType":"timestamp-millis"}`:                             "",
		`{"type":"string","logicalType":"iban"}`:                                      "",
		`{"type":"bytes","logicalType":"decimal"}`:                                    "",
		`{"type":"bytes","logicalType":"decimal","precision":"9"}`:                    "",
		`{"type":"fixed","name":"X","size":8,"logicalType":"decimal","precision":18}`: schema.Decimal,
		`{"type":"fixed","name":"X","size":8,"logicalType":"decimal","precision":19}`: "",
		`{"type":"fixed","name":"X","size":16,"logicalType":"uuid"}`:                  schema.UUID,
		`{"type":"fixed","name":"X","size":8,"logicalType":"duration"}`:               "",
	} {
		if got := parse(t, text).Logical; got != want {
			t.Errorf("%s: logical type = %q, want %q", text, got, want)
		}
	}
}

func identity(t *testing.T, text string) string {
	t.Helper()
	id, err := schema.Identity([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%x", id)
}

func TestIdentity(t *testing.T) {
	for _, tc := range []struct {
		name, a, b string
		same       bool
	}{
		{"white space and key order", `{"a":1,"b":[2]}`, "\ufeff{ \"b\" : [ 2 ],\n\"a\":1}", true},
		{"escapes", `"é/😀"`, `"\u00e9\/\ud83d\ude00"`, true},
		{"list order", `["a","b"]`, `["b","a"]`, false},
		{"white space in a string", `"a b"`, `"ab"`, false},
		{"where a number ends", `[1,23]`, `[12,3]`, false},
		{"numbers past 2^53", `9007199254740993`, `9007199254740992`, false},
		{"lone surrogates", `"\ud800"`, `"\ud801"`, false},
	} {
		if same := identity(t, tc.a) == identity(t, tc.b); same != tc.same {
			t.Errorf("%s: same = %t", tc.name, same)
		}
	}
}

// Databases hold identities: if this fails, they no longer find their schemas.
func TestIdentityNeverChanges(t *testing.T) {
	const want = "106c26ca9a5b6a137e6021e6a0836d276f5bcffbd5999390639df05b217b9331"
	if got := identity(t, `{"type":"int","a":[1.0,null,"é"]}`); got != want {
		t.Errorf("identity = %s, want %s", got, want)
	}
}

func TestCompactKeepsStrings(t *testing.T) {
	got, err := schema.Compact([]byte("{ \"b\" : \"x \\\" \\\\\" ,\n \"a\": [ 1 ] }"))
	if want := `{"b":"x \" \\","a":[1]}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestPaths(t *testing.T) {
	var got []string
	for _, p := range parse(t, everything).Paths() {
		got = append(got, p.Path)
	}
	want := []string{"id", "total", "odd", "items", "items[].state", "labels", "labels{}.state", "hash", "parent"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("paths (-want +got):\n%s", diff)
	}
}

func TestPathsOfSharedRecordsAreBounded(t *testing.T) {
	level := schema.NewRecord("L", &schema.Field{Name: "v", Type: schema.Primitive(schema.Int)})
	for i := range 40 {
		level = schema.NewRecord(fmt.Sprint("L", i), &schema.Field{Name: "a", Type: level}, &schema.Field{Name: "b", Type: level})
	}
	level.Fields = append(level.Fields, schema.OptionalField("last", schema.Primitive(schema.Int)))
	paths := level.Paths()
	if len(paths) > 250_000 || !slices.ContainsFunc(paths, func(p schema.PathField) bool { return p.Path == "last" }) {
		t.Errorf("%d paths, ending with %s", len(paths), paths[len(paths)-1].Path)
	}
}

func TestWithin(t *testing.T) {
	for path, want := range map[string]bool{"a": true, "a.b": true, "a[].b": true, "a{}": true, "ab": false, "b.a": false} {
		if schema.Within(path, "a") != want {
			t.Errorf("%s within a: want %t", path, want)
		}
	}
}
