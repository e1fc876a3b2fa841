package warehouse

import (
	"encoding/json"
	"fmt"

	"schemaregistry/internal/schema"
)

// Named types can be shared, so a small schema may spell out to any size. These
// bound the work for one version, and the memory for all.
const (
	maxExpandedBytes = 64 << 20
	bytesPerType     = 256
	maxTotalColumns  = 200_000
)

// folder applies versions to a table, one after another.
type folder struct {
	*dialect
	flatten bool
	table   *record
	events  []event

	version, previous int
	shapes            shapes
	spent             int
	columns, records  int
}

// place is where in a table a record's fields are being applied.
type place struct {
	record   *record
	fields   *fieldSet
	parent   *field // of flattened fields
	path     string
	depth    int
	optional bool                       // a record above may be missing
	defaults map[string]json.RawMessage // from the default of a new, flattened record
}

// foldHistory returns the table for version last, which is empty for 0.
func foldHistory(d *dialect, r Request, last int) (*folder, error) {
	f := &folder{dialect: d, flatten: r.Nested == "flatten", table: &record{}}
	for _, v := range r.History {
		if v.Number > last {
			break
		}
		f.version, f.previous, f.spent = v.Number, f.version, 0
		f.shapes = shapes{byRecord: map[*schema.Type]*shape{}}
		fields := v.Schema.Fields
		if v.Schema.Kind != schema.Record {
			fields = []*schema.Field{{Name: "value", Type: v.Schema, Doc: v.Schema.Doc}}
		}
		f.applyFields(place{record: f.table, fields: &f.table.fields}, fields)
		if f.exhausted() {
			return nil, &UnfitError{Dialect: d.name, Version: v.Number, Reason: "it has too many columns once each named type is spelled out wherever it is used"}
		}
	}
	for _, c := range f.table.columns {
		c.notNull = c.requiredAt == last && d.canRequire(c.typ)
	}
	return f, nil
}

func (f *folder) spend(bytes int) { f.spent += bytesPerType + bytes }

func (f *folder) exhausted() bool { return f.spent > maxExpandedBytes || f.columns > maxTotalColumns }

func (f *folder) event(format string, args ...any) {
	f.events = append(f.events, event{f.version, fmt.Sprintf(format, args...)})
}

func (f *folder) applyFields(at place, declared []*schema.Field) {
	merges := f.followAliases(at, declared)
	for _, d := range declared {
		f.spend(len(at.path) + len(d.Name) + len(d.SourceName) + len(d.Doc) + len(d.Default) + bytesPerType*len(d.Aliases))
		if f.exhausted() {
			return
		}
		f.applyField(at, at.fields.get(d.Name, at.parent), d)
	}
	for _, m := range merges {
		f.merge(at.record, m.from, at.fields.byName[m.into])
	}
}

func (f *folder) applyField(at place, own *field, declared *schema.Field) {
	last, isNew, hadColumns := own.seenAt, own.seenAt == 0, len(own.columns) > 0
	if isNew {
		own.namedAt = f.version
	}
	own.seenAt, own.aliases, own.sourceName = f.version, declared.Aliases, declared.SourceName
	path := schema.FieldPath(at.path, declared.Name)
	if n := len(own.paths); n == 0 || own.paths[n-1] != path {
		own.paths = append(own.paths, path)
	}
	value := declared.Default
	if inherited, ok := at.defaults[declared.Name]; ok {
		value = inherited
	}

	branches, flattened := f.branches(declared.Type, at)
	homes := f.house(at.record, own, path, branches, last)
	if f.exhausted() {
		return
	}
	for i, home := range homes {
		if home.loadedAt != f.version {
			home.loadedAt, home.takes = f.version, nil
		}
		home.takes = append(home.takes, branches[i].typ)
		if declared.Doc != "" {
			home.doc = declared.Doc
		}
		f.applyMembers(home.typ, branches[i].typ, path, at.depth)
	}
	if !hadColumns && at.record == f.table && !at.optional {
		f.setDefault(value, declared.Type, branches, homes)
	}
	required := !at.optional && len(homes) == len(declared.Type.Members())
	if required && len(own.columns) == 1 && own.columns[0].requiredAt == f.previous {
		own.columns[0].requiredAt = f.version
	}
	if flattened != nil {
		inside := place{
			record: at.record, fields: &own.children, parent: own, path: path, depth: at.depth + 1,
			optional: at.optional || len(declared.Type.Members()) > 1,
		}
		if isNew && json.Unmarshal(value, &inside.defaults) != nil {
			inside.defaults = nil
		}
		f.applyFields(inside, flattened.Fields)
	}
}

// branch is one kind of value that a field has.
type branch struct {
	typ dataType
	why string // it is kept as text or JSON
}

// branches returns the kinds of value of t that need a column, and apart from
// them the record whose fields are to be flattened, if any.
func (f *folder) branches(t *schema.Type, at place) (branches []branch, flattened *schema.Type) {
	records := 0
	for _, member := range t.Members() {
		if member.Kind == schema.Record {
			records++
		}
	}
	for _, member := range t.Members() {
		switch isRecord := member.Kind == schema.Record; {
		case !f.shapes.hasValues(member):
			f.spend(0)
		case isRecord && records > 1:
			f.spend(0)
			branches = append(branches, branch{dataType{kind: kindJSON, avro: member}, "it is one of several records"})
		case isRecord && f.flatten && at.record == f.table && f.unexpandable(member, at.depth) == "":
			flattened = member
		default:
			typ, why := f.typeOf(member, at.depth)
			branches = append(branches, branch{typ, why})
		}
	}
	return branches, flattened
}

// applyMembers applies the record inside v to the struct inside a column's type.
func (f *folder) applyMembers(t, v dataType, path string, depth int) {
	for t.isContainer() {
		t, v, path = *t.element, *v.element, v.avro.ContentPath(path)
	}
	if t.kind == kindStruct {
		f.applyFields(place{record: t.members, fields: &t.members.fields, path: path, depth: depth + 1}, v.avro.Fields)
	}
}

func (f *folder) addFill(r *record, added fill) {
	added.version = f.version
	added.remark = fmt.Sprintf("Copied to %s at version %d.", added.into.name, f.version)
	added.from.remarks = append(added.from.remarks, added.remark)
	r.fills = append(r.fills, added)
}
