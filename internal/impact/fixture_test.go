package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/impact"
	"schemaregistry/internal/schema"
)

func record(name string, fields ...string) string {
	return fmt.Sprintf(`{"type":"record","name":%q,"fields":[%s]}`, name, strings.Join(fields, ","))
}

// field takes a type's name or its JSON.
func field(name, fieldType string, attributes ...string) string {
	head := fmt.Sprintf(`"name":%q,"type":%s`, name, typeJSON(fieldType))
	return "{" + strings.Join(append([]string{head}, attributes...), ",") + "}"
}

func optional(name, fieldType string, attributes ...string) string {
	return field(name, `["null",`+typeJSON(fieldType)+`]`, append(attributes, `"default":null`)...)
}

func typeJSON(t string) string {
	if strings.ContainsAny(t, "{[") {
		return t
	}
	return `"` + t + `"`
}

func row(fields ...string) string { return record("Row", fields...) }

func arrayOf(items string) string { return `{"type":"array","items":` + typeJSON(items) + `}` }

// parse returns nil for no text.
func parse(t testing.TB, text string) *schema.Type {
	t.Helper()
	if text == "" {
		return nil
	}
	parsed, err := schema.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func absent(paths ...string) []compat.Change {
	var changes []compat.Change
	for _, path := range paths {
		changes = append(changes, compat.Change{Kind: compat.Absent, Path: path})
	}
	return changes
}

// reader reads fields of the source "sales".
func reader(name string, version int, fields ...string) impact.Consumer {
	return impact.Consumer{Name: name, Reads: []impact.Read{{Source: "sales", Fields: fields, Version: version}}}
}

// job takes lists of sources, separated by spaces.
func job(name, reads, writes string) impact.Consumer {
	c := impact.Consumer{Name: name, Writes: strings.Fields(writes)}
	for source := range strings.FieldsSeq(reads) {
		c.Reads = append(c.Reads, impact.Read{Source: source})
	}
	return c
}

// amountAbsent is a situation that gives readers of all of "sales" wrong results.
func amountAbsent(t testing.TB) impact.Situation {
	t.Helper()
	s := parse(t, row(optional("amount", "long")))
	return impact.Situation{Source: "sales", From: s, To: s, Absences: absent("amount")}
}
