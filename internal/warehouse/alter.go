package warehouse

import (
	"fmt"
	"slices"
	"strings"
)

// alteration plans the change of a table in place. It tracks each column's
// definition, because some dialects must repeat all of it to change a part.
type alteration struct {
	*planner
	existing []*column    // by the target's index; nil for a column to add
	now      []definition // likewise
	members  memberChanges
}

func (p *planner) alter(existing []*column, fills []fill) {
	a := alteration{planner: p, existing: padded(existing, p.target), now: make([]definition, len(p.target.columns))}
	var names []string // old and new, in turn
	for i, old := range a.existing {
		if old != nil {
			a.now[i] = p.define(old)
			a.now[i].name = p.quoteName(p.target.columns[i].name)
			names = append(names, p.quoteName(old.name), a.now[i].name)
		}
	}
	renamed := strings.NewReplacer(names...)
	for i, def := range a.now {
		if def.check != "" {
			a.now[i].check = renamed.Replace(def.check)
		}
	}
	p.renameColumns("", a.existing, p.target)
	a.modifyColumns()
	added := a.addColumns()
	if p.fillsLast {
		a.commentColumns()
	}
	a.fillDefaults(added)
	p.fillMembers(a.existing)
	p.fillColumns(a.existing, fills)
	a.commentColumns()
}

// padded gives existing a nil for each later column of r.
func padded(existing []*column, r *record) []*column {
	return append(slices.Clone(existing), make([]*column, len(r.columns)-len(existing))...)
}

// modifyColumns widens columns and lifts NOT NULL. Where one clause does both, by
// restating the column, one statement does, so that the table is rewritten once.
func (a *alteration) modifyColumns() {
	retyped, lifted := a.retypeColumns(), a.liftColumns()
	if a.restates() && len(retyped) > 0 && len(lifted) > 0 {
		a.run(a.retype, "Change %s.", together(retyped, lifted))
		return
	}
	a.run(a.retype, "Widen %s.", retyped)
	a.run(a.lift, "Allow NULL in %s, which new rows may leave empty.", lifted)
}

// restates reports whether a column is changed by giving its whole definition.
func (d *dialect) restates() bool { return strings.Contains(d.retype.clause, "{definition}") }

// together has one change for each column.
func together(retyped, lifted []change) []change {
	places := map[string]int{}
	for i, c := range retyped {
		places[c.after.name] = i
	}
	for _, c := range lifted {
		if i, ok := places[c.after.name]; ok {
			retyped[i].after, retyped[i].what = c.after, retyped[i].what+" and to allow NULL"
		} else {
			c.what += " to allow NULL"
			retyped = append(retyped, c)
		}
	}
	return retyped
}

// recomment puts the new comment in a definition that is about to be restated,
// which would otherwise drop it for a while. A remark must wait for its fill.
func (a *alteration) recomment(c *column) {
	if !a.restates() {
		return
	}
	described := *c
	described.remarks = slices.DeleteFunc(slices.Clone(c.remarks), func(remark string) bool {
		return !strings.Contains(a.now[c.index].comment, remark)
	})
	a.now[c.index].comment = a.commentOf(&described)
}

func (a *alteration) retypeColumns() (changes []change) {
	for i, old := range a.existing {
		c := a.target.columns[i]
		if old == nil || !a.typeDiffers(old.typ, c.typ) {
			continue
		}
		if a.nestedChanges == byPath && c.typ.isNested() {
			a.alterMembers(a.now[i].name, c.name, old.typ, c.typ)
			a.now[i].typ = c.typ
			continue
		}
		before := a.now[i]
		a.now[i].typ, a.now[i].declared = c.typ, ""
		if before.defaultSQL != "" {
			a.now[i].defaultSQL = a.defaultSQL(c) // as a new table would spell it
		}
		a.recomment(c)
		retyped := change{before: before, after: a.now[i], what: fmt.Sprintf("%s from %s to %s", c.name, a.typeSQL(before), a.typeSQL(a.now[i]))}
		if c.typ.innermost().kind == kindStruct {
			retyped.what, retyped.using = "the struct in "+c.name, " USING "+a.convert(before.name, old.typ, c.typ, 0)
		}
		changes = append(changes, retyped)
		a.plan.Retyped = append(a.plan.Retyped, old.name)
	}
	return append(changes, a.members.retyped...)
}

// memberChanges gathers changes inside structs, for a dialect that alters by path.
type memberChanges struct {
	retyped, added []change
}

// alterMembers renames at once, so that the paths it gathers use the new names.
func (a *alteration) alterMembers(path, label string, from, to dataType) {
	switch {
	case a.sqlType(from) == a.sqlType(to):
	case to.kind == kindArray:
		a.alterMembers(path+".element", label+"[]", *from.element, *to.element)
	case to.kind == kindMap:
		a.alterMembers(path+".value", label+"{}", *from.element, *to.element)
	case to.kind == kindStruct:
		existing := padded(from.members.columns, to.members)
		a.renameColumns(path+".", existing, to.members)
		for i, m := range to.members.columns {
			def := definition{name: path + "." + a.quoteName(m.name), typ: m.typ}
			if existing[i] == nil {
				a.members.added = append(a.members.added, change{after: def, what: label + "." + m.name})
			} else {
				a.alterMembers(def.name, label+"."+m.name, existing[i].typ, m.typ)
			}
		}
	default:
		a.members.retyped = append(a.members.retyped, change{
			before: definition{name: path, typ: from}, after: definition{name: path, typ: to},
			what: fmt.Sprintf("%s from %s to %s", label, a.sqlType(from), a.sqlType(to)),
		})
	}
}

func (a *alteration) liftColumns() (changes []change) {
	for i, c := range a.target.columns {
		if before := a.now[i]; before.notNull && !c.notNull {
			a.now[i].notNull = false
			a.recomment(c)
			changes = append(changes, change{before: before, after: a.now[i], what: c.name})
		}
	}
	return changes
}

func (a *alteration) addColumns() (added []*column) {
	var changes []change
	for i, c := range a.target.columns {
		if a.existing[i] != nil {
			continue
		}
		a.now[i] = a.define(c)
		if a.inlineComment == "" || len(c.remarks) > 0 {
			a.now[i].comment = "" // a remark must wait for its fill
		}
		def := a.now[i]
		if a.setDefault.statement != "" {
			def.defaultSQL = ""
		}
		changes, added = append(changes, change{after: def, what: c.name}), append(added, c)
	}
	a.run(a.add, "Add %s.", append(changes, a.members.added...))
	return added
}

// fillDefaults does what ADD COLUMN with a default does on other dialects. It
// spares the values that were loaded since the column was added.
func (a *alteration) fillDefaults(added []*column) {
	if a.setDefault.statement == "" {
		return
	}
	var changes []change
	var assignments []assignment
	for _, c := range added {
		if def := a.now[c.index]; def.defaultSQL != "" {
			changes = append(changes, change{after: def, what: c.name})
			assignments = append(assignments, assignment{def.name, a.orElse(def.name, def.defaultSQL, c.typ), a.isUnset(def.name, c.typ), c.name})
		}
	}
	a.run(a.setDefault, "Give %s its default.", changes)
	a.runUpdate("Give the earlier rows the default of %s.", assignments)
}

func (a *alteration) commentColumns() {
	var changes []change
	for i, c := range a.target.columns {
		if before, comment := a.now[i], a.commentOf(c); comment != before.comment {
			a.now[i].comment = comment
			changes = append(changes, change{before: before, after: a.now[i], what: c.name})
		}
	}
	a.run(a.comment, "Describe %s.", changes)
}
