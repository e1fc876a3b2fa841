package warehouse

import (
	"slices"
	"strings"
)

// LiveColumn is a column as a database's catalog describes it.
type LiveColumn struct {
	Name, Type string
	NotNull    bool
	Comment    string
	HasDefault bool   // a row may leave it out: it has a default, or is generated
	Key        bool   // it is a part of the primary key, or otherwise bound to be NOT NULL
	Charset    string // set only if it lacks some of Unicode

	// Attributes is the rest of a MySQL definition (collation, default,
	// AUTO_INCREMENT) and Check its constraint. A MODIFY must repeat both.
	Attributes, Check string
}

// liveState ties a column to the live one.
type liveState struct {
	LiveColumn
	kept bool // the type is the live one
}

// NewLivePlan plans the way to version r.To from a table with these columns, in
// their order; nil means that there is no table. It ignores r.From and r.Strategy.
//
// Columns are found by their present or a former name. Others are left alone, as
// is a column that is wider than it need be. A table in step gets no statements.
//
// r.History may go past r.To, with versions that were deleted. They count only if
// the table shows that they were applied. The errors are those of NewPlan, and
// *MismatchError.
func NewLivePlan(r Request, live []LiveColumn) (*Plan, error) {
	r.From, r.Strategy = 0, ""
	p, err := newPlanner(r)
	if err != nil {
		return nil, err
	}
	if p.readType == nil {
		return nil, &RequestError{"dialect", "a live " + p.title + " table cannot be read"}
	}
	if live == nil {
		p.migrate(nil, nil)
		return p.finish(), nil
	}

	if undo, ok := p.undoing(live); ok {
		return NewLivePlan(undo, live)
	}
	m := p.match(live)
	existing := make([]*column, len(p.target.columns))
	var mismatches []Mismatch
	for i, c := range p.target.columns {
		if m.found[i] == nil {
			c.notNull = false // the rows that are there have no value for it
			if c.typ.kind == kindText {
				c.live = &liveState{LiveColumn: LiveColumn{Attributes: p.textOptions}}
			}
			continue
		}
		var ok bool
		if existing[i], ok = p.adopt(c, *m.found[i]); !ok {
			mismatches = append(mismatches, Mismatch{m.found[i].Name, strings.TrimSpace(m.found[i].Type + " " + m.found[i].Check), p.sqlType(c.typ)})
		}
	}
	if mismatches != nil {
		return nil, &MismatchError{mismatches}
	}
	p.request.From = p.versionReached(existing)
	existing = p.adoptLeftovers(existing, m)
	p.alter(existing, slices.DeleteFunc(slices.Clone(p.target.fills), func(f fill) bool {
		from := existing[f.from.index]
		return from != nil && existing[f.into.index] != nil && strings.Contains(from.doc, f.remark)
	}))
	return p.finish(), nil
}

// undoing returns, for a table with a column from a version past r.To, the request
// that goes through those versions and then back to the schema of r.To.
func (p *planner) undoing(live []LiveColumn) (r Request, ok bool) {
	r = p.request
	last := r.History[len(r.History)-1].Number
	if last == r.To {
		return r, false
	}
	later, err := foldHistory(p.dialect, r, last)
	if err != nil {
		return r, false // then no table is at that version
	}
	reached := slices.ContainsFunc(live, func(c LiveColumn) bool {
		name := p.liveKey(c.Name)
		return later.table.names.taken[name] && !p.target.names.taken[name]
	})
	current := r.History[slices.IndexFunc(r.History, func(v Version) bool { return v.Number == r.To })]
	r.History, r.To = append(slices.Clone(r.History), Version{last + 1, current.Schema}), last+1
	return r, reached
}

// adopt returns the live column in the planner's terms, and moves the target
// column c as close to it as the schema allows.
func (p *planner) adopt(c *column, live LiveColumn) (old *column, ok bool) {
	has, narrower := p.liveType(live, c)
	old = &column{index: c.index, name: live.Name, typ: has, notNull: live.NotNull, doc: live.Comment, live: &liveState{live, true}}
	if p.caseBlind && strings.EqualFold(live.Name, c.name) {
		c.name = live.Name // a MODIFY would change its case
	}
	c.live = &liveState{LiveColumn: live}

	wider, widens := p.widen(has, c.typ)
	switch {
	case p.sqlType(has) == p.sqlType(c.typ):
		c.live.kept = true
	case widens && p.sqlType(has) != p.sqlType(wider):
		c.typ = wider
	case widens || !slices.ContainsFunc(c.takes, func(v dataType) bool { return !has.holds(v) }):
		c.typ, c.live.kept = has, true
	default:
		return nil, false
	}
	if c.live.kept && narrower && c.loadedAt == p.request.To {
		p.note("%s is %s, which may not take every value of %s. It is left as it is.", live.Name, live.Type, c.field.path())
	}
	if live.Charset != "" && c.typ.kind == kindText && c.loadedAt == p.request.To {
		p.note("%s has the character set %s, which lacks some characters. It is left as it is.", live.Name, live.Charset)
	}
	if c.value != nil && !live.HasDefault {
		p.note("%s has no default, where a new table's would be %s. It is left as it is.", live.Name, p.defaultSQL(c))
	}
	if live.NotNull && live.Key && !c.notNull {
		p.note("%s is a key, so it stays NOT NULL although %s may be missing.", live.Name, c.field.path())
	}
	c.notNull = live.NotNull && (c.notNull || live.Key)
	if c.doc == "" { // then what someone wrote there stays
		c.doc = live.Comment
		c.remarks = slices.DeleteFunc(c.remarks, func(remark string) bool { return strings.Contains(live.Comment, remark) })
	}
	return old, true
}

// liveType reads the type of the live column for c. If c ever had a type of that
// spelling, it is that one: only so is a CHAR(36) known for a uuid.
func (p *planner) liveType(live LiveColumn, c *column) (t dataType, narrower bool) {
	for _, state := range slices.Backward(c.past) {
		if live.Check == "" && strings.EqualFold(live.Type, p.sqlType(state.typ)) {
			return state.typ, false
		}
	}
	return p.readType(live)
}

// versionReached returns the version before the first whose columns are not all
// there. What happened up to it is no news.
func (p *planner) versionReached(existing []*column) int {
	for i, c := range p.target.columns {
		if existing[i] == nil {
			return c.past[0].version - 1
		}
	}
	return p.request.To
}

// adoptLeftovers deals with the live columns that no field owns. One that has a
// field's former name, beside a column added by hand under the new name, is
// treated like any rename onto a name that is taken.
func (p *planner) adoptLeftovers(existing []*column, m matching) []*column {
	var foreign []string
	for _, live := range m.leftovers {
		has, _ := p.readType(live)
		into := m.former[p.liveKey(live.Name)]
		if into == nil || !convertible(has, into.typ) {
			foreign = append(foreign, live.Name)
			if live.NotNull && !live.HasDefault {
				p.note("%s is NOT NULL without a default, so a load that leaves it out will fail.", live.Name)
			}
			continue
		}
		c := &column{index: len(p.target.columns), name: live.Name, typ: has, field: into.field}
		copied := fill{from: c, into: into, remark: "Copied to the column that replaced it."}
		c.remarks = []string{copied.remark}
		old, _ := p.adopt(c, live)
		existing, p.target.columns = append(existing, old), append(p.target.columns, c)
		p.target.fills = slices.Insert(p.target.fills, 0, copied)
	}
	if foreign != nil {
		p.note("Left alone, as no version has them: %s.", listed(foreign))
	}
	return existing
}
