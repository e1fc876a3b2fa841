package warehouse

import (
	"slices"
	"strings"
)

// differs reports whether the table needs more than new comments.
func (p *planner) differs(existing []*column, fills []fill) bool {
	return len(fills) > 0 || len(existing) < len(p.target.columns) || slices.ContainsFunc(existing, func(old *column) bool {
		c := p.target.columns[old.index]
		return old.name != c.name || old.notNull != c.notNull || p.typeDiffers(old.typ, c.typ)
	})
}

func (p *planner) nestedDiffers(existing []*column) bool {
	return slices.ContainsFunc(existing, func(old *column) bool {
		return old.typ.isNested() && p.typeDiffers(old.typ, p.target.columns[old.index].typ)
	})
}

// rebuild plans a new table, a copy of the rows, and a swap of the names.
func (p *planner) rebuild(existing []*column, fills []fill) {
	built, kept := p.sibling(p.table, "__new"), p.sibling(p.table, "__old")
	var names, values []string
	for i, value := range p.project("", padded(existing, p.target), p.target, fills, 0) {
		if value != "" {
			names, values = append(names, p.quoteName(p.target.columns[i].name)), append(values, value)
		}
	}

	p.create(built)
	copying := cost{BlocksNothing, true}
	if p.lock != nil {
		var sql string
		sql, copying.blocks = p.lock(p.quoteTable(p.table), p.quoteTable(built))
		p.emit(sql, "Keep writers out until the swap.", cost{blocks: copying.blocks})
	}
	p.emit("INSERT INTO "+p.quoteTable(built)+" ("+strings.Join(names, ", ")+")\nSELECT "+strings.Join(values, ", ")+"\nFROM "+p.quoteTable(p.table),
		"Copy the rows.", copying)
	steps, swapNote := p.swap(p.request.Table)
	for _, s := range steps {
		p.emit(expand(s.sql,
			"{table}", p.quoteTable(p.table), "{new}", p.quoteTable(built), "{old}", p.quoteTable(kept),
			"{table.name}", p.quoteName(p.table.last()), "{old.name}", p.quoteName(kept.last()),
		), s.reason, cost{blocks: s.blocks})
	}

	switch {
	case p.lock == nil:
		p.note("Pause the loads for this plan: a row written after the copy would stay in the old table.")
	case p.transactional:
		p.note("Run the statements in one transaction, so that the lock lasts from the copy to the swap.")
	default:
		p.note("Run the statements on one connection, so that the lock lasts from the copy to the swap.")
	}
	if swapNote != "" {
		p.note("%s", swapNote)
	}
	p.note("The old table stays as %s, a name that must be free. Grants, indexes, triggers and columns added by hand stay with it, and so may views.", kept.last())
}
