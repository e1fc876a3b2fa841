package convert

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf8"

	"schemaregistry/internal/infer"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/sample/cell"
	"schemaregistry/internal/schema"
)

// An encoder turns a Scanner's rows into Avro's binary encoding. Equal rows get
// equal bytes, whatever their spelling.
type encoder struct {
	root        *recordTarget
	nulls       map[string]bool
	dropUnknown bool
	warnings    warnings

	doubtfulMarks cell.Shape

	file    *sample.File
	row     *sample.Scanner
	columns []*infer.Field // of a table, by position
	cellOf  []int          // the position of each field of root, or noValue
	unknown []int          // the positions that have no field

	out       []byte
	fieldEnds []int // in out, of root's fields
	tokens    []int // of the objects being encoded, innermost last
}

const noValue = -1

func newEncoder(record *schema.Type, p *infer.Profile, o Options) *encoder {
	e := &encoder{
		root: newRecordTarget(record, "", p.Fields), nulls: map[string]bool{}, dropUnknown: o.DropUnknown,
		warnings: newWarnings(p, o.Schema != nil), fieldEnds: make([]int, len(record.Fields)),
		doubtfulMarks: doubtfulMarks(p.Format),
	}
	for _, marker := range o.Read.Null {
		e.nulls[strings.TrimSpace(marker)] = true
	}
	e.warnings.ofColumns(e.root, p.Fields, o.DropUnknown)
	return e
}

func (e *encoder) startFile(f *sample.File, s *sample.Scanner, columns []*infer.Field) {
	e.file, e.row, e.columns, e.cellOf, e.unknown = f, s, columns, e.cellOf[:0], nil
	for range e.root.fields {
		e.cellOf = append(e.cellOf, noValue)
	}
	for position, column := range columns {
		switch i, named := e.root.byColumn[column]; {
		case !named:
		case i == noField:
			e.unknown = append(e.unknown, position)
		default:
			e.cellOf[i] = position
		}
	}
}

// encodeRow returns the current row, which is valid until the next.
func (e *encoder) encodeRow() (row []byte, fieldEnds []int, misfit *MisfitError) {
	e.out, e.tokens = e.out[:0], e.tokens[:0]
	var bad *fault
	if e.file.Table != nil {
		bad = e.cells()
	} else {
		bad = e.record(e.root, 0)
	}
	if bad == nil {
		return e.out, e.fieldEnds, nil
	}
	return nil, nil, &MisfitError{
		File: e.file.Name, Line: e.row.Line, Column: bad.path,
		Reason: fmt.Sprintf("column %s: %s", quote(bad.path), bad.reason), Row: e.rowAsJSON(),
	}
}

func (e *encoder) cells() *fault {
	cells := e.row.Cells
	for i, position := range e.cellOf {
		var bad *fault
		if position == noValue || position >= len(cells) || e.isNull(cells[position]) {
			bad = e.lacking(e.root, i, position == noValue)
		} else {
			bad = e.field(e.root, i, scalar{text: cells[position], verbatim: e.row.Verbatim(position), origin: fromCell})
		}
		if bad != nil {
			return bad
		}
		e.fieldEnds[i] = len(e.out)
	}
	for _, position := range e.unknown {
		if position < len(cells) && !e.isNull(cells[position]) && !e.dropUnknown {
			return unknownColumn(e.columns[position].SourceName)
		}
	}
	return nil
}

func (e *encoder) isNull(text []byte) bool {
	return len(text) == 0 || len(e.nulls) > 0 && e.nulls[string(text)]
}

func unknownColumn(path string) *fault {
	return &fault{path, "the schema has no such field; observe the file to add it, or leave it out with --drop-unknown"}
}

// field encodes a cell, which may yet turn out to spell null.
func (e *encoder) field(r *recordTarget, i int, v scalar) *fault {
	bad := e.scalar(r.fields[i], v)
	if bad != nil && v.origin == fromCell && r.typ.Fields[i].Default != nil && cell.Read(v.text).Shape == cell.Marker {
		e.doubt(r.fields[i], v, spellsNull)
		return e.lacking(r, i, false)
	}
	return bad
}

// lacking encodes a field that has no value: its default if the column or key is
// missing, and null if it is empty. Either stands in for the other.
func (e *encoder) lacking(r *recordTarget, i int, missing bool) *fault {
	t, f := r.fields[i], r.typ.Fields[i]
	if f.Default == nil || !missing && t.null >= 0 {
		return e.null(t)
	}
	if r.defaults[i] == nil {
		var ok bool
		if r.defaults[i], ok = appendDefault([]byte{}, f); !ok {
			return &fault{t.path, "there is no value, and the field's default does not fit its type"}
		}
	}
	e.out = append(e.out, r.defaults[i]...)
	return nil
}

func (e *encoder) null(t *target) *fault {
	if t.null < 0 {
		return &fault{t.path, "there is no value, but the schema requires one"}
	}
	e.choose(t, t.null)
	return nil
}

// choose writes which branch follows, if the type is a union.
func (e *encoder) choose(t *target, index int) {
	if t.typ.Kind == schema.Union {
		e.out = binary.AppendVarint(e.out, int64(index))
	}
}

func appendBytes(out, data []byte) []byte {
	return append(binary.AppendVarint(out, int64(len(data))), data...)
}

// inUTF8 is sample.Decode without the copy.
func inUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return []byte(sample.Decode(text))
}

// compact drops the white space between JSON's tokens. Unlike json.Compact, it
// lets the NaN through that a sample may hold.
func compact(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for i, quoted := 0, false; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			out, i = append(out, text[i:i+2]...), i+1
		case quoted || bytes.IndexByte([]byte(" \t\r\n"), c) < 0:
			out, quoted = append(out, c), quoted != (c == '"')
		}
	}
	return inUTF8(out)
}
