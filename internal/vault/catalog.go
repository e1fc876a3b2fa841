package vault

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"schemaregistry/internal/warehouse/live"
)

// readCatalog finds the vault's tables, the loads' views and the staging tables.
func (d *design) readCatalog(ctx context.Context, tx *sql.Tx) error {
	var names []live.RelationName
	var into []**live.Relation
	for _, t := range d.tables {
		names, into = append(names, live.RelationName{Schema: t.Schema, Name: t.Name}), append(into, &t.live)
	}
	for _, l := range d.loads {
		names, into = append(names, l.viewName), append(into, &l.view)
	}
	for _, s := range d.staging {
		names, into = append(names, s.name), append(into, &s.live)
	}
	found, err := live.FindRelations(ctx, tx, names...)
	if err != nil {
		return err
	}
	for i, relation := range found {
		*into[i] = relation
	}
	for _, l := range d.loads {
		if l.view != nil {
			l.viewName = l.view.RelationName
		}
	}
	d.connected = true
	return queryJSON(ctx, tx, &d.schemas, "SELECT json_agg(nspname) FROM pg_namespace")
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// queryJSON decodes a query's one value. It leaves into alone if that is NULL.
func queryJSON(ctx context.Context, q querier, into any, query string, args ...any) error {
	var text []byte
	if err := q.QueryRowContext(ctx, query, args...).Scan(&text); err != nil || text == nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // only lists of strings and plain structs come here
	return string(text)
}

// usage is a column that a view reads. Column is "" if it takes whole rows.
type usage struct {
	live.RelationName
	Column string
}

// This is information_schema.view_column_usage, but through views of views, and whoever owns the table.
const viewUsage = `
WITH RECURSIVE used (place, relation, attnum) AS (
  SELECT place, to_regclass(name)::oid, 0 FROM json_array_elements_text($1::json) WITH ORDINALITY v (name, place)
  UNION
  SELECT u.place, d.refobjid, d.refobjsubid
  FROM used u
  JOIN pg_rewrite r ON r.ev_class = u.relation
  JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
  WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid <> u.relation
)
SELECT json_agg(json_build_object('Place', u.place, 'Schema', n.nspname, 'Name', c.relname, 'Column', a.attname))
FROM used u
JOIN pg_class c ON c.oid = u.relation
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_attribute a ON a.attrelid = u.relation AND a.attnum = u.attnum`

// readUsage returns what each load's view reads, itself included.
func (d *design) readUsage(ctx context.Context, q querier) ([][]usage, error) {
	var found []struct {
		Place int
		usage
	}
	names := mapped(d.loads, func(l *load) *string {
		if l.viewName.Name == "" {
			return nil
		}
		return new(quoteRelation(l.viewName))
	})
	if err := queryJSON(ctx, q, &found, viewUsage, toJSON(names)); err != nil {
		return nil, fmt.Errorf("find what the views read: %w", err)
	}
	byLoad := make([][]usage, len(d.loads))
	for _, f := range found {
		byLoad[f.Place-1] = append(byLoad[f.Place-1], f.usage)
	}
	return byLoad, nil
}
