package warehouse

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"schemaregistry/internal/schema"
)

// defaultValue is the Avro default that a column was added with.
type defaultValue struct {
	json json.RawMessage
	avro *schema.Type
}

// setDefault gives a field's default to the new column for its type.
func (f *folder) setDefault(value json.RawMessage, declared *schema.Type, branches []branch, homes []*column) {
	owner := defaultBranch(value, declared)
	i := slices.IndexFunc(branches, func(b branch) bool { return b.typ.avro == owner })
	if i < 0 {
		return
	}
	if _, ok := f.literal(value, owner, homes[i].typ); !ok {
		f.event("%s has no default, because the one in the schema cannot be written for %s.", homes[i].name, f.title)
		return
	}
	homes[i].value = &defaultValue{value, owner}
}

// defaultBranch returns the first member of t that takes such JSON, or nil.
func defaultBranch(value json.RawMessage, t *schema.Type) *schema.Type {
	if len(value) == 0 {
		return nil
	}
	var kinds []schema.Kind
	switch value[0] {
	case 'n':
	case 't', 'f':
		kinds = []schema.Kind{schema.Boolean}
	case '"':
		kinds = []schema.Kind{schema.String, schema.Enum, schema.Bytes, schema.Fixed}
		if t.Sole() != nil {
			kinds = append(kinds, schema.Float, schema.Double) // "NaN"
		}
	case '[':
		kinds = []schema.Kind{schema.Array}
	case '{':
		kinds = []schema.Kind{schema.Map, schema.Record}
	default:
		kinds = []schema.Kind{schema.Float, schema.Double}
		if n, err := strconv.ParseInt(string(value), 10, 64); err == nil {
			if kinds = append(kinds, schema.Long); n == int64(int32(n)) {
				kinds = append(kinds, schema.Int)
			}
		}
	}
	for _, member := range t.Members() {
		if slices.Contains(kinds, member.Kind) {
			return member
		}
	}
	return nil
}

// defaultSQL returns a column's default as SQL, or "".
func (d *dialect) defaultSQL(c *column) string {
	if c.value == nil {
		return ""
	}
	sql, _ := d.literal(c.value.json, c.value.avro, c.typ)
	return sql
}

// literal writes a value of the Avro type t as a constant for a column of type as.
func (d *dialect) literal(value json.RawMessage, t *schema.Type, as dataType) (string, bool) {
	if (as.kind == kindTimestampNanos || as.kind == kindLocalTimestampNanos) && d.types[as.kind] == d.types[kindLong] {
		as.kind, t = kindLong, schema.Primitive(schema.Long)
	}
	template := d.literals[as.kind]
	if template == "" {
		return "", false
	}
	if as.isContainer() {
		return d.containerLiteral(template, value, t, as)
	}
	text, ok := string(value), !strings.Contains(string(value), `\u0000`) // jsonb refuses it
	if !as.isJSON() {
		text, ok = scalarText(value, t)
	}
	if !ok {
		return "", false
	}
	if as.kind == kindBytes {
		text = hexPair.ReplaceAllString(text, d.bytePrefix+"$0")
	}
	typeName, _, _ := strings.Cut(d.sqlType(as), "(")
	return expand(template, "{raw}", text, "{text}", d.quoteText(text), "{type}", typeName), true
}

func (d *dialect) containerLiteral(template string, value json.RawMessage, t *schema.Type, as dataType) (string, bool) {
	var keys []string
	var elements []json.RawMessage
	if as.kind == kindMap {
		var entries map[string]json.RawMessage
		if json.Unmarshal(value, &entries) != nil {
			return "", false
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if strings.ContainsRune(key, 0) {
				return "", false
			}
			keys, elements = append(keys, d.quoteText(key)), append(elements, entries[key])
		}
	} else if json.Unmarshal(value, &elements) != nil {
		return "", false
	}
	items := make([]string, len(elements))
	for i, element := range elements {
		ok := true
		if items[i] = "NULL"; string(element) != "null" {
			items[i], ok = d.literal(element, t.Items.Sole(), *as.element)
		}
		if !ok {
			return "", false
		}
	}
	return expand(template, "{keys}", strings.Join(keys, ", "), "{items}", strings.Join(items, ", "), "{type}", d.sqlType(as)), true
}

var hexPair = regexp.MustCompile(`..`)

var uuidText = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// scalarText spells a default the way SQL reads it, bytes in hex. It trusts
// nothing: an imported schema may have a default of the wrong type.
func scalarText(value json.RawMessage, t *schema.Type) (string, bool) {
	switch t.Kind {
	case schema.Boolean:
		return strings.ToUpper(string(value)), string(value) == "true" || string(value) == "false"
	case schema.Int, schema.Long:
		n, err := strconv.ParseInt(string(value), 10, 64)
		text, ok := integerText(n, t.Logical)
		return text, ok && err == nil && (t.Kind == schema.Long || n == int64(int32(n)))
	case schema.Float, schema.Double:
		bits := map[schema.Kind]int{schema.Float: 32, schema.Double: 64}[t.Kind]
		x, err := strconv.ParseFloat(string(value), bits)
		if math.Abs(x) == math.MaxFloat32 {
			bits = 64 // its shortest spelling is out of range for those who read it as a double
		}
		return strconv.FormatFloat(x, 'g', -1, bits), err == nil
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return "", false
	}
	if t.Kind == schema.Bytes || t.Kind == schema.Fixed {
		return bytesText(text, t)
	}
	return text, !strings.ContainsRune(text, 0) && (t.Logical != schema.UUID || uuidText.MatchString(text))
}

func integerText(n int64, logical schema.Logical) (string, bool) {
	const clock, day = "15:04:05.999999999", 24 * 60 * 60
	var at time.Time
	layout := time.DateOnly + " " + clock
	switch logical {
	case "":
		return strconv.FormatInt(n, 10), true
	case schema.Date:
		at, layout = time.Unix(n*day, 0), time.DateOnly
	case schema.TimeMillis:
		return time.UnixMilli(n).UTC().Format(clock), n >= 0 && n < day*1e3
	case schema.TimeMicros:
		return time.UnixMicro(n).UTC().Format(clock), n >= 0 && n < day*1e6
	case schema.TimestampMillis, schema.LocalTimestampMillis:
		at = time.UnixMilli(n)
	case schema.TimestampMicros, schema.LocalTimestampMicros:
		at = time.UnixMicro(n)
	default:
		at = time.Unix(0, n)
	}
	at = at.UTC()
	return at.Format(layout), at.Year() >= 1 && at.Year() <= 9999
}

// maxDecimalDefault bounds the digits of a default, which a schema can set at will.
const maxDecimalDefault = 1000

func bytesText(text string, t *schema.Type) (string, bool) {
	var raw []byte
	for _, r := range text {
		if r > 0xFF {
			return "", false
		}
		raw = append(raw, byte(r))
	}
	switch t.Logical {
	case schema.BigDecimal:
		return "", false
	case schema.UUID:
		if len(raw) != 16 {
			return "", false
		}
		h := hex.EncodeToString(raw)
		return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:], true
	case schema.Decimal:
		if len(raw) > maxDecimalDefault || t.Scale > maxDecimalDefault {
			return "", false
		}
		unscaled := new(big.Int).SetBytes(raw)
		if len(raw) > 0 && raw[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(t.Scale)), nil)
		return new(big.Rat).SetFrac(unscaled, unit).FloatString(t.Scale), len(new(big.Int).Abs(unscaled).String()) <= t.Precision
	}
	return hex.EncodeToString(raw), true
}
