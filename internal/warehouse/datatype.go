package warehouse

import (
	"fmt"
	"strings"

	"schemaregistry/internal/schema"
)

// kind is what a column's values mean. Two kinds may share an SQL type, as a
// long and a time in nanoseconds do, and still never share a column.
type kind uint8

const (
	kindBoolean kind = iota
	kindInt
	kindLong
	kindFloat
	kindDouble
	kindDecimal
	kindAnyNumber   // of any size and scale
	kindDecimalText // a decimal past the dialect's limit
	kindText
	kindBytes
	kindUUID
	kindDate
	kindTime
	kindTimestamp
	kindLocalTimestamp
	kindTimestampNanos
	kindLocalTimestampNanos
	kindJSON
	kindJSONArray
	kindJSONMap
	kindArray
	kindMap
	kindStruct
)

// dataType is the type of a column, in no dialect's spelling.
type dataType struct {
	kind             kind
	precision, scale int
	element          *dataType // of an array or a map
	nullable         bool      // of an element
	members          *record   // of a struct; changes as the history is folded

	avro *schema.Type // what it was made for; nil for a live column's type
}

func (t dataType) isContainer() bool { return t.element != nil }
func (t dataType) isNested() bool    { return t.element != nil || t.kind == kindStruct }
func (t dataType) isFloating() bool  { return t.kind == kindFloat || t.kind == kindDouble }
func (t dataType) isNumber() bool    { return t.kind >= kindInt && t.kind <= kindAnyNumber }
func (t dataType) isJSON() bool      { return t.kind >= kindJSON && t.kind <= kindJSONMap }

// innermost looks through arrays and maps.
func (t dataType) innermost() dataType {
	for t.element != nil {
		t = *t.element
	}
	return t
}

// digits returns how many digits an exact number has on each side of the point.
func (t dataType) digits() (whole, fraction int, exact bool) {
	switch t.kind {
	case kindInt:
		return 10, 0, true
	case kindLong:
		return 19, 0, true
	case kindDecimal:
		return t.precision - t.scale, t.scale, true
	}
	return 0, 0, false
}

// label ends the name of a side column.
func (t dataType) label() string {
	switch {
	case t.kind == kindDecimal, t.kind == kindDecimalText && t.precision > 0:
		return fmt.Sprintf("decimal_%d_%d", t.precision, t.scale)
	case t.kind == kindDouble:
		return "double"
	case t.avro.Logical != "":
		return strings.ReplaceAll(string(t.avro.Logical), "-", "_")
	case t.kind == kindText:
		return "string"
	case t.kind == kindBytes:
		return "bytes"
	}
	return t.avro.Kind.String()
}

// holds reports whether a column of type t takes every value of v unchanged.
// Any struct holds any other, since its members follow the record's fields.
func (t dataType) holds(v dataType) bool {
	switch t.kind {
	case kindLong:
		return v.kind == kindLong || v.kind == kindInt
	case kindDouble:
		return v.isFloating() || v.kind == kindInt
	case kindDecimal:
		whole, fraction, exact := v.digits()
		return exact && whole <= t.precision-t.scale && fraction <= t.scale
	case kindAnyNumber:
		return v.isNumber()
	case kindText:
		return v.kind == kindText || v.kind == kindUUID
	case kindJSON:
		return v.isJSON() || v.isNested()
	case kindArray, kindMap:
		return v.kind == t.kind && t.element.holds(*v.element) && (t.element.nullable || !v.element.nullable)
	}
	return v.kind == t.kind
}

// widen returns the narrowest type that holds both old and v, if converting a
// column of type old to it loses nothing. Only numbers widen, also as elements.
func (d *dialect) widen(old, v dataType) (dataType, bool) {
	oldWhole, oldFraction, oldExact := old.digits()
	whole, fraction, exact := v.digits()
	switch {
	case old.holds(v):
		return old, true
	case old.isContainer() && old.kind == v.kind:
		element, ok := d.widen(*old.element, *v.element)
		element.nullable = old.element.nullable || v.element.nullable
		v.element = &element
		return v, ok
	case !old.isNumber(), old.isFloating() && v.kind == kindAnyNumber:
		return old, false
	case v.holds(old):
		return v, true
	case old.kind == kindInt && v.kind == kindFloat, old.kind == kindFloat && v.kind == kindInt:
		v.kind = kindDouble
		return v, true
	case oldExact && exact:
		v.kind, v.scale = kindDecimal, max(oldFraction, fraction)
		v.precision = max(oldWhole, whole) + v.scale
		if d.decimal(v.precision, v.scale) != "" {
			return v, true
		}
	}
	return dataType{kind: kindAnyNumber, avro: v.avro}, oldExact && v.isNumber() && d.has(kindAnyNumber)
}

// rounded returns the floating type that takes over from the exact number old
// when v is floating. Converting to it may round.
func rounded(old, v dataType) (dataType, bool) {
	if old.isContainer() && old.kind == v.kind {
		element, ok := rounded(*old.element, *v.element)
		element.nullable = old.element.nullable || v.element.nullable
		v.element = &element
		return v, ok
	}
	_, _, exact := old.digits()
	ok := exact && v.isFloating()
	v.kind = kindDouble
	return v, ok
}

// convertible reports whether a cast carries values of one type into the other.
func convertible(from, to dataType) bool {
	if from.isContainer() || to.isContainer() {
		return from.kind == to.kind && convertible(*from.element, *to.element)
	}
	if from.isNested() {
		return to.kind == kindStruct
	}
	return to.holds(from) || from.isNumber() && to.kind == kindDouble
}
