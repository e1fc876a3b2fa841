package warehouse

// bytesPerLook is what a look at one of a field's columns costs a version's budget.
const bytesPerLook = 16

// house returns a column for each branch of a field, which last had values at
// version last. A type that replaces another may widen its column. One that
// comes beside the others never does: it shares a column or gets its own.
func (f *folder) house(r *record, own *field, path string, branches []branch, last int) []*column {
	homes := formerHomes(own, branches, last)
	inUse := map[*column]bool{}
	for _, c := range homes {
		inUse[c] = true
	}
	for i, b := range branches {
		if f.spent += bytesPerLook * len(own.columns); f.exhausted() {
			return nil
		}
		if homes[i] == nil {
			homes[i] = f.homeFor(r, own, path, b, inUse)
			inUse[homes[i]] = true
		}
	}
	return homes
}

// formerHomes gives each branch of a union the column that took it at version last, if any.
func formerHomes(own *field, branches []branch, last int) []*column {
	homes := make([]*column, len(branches))
	if len(branches) < 2 {
		return homes
	}
	type identity struct {
		kind             kind
		precision, scale int
	}
	took := map[identity]*column{}
	for _, c := range own.columns {
		if c.loadedAt != last {
			continue
		}
		for _, t := range c.takes {
			took[identity{t.kind, t.precision, t.scale}] = c
		}
	}
	for i, b := range branches {
		if c := took[identity{b.typ.kind, b.typ.precision, b.typ.scale}]; c != nil && c.typ.holds(b.typ) {
			homes[i] = c
		}
	}
	return homes
}

// homeFor prefers a column that needs no change and no sharing, then the first
// that holds the branch or can be widened to, then one that a wider has replaced.
func (f *folder) homeFor(r *record, own *field, path string, b branch, inUse map[*column]bool) *column {
	for _, c := range own.columns {
		if !inUse[c] && !c.superseded && c.typ.holds(b.typ) {
			return c
		}
	}
	for i, c := range own.columns {
		if !c.superseded && (c.typ.holds(b.typ) || !inUse[c] && f.widenColumn(r, own, i, path, b.typ)) {
			return own.columns[i]
		}
	}
	for _, c := range own.columns {
		if !c.typ.holds(b.typ) {
			continue
		}
		if c.loadedAt != f.previous && !inUse[c] {
			f.event("From version %d, the %s values of %s go in %s again, which holds them exactly.", f.version, b.typ.avro, path, c.name)
		}
		return c
	}
	return f.newHome(r, own, path, b)
}

// newHome adds the field's first column, or a side column.
func (f *folder) newHome(r *record, own *field, path string, b branch) *column {
	suffix := ""
	if len(own.columns) > 0 {
		suffix = "__" + b.typ.label()
	}
	c := f.addColumn(r, own, b.typ, suffix, r.names.claim(f.dialect, own.columnName()+suffix))
	own.columns = append(own.columns, c)
	if suffix != "" {
		f.event("From version %d, the %s values of %s go in %s. Queries that read only %s will not see them.",
			f.version, b.typ.avro, path, c.name, own.columns[0].name)
	}
	if b.why != "" {
		form := "JSON"
		if b.typ.innermost().kind == kindDecimalText {
			form = "text"
		}
		f.event("%s is kept as %s, because %s.", path, form, b.why)
	}
	return c
}

// widenColumn makes the field's column i take v under its present name, if it can.
func (f *folder) widenColumn(r *record, own *field, i int, path string, v dataType) bool {
	c := own.columns[i]
	wider, ok := f.widen(c.typ, v)
	if ok && f.widensInPlace(c.typ, wider) {
		c.typ = wider
		c.remember(f.version)
		return true
	}
	if !ok {
		if wider, ok = rounded(c.typ, v); !ok {
			return false
		}
	}
	own.columns[i] = f.takeOver(r, c, wider)
	own.columns = append(own.columns, c)
	f.event("Version %d widens %s, which %s cannot do in place without loss. A new column takes the name %s, and the exact earlier values stay in %s.",
		f.version, path, f.title, own.columns[i].name, c.name)
	return true
}

// takeOver adds a wider column under old's name, filled from old.
func (f *folder) takeOver(r *record, old *column, wider dataType) *column {
	c := f.addColumn(r, old.field, wider, old.suffix, old.name)
	c.value, c.doc = old.value, old.doc
	old.superseded = true
	old.suffix += "__" + old.typ.label()
	old.name = r.names.claim(f.dialect, old.field.columnName()+old.suffix)
	old.remember(f.version)
	f.addFill(r, fill{from: old, into: c, takeover: true})
	return c
}

func (f *folder) addColumn(r *record, own *field, t dataType, suffix, name string) *column {
	inner := &t
	for inner.element != nil {
		element := *inner.element
		inner.element, inner = &element, &element
	}
	if inner.kind == kindStruct {
		f.records++
		inner.members = &record{id: f.records}
	}
	c := &column{index: len(r.columns), name: name, typ: t, field: own, suffix: suffix}
	c.remember(f.version)
	r.columns = append(r.columns, c)
	f.columns++
	return c
}
