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
	a.retypeColumns()
	a.liftColumns()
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

// renameColumns renames the columns of a table, or under prefix a struct's members.
func (p *planner) renameColumns(prefix string, existing []*column, r *record) {
	var changes []change
	rename := func(from, to string) {
		changes = append(changes, change{after: definition{name: prefix + p.quoteName(from)}, to: p.quoteName(to), what: from + " to " + to})
	}
	target := map[string]string{} // by the present name, until it is renamed
	var order []string
	for i, old := range existing {
		if old != nil && old.name != r.columns[i].name {
			target[old.name], order = r.columns[i].name, append(order, old.name)
			if prefix == "" && !r.names.taken[old.name] {
				p.plan.Vacated = append(p.plan.Vacated, old.name)
			}
		}
	}
	for _, first := range order {
		if p.renamesAtOnce {
			rename(first, target[first])
			continue
		}
		// Each rename of a chain waits for the next to free its name.
		var chain [][2]string
		for name := first; target[name] != ""; name = chain[len(chain)-1][1] {
			chain = append(chain, [2]string{name, target[name]})
			delete(target, name)
		}
		if len(chain) > 0 && chain[len(chain)-1][1] == first {
			aside := r.names.claim(p.dialect, chain[0][1]+movingSuffix)
			rename(first, aside)
			chain[0][0] = aside
		}
		for _, link := range slices.Backward(chain) {
			rename(link[0], link[1])
		}
	}
	p.run(p.rename, "Rename %s.", changes)
}

// movingSuffix marks the name that a column has halfway through a swap.
const movingSuffix = "__moving"

func (a *alteration) retypeColumns() {
	var changes []change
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
		retyped := change{before: before, after: a.now[i], what: fmt.Sprintf("%s from %s to %s", c.name, a.typeSQL(before), a.typeSQL(a.now[i]))}
		if c.typ.innermost().kind == kindStruct {
			retyped.what, retyped.using = "the struct in "+c.name, " USING "+a.convert(before.name, old.typ, c.typ, 0)
		}
		changes = append(changes, retyped)
		a.plan.Retyped = append(a.plan.Retyped, old.name)
	}
	a.run(a.retype, "Widen %s.", append(changes, a.members.retyped...))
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

func (a *alteration) liftColumns() {
	var changes []change
	for i, c := range a.target.columns {
		if before := a.now[i]; before.notNull && !c.notNull {
			a.now[i].notNull = false
			changes = append(changes, change{before: before, after: a.now[i], what: c.name})
		}
	}
	a.run(a.lift, "Allow NULL in %s, which new rows may leave empty.", changes)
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

// fillDefaults does what ADD COLUMN with a default does on other dialects.
func (a *alteration) fillDefaults(added []*column) {
	if a.setDefault.statement == "" {
		return
	}
	var changes []change
	var assignments []assignment
	for _, c := range added {
		if def := a.now[c.index]; def.defaultSQL != "" {
			changes = append(changes, change{after: def, what: c.name})
			assignments = append(assignments, assignment{column: def.name, value: def.defaultSQL, what: c.name})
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
