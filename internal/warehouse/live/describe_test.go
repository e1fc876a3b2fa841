package live_test

import (
	"fmt"
	"strings"
	"testing"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/warehouse"
)

func TestDescribeReadsEachType(t *testing.T) {
	types := map[string][][2]string{
		"postgres": {
			{"boolean", "boolean"}, {"smallint", "int"}, {"integer", "int"}, {"bigserial", "long"}, {"real", "float"}, {"double precision", "double"},
			{"numeric(12,2)", "decimal(12,2)"}, {"numeric(5)", "decimal(5,0)"}, {"numeric", "big-decimal"}, {"price", "decimal(8,3)"},
			{"varchar(9)", "string"}, {"char(2)", "string"}, {"bytea", "bytes"}, {"uuid", "uuid"}, {"date", "date"}, {"time(3)", "time-micros"},
			{"timestamptz(3)", "timestamp-micros"}, {"timestamp", "local-timestamp-micros"}, {"jsonb", "string"}, {"inet", "string"},
			{"mood", "string"}, {"int[]", "array of (null | int)"}, {"net_price", "decimal(8,3)"},
			{"price[]", "array of (null | decimal(8,3))"}, {"numeric(4,1)[]", "array of (null | decimal(4,1))"},
		},
		"mysql": {
			{"boolean", "boolean"}, {"tinyint", "int"}, {"int", "int"}, {"int unsigned", "long"}, {"bigint", "long"}, {"bigint unsigned", "decimal(20,0)"},
			{"float", "float"}, {"double", "double"}, {"decimal(12,2)", "decimal(12,2)"}, {"varchar(9)", "string"}, {"char(36)", "string"},
			{"enum('a (1)','b unsigned')", "string"}, {"varbinary(4)", "bytes"}, {"date", "date"}, {"time(6)", "time-micros"},
			{"timestamp", "timestamp-micros"}, {"datetime(3)", "local-timestamp-micros"}, {"json", "string"}, {"multipolygon", "bytes"},
		},
	}
	onEachDatabase(t, func(t *testing.T, d *database) {
		if d.Dialect() == "postgres" {
			d.exec("CREATE DOMAIN price AS numeric(8,3); CREATE DOMAIN net_price AS price; CREATE TYPE mood AS ENUM ('ok')")
		}
		var columns []string
		for i, pair := range types[d.Dialect()] {
			columns = append(columns, fmt.Sprintf("c%d %s NOT NULL", i, pair[0]))
		}
		d.exec("CREATE TABLE t (" + strings.Join(columns, ", ") + ")")
		record, err := d.Describe(t.Context(), "t", "t")
		if err != nil {
			t.Fatal(err)
		}
		var got [][2]string
		for i, f := range record.Fields {
			got = append(got, [2]string{types[d.Dialect()][i][0], f.Type.String()})
		}
		check(t, "types", types[d.Dialect()], got)
	})
}

func TestDescribeNamesFieldsAsInferenceDoes(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec(map[string]string{
			"postgres": `CREATE TABLE "Order.Lines" ("orderId" int PRIMARY KEY, gone int, "Unit Price" text, unit_price text);
				ALTER TABLE "Order.Lines" DROP gone;
				COMMENT ON TABLE "Order.Lines" IS 'Sold.'; COMMENT ON COLUMN "Order.Lines"."Unit Price" IS 'Net.'`,
			"mysql": "CREATE TABLE `Order.Lines` (orderId int PRIMARY KEY, `Unit Price` text COMMENT 'Net.', unit_price text) COMMENT 'Sold.'",
		}[d.Dialect()])
		record, err := d.Describe(t.Context(), "shop/lines", "Order.Lines")
		if err != nil {
			t.Fatal(err)
		}
		want, err := schema.Parse([]byte(`{"type":"record","name":"shop_lines","doc":"Sold.","fields":[
			{"name":"order_id","type":"int","source_name":"orderId"},
			{"name":"unit_price_2","type":["null","string"],"default":null,"doc":"Net.","source_name":"Unit Price"},
			{"name":"unit_price","type":["null","string"],"default":null}]}`))
		if err != nil {
			t.Fatal(err)
		}
		check(t, "the record", string(want.JSON()), string(record.JSON()))

		_, err = d.Describe(t.Context(), "s", "Order.Line")
		wantError[error](t, err, `no table "Order.Line"; did you mean "Order.Lines"?`)
	})
}

func TestATableIsInStepWithItsOwnDescription(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec("CREATE TABLE t (a smallint NOT NULL, b varchar(9), c decimal(9,2), d timestamp NULL, f char(36))")
		record, err := d.Describe(t.Context(), "t", "t")
		if err != nil {
			t.Fatal(err)
		}
		plan := d.apply(warehouse.Request{Table: "t", History: []warehouse.Version{{Number: 1, Schema: record}}, To: 1})
		check(t, "statements", []warehouse.Statement{}, plan.Statements)
	})
}

func TestTablesListsOneSchema(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, d *database) {
		d.exec(`CREATE TABLE b (n int); CREATE TABLE a (n int); CREATE VIEW v AS SELECT n FROM a;
			CREATE SCHEMA elsewhere; CREATE TABLE elsewhere.c (n int)`)
		if d.Dialect() == "postgres" {
			d.exec("CREATE TABLE elsewhere.d (n int) PARTITION BY LIST (n); DROP TABLE elsewhere.c; ALTER TABLE elsewhere.d RENAME TO c;" +
				"CREATE TABLE elsewhere.part PARTITION OF elsewhere.c DEFAULT")
		}
		for name, want := range map[string][]string{"": {"a", "b"}, "elsewhere": {"c"}, "nowhere": {}} {
			got, err := d.Tables(t.Context(), name)
			if err != nil {
				t.Fatal(err)
			}
			check(t, "the tables of "+name, want, got)
		}
	})
}
