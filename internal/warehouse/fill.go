package warehouse

import (
	"fmt"
	"strings"
)

// assignment sets one column in an UPDATE. It must leave alone the rows that do
// not meet its condition, since those of one statement are joined by OR.
type assignment struct {
	column, value string
	condition     string // "" for every row
	what          string
}

func (p *planner) runUpdate(reason string, assignments []assignment) {
	var what []string
	for _, a := range assignments {
		what = append(what, a.what)
	}
	if len(assignments) > 0 {
		p.emit(p.updateSQL(assignments), fmt.Sprintf(reason, listed(what)), cost{p.updateBlocks, true})
	}
}

func (p *planner) updateSQL(assignments []assignment) string {
	var sets, conditions []string
	everyRow := false
	for _, a := range assignments {
		sets, conditions = append(sets, a.column+" = "+a.value), append(conditions, a.condition)
		everyRow = everyRow || a.condition == ""
	}
	condition := conditions[0]
	if everyRow {
		condition = "TRUE"
	} else if len(conditions) > 1 {
		condition = "(" + strings.Join(conditions, ") OR (") + ")"
	}
	return expand(p.update, "{table}", p.quoteTable(p.table), "{assignments}", strings.Join(sets, ", "), "{condition}", condition)
}

// fillColumns plans the fills in order, in as few passes over the table as it can.
func (p *planner) fillColumns(existing []*column, fills []fill) {
	var batch []assignment
	assigned, filled := map[*column]bool{}, map[*column]bool{}
	flush := func() {
		p.runUpdate("Fill %s.", batch)
		batch = nil
		clear(assigned)
	}
	for _, f := range fills {
		if existing[f.from.index] == nil && f.from.value == nil && !filled[f.from] {
			continue // it is as new as this plan, and empty
		}
		if assigned[f.from] || assigned[f.into] {
			flush()
		}
		a := p.fillAssignment(f.into, f.from)
		if f.takeover && f.into.value != nil {
			// Its rows read the default, not NULL. If it was there before this
			// plan, loads may have written to it since.
			a.value, a.condition = p.convert(p.quoteName(f.from.name), f.from.typ, f.into.typ, 0), ""
			if existing[f.into.index] != nil {
				a.condition = a.column + " = " + p.defaultSQL(f.into)
				a.value = "CASE WHEN " + a.condition + " THEN " + a.value + " ELSE " + a.column + " END"
			}
		}
		batch, assigned[f.into], filled[f.into] = append(batch, a), true, true
	}
	flush()
}

func (p *planner) fillAssignment(into, from *column) assignment {
	name, source := p.quoteName(into.name), p.quoteName(from.name)
	a := assignment{
		column: name, value: p.orElse(name, p.convert(source, from.typ, into.typ, 0), into.typ),
		condition: name + " IS NULL AND " + source + " IS NOT NULL", what: into.name + " from " + from.name,
	}
	if p.isEmpty != "" && into.typ.isContainer() {
		a.condition = expand(p.isEmpty, "{value}", name)
	}
	return a
}

// orElse is value where it is set, and otherwise other.
func (p *planner) orElse(value, other string, t dataType) string {
	if p.isEmpty != "" && t.isContainer() {
		return "CASE WHEN " + expand(p.isEmpty, "{value}", value) + " THEN " + other + " ELSE " + value + " END"
	}
	return "COALESCE(" + value + ", " + other + ")"
}

// fillMembers runs the fills inside structs that were altered by path.
func (p *planner) fillMembers(existing []*column) {
	if p.nestedChanges != byPath {
		return
	}
	var assignments []assignment
	for i, c := range p.target.columns {
		if name := p.quoteName(c.name); existing[i] != nil && p.hasFills(c.typ) {
			assignments = append(assignments, assignment{name, p.convert(name, c.typ, c.typ, 0), name + " IS NOT NULL", c.name})
		}
	}
	p.runUpdate("Fill the new members of %s from the old ones.", assignments)
}
