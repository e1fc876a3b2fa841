package warehouse

import (
	"slices"
	"strconv"
	"strings"
)

// typeDiffers reports whether values need converting on the way between two
// types of one column.
func (p *planner) typeDiffers(from, to dataType) bool {
	return p.sqlType(from) != p.sqlType(to) || sameStruct(from, to) && p.hasFills(to)
}

// sameStruct reports whether both types hold one struct, at whatever versions.
func sameStruct(a, b dataType) bool {
	x, y := a.innermost().members, b.innermost().members
	return x != nil && y != nil && x.id == y.id
}

// hasFills reports whether this plan has a fill to run somewhere inside t.
func (p *planner) hasFills(t dataType) bool {
	r := t.innermost().members
	return r != nil && (len(p.pendingFills(r)) > 0 || slices.ContainsFunc(r.columns, func(m *column) bool { return p.hasFills(m.typ) }))
}

func (p *planner) pendingFills(r *record) []fill {
	first := slices.IndexFunc(r.fills, func(f fill) bool { return f.version > p.request.From })
	if first < 0 {
		return nil
	}
	return r.fills[first:]
}

// convert returns an expression for value as another type. Structs are built
// member by member: a cast would match them by position or lose a renamed one.
func (p *planner) convert(value string, from, to dataType, depth int) string {
	switch {
	case !p.typeDiffers(from, to):
		return value
	case to.kind == kindStruct:
		return "CASE WHEN " + value + " IS NOT NULL THEN " + p.convertStruct(value, from.members, to.members, depth) + " END"
	case to.isContainer() && p.eachElement[to.kind] != "":
		variable := "e" + strconv.Itoa(depth+1)
		return expand(p.eachElement[to.kind], "{value}", value, "{variable}", variable,
			"{result}", p.convert(variable, *from.element, *to.element, depth+1))
	}
	return p.castSQL(value, from, to)
}

func (p *planner) convertStruct(value string, from, to *record, depth int) string {
	existing, fills := make([]*column, len(to.columns)), p.pendingFills(to)
	if from.id == to.id {
		copy(existing, from.columns)
	} else {
		fills = nil
		byName := map[string]*column{}
		for _, m := range from.columns {
			byName[m.name] = m
		}
		for i, m := range to.columns {
			if namesake := byName[m.name]; namesake != nil && convertible(namesake.typ, m.typ) {
				existing[i] = namesake
			}
		}
	}
	var members []string
	// Without the parentheses, DuckDB's ALTER takes the struct for a table.
	for i, v := range p.project("("+value+").", existing, to, fills, depth) {
		m := to.columns[i]
		if v == "" {
			v = p.castSQL("NULL", m.typ, m.typ)
		}
		members = append(members, expand(p.buildMember, "{name}", p.quoteName(m.name), "{text}", p.quoteText(m.name), "{value}", v))
	}
	return expand(p.buildStruct, "{members}", strings.Join(members, ", "))
}

// project returns each column of r as an expression over the existing ones,
// which are named under prefix. It is "" for a column that starts out NULL.
func (p *planner) project(prefix string, existing []*column, r *record, fills []fill, depth int) []string {
	values := make([]string, len(r.columns))
	for i, c := range r.columns {
		if old := existing[i]; old != nil {
			values[i] = p.counted(p.convert(prefix+p.quoteName(old.name), old.typ, c.typ, depth))
		} else if c.value != nil {
			values[i] = p.defaultSQL(c)
		}
	}
	for _, f := range fills {
		own, source := &values[f.into.index], values[f.from.index]
		switch {
		case source == "":
		case *own == "", f.takeover && existing[f.into.index] == nil:
			*own = p.counted(p.convert(source, f.from.typ, f.into.typ, depth))
		default:
			*own = p.counted(p.filled(f, *own, source, depth))
		}
	}
	return values
}

// counted adds an expression to the plan's size. Fills back and forth between two
// columns double their expressions each time, so past the limit it gives up, and
// NewPlan refuses the plan.
func (p *planner) counted(sql string) string {
	if p.expressionBytes += len(sql); p.expressionBytes > maxExpandedBytes {
		return "NULL"
	}
	return sql
}
