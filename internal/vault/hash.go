package vault

import (
	"cmp"
	"slices"
	"strings"
)

// Hashes are stored in every vault, so what this file's SQL computes must never
// change. That is also why it is not in a template.

// hashKey hashes business keys, in the order given.
func hashKey(keys []value) string {
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = hashText(key)
	}
	return hash(strings.Join(parts, " || '|' || "))
}

// hashDiff hashes attributes. It goes by name and leaves NULLs out, so that a
// satellite may gain attributes, or reorder them, without every row looking changed.
func hashDiff(attributes []value) string {
	var parts []string
	for _, a := range slices.SortedFunc(slices.Values(attributes), func(a, b value) int { return cmp.Compare(a.name, b.name) }) {
		if a.column != "" {
			parts = append(parts, "\n        "+pg.Text(a.name+"=")+" || "+hashText(a))
		}
	}
	return hash("array_to_string(ARRAY[" + strings.Join(parts, ",") + "]::text[], '|')")
}

// activeHashDiff is hashDiff for the one attribute of an effectivity satellite.
var activeHashDiff = hash("'is_active=' || is_active::text")

func hash(text string) string { return "md5(convert_to(" + text + ", 'UTF8'))::char(32)" }

// hashText spells a value in a way that no setting of the connection alters.
func hashText(v value) string {
	x := v.exact()
	switch name := v.typ.name; {
	case v.typ.isText():
		return escaped(x)
	case v.typ.isNumber():
		return "trim_scale(" + x + ")::text"
	case name == "jsonb":
		return escaped(x + "::text")
	case name == "bytea":
		return "encode(" + x + ", 'hex')"
	case name == "timestamptz":
		return "(to_jsonb(" + x + " AT TIME ZONE 'UTC') #>> '{}')"
	case name == "date", name == "time", name == "timestamp":
		return "(to_jsonb(" + x + ") #>> '{}')"
	}
	return x + "::text"
}

func escaped(text string) string {
	return `replace(replace(` + text + `, E'\\', E'\\\\'), '|', E'\\|')`
}
