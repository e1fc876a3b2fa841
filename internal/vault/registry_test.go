package vault

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/api"
	"schemaregistry/internal/schema"
	"schemaregistry/internal/vault/model"
	"schemaregistry/internal/warehouse"
)

func (f fixture) versions(fields ...string) (r warehouse.Request) {
	f.Helper()
	for i, list := range fields {
		tree, err := schema.Parse([]byte(`{"type": "record", "name": "r", "fields": [` + list + `]}`))
		f.must(err)
		r.History, r.To = append(r.History, warehouse.Version{Number: i + 1, Schema: tree}), i+1
	}
	return r
}

func (f fixture) consumers(m *model.Model, sources Sources) []api.Consumer {
	f.Helper()
	plan, err := Apply(f.Context(), f.DB, m, sources, f.templates(""))
	f.must(err)
	set, err := plan.Consumers(f.Context(), f.DB)
	f.must(err)
	return set.Consumers
}

func TestStagingFollowsTheSource(t *testing.T) {
	const first = `{"name": "Order_No", "type": "long"}, {"name": "manager", "type": "string", "doc": "Who."},
		{"name": "amount", "type": "double"}, {"name": "vip", "type": "boolean"}, {"name": "unused", "type": "string"}`
	const second = first + `, {"name": "status", "type": ["null", "string"], "default": null}`
	f := open(t)
	staged := edits{"view: orders", "view: stage.orders\n    source: crm/orders\n    staging: stage.orders", "amount >= 0", "VIP"}
	m := f.parse(orders, staged...)

	plan, err := Check(t.Context(), f.DB, m, Sources{"crm/orders": f.versions(first)})
	f.must(err)
	if len(plan.Problems) != 1 || plan.Problems[0].Code != "source_column_missing" {
		t.Errorf("before the source has a status: got %v", plan.Problems)
	}
	f.consumers(f.parse(orders, append(staged, ", status: status", "")...), Sources{"crm/orders": f.versions(first)})

	sources := Sources{"crm/orders": f.versions(first, second)}
	if diff := cmp.Diff([]api.Consumer{{
		Name: "vault.dv.orders", Kind: "pipeline",
		Reads:  []api.Read{{Source: "crm/orders", Fields: []string{"Order_No", "amount", "manager", "status", "vip"}}},
		Writes: []string{"dv.hub_order", "dv.hub_manager", "dv.link_managed", "dv.sat_managed_eff", "dv.sat_details"},
	}}, f.consumers(m, sources)); diff != "" {
		t.Errorf("consumers (-want +got):\n%s", diff)
	}
	if plan, err = Check(t.Context(), f.DB, m, sources); err != nil || len(plan.Changes) > 0 {
		t.Errorf("once applied: got %v, %v", plan, err)
	}

	f.Exec(`CREATE VIEW tidy AS SELECT order_no, manager, 1 amount, 'x' status, true vip FROM stage.orders; CREATE VIEW outer_view AS TABLE tidy;
		CREATE VIEW whole AS SELECT 1 order_no, 'm' manager, 1 amount, o::text status, true vip FROM stage.orders o`)
	for view, want := range map[string][]string{"outer_view": {"Order_No", "manager"}, "whole": nil} {
		got := f.consumers(f.parse(orders, append(staged, "view: stage.orders", "view: "+view)...), sources)[0].Reads[0].Fields
		if !slices.Equal(got, want) {
			t.Errorf("through %s: got fields %q, want %q", view, got, want)
		}
	}
}

func TestStartersApply(t *testing.T) {
	f := open(t)
	f.Exec("CREATE SCHEMA stage; CREATE TABLE stage.orders (order_no int, customer_no int, total numeric, status text)")
	m, err := Starter()
	f.must(err)
	f.apply(m)
	f.load(m, 1)

	const source = "Web/2026 sales"
	versions := f.versions(`{"name": "_x", "type": "float"}, {"name": "x", "type": {"type": "long", "logicalType": "timestamp-micros"}},
		{"name": "store_id", "type": "int"}, {"name": "_xmin", "type": "string"}, {"name": "tags", "type": {"type": "array", "items": "string"}}`)
	m, notes, err := StarterFor(source, versions, nil)
	f.must(err)
	if all := strings.Join(notes, "\n"); !strings.Contains(all, "tags is left out") || !strings.Contains(all, "store_id is a guess") {
		t.Errorf("got notes %q", notes)
	}
	m = f.parse(m.YAML())
	f.consumers(m, Sources{source: versions})
	f.Exec("INSERT INTO stage.web_2026_sales VALUES (0.1, now(), 7, 'a', '{}')")
	f.load(m, 1)
	f.Expect("SELECT store_id, x, xmin_2 FROM dv.hub_web_2026_sales NATURAL JOIN dv.sat_web_2026_sales_details", "(7,0.1,a)")

	if _, _, err := StarterFor(source, versions, []string{"store"}); err == nil {
		t.Error("a key that is no column was accepted")
	}
}
