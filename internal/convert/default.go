package convert

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"schemaregistry/internal/schema"
)

// appendDefault encodes a field's default, which a stored schema may have wrong.
func appendDefault(out []byte, f *schema.Field) ([]byte, bool) {
	const mostValues = 100_000 // records of records of defaults can multiply
	return (&defaultEncoder{mostValues}).field(out, f)
}

type defaultEncoder struct{ valuesLeft int }

func (d *defaultEncoder) field(out []byte, f *schema.Field) ([]byte, bool) {
	decoder := json.NewDecoder(bytes.NewReader(f.Default))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return nil, false
	}
	return d.value(out, f.Type, value)
}

func (d *defaultEncoder) value(out []byte, t *schema.Type, value any) ([]byte, bool) {
	if d.valuesLeft--; d.valuesLeft < 0 {
		return nil, false
	}
	for i, member := range t.Branches {
		if encoded, ok := d.value(binary.AppendVarint(out, int64(i)), member, value); ok {
			return encoded, true
		}
	}
	switch value := value.(type) {
	case nil:
		return out, t.Kind == schema.Null
	case bool:
		return append(out, byte(count(value))), t.Kind == schema.Boolean
	case json.Number:
		return appendDefaultNumber(out, t, string(value))
	case string:
		return appendDefaultString(out, t, value)
	case []any:
		if t.Kind == schema.Array {
			return d.items(out, t, nil, value)
		}
	case map[string]any:
		return d.object(out, t, value)
	}
	return nil, false
}

func (d *defaultEncoder) object(out []byte, t *schema.Type, object map[string]any) (_ []byte, ok bool) {
	if t.Kind == schema.Map {
		keys, values := slices.Sorted(maps.Keys(object)), []any{}
		for _, key := range keys {
			values = append(values, object[key])
		}
		return d.items(out, t, keys, values)
	}
	for _, f := range t.Fields {
		if value, given := object[f.Name]; given {
			out, ok = d.value(out, f.Type, value)
		} else {
			out, ok = d.field(out, f)
		}
		if !ok {
			return nil, false
		}
	}
	return out, t.Kind == schema.Record
}

func (d *defaultEncoder) items(out []byte, t *schema.Type, keys []string, values []any) (_ []byte, ok bool) {
	if len(values) > 0 {
		out = binary.AppendVarint(out, int64(len(values)))
	}
	for i, value := range values {
		if keys != nil {
			out = appendBytes(out, []byte(keys[i]))
		}
		if out, ok = d.value(out, t.Items, value); !ok {
			return nil, false
		}
	}
	return append(out, 0), true
}

func appendDefaultNumber(out []byte, t *schema.Type, text string) ([]byte, bool) {
	x, err := strconv.ParseFloat(text, 64)
	switch t.Kind {
	case schema.Int, schema.Long:
		n, err := strconv.ParseInt(text, 10, 64)
		return binary.AppendVarint(out, n), err == nil && (t.Kind == schema.Long || n == int64(int32(n)))
	case schema.Float:
		return binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(x))), err == nil
	}
	return binary.LittleEndian.AppendUint64(out, math.Float64bits(x)), err == nil && t.Kind == schema.Double
}

func appendDefaultString(out []byte, t *schema.Type, text string) ([]byte, bool) {
	switch t.Kind {
	case schema.String:
		return appendBytes(out, []byte(text)), true
	case schema.Enum:
		i := slices.Index(t.Symbols, text)
		return binary.AppendVarint(out, int64(i)), i >= 0
	case schema.Float, schema.Double:
		return appendDefaultNumber(out, t, text) // "NaN" and "Infinity"
	}
	var data []byte // one for each code point
	for _, r := range text {
		if r > math.MaxUint8 {
			return nil, false
		}
		data = append(data, byte(r))
	}
	if t.Kind == schema.Fixed {
		return append(out, data...), len(data) == t.Size
	}
	return appendBytes(out, data), t.Kind == schema.Bytes
}
