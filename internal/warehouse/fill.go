package warehouse

import (
	"fmt"
	"slices"
	"strings"
)

// fill copies one column's values to the rows that have none in another.
type fill struct {
	from, into *column
	version    int
	takeover   bool // into is new, and wider: every row of it comes from the other
	// overDefault is set if the rows with a value in from can only have the
	// default in into, which then gives way.
	overDefault bool
	// remark ends the comment of from once the fill has run. Besides telling
	// people, it lets a later run know that without reading the rows.
	remark string
}

// newFill is the fill for a field that was renamed onto a name with a column.
func newFill(from, into *column) fill {
	loadedTogether := slices.ContainsFunc(into.field.columns, func(c *column) bool { return c.past[0].version <= from.loadedAt })
	// Later rows have the default in from, so it must be one that = finds.
	distinct := from.value == nil || !from.typ.isFloating() && !from.typ.isJSON() && !from.typ.isNested() && from.typ.kind != kindAnyNumber
	return fill{from: from, into: into, overDefault: into.value != nil && !loadedTogether && distinct && !into.typ.isContainer()}
}

// withoutDefault is the value of column c, but NULL where that is its default.
func (p *planner) withoutDefault(value string, c *column) string {
	if c.value == nil {
		return value
	}
	return "NULLIF(" + value + ", " + p.defaultSQL(c) + ")"
}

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
		batch, assigned[f.into], filled[f.into] = append(batch, p.fillAssignment(f)), true, true
	}
	flush()
}

func (p *planner) fillAssignment(f fill) assignment {
	name, source := p.quoteName(f.into.name), p.quoteName(f.from.name)
	a := assignment{column: name, value: p.filled(f, name, source, 0), what: f.into.name + " from " + f.from.name}
	switch {
	case f.takeover && f.into.value != nil && f.into.typ.isContainer():
		a.value = p.convert(source, f.from.typ, f.into.typ, 0) // not every dialect can compare these
	case f.takeover && f.into.value != nil:
		// Earlier rows read the default, not NULL. The others were loaded since it was added.
		a.condition = name + " = " + p.defaultSQL(f.into)
		a.value = "CASE WHEN " + a.condition + " THEN " + p.convert(source, f.from.typ, f.into.typ, 0) + " ELSE " + name + " END"
	case f.overDefault:
		a.condition = p.withoutDefault(source, f.from) + " IS NOT NULL"
	case p.isEmpty != "" && f.into.typ.isContainer():
		a.condition = p.isUnset(name, f.into.typ)
	default:
		a.condition = name + " IS NULL AND " + source + " IS NOT NULL"
	}
	return a
}

// filled is the value of f.into after the fill, given both columns' values before it.
func (p *planner) filled(f fill, own, source string, depth int) string {
	if f.overDefault {
		return p.orElse(p.convert(p.withoutDefault(source, f.from), f.from.typ, f.into.typ, depth), own, f.into.typ)
	}
	return p.orElse(own, p.convert(source, f.from.typ, f.into.typ, depth), f.into.typ)
}

func (p *planner) isUnset(value string, t dataType) string {
	if p.isEmpty != "" && t.isContainer() {
		return expand(p.isEmpty, "{value}", value)
	}
	return value + " IS NULL"
}

// orElse is value where it is set, and otherwise other.
func (p *planner) orElse(value, other string, t dataType) string {
	if p.isEmpty != "" && t.isContainer() {
		return "CASE WHEN " + p.isUnset(value, t) + " THEN " + other + " ELSE " + value + " END"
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
