package convert

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"time"

	"schemaregistry/internal/infer"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/sample/cell"
	"schemaregistry/internal/schema"
)

// A scalar is the text of one value.
type scalar struct {
	text     []byte
	verbatim []byte // with the white space around it, for a string
	origin   origin
}

// An origin says by which rules a text is typed.
type origin uint8

const (
	fromCell    origin = iota
	fromString         // of JSON
	fromLiteral        // a JSON number, true or false
)

func (v scalar) read() cell.Reading {
	switch {
	case v.origin == fromString:
		return cell.ReadString(v.text)
	case v.origin == fromCell || v.text[0] == 't' || v.text[0] == 'f':
		return cell.Read(v.text)
	}
	return cell.ReadLiteral(v.text)
}

// scalar encodes a value in the most specific branch that holds it without loss.
func (e *encoder) scalar(t *target, v scalar) *fault {
	if len(t.branches) == 1 && t.hasText {
		e.choose(t, t.branches[0].index)
		e.out = appendBytes(e.out, inUTF8(v.verbatim))
		return nil
	}
	reading, convention := v.read(), t.convention
	if v.origin == fromLiteral {
		convention = cell.Convention{}
	}
	shape, types := reading.Shape, infer.Holders(reading, convention, t.forced)
	switch {
	case shape == cell.Marker, shape == cell.Empty:
		types = infer.String
	case shape.Kind() == cell.Number && shape.Has(cell.Plus) && !shape.Has(cell.Fraction) && t.hasText:
		types = infer.String // +4420… keeps its plus
	}
	// A long holds 2.0, but any other number comes first.
	if shape.Has(cell.Fraction) && e.firstBranch(t, v, types&(infer.Float|infer.Double|infer.Decimal), reading, convention) ||
		e.firstBranch(t, v, types, reading, convention) {
		return nil
	}
	if (shape == cell.Marker || shape == cell.Empty) && t.null >= 0 {
		e.doubt(t, v, spellsNull)
		return e.null(t)
	}
	return doesNotFit(t, v.text)
}

func doesNotFit(t *target, text []byte) *fault {
	wanted := t.typ
	if sole := wanted.Sole(); sole != nil {
		wanted = sole
	}
	return &fault{t.path, fmt.Sprintf("%s does not fit the type %s", quote(sample.Decode(text)), wanted)}
}

func (e *encoder) firstBranch(t *target, v scalar, types infer.Type, r cell.Reading, c cell.Convention) bool {
	start := len(e.out)
	for _, b := range t.branches {
		if b.holds != infer.Unknown && !types.Has(b.holds) {
			continue
		}
		e.choose(t, b.index)
		out, ok := b.append(e.out, v, r, c)
		if !ok {
			e.out = e.out[:start]
			continue
		}
		if e.out = out; !b.holds.Has(infer.String) && b.holds != infer.Unknown {
			e.doubt(t, v, e.guesses(r.Shape, c))
		}
		return true
	}
	return false
}

// append encodes a value whose kind b takes, unless it is too large or too fine.
func (b *branch) append(out []byte, v scalar, r cell.Reading, c cell.Convention) ([]byte, bool) {
	switch b.holds {
	case infer.String:
		return appendBytes(out, inUTF8(v.verbatim)), true
	case infer.Boolean:
		truth, ok := c.Boolean(v.text)
		return append(out, byte(count(truth))), ok
	case infer.Int, infer.Long:
		n, ok := c.Long(v.text)
		return binary.AppendVarint(out, n), ok && (b.holds == infer.Long || n == int64(int32(n)))
	case infer.Float:
		x, ok := c.Double(v.text)
		return binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(x))), ok
	case infer.Double:
		x, ok := c.Double(v.text)
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(x)), ok
	case infer.Decimal:
		return b.appendDecimal(out, v.text, r, c)
	case infer.UUID:
		if b.Kind == schema.Fixed {
			out, err := hex.AppendDecode(out, bytes.ReplaceAll(v.text, []byte("-"), nil))
			return out, err == nil
		}
		return appendBytes(out, v.text), true
	case infer.Date, infer.Time, infer.Timestamp, infer.LocalTimestamp:
		moment, _, ok := c.Moment(v.text)
		ticks, exact := b.ticks(moment)
		return binary.AppendVarint(out, ticks), ok && exact
	}
	if b.Kind == schema.Enum {
		n, ok := b.symbols[string(v.text)]
		return binary.AppendVarint(out, int64(n)), ok
	}
	text := inUTF8(v.verbatim)
	return append(out, text...), b.Kind == schema.Fixed && b.Logical == "" && len(text) == b.Size
}

// ticks counts b's units since 1970, or since midnight, and reports whether that is exact.
func (b *branch) ticks(t time.Time) (int64, bool) {
	const daySeconds = 24 * 60 * 60
	switch {
	case b.holds == infer.Date:
		return t.Unix() / daySeconds, true
	case b.unit == infer.Millis:
		return t.UnixMilli(), t.Nanosecond()%1e6 == 0
	case b.unit == infer.Micros:
		return t.UnixMicro(), t.Nanosecond()%1e3 == 0
	}
	return t.UnixNano(), time.Unix(0, t.UnixNano()).Equal(t)
}

func (b *branch) appendDecimal(out, text []byte, r cell.Reading, c cell.Convention) ([]byte, bool) {
	precision, scale := b.Precision, b.Scale
	if b.Logical == schema.BigDecimal {
		precision, scale = maxDecimalDigits, int(r.Scale)
	}
	unscaled, ok := c.Decimal(text, min(precision, maxDecimalDigits), scale)
	if !ok || b.Size > maxDecimalDigits {
		return out, false
	}
	switch digits := twosComplement(unscaled); {
	case b.Kind == schema.Fixed:
		return appendSignExtended(out, digits, b.Size), true
	case b.Logical == schema.BigDecimal:
		return appendBytes(out, binary.AppendVarint(appendBytes(nil, digits), int64(scale))), true
	default:
		return appendBytes(out, digits), true
	}
}

// maxDecimalDigits bounds the work for one value, whatever precision a schema declares.
const maxDecimalDigits = 1000

// twosComplement returns the fewest bytes that hold n, most significant first.
func twosComplement(n *big.Int) []byte {
	if n.Sign() >= 0 {
		return n.FillBytes(make([]byte, n.BitLen()/8+1))
	}
	digits := twosComplement(new(big.Int).Not(n))
	for i := range digits {
		digits[i] = ^digits[i]
	}
	return digits
}

func appendSignExtended(out, digits []byte, size int) []byte {
	var sign byte
	if len(digits) > 0 && digits[0] >= 0x80 {
		sign = 0xff
	}
	for range size - len(digits) {
		out = append(out, sign)
	}
	return append(out, digits[max(len(digits)-size, 0):]...)
}
