package warehouse

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// dialect is all that the planner knows of a warehouse. Its SQL is written as
// templates, whose {placeholders} are given names and text already quoted.
type dialect struct {
	name, title string

	quoteName, quoteText func(string) string
	upperCase            bool
	caseBlind            bool // a live column is found whatever its case
	maxNameBytes         int
	tableParts           int
	reservedNames        []string
	reservedPrefixes     []string
	maxCommentLength     int               // in characters; 0 for no limit
	commentRune          func(r rune) rune // replaces what a comment cannot hold

	// types leaves out the kinds that the dialect lacks. An array, a map and a
	// struct have a %s for what they hold.
	types        map[kind]string
	decimal      func(precision, scale int) string // "" past the limit
	member       string                            // of a struct: {name} {type}
	nullable     string                            // wraps a {type} that is not nullable by itself
	holdsElement func(dataType) bool               // nil: an array or a map holds anything
	canRequire   func(dataType) bool               // NOT NULL can be set, and lifted later
	inPlace      func(from, to dataType) bool      // for a lossless change of a scalar
	maxDepth     int

	maxColumns, maxRowBytes int
	rowSize                 func(columns []*column, version int) (least, most int) // of a full row of that version

	// literals leaves out the kinds that can have no default. Each has the {type}
	// and the value, {raw} or quoted as {text}; a container has {items} and {keys}.
	literals   map[kind]string
	bytePrefix string // comes before each byte's two hex digits
	// cast converts a value; nil means CAST(value AS sqlType).
	cast    func(value string, from, to dataType, sqlType string) string
	isEmpty string // tests a container {value}, where one is never NULL
	// These change a nested {value}. A struct has {members}, each a {name} (or
	// {text}) and a {value}; each element, as {variable}, becomes {result}.
	buildStruct, buildMember string
	eachElement              map[kind]string

	notNullFirst  bool                   // NOT NULL comes before DEFAULT
	inlineComment string                 // in a column's definition: {comment}
	tableOptions  func([]*column) string // ends CREATE TABLE
	textOptions   string                 // do the same for text added to a live table, which may lack them
	add, rename   action
	retype, lift  action
	comment       action
	// setDefault is for a dialect that cannot add a column with a default.
	setDefault    action
	update        string // {table} {assignments} {condition}
	updateBlocks  Blocks
	nestedChanges nestedChanges

	renamesAtOnce bool // one statement's renames all see the old names
	fillsLast     bool // no DDL may follow an UPDATE in a transaction
	transactional bool // DDL can be rolled back

	// lock keeps writers out of a rebuild, where the dialect can.
	lock func(table, built string) (sql string, b Blocks)
	swap swap

	advice   func(*planner) []string
	readType func(LiveColumn) (t dataType, narrower bool) // nil: no live catalog
}

// nestedChanges is how a dialect changes the inside of a nested column.
type nestedChanges uint8

const (
	byRetype  nestedChanges = iota // it converts the whole column
	byPath                         // it alters the member
	byRebuild                      // it cannot
)

// action is one way to change columns. A clause has {name}, {type} and
// {definition}, and where they apply {to}, {comment}, {default} and {using}.
type action struct {
	// statement has {table}, and either {clauses} for all columns at once or
	// the placeholders of a clause for one column at a time.
	statement, clause string
	cost              func(change) cost
	needs             func(change) *prerequisite
}

type cost struct {
	blocks   Blocks
	rewrites bool
}

// prerequisite is a statement on {table} that must run once before an action.
type prerequisite struct {
	sql, reason, note string
}

// swap ends the rebuild of a table. Its steps have {table}, {new} and {old}, and
// without their schema {table.name} and {old.name}.
type swap func(table string) (steps []step, note string)

// swapBy is the swap that is the same for any table.
func swapBy(steps ...step) swap { return func(string) ([]step, string) { return steps, "" } }

type step struct {
	sql, reason string
	blocks      Blocks
}

const alterClauses = "ALTER TABLE {table} {clauses}"

func instant(b Blocks) func(change) cost   { return func(change) cost { return cost{b, false} } }
func rewriting(b Blocks) func(change) cost { return func(change) cost { return cost{b, true} } }

var dialects = []*dialect{&postgres, &duckdb, &mysql, &snowflake, &bigquery, &redshift, &databricks, &clickhouse}

// Dialects lists the names that a Request accepts.
func Dialects() []string {
	names := make([]string, len(dialects))
	for i, d := range dialects {
		names[i] = d.name
	}
	return names
}

func findDialect(name string) (*dialect, error) {
	if i := slices.Index(Dialects(), name); i >= 0 {
		return dialects[i], nil
	}
	return nil, notOneOf("dialect", name, Dialects())
}

func (d *dialect) has(k kind) bool { return d.types[k] != "" }

func (d *dialect) sqlType(t dataType) string {
	switch t.kind {
	case kindDecimal:
		return d.decimal(t.precision, t.scale)
	case kindDecimalText:
		return d.types[kindText]
	case kindArray, kindMap:
		return fmt.Sprintf(d.types[t.kind], d.columnType(*t.element, !t.element.nullable))
	case kindStruct:
		var members []string
		if t.members != nil {
			for _, m := range t.members.columns {
				members = append(members, expand(d.member, "{name}", d.quoteName(m.name), "{type}", d.sqlType(m.typ)))
			}
		}
		return fmt.Sprintf(d.types[kindStruct], strings.Join(members, ", "))
	}
	return d.types[t.kind]
}

// columnType is sqlType, wrapped where nullability is a part of the type.
func (d *dialect) columnType(t dataType, notNull bool) string {
	if d.nullable == "" || notNull || t.isContainer() {
		return d.sqlType(t)
	}
	return expand(d.nullable, "{type}", d.sqlType(t))
}

func (d *dialect) widensInPlace(from, to dataType) bool {
	from, to = from.innermost(), to.innermost()
	return from.kind == kindStruct || d.sqlType(from) == d.sqlType(to) || d.inPlace(from, to)
}

func (d *dialect) castSQL(value string, from, to dataType) string {
	if d.cast != nil {
		return d.cast(value, from, to, d.columnType(to, false))
	}
	return "CAST(" + value + " AS " + d.columnType(to, false) + ")"
}

// expand replaces placeholders in one pass, so that what it puts in stays as it is.
func expand(template string, pairs ...string) string {
	var b strings.Builder
	for {
		open := strings.IndexByte(template, '{')
		if open < 0 {
			return b.String() + template
		}
		b.WriteString(template[:open])
		placeholder, value := "{", "{"
		for i := 0; i < len(pairs); i += 2 {
			if strings.HasPrefix(template[open:], pairs[i]) {
				placeholder, value = pairs[i], pairs[i+1]
			}
		}
		b.WriteString(value)
		template = template[open+len(placeholder):]
	}
}

// quoteWith returns a function that puts text between marks, with escapes
// given as pairs of old and new.
func quoteWith(mark string, escapes ...string) func(string) string {
	escape := strings.NewReplacer(escapes...)
	return func(text string) string { return mark + escape.Replace(text) + mark }
}

var (
	doubleQuoted = quoteWith(`"`, `"`, `""`)
	backticked   = quoteWith("`", "`", "``")
)

func decimalUpTo(name string, maxPrecision, maxScale int) func(precision, scale int) string {
	return func(precision, scale int) string {
		if precision > maxPrecision || scale > maxScale {
			return ""
		}
		return fmt.Sprintf("%s(%d,%d)", name, precision, scale)
	}
}

// literalsWith adds a dialect's literals to those that all of them share.
func literalsWith(own map[kind]string) map[kind]string {
	all := map[kind]string{
		kindBoolean: "{raw}", kindInt: "{raw}", kindLong: "{raw}", kindFloat: "{raw}", kindDouble: "{raw}",
		kindDecimal: "{raw}", kindAnyNumber: "{raw}", kindDecimalText: "{text}", kindText: "{text}", kindUUID: "{text}",
	}
	maps.Copy(all, own)
	return all
}

func anyType(dataType) bool        { return true }
func anyChange(_, _ dataType) bool { return true }

const standardUpdate = "UPDATE {table} SET {assignments} WHERE {condition}"

const keepOld, placeNew = "Keep the old table under another name.", "Put the new table in its place."

// renameTwice is the swap of a dialect that renames one table at a time.
func renameTwice(b Blocks) swap {
	return swapBy(
		step{"ALTER TABLE {table} RENAME TO {old.name}", keepOld, b},
		step{"ALTER TABLE {new} RENAME TO {table.name}", placeNew, b},
	)
}
