package warehouse

import (
	"schemaregistry/internal/schema"
)

// maxExpandedFields is the most fields that a record may have, counting a shared
// named type at each use, and still be spelled out as columns or struct members.
const maxExpandedFields = 20_000

var scalarKinds = map[schema.Kind]kind{
	schema.Boolean: kindBoolean, schema.Int: kindInt, schema.Long: kindLong,
	schema.Float: kindFloat, schema.Double: kindDouble,
	schema.String: kindText, schema.Enum: kindText, schema.Bytes: kindBytes, schema.Fixed: kindBytes,
}

var logicalKinds = map[schema.Logical]kind{
	schema.Decimal: kindDecimal, schema.BigDecimal: kindAnyNumber, schema.Duration: kindBytes,
	schema.UUID: kindUUID, schema.Date: kindDate, schema.TimeMillis: kindTime, schema.TimeMicros: kindTime,
	schema.TimestampMillis: kindTimestamp, schema.TimestampMicros: kindTimestamp, schema.TimestampNanos: kindTimestampNanos,
	schema.LocalTimestampMillis: kindLocalTimestamp, schema.LocalTimestampMicros: kindLocalTimestamp,
	schema.LocalTimestampNanos: kindLocalTimestampNanos,
}

// standIns gives the kind to use where a dialect has no type for one.
var standIns = map[kind]kind{
	kindAnyNumber: kindDecimalText, kindUUID: kindText, kindJSONArray: kindJSON, kindJSONMap: kindJSON,
	kindTimestampNanos: kindTimestamp, kindLocalTimestampNanos: kindLocalTimestamp,
}

func (d *dialect) supported(k kind) kind {
	if standIn, ok := standIns[k]; ok && !d.has(k) {
		return standIn
	}
	return k
}

// typeOf returns the column type for t, which is no union and has values other
// than null. If that is text or JSON for want of better, why says so.
func (f *folder) typeOf(t *schema.Type, depth int) (typ dataType, why string) {
	f.spend(0)
	switch t.Kind {
	case schema.Record:
		if !f.has(kindStruct) && !f.flatten {
			return dataType{kind: kindJSON, avro: t}, ""
		}
		if why = f.unexpandable(t, depth); why != "" || !f.has(kindStruct) {
			return dataType{kind: kindJSON, avro: t}, why
		}
		return dataType{kind: kindStruct, avro: t}, ""
	case schema.Array:
		return f.containerOf(t, kindArray, kindJSONArray, depth)
	case schema.Map:
		return f.containerOf(t, kindMap, kindJSONMap, depth)
	}
	k, ok := logicalKinds[t.Logical]
	if !ok {
		k = scalarKinds[t.Kind]
	}
	if k == kindDecimal && f.decimal(t.Precision, t.Scale) == "" {
		k = kindAnyNumber
	}
	if k = f.supported(k); k == kindDecimalText {
		why = "no decimal type of " + f.title + " holds it"
	}
	return dataType{kind: k, precision: t.Precision, scale: t.Scale, avro: t}, why
}

func (f *folder) containerOf(t *schema.Type, native, opaque kind, depth int) (typ dataType, why string) {
	asJSON := dataType{kind: f.supported(opaque), avro: t}
	if !f.has(native) {
		return asJSON, ""
	}
	item := t.Items.Sole()
	if item == nil {
		return asJSON, "its elements are of several types"
	}
	element, why := f.typeOf(item, depth)
	element.nullable = t.Items.Nullable()
	if element.isJSON() || f.holdsElement != nil && !f.holdsElement(element) {
		return asJSON, why
	}
	return dataType{kind: native, element: &element, avro: t}, why
}

// unexpandable says why a record cannot be spelled out, or returns "".
func (f *folder) unexpandable(record *schema.Type, depth int) string {
	switch shape := f.shapes.of(record); {
	case shape.recursive:
		return "its record contains itself"
	case shape.size > maxExpandedFields:
		return "its record has too many fields once each named type is spelled out"
	case depth >= f.maxDepth:
		return "it is nested too deeply"
	}
	return ""
}

// shapes measures the records of one schema, each once.
type shapes struct {
	byRecord map[*schema.Type]*shape
	open     []*shape // Tarjan's stack: records that may yet prove to be on a cycle
}

type shape struct {
	size      int // the fields with values, spelled out; at most maxExpandedFields+1
	recursive bool

	index, lowest int
	closed        bool
}

func (s *shapes) of(record *schema.Type) *shape {
	if known := s.byRecord[record]; known != nil {
		return known
	}
	own := &shape{index: len(s.byRecord), lowest: len(s.byRecord)}
	s.byRecord[record] = own
	base := len(s.open)
	s.open = append(s.open, own)
	for _, f := range record.Fields {
		own.size = min(own.size+s.size(f.Type, own), maxExpandedFields+1)
	}
	if own.lowest == own.index {
		for _, member := range s.open[base:] {
			member.closed = true
		}
		s.open = s.open[:base]
	}
	return own
}

// size counts the leaves of t, a type used by the record with shape user. It is
// 0 for a type that says nothing yet about its values, such as an array of null.
func (s *shapes) size(t *schema.Type, user *shape) int {
	switch t.Kind {
	case schema.Null:
		return 0
	case schema.Array, schema.Map:
		return s.size(t.Items, user)
	case schema.Union:
		total := 0
		for _, branch := range t.Branches {
			total = min(total+s.size(branch, user), maxExpandedFields+1)
		}
		return total
	case schema.Record:
		used := s.of(t)
		if !used.closed {
			user.recursive, user.lowest = true, min(user.lowest, used.lowest)
		}
		if used.recursive || !used.closed {
			return 1
		}
		return used.size
	}
	return 1
}

func (s *shapes) hasValues(t *schema.Type) bool { return s.size(t, nil) > 0 }
