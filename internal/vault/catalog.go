package vault

import (
	"context"
	"database/sql"
	"encoding/json"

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
