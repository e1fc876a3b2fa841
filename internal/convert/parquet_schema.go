package convert

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"schemaregistry/internal/infer"
	"schemaregistry/internal/schema"
)

// A layout is an Avro type as Parquet holds it.
type layout struct {
	typ  *schema.Type
	node parquet.Node
	// below are a record's fields, the items of an array or a map, or a union's
	// branches, of which null is nil.
	below []*layout
	// wrapped marks a union of several types: a group with a field for each.
	wrapped bool
	// first and end bound the leaf columns. A map's first is its keys.
	first, end int
}

// maxParquetColumns is reached by named types that are used many times over.
const maxParquetColumns = 50_000

type layoutBuilder struct {
	columns int
	open    []*schema.Type // the records being laid out
}

func (b *layoutBuilder) layout(t *schema.Type) (l *layout, err error) {
	l = &layout{typ: t, first: b.columns}
	switch {
	case b.columns > maxParquetColumns:
		err = &SchemaError{fmt.Sprintf("the schema needs more than the limit of %d Parquet columns", maxParquetColumns)}
	case t.Logical == schema.BigDecimal || t.Logical == schema.Decimal && t.Precision > maxDecimalDigits || t.Size > maxFixedBytes:
		err = &SchemaError{fmt.Sprintf("Parquet has no type for %s: write Avro instead", t)}
	case t.Kind == schema.Union && len(t.NonNull()) > 0:
		err = b.union(l)
	case t.Kind == schema.Record && len(t.Fields) > 0:
		err = b.record(l)
	case t.Items != nil:
		err = b.collection(l)
	default:
		l.node = leafNode(t)
		b.columns++
	}
	l.end = b.columns
	return l, err
}

// maxFixedBytes is the longest fixed-length value that the Parquet library takes.
const maxFixedBytes = 1<<15 - 1

func (b *layoutBuilder) record(l *layout) error {
	if slices.Contains(b.open, l.typ) {
		return &SchemaError{fmt.Sprintf("Parquet cannot hold %s, which contains itself: write Avro instead", l.typ)}
	}
	b.open = append(b.open, l.typ)
	defer func() { b.open = b.open[:len(b.open)-1] }()
	var fields orderedGroup
	for _, f := range l.typ.Fields {
		field, err := b.layout(f.Type)
		if err != nil {
			return err
		}
		l.below = append(l.below, field)
		fields.add(f.Name, field.node)
	}
	l.node = fields
	return nil
}

func (b *layoutBuilder) collection(l *layout) error {
	b.columns += count(l.typ.Kind == schema.Map)
	items, err := b.layout(l.typ.Items)
	if err != nil {
		return err
	}
	if l.below, l.node = []*layout{items}, parquet.List(items.node); l.typ.Kind == schema.Map {
		l.node = parquet.Map(parquet.String(), items.node)
	}
	return nil
}

func (b *layoutBuilder) union(l *layout) error {
	l.below, l.wrapped = make([]*layout, len(l.typ.Branches)), l.typ.Sole() == nil
	var fields orderedGroup
	for i, member := range l.typ.Branches {
		if member.Kind == schema.Null {
			continue
		}
		branch, err := b.layout(member)
		if err != nil {
			return err
		}
		l.below[i], l.node = branch, branch.node
		fields.add(branchName(member, fields), parquet.Optional(branch.node))
	}
	if l.wrapped {
		l.node = fields
	}
	if l.typ.Nullable() {
		l.node = parquet.Optional(l.node)
	}
	return nil
}

func branchName(t *schema.Type, siblings orderedGroup) string {
	name := cmp.Or(t.Name, strings.ReplaceAll(string(t.Logical), "-", "_"), t.Kind.String())
	for siblings.Group[name] != nil {
		name += "_"
	}
	return name
}

var parquetUnits = [...]parquet.TimeUnit{infer.Millis: parquet.Millisecond, infer.Micros: parquet.Microsecond, infer.Nanos: parquet.Nanosecond}

func leafNode(t *schema.Type) parquet.Node {
	switch holds, unit := infer.ScalarType(t); holds {
	case infer.Decimal:
		return parquet.Decimal(t.Scale, t.Precision, parquet.FixedLenByteArrayType(decimalBytes(t)))
	case infer.Date:
		return parquet.Date()
	case infer.Time:
		return parquet.TimeAdjusted(parquetUnits[unit], false)
	case infer.Timestamp, infer.LocalTimestamp:
		return parquet.TimestampAdjusted(parquetUnits[unit], holds == infer.Timestamp)
	}
	switch t.Kind {
	case schema.Null, schema.Union:
		return parquet.Optional(parquet.String())
	case schema.String, schema.Enum, schema.Record:
		return parquet.String() // a group must have fields, so an empty record is the text {}
	case schema.Fixed:
		if t.Logical == schema.UUID {
			return parquet.UUID()
		}
		return parquet.Leaf(parquet.FixedLenByteArrayType(t.Size))
	}
	return parquet.Leaf(plainParquetTypes[t.Kind])
}

var plainParquetTypes = map[schema.Kind]parquet.Type{
	schema.Boolean: parquet.BooleanType, schema.Int: parquet.Int32Type, schema.Long: parquet.Int64Type,
	schema.Float: parquet.FloatType, schema.Double: parquet.DoubleType, schema.Bytes: parquet.ByteArrayType,
}

// decimalBytes returns the fewest that hold a decimal's precision.
func decimalBytes(t *schema.Type) int {
	size := max(t.Precision*2/5, 1)
	for schema.FixedPrecision(size) < t.Precision {
		size++
	}
	return size
}

// An orderedGroup keeps its fields in the order added, where a Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g *orderedGroup) add(name string, node parquet.Node) {
	if g.Group == nil {
		g.Group = parquet.Group{}
	}
	g.Group[name], g.fields = node, append(g.fields, parquet.Group{name: node}.Fields()...)
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// GoType is never used to write, and a Group's would fail for names such as _1 and a_b beside aB.
func (orderedGroup) GoType() reflect.Type { return reflect.TypeFor[map[string]any]() }
