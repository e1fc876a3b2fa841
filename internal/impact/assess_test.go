package impact_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/impact"
	"schemaregistry/internal/schema"
)

func verdict(s impact.Situation, c impact.Consumer) string {
	for _, i := range impact.Assess(s, []impact.Consumer{c}) {
		return strings.Join(append([]string{string(i.Severity)}, i.Fields...), " ")
	}
	return ""
}

func TestAssessJudgesEachChange(t *testing.T) {
	a, b, optionalA := field("a", "long"), field("b", "string"), optional("a", "long")
	aliased := optional("z", "long", `"aliases":["a"]`)
	stamp := func(unit string) string { return field("a", `{"type":"long","logicalType":"timestamp-`+unit+`"}`) }
	enum := func(symbols string) string { return field("a", `{"type":"enum","name":"E","symbols":[`+symbols+`]}`) }
	nested := func(fields ...string) string { return row(field("n", arrayOf(record("N", fields...)))) }
	shared := func(zip string) string {
		return row(field("billing", record("Address", field("zip", zip))), field("shipping", "Address"))
	}
	tree := func(value string) string { return row(field("a", value), field("children", arrayOf("Row"))) }

	for _, tc := range []struct {
		name, from, to   string
		pin              string // from, if empty
		absences         []compat.Change
		reads            string
		follower, pinned string
	}{
		{name: "an addition is news to a reader of all", from: row(a), to: row(a, b), follower: "info b", pinned: "info b"},
		{name: "a change elsewhere is no news", from: row(a, b), to: row(a, field("ab", "int")), reads: "a"},
		{name: "a removal breaks", from: row(a, b), to: row(b), reads: "a b", follower: "breaks a", pinned: "breaks a"},
		{name: "a default hides a removal from a pin", from: row(optionalA, b), to: row(b), follower: "breaks a", pinned: "wrong_results a"},
		{name: "an alias does not serve the old name", from: row(optionalA), to: row(aliased), reads: "a", follower: "breaks a", pinned: "wrong_results a"},
		{name: "a confirmed rename spares the new name", from: row(optionalA, optional("z", "long")), to: row(aliased), reads: "z", follower: "info z"},
		{name: "a pin's own alias serves it", from: row(aliased), to: row(optionalA), reads: "z", follower: "breaks z"},
		{name: "and brings it the old name's absence", pin: row(aliased), from: row(optionalA), to: row(optionalA), absences: absent("a"),
			follower: "wrong_results a", pinned: "wrong_results z"},
		{name: "a pin cannot read a wider type", from: row(a), to: row(field("a", "double")), follower: "wrong_results a", pinned: "breaks a"},
		{name: "a pin reads a narrower type", from: row(a), to: row(field("a", "int")), follower: "wrong_results a", pinned: "info a"},
		{name: "a new unit changes the meaning", from: row(stamp("millis")), to: row(stamp("micros")), follower: "wrong_results a", pinned: "wrong_results a"},
		{name: "a new symbol", from: row(enum(`"X"`)), to: row(enum(`"X","Y"`)), follower: "wrong_results a", pinned: "breaks a"},
		{name: "a first type", from: row(field("a", "null")), to: row(optionalA), follower: "info a", pinned: "breaks a"},
		{name: "a first type of items", from: row(field("a", arrayOf("null"))), to: row(field("a", arrayOf("long"))), follower: "info a[]", pinned: "breaks a[]"},
		{name: "made optional", from: row(a), to: row(optionalA), follower: "wrong_results a", pinned: "breaks a"},
		{name: "made required", from: row(optionalA), to: row(a), follower: "info a", pinned: "info a"},
		{name: "a new default", from: row(a), to: row(field("a", "long", `"default":1`)), follower: "info a", pinned: "info a"},
		{name: "a new doc", from: row(a), to: row(field("a", "long", `"doc":"d"`)), follower: "info a", pinned: "info a"},
		{name: "a new order is news to a reader of all", from: row(a, b), to: row(b, a), follower: "info", pinned: "info"},
		{name: "but not to a reader of some", from: row(a, b), to: row(b, a), reads: "a"},
		{name: "only a pin needs the record's name", from: row(a), to: record("Other", a), reads: "a", pinned: "breaks"},
		{name: "an absence", from: row(optionalA), to: row(optionalA), absences: absent("a"), follower: "wrong_results a", pinned: "wrong_results a"},
		{name: "an absence of what a pin never had", pin: row(b), from: row(b, optionalA), to: row(b, optionalA), absences: absent("a"), follower: "wrong_results a"},
		{name: "a return", from: row(optionalA), to: row(optionalA), absences: []compat.Change{{Kind: compat.Returned, Path: "a"}}, follower: "info a", pinned: "info a"},
		{name: "gone for good", from: row(optionalA), to: row(optionalA), absences: []compat.Change{{Kind: compat.Removed, Path: "a"}},
			follower: "breaks a", pinned: "wrong_results a"},
		{name: "the worst wins", from: row(optionalA, b), to: row(optionalA), absences: absent("a"), follower: "breaks b", pinned: "breaks b"},
		{name: "an old problem is not news", pin: row(field("a", "int")), from: row(a), to: row(a, b), reads: "a"},
		{name: "nor an old change of meaning", pin: row(stamp("millis")), from: row(stamp("micros")), to: row(stamp("micros"), b), reads: "a"},
		{name: "nor an old removal", pin: row(optionalA), from: row(), to: row(b), reads: "a"},
		{name: "a change inside what is read", from: nested(a, b), to: nested(b), reads: "n", follower: "breaks n[].a", pinned: "breaks n[].a"},
		{name: "a change beside it", from: nested(a, b), to: nested(b), reads: "n[].b"},
		{name: "a change around it", from: nested(a), to: row(), reads: "n[].a", follower: "breaks n", pinned: "breaks n"},
		{name: "records turned to text lose their fields", from: nested(a), to: row(field("n", "string")), reads: "n[].a", follower: "breaks n[].a", pinned: "breaks n"},
		{name: "a shared record changes at each use", from: shared("int"), to: shared("string"), reads: "shipping",
			follower: "wrong_results shipping.zip", pinned: "breaks shipping.zip"},
		{name: "a recursive record changes inside itself", from: tree("int"), to: tree("string"), reads: "children",
			follower: "wrong_results children[].a", pinned: "breaks children[].a"},
		{name: "a schema need not be a record", from: `"int"`, to: `"long"`, follower: "wrong_results", pinned: "breaks"},
		{name: "a first version", to: row(a, b), reads: "a", follower: "info a", pinned: "info a"},
		{name: "a first version that lacks a field", to: row(a, b), reads: "a c", follower: "breaks c", pinned: "breaks c"},
		{name: "or a nested one", to: nested(a), reads: "n[] n[].a n[].b", follower: "breaks n[].b", pinned: "breaks n[].b"},
		{name: "or spells it otherwise", to: nested(a), reads: "N.a", follower: "info N.a", pinned: "info N.a"},
		{name: "a later version does not say so again", from: row(a), to: row(a, b), reads: "c"},
		{name: "a deleted source", from: row(a), reads: "a", follower: "breaks", pinned: "breaks"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := impact.Situation{Source: "sales", From: parse(t, tc.from), To: parse(t, tc.to), Absences: tc.absences}
			if tc.from == tc.to {
				s.To = s.From
			}
			s.Pinned = map[int]*schema.Type{1: s.From}
			if tc.pin != "" {
				s.Pinned[1] = parse(t, tc.pin)
			}
			for version, want := range []string{tc.follower, tc.pinned} {
				if got := verdict(s, reader("r", version, strings.Fields(tc.reads)...)); got != want {
					t.Errorf("reading version %d: got %q, want %q", version, got, want)
				}
			}
		})
	}
}

func TestAssessExplains(t *testing.T) {
	a, rest := field("a", "long"), field("rest", "string")
	const noGuess = " was removed. | Stop reading what was removed, or ask the source's owner to restore it."
	for _, tc := range []struct {
		name, from, to string
		version        int
		want           string
	}{
		{"a rename", row(a), row(field("z", "long", `"aliases":["a"]`)), 0, "a was renamed to z. | Read z instead."},
		{"a likely rename, by its place", row(a, rest), row(optional("z", "long"), rest), 0,
			"a was removed, and z is likely its new name. | If z is the same field, read it instead."},
		{"a likely rename, by a shortened word", row(field("cust_no", "long"), rest), row(rest, field("idOfCustomer", "long")), 0,
			"cust_no was removed, and idOfCustomer is likely its new name. | If idOfCustomer is the same field, read it instead."},
		{"a likely rename, by a typo", row(field("addrss", "long")), row(field("address", "long")), 0,
			"addrss was removed, and address is likely its new name. | If address is the same field, read it instead."},
		{"no guess from the last place", row(rest, field("terminal", "long")), row(rest, field("currency", "long")), 0, "terminal" + noGuess},
		{"no guess from another place", row(a, rest), row(rest, field("z", "long")), 0, "a" + noGuess},
		{"no guess from a common ending", row(field("store_id", "long")), row(field("coupon_id", "long")), 0, "store_id" + noGuess},
		{"no guess between two", row(a), row(field("y", "long"), field("z", "long")), 0, "a" + noGuess},
		{"a null that stays is not named", row(optional("a", "long")), row(optional("a", "double")), 0,
			"a changed from long to double. | Check the casts, comparisons and arithmetic that rely on the old type."},
		{"three of many, renames first",
			row(a, field("b", "long"), field("c", "long"), field("d", "int")), row(field("z", "int", `"aliases":["d"]`)), 0,
			"d was renamed to z. a was removed. b was removed. 4 fields changed in all. | " +
				"Read z instead. Stop reading what was removed, or ask the source's owner to restore it."},
		{"a pin that cannot read", row(a), row(field("a", "string")), 1,
			"a is long in version 1, which cannot read the string of the new version. | " +
				"Move it from version 1 to the new version before it reads new data."},
		{"a pin that reads a default", row(optional("a", "long")), row(optional("z", "long", `"aliases":["a"]`)), 1,
			"a was renamed to z. Version 1 reads its default in every new row. | Move to the new version and read z instead."},
	} {
		t.Run(tc.name, func(t *testing.T) {
			from := parse(t, tc.from)
			s := impact.Situation{Source: "sales", From: from, To: parse(t, tc.to), Pinned: map[int]*schema.Type{1: from}}
			i := impact.Assess(s, []impact.Consumer{reader("r", tc.version)})[0]
			if got := i.Reason + " | " + i.Advice; got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestAssessNamesTheReportAndItsDashboard(t *testing.T) {
	old := []string{optional("store", "string"), optional("daily_sales", "double")}
	s := impact.Situation{
		Source:   "sales",
		From:     parse(t, row(old...)),
		To:       parse(t, row(append(old, optional("total_day_sales", "double"))...)),
		Absences: []compat.Change{{Kind: compat.Absent, Path: "daily_sales", LikelyRenamedTo: "total_day_sales"}},
	}
	report := reader("revenue-report", 0, "store", "daily_sales")
	report.Kind, report.Owner, report.Writes = "report", "finance", []string{"revenue"}
	stored, err := json.MarshalIndent(impact.Assess(s, []impact.Consumer{
		job("dashboard", "revenue", ""), report, reader("store-list", 0, "store"), job("payroll", "staff", "pay"),
	}), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	const want = `[
 {
  "consumer": "revenue-report",
  "kind": "report",
  "owner": "finance",
  "severity": "wrong_results",
  "fields": [
   "daily_sales"
  ],
  "reason": "daily_sales is absent from new data, so it reads as null; total_day_sales is likely its new name.",
  "advice": "If total_day_sales is the same field, confirm the rename and read it instead.",
  "writes": [
   "revenue"
  ]
 },
 {
  "consumer": "dashboard",
  "severity": "upstream",
  "fields": [
   "daily_sales"
  ],
  "reason": "It reads revenue, written by revenue-report, which gives wrong results.",
  "advice": "Distrust new data in revenue until revenue-report (finance) is fixed, then rerun.",
  "chain": [
   "revenue-report",
   "dashboard"
  ],
  "via": [
   "revenue"
  ]
 }
]`
	if diff := cmp.Diff(want, string(stored)); diff != "" {
		t.Errorf("impact (-want +got):\n%s", diff)
	}
}

func TestAssessBoundsTheFieldsOfAWideChange(t *testing.T) {
	var from, to []string
	for i := range 20_000 {
		name := fmt.Sprintf("f%05d", i)
		from, to = append(from, field(name, "int")), append(to, field(name, "string"))
	}
	s := impact.Situation{Source: "sales", From: parse(t, row(from...)), To: parse(t, row(to...))}
	s.Pinned = map[int]*schema.Type{1: s.From}
	got := impact.Assess(s, []impact.Consumer{reader("all", 0), reader("last", 1, "f19999")})
	if last := got[0]; last.Severity != impact.Breaks || !cmp.Equal(last.Fields, []string{"f19999"}) {
		t.Errorf("the reader of the last field: %+v", last)
	}
	if all := got[1]; len(all.Fields) != impact.MaxFields || !strings.HasSuffix(all.Reason, "Over 50 fields changed in all.") {
		t.Errorf("the reader of all fields: %+v", all)
	}
}

func TestAssessEndsOnASchemaThatDoublesAtEachLevel(t *testing.T) {
	doubling := func(leaf string) *schema.Type {
		text := record("R0", field("a", leaf))
		for i := range 30 {
			text = record(fmt.Sprint("R", i+1), field("left", text), field("right", fmt.Sprint("R", i)))
		}
		return parse(t, text)
	}
	s := impact.Situation{Source: "sales", From: doubling("int"), To: doubling("string")}
	s.Pinned = map[int]*schema.Type{1: s.From}
	got := impact.Assess(s, []impact.Consumer{reader("follower", 0), reader("pinned", 1)})
	if len(got) != 2 || got[0].Severity != impact.Breaks || got[1].Severity != impact.WrongResults {
		t.Errorf("impact = %.200v", got)
	}
}
