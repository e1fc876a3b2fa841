package store

import (
	"context"

	"schemaregistry/internal/registry"
)

const consumerColumns = `name, kind, owner, reads, writes, set_name, run, updated_at, updated_by`

// downstream walks from a source to its readers, to what they write, and on. UNION ends a cycle.
const downstream = `name IN (
	WITH RECURSIVE reached (consumer) AS (
		SELECT consumer FROM consumer_sources WHERE source = ? AND NOT writes
		UNION
		SELECT reading.consumer FROM reached
		JOIN consumer_sources written ON written.consumer = reached.consumer AND written.writes = true
		JOIN consumer_sources reading ON reading.source = written.source AND reading.writes = false
	)
	SELECT consumer FROM reached)`

func (r reader) Consumers(ctx context.Context, q registry.ConsumerQuery) ([]registry.Consumer, error) {
	var f filter
	f.when(q.Name != "", "name = ?", q.Name)
	f.when(q.After != "", "name > ?", q.After)
	f.when(q.Source != "", "name IN (SELECT consumer FROM consumer_sources WHERE source = ? AND NOT writes)", q.Source)
	f.when(q.Downstream != "", downstream, q.Downstream)
	return selectAll(ctx, r.db, f.query(`SELECT `+consumerColumns+` FROM consumers`, "name", q.Limit), func(c *registry.Consumer) []any {
		return []any{&c.Name, &c.Kind, &c.Owner, asJSON(&c.Reads), asJSON(&c.Writes), &c.Set, asJSON(&c.Run), utc(&c.UpdatedAt), &c.UpdatedBy}
	})
}

func saveConsumers(saved []registry.Consumer, deleted []string) (statements []statement) {
	const remove = `DELETE FROM consumers WHERE name = $1`
	const link = `INSERT INTO consumer_sources (source, writes, consumer) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`
	for _, name := range deleted {
		statements = append(statements, sqlOf(remove, name))
	}
	for _, c := range saved {
		statements = append(statements, sqlOf(remove, c.Name),
			sqlOf(`INSERT INTO consumers (`+consumerColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
				c.Name, c.Kind, c.Owner, asJSON(&c.Reads), asJSON(&c.Writes), c.Set, asJSON(&c.Run), c.UpdatedAt, c.UpdatedBy))
		for _, source := range c.Sources() {
			statements = append(statements, sqlOf(link, source, false, c.Name))
		}
		for _, source := range c.Writes {
			statements = append(statements, sqlOf(link, source, true, c.Name))
		}
	}
	return statements
}
