package compat_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/schema"
)

// record writes a record from fields such as `a "int"` and `b "int","default":0`.
func record(name string, fields ...string) string {
	list := make([]string, len(fields))
	for i, field := range fields {
		name, rest, _ := strings.Cut(field, " ")
		list[i] = fmt.Sprintf(`{"name":%q,"type":%s}`, name, rest)
	}
	return fmt.Sprintf(`{"type":"record","name":%q,"fields":[%s]}`, name, strings.Join(list, ","))
}

func logical(kind, name string) string {
	return fmt.Sprintf(`{"type":%q,"logicalType":%q}`, kind, name)
}

func decimal(precision, scale int) string { return string(schema.NewDecimal(precision, scale).JSON()) }

func array(items string) string { return `{"type":"array","items":` + items + `}` }

func enum(rest string) string { return `{"type":"enum","name":"E","symbols":` + rest + `}` }

// summary lists problems as "code path", then warnings as "~code path".
func summary(r compat.Result) string {
	var parts []string
	for _, p := range r.Problems {
		parts = append(parts, strings.TrimSpace(string(p.Code)+" "+p.Path))
	}
	for _, w := range r.Warnings {
		parts = append(parts, strings.TrimSpace("~"+string(w.Code)+" "+w.Path))
	}
	return strings.Join(parts, ", ")
}

func TestCheck(t *testing.T) {
	both := record("R", `a "int"`, `b "int"`)
	for _, tc := range []struct{ name, writer, reader, want string }{
		{"a long reads an int", `"int"`, `"long"`, ""},
		{"an int cannot read a long", `"long"`, `"int"`, "type_mismatch"},
		{"a plain reader cannot take null", `["null","int"]`, `"int"`, "missing_union_branch"},
		{"a new field needs a default", record("R"), record("R", `a ["null","int"]`, `b "int","default":0`), "missing_default a"},
		{"a field may go", both, record("R", `b "int"`), ""},
		{"an alias finds a field", both, record("R", `c "int","aliases":["a"]`), ""},
		{"a name and an alias cannot both match", both, record("R", `b "int","aliases":["a"]`), "ambiguous_field b"},
		{"unless the rename was confirmed", both, record("R", `b "int","aliases":["a"],"replaces":["a"]`), "~replaced_field b"},
		{"a namespace may change", record("x.R"), record("y.R"), ""},
		{"a name may not", `["null",` + record("R") + `]`, `["null",` + record("S") + `]`, "name_mismatch"},
		{"a symbol may not go", enum(`["A","B"]`), enum(`["B"]`), "missing_enum_symbols"},
		{"a default stands in for a symbol", enum(`["A","B"]`), enum(`["B"],"default":"B"`), "~symbol_read_as_default"},
		{"a fixed keeps its size", `{"type":"fixed","name":"X","size":4}`, `{"type":"fixed","name":"X","size":8}`, "fixed_size_mismatch"},
		{
			"every problem is listed with its path",
			record("R", `a "long"`, `items `+array(record("I", `sku "string"`)), `m {"type":"map","values":"long"}`),
			record("R", `a "int"`, `items `+array(record("I", `sku "int"`, `n "int"`)), `m {"type":"map","values":"int"}`),
			"type_mismatch a, type_mismatch items[].sku, missing_default items[].n, type_mismatch m{}",
		},
		{"recursion ends", record("R", `v "long"`, `next ["null","R"]`), record("R", `v "int"`, `next ["null","R"]`), "type_mismatch v"},
		{"any namesake may read a record", record("y.R", `a "int"`), `[` + record("y.R", `b "int"`) + `,` + record("x.R", `a "int"`) + `]`, ""},
		{
			"what a failed trial assumed is forgotten",
			record("w.R", `s `+record("w.S", `back ["null","w.R"]`), `v "long"`),
			`[` + record("x.R", `s `+record("x.S", `back ["null","x.R"]`), `v "int"`) + `,` + record("y.R", `s "x.S"`) + `,` + record("z.R", `v "long"`) + `]`,
			"",
		},
		{"another unit", logical("long", "timestamp-millis"), logical("long", "timestamp-micros"), "~time_unit_changed"},
		{"another zone", logical("long", "timestamp-millis"), logical("long", "local-timestamp-millis"), "~time_zone_changed"},
		{"a date as a number", logical("int", "date"), `"long"`, "~logical_type_changed"},
		{"a number as a date", `"int"`, logical("int", "date"), "~logical_type_changed"},
		{"a uuid is text", logical("string", "uuid"), `"string"`, ""},
		{"text is no uuid", `"string"`, logical("string", "uuid"), "~logical_type_changed"},
		{"another scale", decimal(9, 2), decimal(9, 4), "~decimal_scale_changed"},
		{"more digits", decimal(9, 2), decimal(12, 2), ""},
		{"fewer digits", decimal(12, 2), decimal(9, 2), "~precision_loss"},
		{"a double rounds a long", `"long"`, `"double"`, "~precision_loss"},
		{"a double holds an int", `"int"`, `"double"`, ""},
		{"bytes may not be text", `"bytes"`, `"string"`, "~bytes_read_as_text"},
		{"the exact branch wins over a promotion", `"long"`, `["double","long"]`, ""},
		{"else the first promotion does", `"int"`, `["float","long"]`, "~precision_loss"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := summary(compat.Check(parse(t, tc.reader), parse(t, tc.writer))); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestLargeSchemasAreChecked(t *testing.T) {
	const n = 20_000
	number := func(i int, reader bool) string {
		if reader {
			i = n - 1 - i
		}
		return fmt.Sprint("N", i)
	}
	for name, build := range map[string]func(reader bool) *schema.Type{
		"records shared in 2^200 ways": func(bool) *schema.Type {
			level := schema.NewRecord("L")
			for i := range 200 {
				level = schema.NewRecord(fmt.Sprint("L", i), &schema.Field{Name: "a", Type: level}, &schema.Field{Name: "b", Type: level})
			}
			return level
		},
		"reversed fields, symbols and branches": func(reader bool) *schema.Type {
			root, symbols, union := schema.NewRecord("R"), &schema.Type{Kind: schema.Enum, Name: "E"}, schema.NewUnion()
			for i := range n {
				symbols.Symbols = append(symbols.Symbols, number(i, reader))
				union.Branches = append(union.Branches, schema.NewRecord(number(i, reader)))
				root.Fields = append(root.Fields, &schema.Field{Name: number(i, reader), Type: symbols})
			}
			root.Fields = append(root.Fields, &schema.Field{Name: "union", Type: union})
			return root
		},
		"one short name in many namespaces": func(reader bool) *schema.Type {
			union := schema.NewUnion()
			for i := range n {
				union.Branches = append(union.Branches, &schema.Type{Kind: schema.Record, Name: "R", Namespace: number(i, reader)})
			}
			return union
		},
	} {
		t.Run(name, func(t *testing.T) {
			reader, writer := build(true), build(false)
			if got := summary(compat.Check(reader, writer)); got != "" {
				t.Errorf("got %.200s", got)
			}
			for _, change := range compat.Diff(writer, reader) {
				if change.Kind != compat.Reordered {
					t.Fatalf("unexpected change %v", change)
				}
			}
		})
	}
}

func TestTypesThatPairUpInTooManyWaysAreRefusedUnchecked(t *testing.T) {
	// Each of the writer's records is tried against all of the reader's, and only the last reads it.
	namesakes := func(namespace string, kind schema.Kind) *schema.Type {
		union := schema.NewUnion()
		for i := range 1000 {
			branch := schema.NewRecord("R", &schema.Field{Name: "a", Type: schema.Primitive(kind)})
			branch.Namespace = fmt.Sprint(namespace, i)
			union.Branches = append(union.Branches, branch)
		}
		return union
	}
	reader, writer := namesakes("r", schema.Int), namesakes("w", schema.Long)
	reader.Branches[999].Fields[0].Type = schema.Primitive(schema.Long)
	if got := summary(compat.Check(reader, writer)); got != "too_complex" {
		t.Errorf("got %.200q, want too_complex alone", got)
	}
	writer.Branches = writer.Branches[:100]
	if got := summary(compat.Check(reader, writer)); got != "" {
		t.Errorf("with a tenth of the pairs, got %.200q", got)
	}
}

func TestAReportThatIsCutShortSaysSoLast(t *testing.T) {
	const fields = 20_000
	reader := schema.NewRecord("R")
	for i := range fields {
		reader.Fields = append(reader.Fields, &schema.Field{Name: fmt.Sprintf("f%0250d", i), Type: schema.Primitive(schema.Int)})
	}
	problems := compat.Check(reader, schema.NewRecord("R")).Problems
	cut := slices.IndexFunc(problems, func(p compat.Problem) bool { return p.Code != compat.MissingDefault })
	if cut < 1000 || cut >= fields || cut != len(problems)-1 || problems[cut].Code != compat.TooManyProblems {
		t.Errorf("of %d problems, the first that is no missing default is at %d; want too_many_problems at the end", len(problems), cut)
	}
}

func TestACompatibleCheckAllocatesLittle(t *testing.T) {
	var fields []string
	for i := range 200 {
		fields = append(fields, fmt.Sprintf(`f%d ["null","long"],"default":null`, i))
	}
	reader, writer := parse(t, record("R", fields...)), parse(t, record("R", fields[:150]...))
	if allocations := testing.AllocsPerRun(10, func() { compat.Check(reader, writer) }); allocations > 5 {
		t.Errorf("%v allocations", allocations)
	}
}

func history(t *testing.T, texts ...string) []compat.Version {
	var versions []compat.Version
	for i, text := range texts {
		versions = append(versions, compat.Version{Number: i + 1, Schema: parse(t, text)})
	}
	return versions
}

func TestLevels(t *testing.T) {
	versions := history(t, record("R", `old "int"`), record("R", `a "int"`))
	candidate := parse(t, record("R", `a "long"`))
	for level, want := range map[compat.Level]string{
		compat.None:               "",
		compat.Backward:           "",
		compat.BackwardTransitive: "missing_default a",
		compat.Forward:            "type_mismatch a",
		compat.ForwardTransitive:  "type_mismatch a, missing_default old",
		compat.Full:               "type_mismatch a",
		compat.FullTransitive:     "type_mismatch a, missing_default a, missing_default old",
	} {
		if parsed, err := compat.ParseLevel(strings.ToLower(string(level))); parsed != level || err != nil {
			t.Errorf("%s parses as %q, %v", level, parsed, err)
		}
		if got := summary(compat.CheckLevel(level, false, candidate, versions)); got != want {
			t.Errorf("%s: got %q, want %q", level, got, want)
		}
	}
	if _, err := compat.ParseLevel("SIDEWAYS"); err == nil {
		t.Error("SIDEWAYS is a level")
	}
}

func TestStrictRefusesAChangeOfMeaning(t *testing.T) {
	versions, candidate := history(t, logical("long", "timestamp-millis")), parse(t, logical("long", "timestamp-micros"))
	for _, level := range []compat.Level{compat.Backward, compat.Forward, compat.Full, compat.None} {
		for strict, want := range map[bool]string{false: "~time_unit_changed", true: "time_unit_changed"} {
			if got := summary(compat.CheckLevel(level, strict, candidate, versions)); got != want {
				t.Errorf("%s, strict %t: got %q, want %q", level, strict, got, want)
			}
		}
	}
}

func TestProblemsNameTheVersionAndEditTheCandidate(t *testing.T) {
	old := record("R", `daily "long"`, `n "long"`)
	got := compat.CheckLevel(compat.FullTransitive, false, parse(t, record("R", `total "long"`, `n "int"`)), history(t, old, old, old))
	want := []compat.Problem{
		{
			Code: compat.MissingDefault, Path: "total", Version: 3,
			Message: "total has no default in the new schema, and is missing from version 3 (backward; also 2 earlier versions)",
			Fix: `add a default, such as "default": 0, or make its type a union with "null" and add "default": null; ` +
				`if it is daily renamed, add "aliases": ["daily"] instead`,
		},
		{
			Code: compat.TypeMismatch, Path: "n", Version: 3,
			Message: "n is int in the new schema, which cannot read the long of version 3 (backward; also 2 earlier versions)",
			Fix:     "use long, which reads both",
		},
		{
			Code: compat.MissingDefault, Path: "daily", Version: 3,
			Message: "daily has no default in version 3, and is missing from the new schema (forward; also 2 earlier versions)",
			Fix:     "keep the field, as long: its readers have no default to use in its place",
		},
	}
	if diff := cmp.Diff(want, got.Problems); diff != "" {
		t.Errorf("problems (-want +got):\n%s", diff)
	}
}
