package compat

import (
	"fmt"
	"strconv"

	"schemaregistry/internal/schema"
)

// Code is the stable name of a kind of problem or warning.
type Code string

// Problems: data that the reader cannot decode.
const (
	TypeMismatch    Code = "type_mismatch"
	MissingBranch   Code = "missing_union_branch"
	MissingDefault  Code = "missing_default"
	MissingSymbols  Code = "missing_enum_symbols"
	NameMismatch    Code = "name_mismatch"
	SizeMismatch    Code = "fixed_size_mismatch"
	AmbiguousField  Code = "ambiguous_field"
	TooComplex      Code = "too_complex"
	TooManyProblems Code = "too_many_problems"
)

// Warnings: data that decodes, but as other values. A strict check makes problems
// of them, except for ReplacedField, which someone has confirmed.
const (
	UnitChanged        Code = "time_unit_changed"
	TimeZoneChanged    Code = "time_zone_changed"
	ScaleChanged       Code = "decimal_scale_changed"
	LogicalTypeChanged Code = "logical_type_changed"
	PrecisionLoss      Code = "precision_loss"
	BytesAsText        Code = "bytes_read_as_text"
	SymbolDefaulted    Code = "symbol_read_as_default"
	ReplacedField      Code = "replaced_field"
)

func (c Code) isWarning() bool {
	switch c {
	case UnitChanged, TimeZoneChanged, ScaleChanged, LogicalTypeChanged,
		PrecisionLoss, BytesAsText, SymbolDefaulted, ReplacedField:
		return true
	default:
		return false
	}
}

// Problem is a reason to refuse a schema.
type Problem struct {
	Code    Code   `json:"code"`
	Path    string `json:"path"` // in the reader's names; "" for the schema as a whole
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Version int    `json:"version,omitempty"` // set by CheckLevel: the newest version at fault
}

// Warning is a change of meaning that the specification lets through.
type Warning struct {
	Code    Code   `json:"code"`
	Path    string `json:"path"`
	Message string `json:"message"`
	Version int    `json:"version,omitempty"`
}

// Result is the outcome of a check.
type Result struct {
	Problems []Problem
	Warnings []Warning
}

// Compatible reports whether there is no problem.
func (r Result) Compatible() bool { return len(r.Problems) == 0 }

// fault is a problem or a warning before it is put into words. What its texts
// hold depends on the code. Equal faults are the same fault.
type fault struct {
	code                            Code
	path                            string
	reader, writer, detail, example string
}

// voice says what to call the two schemas, and which of them a fix may edit.
type voice struct {
	reader, writer string
	editWriter     bool
	version        int
	suffix         string
}

func (r *Result) add(f fault, v voice, strict bool) {
	message := f.message(v) + v.suffix
	if f.code.isWarning() && (!strict || f.code == ReplacedField) {
		r.Warnings = append(r.Warnings, Warning{f.code, f.path, message, v.version})
		return
	}
	fix := f.readerFix()
	if v.editWriter {
		fix = f.writerFix()
	}
	r.Problems = append(r.Problems, Problem{f.code, f.path, message, fix, v.version})
}

func (f fault) message(v voice) string {
	subject := f.path
	if subject == "" {
		subject = "the top-level type"
	}
	switch f.code {
	case TypeMismatch:
		return fmt.Sprintf("%s is %s in %s, which cannot read the %s of %s", subject, f.reader, v.reader, f.writer, v.writer)
	case MissingBranch:
		return fmt.Sprintf("%s can be %s in %s, which %s cannot read as %s", subject, f.writer, v.writer, v.reader, f.reader)
	case MissingDefault:
		return fmt.Sprintf("%s has no default in %s, and is missing from %s", subject, v.reader, v.writer)
	case MissingSymbols:
		return fmt.Sprintf("%s can be %s in %s, which %s of %s lacks", subject, f.writer, v.writer, f.reader, v.reader)
	case NameMismatch:
		return fmt.Sprintf("%s is %s in %s but %s in %s, and the names must match", subject, f.reader, v.reader, f.writer, v.writer)
	case SizeMismatch:
		return fmt.Sprintf("%s has %s bytes in %s but %s in %s", subject, f.reader, v.reader, f.writer, v.writer)
	case AmbiguousField:
		return fmt.Sprintf("%s of %s matches two fields of %s, %s and %s", subject, v.reader, v.writer, f.writer, f.detail)
	case ReplacedField:
		return fmt.Sprintf("%s has both %s and %s, which %s joins as %s: Avro for Java reads that data only with the alias removed",
			v.writer, f.writer, f.detail, v.reader, subject)
	case SymbolDefaulted:
		return fmt.Sprintf("%s can be %s in %s, which %s reads as its default, %s", subject, f.writer, v.writer, v.reader, f.detail)
	case TooComplex:
		return fmt.Sprintf("the named types of %s and %s pair up in too many ways to be checked", v.reader, v.writer)
	case TooManyProblems:
		return "there may be more problems than these"
	default:
		return fmt.Sprintf("%s is %s in %s, and %s reads it as %s: %s", subject, f.writer, v.writer, v.reader, f.reader, f.detail)
	}
}

func (f fault) readerFix() string {
	switch f.code {
	case TypeMismatch, MissingBranch:
		if f.writer == "null" {
			return `keep it optional: make its type a union with "null"`
		}
		if f.detail != "" {
			return fmt.Sprintf("use %s, which reads both", f.detail)
		}
		return fmt.Sprintf("keep %s as its type or as a branch of a union, or put the new type in a field of another name", f.writer)
	case MissingDefault:
		return f.defaultFix()
	case MissingSymbols:
		return fmt.Sprintf(`add %s to the symbols, or give the enum a "default" symbol`, f.writer)
	case SymbolDefaulted:
		return fmt.Sprintf("add %s to the symbols", f.writer)
	case NameMismatch:
		return fmt.Sprintf(`keep the name, or add "aliases": [%q] to the renamed type`, f.detail)
	case SizeMismatch:
		return fmt.Sprintf(`set "size": %s on %s, and use a fixed of another name for the new size`, f.writer, f.detail)
	case AmbiguousField:
		return fmt.Sprintf("remove the alias %q", f.detail)
	case TooComplex:
		return "give types in different namespaces different short names"
	case TooManyProblems:
		return "fix these and check again"
	default:
		return fmt.Sprintf("keep it as %s, and put the %s values in a new field", f.writer, f.reader)
	}
}

func (f fault) defaultFix() string {
	fix := `make its type a union with "null" and add "default": null`
	if f.example == "null" {
		fix = `add "default": null`
	} else if f.example != "" {
		fix = fmt.Sprintf(`add a default, such as "default": %s, or %s`, f.example, fix)
	}
	if f.detail != "" {
		fix += fmt.Sprintf(`; if it is %s renamed, add "aliases": [%q] instead`, f.detail, f.detail)
	}
	return fix
}

func (f fault) writerFix() string {
	switch f.code {
	case TypeMismatch, MissingBranch:
		if f.writer == "null" {
			return `keep it required: take "null" out of its type`
		}
		return fmt.Sprintf("keep it as %s, and put the %s values in a new field", f.reader, f.writer)
	case MissingDefault:
		return fmt.Sprintf("keep the field, as %s: its readers have no default to use in its place", f.reader)
	case MissingSymbols, SymbolDefaulted:
		return fmt.Sprintf("take %s out of the symbols", f.writer)
	case NameMismatch:
		return fmt.Sprintf("keep the name of %s: an alias does not help earlier readers", f.reader)
	case SizeMismatch:
		return fmt.Sprintf(`set "size": %s on %s, and put values of the new size in a new field`, f.reader, f.detail)
	case AmbiguousField:
		return fmt.Sprintf("keep only one of %s and %s, or rename the other", f.writer, f.detail)
	case TooComplex, TooManyProblems:
		return f.readerFix()
	default:
		return fmt.Sprintf("keep it as %s, and put the %s values in a new field", f.reader, f.writer)
	}
}

// exampleDefault returns a default that t accepts, or "" if none is short.
func exampleDefault(t *schema.Type) string {
	if t.Nullable() {
		return "null"
	}
	if len(t.Branches) > 0 {
		t = t.Branches[0]
	}
	switch {
	case t.Kind == schema.Enum && len(t.Symbols) > 0:
		return strconv.Quote(t.Symbols[0])
	case t.Logical == schema.Decimal && t.Kind == schema.Bytes:
		return `"\u0000"`
	case t.Logical == schema.UUID || t.Logical == schema.BigDecimal:
		return ""
	default:
		return zeroDefaults[t.Kind]
	}
}

var zeroDefaults = map[schema.Kind]string{
	schema.Boolean: "false", schema.Int: "0", schema.Long: "0", schema.Float: "0", schema.Double: "0",
	schema.Bytes: `""`, schema.String: `""`, schema.Array: "[]", schema.Map: "{}",
}
