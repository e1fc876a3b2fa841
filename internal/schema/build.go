package schema

import "encoding/json"

// Primitive returns the plain type of a primitive kind.
func Primitive(k Kind) *Type { return &Type{Kind: k} }

// NewRecord returns a record in no namespace.
func NewRecord(name string, fields ...*Field) *Type {
	return &Type{Kind: Record, Name: name, Fields: fields}
}

// NewArray returns an array of items.
func NewArray(items *Type) *Type { return &Type{Kind: Array, Items: items} }

// NewMap returns a map from strings to values.
func NewMap(values *Type) *Type { return &Type{Kind: Map, Items: values} }

// NewUnion returns a union. The caller keeps Avro's rules: no union inside it,
// and no two branches of one unnamed kind or of one name.
func NewUnion(branches ...*Type) *Type { return &Type{Kind: Union, Branches: branches} }

// NewLogical returns a logical type on the primitive that carries it. Use
// NewDecimal for a decimal; a duration needs a fixed with a name.
func NewLogical(l Logical) *Type { return &Type{Kind: carriers[l], Logical: l} }

// NewDecimal returns a decimal carried in bytes.
func NewDecimal(precision, scale int) *Type {
	return &Type{Kind: Bytes, Logical: Decimal, Precision: precision, Scale: scale}
}

// Optional returns t if it takes null, and otherwise a union of null and t's members.
func Optional(t *Type) *Type {
	if t.Nullable() {
		return t
	}
	return NewUnion(append([]*Type{Primitive(Null)}, t.Members()...)...)
}

// OptionalField returns a field of type Optional(t) whose default is null.
func OptionalField(name string, t *Type) *Field {
	return &Field{Name: name, Type: Optional(t), Default: json.RawMessage("null")}
}
