package warehouse

import (
	"cmp"
	"slices"

	"schemaregistry/internal/schema"
)

// rename is a declared field that takes on the values of an earlier one.
type rename struct {
	from *field
	into string
}

// followAliases renames the fields, and their columns, that new aliases point
// at. It returns the renames that cannot move a column, because its name is
// still in use or the new one is taken: those copy the values instead.
func (f *folder) followAliases(at place, declared []*schema.Field) (merges []rename) {
	if !slices.ContainsFunc(declared, func(d *schema.Field) bool { return len(d.Aliases) > 0 }) {
		return nil
	}
	present := make(map[string]bool, len(declared))
	for _, d := range declared {
		present[d.Name] = true
	}
	claims, staying := make([][]*field, len(declared)), map[string]bool{}
	for i, d := range declared {
		claims[i] = newlyAliased(at.fields, d, present)
		staying[d.Name] = len(claims[i]) == 0
	}
	var renames []rename
	moves := moveSet{from: map[string]rename{}, into: map[string]rename{}}
	for n, d := range declared {
		for i, source := range f.likeliestFirst(claims[n], staying) {
			r := rename{source, d.Name}
			renames = append(renames, r)
			if _, taken := moves.from[source.name]; i == 0 && !taken {
				moves.from[source.name], moves.into[d.Name] = r, r
			}
		}
	}
	for _, r := range renames {
		moves.settle(r, at.fields, present)
	}
	var moved []rename
	for _, r := range renames {
		if moves.into[r.into] == r {
			moved = append(moved, r)
		} else {
			merges = append(merges, r)
		}
	}
	f.move(at, moved)
	return merges
}

// newlyAliased returns the earlier fields that d claims for the first time. An
// alias stays in later versions, where it must not act again: two fields that
// swapped names would swap back.
func newlyAliased(fields *fieldSet, d *schema.Field, present map[string]bool) []*field {
	holder := fields.byName[d.Name]
	known := map[string]bool{}
	if holder != nil {
		for _, alias := range holder.aliases {
			source := fields.byName[alias]
			known[alias] = source != nil && (present[alias] || source.namedAt <= holder.seenAt)
		}
	}
	var candidates []*field
	for _, alias := range slices.Backward(d.Aliases) { // the newest is usually last
		if source := fields.byName[alias]; source != nil && source != holder && !known[alias] {
			candidates = append(candidates, source)
		}
	}
	return candidates
}

// likeliestFirst orders the fields that one field claims. It leaves out those
// that it names only because it kept the aliases it had under its last name.
func (f *folder) likeliestFirst(candidates []*field, staying map[string]bool) []*field {
	inherited := map[string]bool{}
	for _, source := range candidates {
		if f.spend(bytesPerType * len(source.aliases)); f.exhausted() {
			return nil
		}
		for _, alias := range source.aliases {
			inherited[alias] = inherited[alias] || alias != source.name
		}
	}
	slices.SortStableFunc(candidates, func(a, b *field) int {
		return cmp.Or(falseFirst(staying[a.name], staying[b.name]), b.seenAt-a.seenAt, falseFirst(inherited[a.name], inherited[b.name]))
	})
	var sources []*field
	for i, source := range candidates {
		if i == 0 || !inherited[source.name] {
			sources, inherited[source.name] = append(sources, source), true
		}
	}
	return sources
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// moveSet holds the renames that may move columns, by old and by new name.
type moveSet struct {
	from, into map[string]rename
}

// settle drops r if its columns cannot move, and then the moves that counted on it.
func (m moveSet) settle(r rename, fields *fieldSet, present map[string]bool) {
	if r.from == nil || m.into[r.into] != r {
		return
	}
	_, replaced := m.into[r.from.name]
	_, vacated := m.from[r.into]
	holder := fields.byName[r.into]
	if (replaced || !present[r.from.name]) && (vacated || holder == nil || len(holder.allColumns()) == 0) {
		return
	}
	delete(m.from, r.from.name)
	delete(m.into, r.into)
	m.settle(m.into[r.from.name], fields, present)
	m.settle(m.from[r.into], fields, present)
}

// move frees every old name before it claims a new one, so that fields can swap.
func (f *folder) move(at place, moves []rename) {
	var columns []*column
	for _, m := range moves {
		delete(at.fields.byName, m.from.name)
		if f.foldCase(m.from.name) != f.foldCase(m.into) {
			columns = append(columns, m.from.allColumns()...)
		}
	}
	for _, m := range moves {
		m.from.name, m.from.namedAt = m.into, f.version
		at.fields.byName[m.into] = m.from
	}
	for _, c := range columns {
		at.record.names.release(c.name)
	}
	for _, c := range columns {
		c.name = at.record.names.claim(f.dialect, c.field.columnName()+c.suffix)
		c.remember(f.version)
	}
}

// merge fills the columns of into from those of from, which stay.
func (f *folder) merge(r *record, from, into *field) {
	for _, source := range from.columns {
		home := into.columnFor(source.typ)
		if home == nil {
			f.event("%s has no column for the values in %s, so they are not copied.", into.path(), source.name)
			continue
		}
		copied := newFill(source, home)
		if f.addFill(r, copied); home.value != nil && !copied.overDefault {
			f.event("Rows that have the default in %s keep it, since it may have been loaded. Their values in %s are not copied.", home.name, source.name)
		}
	}
	for _, child := range from.children.all {
		if namesake := into.children.byName[child.name]; namesake != nil {
			f.merge(r, child, namesake)
		}
	}
}
