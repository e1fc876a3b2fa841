package warehouse

import (
	"cmp"
	"slices"

	"schemaregistry/internal/schema"
)

// record is a table, or a struct inside one. Columns are only ever appended, so
// a column has the same index at every version.
type record struct {
	id      int // the same in every fold of one history
	columns []*column
	fills   []fill
	fields  fieldSet
	names   nameSet
}

// setComments takes comments by field path. One follows its field through a
// rename, unless another field has that path now.
func (r *record) setComments(comments map[string]string) {
	if len(comments) == 0 {
		return
	}
	owners := r.fieldsByPath()
	for _, c := range r.columns {
		for _, path := range append(slices.Clone(c.field.paths), c.field.path()) {
			if owner := owners[path]; comments[path] != "" && (owner == nil || owner == c.field) {
				c.doc = comments[path]
			}
		}
	}
}

// fieldsByPath has the fields with a column.
func (r *record) fieldsByPath() map[string]*field {
	byPath := map[string]*field{}
	for _, c := range r.columns {
		byPath[c.field.path()] = c.field
	}
	return byPath
}

// column is a table's column or a struct's member.
type column struct {
	index   int
	name    string
	typ     dataType
	notNull bool
	value   *defaultValue
	doc     string
	remarks []string // appended to the doc; see fill.remark

	field      *field
	suffix     string // what follows the field's name, such as "__string"
	superseded bool   // a wider column has taken its name
	past       []columnState

	loadedAt   int        // the last version with values for it
	takes      []dataType // those values
	requiredAt int        // the last version of an unbroken run, from the first, that required it

	live *liveState // set in a plan against a live table
}

// columnState is a column's name and type from a version on.
type columnState struct {
	version int
	name    string
	typ     dataType
}

// field follows one Avro field through its renames.
type field struct {
	name, sourceName string
	aliases          []string
	paths            []string  // each that it has had, oldest first
	namedAt          int       // the version that gave it this name
	seenAt           int       // the last version that had it
	columns          []*column // the one with the field's own name first

	parent   *field // of a flattened field
	children fieldSet
}

// fieldSet has every field that a record ever had, by its last name.
type fieldSet struct {
	byName map[string]*field
	all    []*field // in order of appearance
}

func (s *fieldSet) get(name string, parent *field) *field {
	if s.byName[name] == nil {
		if s.byName == nil {
			s.byName = map[string]*field{}
		}
		s.byName[name] = &field{name: name, parent: parent}
		s.all = append(s.all, s.byName[name])
	}
	return s.byName[name]
}

func (f *field) path() string {
	if f.parent == nil {
		return f.name
	}
	return schema.FieldPath(f.parent.path(), f.name)
}

func (f *field) header() string {
	if f.parent == nil {
		return cmp.Or(f.sourceName, f.name)
	}
	return f.parent.header() + "." + cmp.Or(f.sourceName, f.name)
}

func (f *field) columnName() string {
	if f.parent == nil {
		return f.name
	}
	return f.parent.columnName() + "__" + f.name
}

// allColumns includes those of flattened children.
func (f *field) allColumns() []*column {
	all := slices.Clone(f.columns)
	for _, child := range f.children.all {
		all = append(all, child.allColumns()...)
	}
	return all
}

// columnFor returns the column to copy values of type t into, or nil.
func (f *field) columnFor(t dataType) *column {
	for _, c := range f.columns {
		if convertible(t, c.typ) && (c.loadedAt == f.seenAt || !c.superseded) {
			return c
		}
	}
	return nil
}

func (c *column) remember(version int) {
	if n := len(c.past); n > 0 && c.past[n-1].version == version {
		c.past = c.past[:n-1]
	}
	c.past = append(c.past, columnState{version, c.name, c.typ})
}

// at returns the column's state at a version, if it existed then.
func (c *column) at(version int) (columnState, bool) {
	for _, state := range slices.Backward(c.past) {
		if state.version <= version {
			return state, true
		}
	}
	return columnState{}, false
}
