package compat_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/hamba/avro/v2"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/schema"
)

// hamba calls these pairs compatible too, but cannot build their decoder: two
// branches that promote to one type, there or further inside a union.
var hambaCannotResolve = regexp.MustCompile(`union type must be unique|reader union lacking writer schema`)

func TestCompatiblePairsDecode(t *testing.T) {
	const pairs = 3000
	decoded := 0
	for seed := range uint64(pairs) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		writerText := g.record(3).JSON()
		reader := parse(t, string(writerText))
		g.mutate(reader)
		readerText := reader.JSON()
		reader, writer := parse(t, string(readerText)), parse(t, string(writerText))

		result := compat.Check(reader, writer)
		theirReader, theirWriter := parseWithHamba(t, readerText), parseWithHamba(t, writerText)
		if err := avro.NewSchemaCompatibility().Compatible(theirReader, theirWriter); result.Compatible() != (err == nil) {
			t.Fatalf("seed %d: we say %v, hamba says %v\nreader %s\nwriter %s", seed, result.Problems, err, readerText, writerText)
		}
		if !result.Compatible() {
			continue
		}
		resolved, err := avro.NewSchemaCompatibility().Resolve(theirReader, theirWriter)
		if err != nil && hambaCannotResolve.MatchString(err.Error()) {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		decoded++
		// A configuration caches decoders by fingerprint, so each pair gets its own.
		config := avro.Config{}.Freeze()
		for range 5 {
			const sentinel = 123456789
			in := avro.NewReader(nil, 0, avro.WithReaderConfig(config)).Reset(binary.AppendVarint(g.encode(nil, writer), sentinel))
			var value any
			if in.ReadVal(resolved, &value); in.Error != nil || in.ReadLong() != sentinel {
				t.Fatalf("seed %d: decoding failed or ended in the wrong place: %v\nreader %s\nwriter %s", seed, in.Error, readerText, writerText)
			}
		}
	}
	if decoded < pairs/4 || decoded > 3*pairs/4 {
		t.Errorf("%d of %d pairs were decoded: the generator is lopsided", decoded, pairs)
	}
}

func parseWithHamba(t *testing.T, text []byte) avro.Schema {
	t.Helper()
	parsed, err := avro.ParseBytesWithCache(text, "", &avro.SchemaCache{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return parsed
}

// generator makes random schemas, edits of them, and data.
type generator struct {
	*rand.Rand
	names int
	named []*schema.Type
}

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("n", g.names)
}

func (g *generator) primitive() *schema.Type { return schema.Primitive(schema.Kind(1 + g.IntN(7))) }

func (g *generator) record(depth int) *schema.Type {
	t := schema.NewRecord(g.name())
	for range 1 + g.IntN(4) {
		t.Fields = append(t.Fields, &schema.Field{Name: g.name(), Type: g.anyType(depth - 1)})
	}
	return t
}

func (g *generator) anyType(depth int) *schema.Type {
	t := g.member(depth)
	switch g.IntN(6) {
	case 0, 1:
		return schema.Optional(t)
	case 2:
		if other := g.primitive(); other.Kind != t.Kind {
			return schema.NewUnion(t, other)
		}
	}
	return t
}

func (g *generator) member(depth int) *schema.Type {
	var t *schema.Type
	switch choice := g.IntN(12); {
	case choice == 0:
		t = &schema.Type{Kind: schema.Enum, Name: g.name(), Symbols: []string{"A", "B", "C"}}
	case choice == 1:
		t = &schema.Type{Kind: schema.Fixed, Name: g.name(), Size: 1 + g.IntN(4)}
	case choice == 2 && len(g.named) > 0:
		return g.named[g.IntN(len(g.named))]
	case choice > 6 || depth <= 0:
		return g.primitive()
	case choice == 3:
		return schema.NewArray(g.anyType(depth - 1))
	case choice == 4:
		return schema.NewMap(g.anyType(depth - 1))
	default:
		t = g.record(depth)
	}
	g.named = append(g.named, t)
	return t
}

// mutate makes a few edits in place, of the kinds that people make.
func (g *generator) mutate(root *schema.Type) {
	for range 1 + g.IntN(3) {
		named := root.NamedTypes()
		switch t := named[g.IntN(len(named))]; {
		case g.IntN(10) == 0:
			if g.IntN(2) == 0 {
				t.Aliases = append(t.Aliases, t.Name)
			}
			t.Name = g.name()
		case t.Kind == schema.Fixed:
			t.Size++
		case t.Kind == schema.Enum:
			t.Symbols = append(t.Symbols[g.IntN(2):], g.name())
			t.DefaultSymbol = []string{"", t.Symbols[0]}[g.IntN(2)]
		default:
			g.mutateRecord(t)
		}
	}
}

func (g *generator) mutateRecord(t *schema.Type) {
	i := g.IntN(len(t.Fields))
	switch f := t.Fields[i]; g.IntN(9) {
	case 0:
		t.Fields = append(t.Fields, schema.OptionalField(g.name(), g.primitive()))
	case 1:
		t.Fields = append(t.Fields, &schema.Field{Name: g.name(), Type: g.primitive()})
	case 2:
		if len(t.Fields) > 1 {
			t.Fields = slices.Delete(t.Fields, i, i+1)
		}
	case 3:
		slices.Reverse(t.Fields)
	case 4:
		f.Aliases, f.Name = append(f.Aliases, f.Name), g.name()
	case 5:
		f.Type = schema.Optional(f.Type)
	case 6:
		f.Type, f.Default = f.Type.NonNull()[0], nil
	default:
		slot := &f.Type
		for (*slot).Items != nil {
			slot = &(*slot).Items
		}
		if *slot, f.Default = g.primitive(), nil; g.IntN(2) == 0 {
			*slot = schema.Optional(*slot)
		}
	}
}

// encode appends a random value of t in Avro's binary encoding.
func (g *generator) encode(out []byte, t *schema.Type) []byte {
	switch t.Kind {
	case schema.Boolean:
		return append(out, byte(g.IntN(2)))
	case schema.Int:
		return binary.AppendVarint(out, int64(int32(g.Uint32())))
	case schema.Long:
		return binary.AppendVarint(out, int64(g.Uint64()))
	case schema.Float:
		return g.letters(out, 4)
	case schema.Double:
		return g.letters(out, 8)
	case schema.Fixed:
		return g.letters(out, t.Size)
	case schema.Bytes, schema.String:
		n := g.IntN(5)
		return g.letters(binary.AppendVarint(out, int64(n)), n)
	case schema.Enum:
		return binary.AppendVarint(out, int64(g.IntN(len(t.Symbols))))
	case schema.Union:
		i := g.IntN(len(t.Branches))
		return g.encode(binary.AppendVarint(out, int64(i)), t.Branches[i])
	case schema.Array, schema.Map:
		for range g.IntN(3) {
			if out = binary.AppendVarint(out, 1); t.Kind == schema.Map {
				out = g.encode(out, schema.Primitive(schema.String))
			}
			out = g.encode(out, t.Items)
		}
		return append(out, 0)
	default:
		for _, f := range t.Fields {
			out = g.encode(out, f.Type)
		}
		return out
	}
}

func (g *generator) letters(out []byte, n int) []byte {
	for range n {
		out = append(out, byte('a'+g.IntN(26)))
	}
	return out
}
