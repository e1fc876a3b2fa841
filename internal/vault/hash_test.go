package vault

import (
	"crypto/md5"
	"fmt"
	"strings"
	"testing"
)

func md5Row(text string) string { return fmt.Sprintf("(%x)", md5.Sum([]byte(text))) }

func TestStoredHashesNeverChange(t *testing.T) {
	f := open(t)
	f.Exec(ordersTable + `INSERT INTO orders VALUES (1001, ' M1 ', 10.50, 'new'), (1002, 'M2', 10.50, NULL);
		CREATE TABLE pairs (a, b) AS VALUES ('a|', 'b'), ('a', '|b')`)
	m := f.parse(orders, "links:", "  - {name: pair, keys: [{name: a, type: text}, {name: b, type: text}]}\nlinks:",
		"pits:", "  - {name: pairs, view: pairs, mappings: [{hub: pair, columns: {b: b, a: a}}]}\npits:")
	f.apply(m)
	f.load(m, 1)
	f.Expect("SELECT hub_pair_hsk FROM dv.hub_pair ORDER BY a DESC", "(f0d98c721c83ad9e68835e93e175919b)", "(0af7425bbd42473e15b0216078b76399)")
	f.Expect("SELECT link_managed_hsk FROM dv.link_managed NATURAL JOIN dv.hub_manager WHERE code = 'M1'", "(42e8d4eb677e8c08414a0341c28c1b6e)")
	f.Expect("SELECT sat_details_hdiff FROM dv.sat_details ORDER BY status", "(d8d4c66207c983f0edb9b18bcd09424f)", "(d4a23a910e07d6735b475a7afc0237d6)")
	f.Expect("SELECT DISTINCT sat_managed_eff_hdiff FROM dv.sat_managed_eff", md5Row("is_active=true"))
}

// oneAttribute loads column v of the view input into an attribute of a type.
func oneAttribute(modelType string) string {
	return `{hubs: [{name: h, keys: [{name: k, type: integer}]}], satellites: [{name: s, hub: h, attributes: [{name: v, type: "` + modelType + `"}]}],
		loads: [{name: l, view: input, mappings: [{hub: h, columns: {k: k}}, {satellite: s, columns: {k: k, v: v}}]}]}`
}

func TestValuesHashAlikeOnAnyConnection(t *testing.T) {
	f := open(t, "TimeZone=Asia/Kathmandu", "DateStyle=German", "extra_float_digits=-5", "bytea_output=escape")
	for _, tc := range []struct{ modelType, value, want string }{
		{"text", `E' a\\|é '`, ` a\\\|é `},
		{"text", "12::bigint", "12"},
		{"numeric(9,3)", "100.500", "100.5"},
		{"bigint", "1e3::float8", "1000"},
		{"double precision", "0.1::float8 + 0.2", "0.30000000000000004"},
		{"double precision", "1e21::float8", "1000000000000000000000"},
		{"boolean", "false", "false"},
		{"date", "DATE '2000-01-08'", "2000-01-08"},
		{"time", "TIME '09:30:00.50'", "09:30:00.5"},
		{"timestamp", "'2000-01-08 09:30:00.5'::timestamp(3)", "2000-01-08T09:30:00.5"},
		{"timestamptz", "TIMESTAMPTZ '2000-01-08 10:30+01'", "2000-01-08T09:30:00"},
		{"uuid", "'A0EEBC999C0B4EF8BB6D6BB9BD380A11'::uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{"bytea", "'a|'::bytea", "617c"},
		{"jsonb", `'{"b":"|","a":1}'::jsonb`, `{"a": 1, "b": "\|"}`},
	} {
		f.run(tc.modelType, func(f fixture) {
			f.Exec("CREATE TABLE input AS SELECT 1 k, " + tc.value + " v")
			m := f.parse(oneAttribute(tc.modelType))
			f.apply(m)
			f.load(m, 1)
			f.Expect("SELECT sat_s_hdiff FROM dv.sat_s WHERE sat_s_ldts = '2026-03-01'", md5Row("v="+tc.want))
		})
	}
}

func TestValuesThatDoNotFitAreRejected(t *testing.T) {
	f := open(t)
	for _, tc := range []struct{ modelType, viewType, fit, unfit string }{
		{"varchar(3)", "text", "ééé,NULL", `abcd,"abc "`},
		{"smallint", "numeric", "-32768,32767,1.00", "32768,-32769,1.5,NaN,Infinity"},
		{"bigint", "float8", "9e18", "1e19,0.5"},
		{"numeric(4,2)", "numeric", "99.99,-99.990,NaN", "100,-100,0.001,99.995,Infinity"},
		{"double precision", "numeric", "0,0.1,1e308,5e-324,NaN,-Infinity", "9007199254740993,1e309,1e-400"},
	} {
		f.run(tc.modelType, func(f fixture) {
			f.Exec(fmt.Sprintf("CREATE TABLE input AS SELECT * FROM unnest('{%s,%s}'::%s[]) WITH ORDINALITY u (v, k)", tc.fit, tc.unfit, tc.viewType))
			m := f.parse(oneAttribute(tc.modelType))
			f.apply(m)
			f.load(m, 1)
			fit, unfit := strings.Count(tc.fit, ",")+1, strings.Count(tc.unfit, ",")+1
			f.Expect("SELECT count(*), max(k) FROM dv.hub_h NATURAL JOIN dv.sat_s", fmt.Sprintf("(%d,%[1]d)", fit))
			f.Expect("SELECT rule_name, count(*) FROM dv.dq_incident GROUP BY 1", fmt.Sprintf("(fits,%d)", unfit))
		})
	}
}

func TestAWideSatellite(t *testing.T) {
	f := open(t)
	var columns, attributes, pairs []string
	for i := range 150 {
		columns = append(columns, fmt.Sprintf("%d a%[1]d", i))
		attributes, pairs = append(attributes, fmt.Sprintf("{name: a%d, type: integer}", i)), append(pairs, fmt.Sprintf("a%d: a%[1]d", i))
	}
	f.Exec("CREATE TABLE input AS SELECT 1 k, " + strings.Join(columns, ", "))
	m := f.parse(oneAttribute("text"), `{name: v, type: "text"}`, strings.Join(attributes, ", "), "v: v", strings.Join(pairs, ", "))
	f.apply(m)
	f.load(m, 1)
	f.Expect("SELECT a149 FROM dv.sat_s", "(149)")
}

func TestCaseCountsUnderAnyCollation(t *testing.T) {
	f := open(t)
	f.Exec(ordersTable + `CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
		ALTER TABLE orders ALTER manager TYPE text COLLATE blind, ALTER status TYPE text COLLATE blind;
		INSERT INTO orders VALUES (1, 'M1', 5, 'new'), (2, 'm1', 5, 'NEW')`)
	m := f.parse(orders)
	f.apply(m)
	f.load(m, 1)
	f.Expect("SELECT hub_manager_hsk FROM dv.hub_manager ORDER BY ascii(code)", md5Row("M1"), md5Row("m1"))
	f.Expect("SELECT count(DISTINCT sat_details_hdiff) FROM dv.sat_details", "(2)")
}
