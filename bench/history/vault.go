package main

import (
	"context"
	"fmt"
	"strings"

	"schemaregistry/internal/vault"
	"schemaregistry/internal/vault/model"
)

// vault times reading, checking and generating a model, and counts its queries.
func (b *bench) vault(ctx context.Context, loads int) error {
	fmt.Printf("\nvault: read, check and generate; each load has a view, a hub, a link, a satellite and a rule (median of %d)\n", b.rounds)
	fmt.Printf("%-8s %9s %9s %8s %10s\n", "model", "loads", "time", "queries", "SQL")
	if err := b.exec(ctx, "CREATE TABLE staged (id bigint, owner text, amount numeric, status text, since date)"); err != nil {
		return err
	}
	for i := range loads {
		if err := b.exec(ctx, fmt.Sprintf("CREATE VIEW v%d AS TABLE staged", i)); err != nil {
			return err
		}
	}
	for _, n := range []int{loads / 10, loads} {
		text := []byte(largeModel(n))
		m, err := model.ReadYAML(text)
		if err != nil {
			return err
		}
		workbook, err := m.Workbook()
		if err != nil {
			return err
		}
		if err := b.generate(ctx, "YAML", n, func() (*model.Model, error) { return model.ReadYAML(text) }); err != nil {
			return err
		}
		if err := b.generate(ctx, "workbook", n, func() (*model.Model, error) { return model.ReadWorkbook(workbook) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) generate(ctx context.Context, format string, loads int, read func() (*model.Model, error)) error {
	var times timings
	var script string
	for range b.rounds {
		b.queries.Store(0)
		if err := times.measure(func() (err error) {
			script, err = b.script(ctx, read)
			return err
		}); err != nil {
			return err
		}
	}
	fmt.Printf("%-8s %9d %8.3fs %8d %7.1f MB\n", format, loads, times.seconds(), b.queries.Load(), float64(len(script))/1e6)
	return nil
}

func (b *bench) script(ctx context.Context, read func() (*model.Model, error)) (string, error) {
	m, err := read()
	if err != nil {
		return "", err
	}
	templates, err := vault.LoadTemplates("")
	if err != nil {
		return "", err
	}
	plan, err := vault.Check(ctx, b.db, m, nil)
	if err != nil {
		return "", err
	}
	script, err := plan.Generate(templates)
	if err != nil {
		return "", err
	}
	return script.String(), nil
}

func largeModel(loads int) string {
	var text strings.Builder
	text.WriteString("schema: history_bench\n")
	for _, section := range [][2]string{
		{"hubs:\n  - {name: owner, keys: [{name: code, type: varchar(20)}]}", "{name: h#, keys: [{name: id, type: bigint}]}"},
		{"links:", "{name: l#, hubs: [{hub: h#}, {hub: owner}], driving_key: [h#]}"},
		{"satellites:", `{name: s#, hub: h#, attributes: [{name: amount, type: "numeric(12,2)", required: true}, {name: status, type: text}, {name: since, type: date}]}`},
		{"loads:", `name: load#
    view: history_bench.v#
    record_source: bench
    mappings:
      - {hub: h#, columns: {id: id}}
      - {hub: owner, columns: {code: owner}}
      - {link: l#, columns: {h#.id: id, owner.code: owner}}
      - {satellite: s#, columns: {id: id, amount: amount, status: status, since: since}}
    rules: [{name: positive, check: "amount >= -#", action: reject}]`},
	} {
		text.WriteString(section[0] + "\n")
		for i := range loads {
			text.WriteString("  - " + strings.ReplaceAll(section[1], "#", fmt.Sprint(i)) + "\n")
		}
	}
	return text.String()
}
