package store

import "time"

// table describes one for a backup. A column's type says how it is spelled there.
type table struct {
	name    string
	columns []column
	// key is the leading columns that order the rows.
	key int
}

type column struct {
	name string
	// value returns a pointer to a Go value that can hold the column.
	value func() any
}

// text is never NULL. Through a **string, pgx would read the JSON text null as if it were.
func text(name string) column    { return column{name, func() any { return new(string) }} }
func integer(name string) column { return column{name, func() any { return new(*int64) }} }
func boolean(name string) column { return column{name, func() any { return new(*bool) }} }
func moment(name string) column  { return column{name, func() any { return new(*time.Time) }} }

// tables lists every column but the webhooks' leases, which belong to running
// servers. A table comes after those that it refers to.
var tables = []table{
	{"registry", []column{boolean("singleton"), integer("last_change"), text("compatibility"), text("mode"), boolean("normalize")}, 1},
	{"sources", []column{
		text("name"), boolean("deleted"), integer("last_version"), text("description"), text("owner"), text("tags"), text("comments"),
		text("compatibility"), text("mode"), boolean("normalize"), boolean("strict"), text("evolution"), text("read_options"),
		text("label_terms"), text("field_terms"), moment("created_at"), moment("updated_at"), moment("last_seen_at"),
	}, 1},
	{"schemas", []column{integer("id"), text("sha256"), boolean("duplicate"), text("fingerprint"), text("text"), text("refers_to")}, 1},
	{"schema_references", []column{text("source"), integer("version"), integer("schema_id")}, 3},
	{"versions", []column{
		text("source"), integer("number"), integer("schema_id"), boolean("deleted"), moment("created_at"), text("created_by"), text("absences"),
	}, 2},
	{"observed_fields", []column{
		text("source"), text("path_sha256"), text("path"), integer("position"), boolean("always_present"), boolean("always_filled"),
		boolean("absent"), boolean("gone"), text("likely_renamed_to"),
	}, 2},
	{"samples", []column{
		text("source"), integer("number"), text("name"), text("sha256"), integer("byte_count"), integer("row_count"), boolean("partial"),
		text("warnings"), integer("version"), boolean("created"), moment("received_at"), text("received_by"),
	}, 2},
	{"changes", []column{
		integer("sequence"), text("type"), text("source"), integer("schema_id"), text("details"), moment("made_at"), text("made_by"),
	}, 1},
	{"consumers", []column{
		text("name"), text("kind"), text("owner"), text("reads"), text("writes"), text("set_name"), text("run"), moment("updated_at"), text("updated_by"),
	}, 1},
	{"consumer_sources", []column{text("source"), boolean("writes"), text("consumer")}, 3},
	{"webhooks", []column{
		text("id"), text("url"), text("secret"), text("format"), text("sources"), text("owner"), text("min_severity"),
		moment("created_at"), text("created_by"), integer("last_change"), integer("failures"), text("last_error"),
		moment("attempted_at"), moment("delivered_at"),
	}, 1},
	{"tokens", []column{
		text("sha256"), text("name"), text("role"), text("prefix"), moment("created_at"), text("created_by"),
		moment("expires_at"), moment("revoked_at"), text("revoked_by"),
	}, 1},
}

func (t table) names() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

// values returns somewhere to put one row.
func (t table) values() []any {
	values := make([]any, len(t.columns))
	for i, c := range t.columns {
		values[i] = c.value()
	}
	return values
}
