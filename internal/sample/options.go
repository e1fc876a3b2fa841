package sample

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"schemaregistry/internal/sample/cell"
	"schemaregistry/internal/suggest"
)

// Options override what reading would detect. A zero value means "detect".
type Options struct {
	Format    string   `json:"format,omitempty"`     // a kind of Format, tsv or jsonl
	Delimiter string   `json:"delimiter,omitempty"`  // one ASCII character, or tab, comma, semicolon, pipe or space
	Header    *bool    `json:"header,omitempty"`     // whether the table's first row names its columns
	Encoding  string   `json:"encoding,omitempty"`   // a WHATWG label, such as utf-8, latin1 or shift_jis
	Decimal   string   `json:"decimal,omitempty"`    // the decimal mark: "." or point, "," or comma
	DateOrder string   `json:"date_order,omitempty"` // dmy or mdy
	Null      []string `json:"null,omitempty"`       // values that are null in every column, even among text
	Type      []string `json:"type,omitempty"`       // each "column:type"
	Sheet     string   `json:"sheet,omitempty"`      // the sheet of a workbook
	Record    string   `json:"record,omitempty"`     // the repeating element of an XML file
}

var (
	formatKinds = map[string]string{
		"": "", "csv": CSV, "tsv": CSV, "json": JSON, "ndjson": NDJSON, "jsonl": NDJSON,
		XLSX: XLSX, XML: XML, Avro: Avro, Parquet: Parquet, Spark: Spark, AvroSchema: AvroSchema,
	}

	delimiterNames = map[string]byte{"tab": '\t', `\t`: '\t', "comma": ',', "semicolon": ';', "pipe": '|', "space": ' '}

	decimalMarks = map[string]cell.Mark{
		"": 0, ".": cell.Point, "point": cell.Point, "dot": cell.Point, ",": cell.Comma, "comma": cell.Comma,
	}

	dateOrders = map[string]cell.Order{
		"": 0, "dmy": cell.DayFirst, "day_first": cell.DayFirst, "mdy": cell.MonthFirst, "month_first": cell.MonthFirst,
	}
)

// Validate returns an *OptionError for the first option that makes no sense.
func (o Options) Validate() error {
	if _, ok := formatKinds[strings.ToLower(o.Format)]; !ok {
		return &OptionError{"format", o.Format, "use csv, tsv, json, ndjson, jsonl, xlsx, xml, avro, parquet, spark or avro-schema" + hint(o.Format, formatKinds)}
	}
	if o.Delimiter != "" && o.delimiter() == 0 {
		return &OptionError{"delimiter", o.Delimiter, "use one ASCII character other than a quote or a line end, or tab, comma, semicolon, pipe or space" + hint(o.Delimiter, delimiterNames)}
	}
	if o.Encoding != "" {
		if _, err := charsetByLabel(o.Encoding); err != nil {
			return &OptionError{"encoding", o.Encoding, "use a name such as utf-8, utf-16le, windows-1252 or shift_jis"}
		}
	}
	if _, ok := decimalMarks[strings.ToLower(o.Decimal)]; !ok {
		return &OptionError{"decimal", o.Decimal, "use point or comma" + hint(o.Decimal, decimalMarks)}
	}
	if _, ok := dateOrders[strings.ToLower(o.DateOrder)]; !ok {
		return &OptionError{"date_order", o.DateOrder, "use dmy or mdy" + orderHint(o.DateOrder)}
	}
	_, err := o.Overrides()
	return err
}

// hint suggests one of an option's words. Any character is one edit from any other.
func hint[T any](given string, words map[string]T) string {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(words)), func(word string) bool { return len(word) < 3 })
	return suggest.Hint(given, known)
}

// orderHint also takes a pattern such as DD/MM/YYYY. It suggests nothing for
// ymd, which is as near to one order as to the other.
func orderHint(given string) string {
	letters := slices.DeleteFunc([]rune(strings.ToLower(given)), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(letters) == 0 || letters[0] == 'y' {
		return ""
	}
	return hint(string(slices.Compact(letters)), dateOrders)
}

// Over returns stored with every option that o sets replaced. Type is merged
// column by column, so one correction does not undo the earlier ones.
func (o Options) Over(stored Options) Options {
	if strings.EqualFold(stored.Format, AvroSchema) {
		stored.Format = "" // it says what one sample is, not how the source's files are read
	}
	for _, option := range []struct{ to, from *string }{
		{&o.Format, &stored.Format}, {&o.Delimiter, &stored.Delimiter}, {&o.Encoding, &stored.Encoding},
		{&o.Decimal, &stored.Decimal}, {&o.DateOrder, &stored.DateOrder}, {&o.Sheet, &stored.Sheet},
		{&o.Record, &stored.Record},
	} {
		if *option.to == "" {
			*option.to = *option.from
		}
	}
	if o.Header == nil {
		o.Header = stored.Header
	}
	if len(o.Null) == 0 {
		o.Null = stored.Null
	}
	corrected := make(map[string]bool, len(o.Type))
	for _, spec := range o.Type {
		column, _ := splitOverride(spec)
		corrected[column] = true
	}
	kept := slices.DeleteFunc(slices.Clone(stored.Type), func(spec string) bool {
		column, _ := splitOverride(spec)
		return corrected[column]
	})
	o.Type = append(kept, o.Type...)
	return o
}

// Convention returns the decimal mark and date order that the options fix.
func (o Options) Convention() cell.Convention {
	return cell.Convention{Mark: decimalMarks[strings.ToLower(o.Decimal)], Order: dateOrders[strings.ToLower(o.DateOrder)]}
}

// delimiter returns 0 when none is set, or the one that is set is unusable.
func (o Options) delimiter() byte {
	if d, ok := delimiterNames[strings.ToLower(o.Delimiter)]; ok {
		return d
	}
	if o.Delimiter == "" && strings.EqualFold(o.Format, "tsv") {
		return '\t'
	}
	if len(o.Delimiter) != 1 || !usableDelimiter(o.Delimiter[0]) {
		return 0
	}
	return o.Delimiter[0]
}

func usableDelimiter(c byte) bool {
	return c < utf8.RuneSelf && !strings.ContainsRune("\x00\"\\\r\n", rune(c))
}

// An Override is one entry of Options.Type, taken apart.
type Override struct {
	Column           string // a header, a field name or a path
	Type             string // one of overrideTypes
	Precision, Scale int    // of a decimal; a Precision of 0 leaves both to the values
}

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

var (
	overrideTypes = []string{
		"boolean", "int", "long", "float", "double", "decimal", "string", "uuid",
		"date", "time", "timestamp", "local-timestamp", "record", "map",
	}
	sizedDecimal = regexp.MustCompile(`^decimal\( *(\d{1,2}) *(?:, *(\d{1,2}) *)?\)$`)
)

// Overrides parses Options.Type. Its error is an *OptionError.
func (o Options) Overrides() ([]Override, error) {
	var overrides []Override
	for _, spec := range o.Type {
		var ov Override
		ov.Column, ov.Type = splitOverride(spec)
		if ov.Column == "" {
			return nil, &OptionError{"type", spec, "write column:type, as in store_id:string"}
		}
		if size := sizedDecimal.FindStringSubmatch(ov.Type); size != nil {
			ov.Type = "decimal"
			ov.Precision, _ = strconv.Atoi(size[1])
			ov.Scale, _ = strconv.Atoi(size[2])
			if ov.Precision < 1 || ov.Precision > MaxPrecision || ov.Scale > ov.Precision {
				return nil, &OptionError{"type", spec, fmt.Sprintf("a decimal has a precision of 1 to %d, and a scale no larger", MaxPrecision)}
			}
		}
		if !slices.Contains(overrideTypes, ov.Type) {
			return nil, &OptionError{"type", spec, "the type is one of " + strings.Join(overrideTypes, ", ") + " or decimal(precision,scale)" + typeHint(ov.Type)}
		}
		overrides = append(overrides, ov)
	}
	return overrides, nil
}

// foreignTypes are the names that SQL, Spark and pandas have for ours.
var foreignTypes = map[string]string{
	"bool": "boolean", "integer": "long", "bigint": "long", "int64": "long", "float64": "double", "number": "double",
	"numeric": "decimal", "text": "string", "str": "string", "varchar": "string", "char": "string",
	"datetime": "local-timestamp", "timestamp_ntz": "local-timestamp", "timestamptz": "timestamp", "struct": "record",
}

func typeHint(given string) string {
	name, _, _ := strings.Cut(given, "(")
	return suggest.Hint(cmp.Or(foreignTypes[name], name), overrideTypes)
}

// splitOverride cuts at the last colon, since a header may hold one too.
func splitOverride(spec string) (column, typeName string) {
	i := strings.LastIndexByte(spec, ':')
	return strings.TrimSpace(spec[:max(i, 0)]), strings.ToLower(strings.TrimSpace(spec[i+1:]))
}
