package compat_test

import (
	"fmt"
	"strings"
	"testing"

	"schemaregistry/internal/compat"
)

func TestDiff(t *testing.T) {
	r := func(fields ...string) string { return record("R", fields...) }
	for _, tc := range []struct{ name, from, to, want string }{
		{"nothing", r(`a "int","default":0`), r(`a {"type":"int"},"default":0`), ""},
		{"an added record stands for its fields", r(), r(`a ` + record("S", `b "int"`)), "added a >record S"},
		{"removed", r(`a "int"`, `b "int"`), r(`b "int"`), "removed a int>"},
		{"renamed", r(`a "int"`), r(`b "long","aliases":["a"]`), "renamed b a>b; retyped b int>long"},
		{"renamed, seen backward", r(`b "int","aliases":["a"]`), r(`a "int"`), "renamed a b>a"},
		{"renamed onto a sibling", r(`a "int"`, `b "int"`), r(`b "int","aliases":["a"]`), "renamed b a>b"},
		{"made optional", r(`a "int"`), r(`a ["null","int"],"default":null`), "made_optional a int>null | int; default_changed a >null"},
		{"made required", r(`a ["int","null"]`), r(`a "int"`), "made_required a int | null>int"},
		{"first values", r(`a "null"`), r(`a ["null","long"]`), "retyped a null>null | long"},
		{"a branch more", r(`a ["null","long"]`), r(`a ["null","long","string"]`), "retyped a null | long>null | long | string"},
		{"branches in another order", r(`a ["long","string"]`), r(`a ["string","long"]`), ""},
		{"another scale", r(`a ` + decimal(9, 2)), r(`a ` + decimal(9, 4)), "retyped a decimal(9,2)>decimal(9,4)"},
		{"items", r(`a ` + array(`"int"`)), r(`a ` + array(`"long"`)), "retyped a[] int>long"},
		{"a symbol more", r(`a ` + enum(`["A"]`)), r(`a ` + enum(`["A","B"]`)), "retyped a enum E (A)>enum E (A, B)"},
		{"a doc", r(`a "int"`), r(`a "int","doc":"count"`), "doc_changed a >count"},
		{"key order is no new default", r(`a {"type":"map","values":"int"},"default":{"x":1,"y":2}`), r(`a {"type":"map","values":"int"},"default":{"y":2,"x":1}`), ""},
		{"reordered", r(`a "int"`, `b "int"`), r(`b "int"`, `a "int"`), "reordered  >"},
		{"an insertion reorders nothing", r(`a "int"`, `b "int"`), r(`a "int"`, `c "int"`, `b "int"`), "added c >int"},
		{"a shared record changes at each path", r(`a `+record("S"), `b "S"`), r(`a `+record("S", `x "int"`), `b "S"`), "added a.x >int; added b.x >int"},
		{"recursion is cut", r(`next ["null","R"]`), r(`next ["null","R"]`, `x "int"`), "added x >int"},
		{"no record", `"int"`, `"long"`, "retyped  int>long"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := describe(compat.Diff(parse(t, tc.from), parse(t, tc.to))); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestDiffFromNothing(t *testing.T) {
	if got, want := describe(compat.Diff(nil, parse(t, record("R", `a "int"`, `b "null"`)))), "added a >int; added b >null"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func describe(changes []compat.Change) string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, fmt.Sprintf("%s %s %s>%s", c.Kind, c.Path, c.From, c.To))
	}
	return strings.Join(parts, "; ")
}
