package vault

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/vault/model"
)

func TestExample(t *testing.T) {
	f := open(t)
	m := f.parse(f.read(examplePath("model.yaml")))
	f.Exec(f.read(examplePath("staging.sql")))
	f.Exec(f.generate(m).String())
	if changes := f.apply(m).Changes; len(changes) > 0 {
		t.Errorf("after its script has run, the model still calls for %v", changes)
	}
	for n := 1; n <= 3; n++ {
		f.Exec(f.read(examplePath("day" + strconv.Itoa(n) + ".sql")))
		f.load(m, n)
	}

	f.Expect("SELECT carrier_code, hub_carrier_ldts::date, hub_carrier_rsrc FROM dv.hub_carrier ORDER BY 1",
		"(AIR,2026-03-03,dispatch)", "(RAIL,2026-03-01,contracts)", "(ROAD,2026-03-01,contracts)")
	f.Expect(`SELECT shipment_no, sat_shipment_details_ldts::date, sat_shipment_details_edts::date, weight_kg, status
		FROM dv.hub_shipment LEFT JOIN dv.sat_shipment_details USING (hub_shipment_hsk) ORDER BY 1, 2`,
		"(1,2026-03-01,2026-03-02,12.5,packed)", "(1,2026-03-02,,12.5,sent)", "(2,2026-03-01,,0.8,packed)", "(3,2026-03-03,,4.4,lost)")
	f.Expect(`SELECT shipment_no, carrier_code, sat_shipment_carrier_eff_ldts::date, sat_shipment_carrier_eff_edts::date, is_active
		FROM dv.hub_shipment NATURAL JOIN dv.link_shipment_carrier NATURAL JOIN dv.hub_carrier NATURAL JOIN dv.sat_shipment_carrier_eff ORDER BY 1, 2, 3`,
		"(1,RAIL,2026-03-01,,t)",
		"(2,RAIL,2026-03-02,2026-03-03,t)", "(2,RAIL,2026-03-03,,f)",
		"(2,ROAD,2026-03-01,2026-03-02,t)", "(2,ROAD,2026-03-02,2026-03-03,f)", "(2,ROAD,2026-03-03,,t)",
		"(3,AIR,2026-03-03,,t)")
	f.Expect("SELECT shipment_no, snapshot_ts::date, sat_shipment_details_ldts::date FROM dv.pit_shipment NATURAL JOIN dv.hub_shipment ORDER BY 1, 2",
		"(1,2026-03-01,2026-03-01)", "(1,2026-03-02,2026-03-02)", "(1,2026-03-03,2026-03-02)",
		"(2,2026-03-01,2026-03-01)", "(2,2026-03-02,2026-03-01)", "(2,2026-03-03,2026-03-01)", "(3,2026-03-03,2026-03-03)")
	f.Expect("SELECT run_id, load_name, rule_name, action, row_data->>'shipment_no' FROM dv.dq_incident ORDER BY incident_id",
		"(2,shipments,not_null,reject,)", "(2,shipments,duplicate_key,reject,3)", "(2,shipments,duplicate_key,reject,3)",
		"(3,shipments,known_status,incident,3)", "(3,shipments,has_weight,reject,4)", "(3,,carrier_without_contract,incident,)")
	f.Expect(`SELECT target_table, status, rows_read, rows_rejected, rows_inserted, rows_closed FROM dv.load_log
		WHERE run_id = 2 AND load_name = 'shipments' ORDER BY finished_at`,
		"(hub_shipment,ok,5,3,0,0)", "(hub_carrier,ok,5,3,0,0)", "(link_shipment_carrier,ok,5,3,1,0)",
		"(sat_shipment_carrier_eff,ok,5,3,2,1)", "(sat_shipment_details,ok,5,3,1,1)", "(,ok,5,3,4,2)")
	f.Expect("SELECT version FROM dv.meta_model", "(1)")

	for _, n := range []int{3, 4} {
		for _, step := range f.load(m, n).Steps {
			if step.Kind == "load" && step.Inserted+step.Closed > 0 {
				t.Errorf("the same data again, on day %d, changed the vault: %+v", n, step)
			}
		}
	}
}

func TestWorkbookAndYAMLGiveTheGoldenScript(t *testing.T) {
	f := open(t)
	f.Exec(f.read(examplePath("staging.sql")))
	golden := filepath.Join("testdata", "example.sql")
	if *update {
		m := f.parse(f.read(examplePath("model.yaml")))
		workbook, err := m.Workbook()
		f.must(err)
		f.must(os.WriteFile(examplePath("model.xlsx"), workbook, 0o644))
		f.must(os.WriteFile(golden, []byte(f.generate(m).String()), 0o644))
	}
	for _, name := range []string{"model.yaml", "model.xlsx"} {
		m, err := model.ReadFile(examplePath(name))
		f.must(err)
		if diff := cmp.Diff(f.read(golden), f.generate(m).String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
