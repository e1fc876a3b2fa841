package convert

import (
	"fmt"

	"schemaregistry/internal/infer"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/sample/cell"
)

// The codes of the warnings that only a conversion gives.
const (
	DroppedColumn = "dropped_column"
	MissingColumn = "missing_column"
)

// warnings holds at most one of each code for a column.
type warnings struct {
	list   []infer.Warning
	given  map[[2]string]bool
	byCode map[string]int
}

// newWarnings starts with the profile's. Under another schema than the profile's
// own, what those say of a column's type does not apply.
func newWarnings(p *infer.Profile, otherSchema bool) warnings {
	w := warnings{list: []infer.Warning{}, given: map[[2]string]bool{}, byCode: map[string]int{}}
	for _, warning := range p.Warnings {
		if !otherSchema || warning.Path == "" || warning.Code == infer.DuplicateName || warning.Code == infer.UnevenFiles {
			w.list, w.given[[2]string{warning.Code, warning.Column}] = append(w.list, warning), true
		}
	}
	return w
}

func (w *warnings) add(code, column, message string) {
	const mostOfOneCode = 100
	key := [2]string{code, column}
	if w.given[key] || w.byCode[code] > mostOfOneCode {
		return
	}
	warning := infer.Warning{Code: code, Column: column, Message: fmt.Sprintf("column %s: %s", quote(column), message)}
	if w.byCode[code]++; w.byCode[code] > mostOfOneCode {
		warning = infer.Warning{Code: code, Message: "and more of this kind"}
	}
	w.list, w.given[key] = append(w.list, warning), true
}

// ofColumns reports the top-level columns that only the file or only the schema has.
func (w *warnings) ofColumns(r *recordTarget, columns []*infer.Field, dropUnknown bool) {
	for _, column := range columns {
		if r.byColumn[column] == noField && (dropUnknown || column.Filled == 0) {
			w.ofDropped(column.SourceName)
		}
	}
	for i, t := range r.fields {
		if t.column == nil && !isRequired(r.typ.Fields[i]) {
			w.add(MissingColumn, t.path, "the file lacks it, so every row has the field's default or null")
		}
	}
}

func (w *warnings) ofDropped(path string) {
	w.add(DroppedColumn, path, "the schema has no such field, so it was left out")
}

// spellsNull stands among the flags of guesses for a marker such as NA.
const spellsNull = cell.Marker

var doubts = []struct {
	flag          cell.Shape
	code, message string
}{
	{spellsNull, infer.NullSpelling, "was read as null; the null option confirms a spelling"},
	{cell.MaybeComma, infer.AmbiguousNumber, "was read with its comma marking thousands; set decimal=. or decimal=,"},
	{cell.MaybePoint, infer.AmbiguousNumber, "was read with a decimal point; if that marks thousands, set decimal=,"},
	{cell.EitherOrder, infer.AmbiguousDateOrder, "was read day first, though nothing in the file says so; set date_order=dmy or date_order=mdy"},
	{cell.ShortYear, infer.TwoDigitYear, "has a year of two digits: 69 to 99 were read as 19xx, and the rest as 20xx"},
}

// doubtfulMarks returns the flags of the numbers that a file of that format leaves
// open. Semicolons go with a decimal comma, so there 1.234 is in doubt too.
func doubtfulMarks(f sample.Format) cell.Shape {
	if f.Delimiter == ";" {
		return cell.MaybeComma | cell.MaybePoint
	}
	return cell.MaybeComma
}

// guesses returns the flags of a number or a date that c leaves open.
func (e *encoder) guesses(s cell.Shape, c cell.Convention) cell.Shape {
	open := cell.ShortYear
	if c.Mark == 0 {
		open |= e.doubtfulMarks
	}
	if c.Order == 0 {
		open |= cell.EitherOrder
	}
	return s & open
}

// doubt reports the first value of a column that took each of the guesses.
func (e *encoder) doubt(t *target, v scalar, flags cell.Shape) {
	if flags &^= t.warned; flags == 0 || len(v.text) == 0 {
		return
	}
	t.warned |= flags
	for _, d := range doubts {
		if flags.Has(d.flag) {
			e.warnings.add(d.code, t.path, fmt.Sprintf("%s (line %d) %s", quote(sample.Decode(v.text)), e.row.Line, d.message))
		}
	}
}
