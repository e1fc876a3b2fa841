package warehouse_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/warehouse"
)

// scalar is an Avro type, its extreme values as SQL reads them, and a default.
type scalar struct {
	avro     *schema.Type
	extremes []string
	def      string
	wider    []string
}

func decimal(precision, scale int) scalar {
	nines := strings.Repeat("9", precision-scale) + "." + strings.Repeat("9", scale)
	avro := &schema.Type{
		Kind: schema.Fixed, Name: fmt.Sprintf("d%d_%d", precision, scale), Size: 16,
		Logical: schema.Decimal, Precision: precision, Scale: scale,
	}
	return scalar{avro: avro, extremes: []string{nines, "-" + nines}}
}

func (s scalar) widensTo(names ...string) scalar {
	s.wider = names
	return s
}

var scalars = map[string]scalar{
	"boolean": {avro: schema.Primitive(schema.Boolean), extremes: []string{"1", "0"}, def: "true"},
	"int":     {schema.Primitive(schema.Int), []string{"2147483647", "-2147483647"}, "7", []string{"long", "float", "double", "money"}},
	"long":    {schema.Primitive(schema.Long), []string{"9223372036854775807", "-9007199254740993"}, "-8", []string{"float", "double", "money"}},
	"float":   {schema.Primitive(schema.Float), []string{"3.4e38", "-0.15625"}, "1.5", []string{"double"}},
	"double":  {avro: schema.Primitive(schema.Double), extremes: []string{"1.7976931348623157e308", "-0.30000000000000004"}, def: "0.25"},
	"money":   decimal(10, 2).widensTo("rate", "fine", "double"),
	"rate":    decimal(14, 4).widensTo("fine", "huge"),
	"fine":    decimal(20, 18).widensTo("huge"),
	"huge":    decimal(38, 2),
	"string":  {avro: schema.Primitive(schema.String), extremes: []string{`it's "ü" \ 😀`, ""}, def: `"o'\\k"`},
	"uuid":    {schema.NewLogical(schema.UUID), []string{"ffffffff-ffff-4fff-bfff-ffffffffffff"}, `"00000000-0000-4000-8000-000000000001"`, []string{"string"}},
	"date":    {avro: schema.NewLogical(schema.Date), extremes: []string{"9999-12-31", "1000-01-01"}, def: "19000"},
	"time":    {avro: schema.NewLogical(schema.TimeMicros), extremes: []string{"23:59:59.999999"}, def: "1"},
	"instant": {avro: schema.NewLogical(schema.TimestampMicros), extremes: []string{"9999-12-31 23:59:59.999999"}, def: "1"},
	"local":   {avro: schema.NewLogical(schema.LocalTimestampMillis), extremes: []string{"1000-01-01 00:00:00.001"}, def: "-1"},
}

// Numbers are likelier than the rest, since they have the most rules.
var scalarNames = strings.Fields("int int int long long long float double money money rate fine huge string string uuid boolean date time instant local")

// Some of these clash once folded or cut, are reserved, or look like side columns.
var fieldNames = []string{
	"a", "A", "b", "c", "d", "e", "g", "h", "select", "xmin", "a__string", "a__long", "b__c", "a_2",
	strings.Repeat("long", 20) + "1", strings.Repeat("long", 20) + "2",
}

// node is a field as the generator knows it: the same through its renames.
type node struct {
	name, doc         string
	aliases           []string
	scalars           []string // its branches
	shape             string   // "", or a further branch: record, records, array or map
	item              string   // of an array or a map
	record, records   []*node  // the children of either shape
	optional, removed bool
	withDefault       bool
	touched           int // the last version that added it, or renamed it or a child
}

// evolution makes a random history.
type evolution struct {
	*rand.Rand
	fields  []*node
	history []warehouse.Version
	names   int
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// next adds a version. Its first field numbers the rows.
func (e *evolution) next() {
	for range 1 + e.IntN(4) {
		e.mutate(&e.fields, 0)
	}
	for len(e.history) == 0 && len(e.fields) < 4 {
		e.add(&e.fields, 0)
	}
	record := e.recordOf(e.fields)
	record.Fields = slices.Insert(record.Fields, 0, &schema.Field{Name: "row_id", Type: schema.Primitive(schema.Int)})
	e.history = append(e.history, warehouse.Version{Number: e.version(), Schema: record})
}

func (e *evolution) version() int { return len(e.history) + 1 }

func (e *evolution) freeName(siblings []*node) string {
	name := pick(e.Rand, fieldNames)
	if slices.ContainsFunc(siblings, func(n *node) bool {
		return n.name == name || n.touched == e.version() && slices.Contains(n.aliases, name)
	}) {
		e.names++
		return fmt.Sprintf("f%d", e.names)
	}
	return name
}

func (e *evolution) add(siblings *[]*node, depth int) {
	n := &node{name: e.freeName(*siblings), optional: e.IntN(2) == 0, withDefault: e.IntN(3) == 0, touched: e.version()}
	*siblings = append(*siblings, n)
	switch roll := e.IntN(12); {
	case roll < 3 && depth < 2:
		e.nest(n, depth)
	case roll > 3: // else it has no type yet
		n.scalars = []string{pick(e.Rand, scalarNames)}
	}
}

func (e *evolution) nest(n *node, depth int) {
	n.shape, n.item = pick(e.Rand, []string{"record", "record", "records", "array", "map"}), pick(e.Rand, scalarNames)
	for children := n.children(); children != nil && len(*children) < 2; {
		e.add(children, depth+1)
	}
}

func (n *node) children() *[]*node {
	return map[string]*[]*node{"record": &n.record, "records": &n.records}[n.shape]
}

func (e *evolution) mutate(siblings *[]*node, depth int) {
	if len(*siblings) == 0 {
		e.add(siblings, depth)
		return
	}
	n, other := pick(e.Rand, *siblings), pick(e.Rand, *siblings)
	if children := n.children(); children != nil && !n.removed && e.IntN(4) > 0 {
		e.mutate(children, depth+1)
		n.touched = e.version()
		return
	}
	settled := func(n *node) bool { return n.touched < e.version() && (len(n.scalars) > 0 || n.shape != "") }
	switch op := e.IntN(16); {
	case n.removed && op < 8 && settled(n) && settled(other) && !other.removed && len(other.scalars) > 0 && !slices.Contains(other.aliases, n.name):
		other.aliases, n.touched, other.touched = append(slices.Clone(other.aliases), n.name), e.version(), e.version()
	case n.removed:
		n.removed, n.touched = false, e.version()
	case op < 2:
		e.add(siblings, depth)
	case op < 4 && settled(n):
		n.removed = true
	case op < 6 && settled(n):
		e.rename(n, e.freeName(*siblings))
	case op < 8 && settled(n) && settled(other) && n != other && !other.removed &&
		!slices.Contains(n.aliases, other.name) && !slices.Contains(other.aliases, n.name):
		name := n.name
		e.rename(n, other.name)
		e.rename(other, name)
	case op < 12:
		e.widen(n)
	case op == 12 && n.touched < e.version():
		n.scalars, n.shape = []string{pick(e.Rand, scalarNames)}, ""
	case op == 13:
		n.addBranch(pick(e.Rand, scalarNames))
	case op == 14 && depth < 2 && n.touched < e.version():
		e.nest(n, depth)
	default:
		n.optional, n.doc = !n.optional, fmt.Sprintf("As of version %d.", e.version())
	}
}

// addBranch keeps Avro's rule that a union has no two branches of one unnamed kind.
func (n *node) addBranch(name string) {
	added := scalars[name].avro
	if !slices.ContainsFunc(n.scalars, func(s string) bool { return scalars[s].avro.Kind == added.Kind && scalars[s].avro.Name == added.Name }) {
		n.scalars = append(slices.Clone(n.scalars), name)
	}
}

func (e *evolution) rename(n *node, name string) {
	n.aliases = append(slices.DeleteFunc(slices.Clone(n.aliases), func(a string) bool { return a == name }), n.name)
	n.name, n.touched = name, e.version()
}

func (e *evolution) widen(n *node) {
	if wider := scalars[n.item].wider; wider != nil {
		n.item = pick(e.Rand, wider)
	}
	if len(n.scalars) == 1 && scalars[n.scalars[0]].wider != nil {
		n.scalars = []string{pick(e.Rand, scalars[n.scalars[0]].wider)}
	}
}

func (e *evolution) recordOf(nodes []*node) *schema.Type {
	e.names++
	record := schema.NewRecord(fmt.Sprintf("R%d", e.names))
	for _, n := range nodes {
		if !n.removed {
			record.Fields = append(record.Fields, e.fieldOf(n))
		}
	}
	return record
}

func (e *evolution) fieldOf(n *node) *schema.Field {
	f := &schema.Field{Name: n.name, Doc: n.doc, Aliases: n.aliases}
	var branches []*schema.Type
	for _, name := range n.scalars {
		branches = append(branches, scalars[name].avro)
	}
	if len(branches) > 0 && n.withDefault && scalars[n.scalars[0]].def != "" {
		f.Default = json.RawMessage(scalars[n.scalars[0]].def)
	}
	if n.shape != "" {
		branches = append(branches, e.shapeOf(n))
	}
	if n.optional || len(branches) == 0 {
		branches = append(branches, schema.Primitive(schema.Null))
	}
	if f.Type = branches[0]; len(branches) > 1 {
		f.Type = schema.NewUnion(branches...)
	}
	return f
}

func (e *evolution) shapeOf(n *node) *schema.Type {
	switch n.shape {
	case "record":
		return e.recordOf(n.record)
	case "records":
		return schema.NewArray(e.recordOf(n.records))
	case "array":
		return schema.NewArray(scalars[n.item].avro)
	}
	return schema.NewMap(scalars[n.item].avro)
}

// paths returns where each field is now, removed ones included.
func paths(nodes []*node, parent string, into map[*node]string) map[*node]string {
	for _, n := range nodes {
		into[n] = schema.FieldPath(parent, n.name)
		paths(n.record, into[n], into)
		paths(n.records, schema.ItemsPath(into[n]), into)
	}
	return into
}
