package convert

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"

	"schemaregistry/internal/schema"
)

// Sizes, in bytes of rows encoded as Avro, plus one for each value.
const (
	batchBytes    = 32 << 10
	rowGroupBytes = 32 << 20
)

// A parquetWriter takes Avro rows apart into columns, with the repetition and
// definition levels that let a reader put them together again.
type parquetWriter struct {
	w    *parquet.GenericWriter[any]
	root *layout

	columns     [][]parquet.Value // of the batch
	held        []byte            // what they point into
	rest        []byte            // of the row being read
	batch, size int               // bytes so far, of the batch and the row group
}

func newParquetWriter(w io.Writer, record *schema.Type) (*parquetWriter, error) {
	if len(record.Fields) == 0 {
		return nil, &SchemaError{"the schema has no field, and a Parquet file needs one"}
	}
	root, err := new(layoutBuilder).layout(record)
	if err != nil {
		return nil, err
	}
	// Every column has buffers of this size, and a table may have 20,000.
	pageBytes := min(max(8<<20/root.end, 1<<10), 256<<10)
	return &parquetWriter{root: root, columns: make([][]parquet.Value, root.end), w: parquet.NewGenericWriter[any](w,
		parquet.NewSchema(record.Name, root.node),
		parquet.Compression(&parquet.Zstd),
		// Older readers lack the library's default encoding of text.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.PageBufferSize(pageBytes), parquet.ColumnPageBuffers(parquet.NewChunkBufferPool(pageBytes)),
	)}, nil
}

func (p *parquetWriter) write(row []byte) error {
	p.held = append(p.held, row...)
	p.rest = p.held[len(p.held)-len(row):]
	p.shred(p.root, levels{})
	if p.batch += len(row); p.batch < batchBytes {
		return nil
	}
	if err := p.flushBatch(); err != nil || p.size < rowGroupBytes {
		return err
	}
	p.size = 0
	return p.w.Flush()
}

func (p *parquetWriter) flushBatch() error {
	for i, column := range p.w.ColumnWriters() {
		if len(p.columns[i]) == 0 {
			continue
		}
		if _, err := column.WriteRowValues(p.columns[i]); err != nil {
			return err
		}
		p.columns[i] = p.columns[i][:0]
	}
	p.held, p.size, p.batch = p.held[:0], p.size+p.batch, 0
	return nil
}

func (p *parquetWriter) close() error {
	if err := p.flushBatch(); err != nil {
		return err
	}
	return p.w.Close()
}

type levels struct {
	repetition, definition int
	lists                  int // the arrays and maps around the value
}

func (at levels) defined() levels {
	at.definition++
	return at
}

func (p *parquetWriter) add(column int, v parquet.Value, at levels) {
	p.columns[column] = append(p.columns[column], v.Level(at.repetition, at.definition, column))
	p.batch++
}

func (p *parquetWriter) addNulls(l *layout, at levels) {
	for column := l.first; column < l.end; column++ {
		p.add(column, parquet.NullValue(), at)
	}
}

func (p *parquetWriter) shred(l *layout, at levels) {
	switch {
	case l.below == nil:
		p.add(l.first, p.leaf(l.typ), at)
	case l.typ.Kind == schema.Union:
		p.shredUnion(l, at)
	case l.typ.Kind == schema.Record:
		for _, field := range l.below {
			p.shred(field, at)
		}
	default:
		p.shredCollection(l, at)
	}
}

func (p *parquetWriter) shredUnion(l *layout, at levels) {
	chosen := l.below[p.long()]
	if chosen == nil {
		p.addNulls(l, at)
		return
	}
	if l.typ.Nullable() {
		at = at.defined()
	}
	if !l.wrapped {
		p.shred(chosen, at)
		return
	}
	for _, branch := range l.below {
		if branch == chosen {
			p.shred(branch, at.defined())
		} else if branch != nil {
			p.addNulls(branch, at)
		}
	}
}

// shredCollection relies on the encoder's writing all the items in one block.
func (p *parquetWriter) shredCollection(l *layout, at levels) {
	items := p.long()
	if items == 0 {
		p.addNulls(l, at)
		return
	}
	at = at.defined()
	at.lists++
	for range items {
		if l.typ.Kind == schema.Map {
			p.add(l.first, parquet.ByteArrayValue(p.take(int(p.long()))), at)
		}
		p.shred(l.below[0], at)
		at.repetition = at.lists
	}
	p.long()
}

func (p *parquetWriter) leaf(t *schema.Type) parquet.Value {
	switch t.Kind {
	case schema.Boolean:
		return parquet.BooleanValue(p.take(1)[0] == 1)
	case schema.Int:
		return parquet.Int32Value(int32(p.long()))
	case schema.Long:
		return parquet.Int64Value(p.long())
	case schema.Float:
		return parquet.FloatValue(math.Float32frombits(binary.LittleEndian.Uint32(p.take(4))))
	case schema.Double:
		return parquet.DoubleValue(math.Float64frombits(binary.LittleEndian.Uint64(p.take(8))))
	case schema.Bytes, schema.String, schema.Fixed:
		return p.binaryLeaf(t)
	case schema.Enum:
		return parquet.ByteArrayValue([]byte(t.Symbols[p.long()]))
	case schema.Record:
		return parquet.ByteArrayValue([]byte("{}"))
	case schema.Union:
		p.long() // of null alone
	}
	return parquet.NullValue()
}

func (p *parquetWriter) binaryLeaf(t *schema.Type) parquet.Value {
	size := t.Size
	if t.Kind != schema.Fixed {
		size = int(p.long())
	}
	switch data := p.take(size); {
	case t.Logical == schema.Decimal:
		return parquet.FixedLenByteArrayValue(appendSignExtended(nil, data, decimalBytes(t)))
	case t.Kind == schema.Fixed:
		return parquet.FixedLenByteArrayValue(data)
	default:
		return parquet.ByteArrayValue(data)
	}
}

func (p *parquetWriter) long() int64 {
	n, size := binary.Varint(p.rest)
	p.rest = p.rest[size:]
	return n
}

func (p *parquetWriter) take(n int) (data []byte) {
	data, p.rest = p.rest[:n], p.rest[n:]
	return data
}
