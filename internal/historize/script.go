package historize

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"schemaregistry/internal/warehouse"
	"schemaregistry/internal/warehouse/live"
)

var pg = warehouse.Postgres

//go:embed script.sql
var scriptText string

var script = template.Must(template.New("").Funcs(template.FuncMap{"text": pg.Text, "comment": pg.Comment}).Parse(scriptText))

// load is what script.sql is given. Its names are quoted.
type load struct {
	Table, LockName string
	Query           string
	Copies          bool // a second look at the input might be slow, or show other rows
	Sparse          bool // the input is small, and missing keys do not matter
	AllowEmpty      bool
	EntersFlag      bool
	Alterations     []string

	Key, Values []column
	Kept        []column // the table has these and the input does not
	Gone        []column // those of Kept that are NULL in new rows
	Change      string   // a column name that the input does not use

	result Result
}

// column is a column of the input, with the type that it has in the table.
type column struct {
	name       string
	Name, Type string
	from       live.RelationColumn
}

func (l *load) render(part string) string {
	var b strings.Builder
	if err := script.ExecuteTemplate(&b, part, l); err != nil {
		panic(err) // the template is built in, and a Builder takes anything
	}
	return b.String()
}

// Do wraps a part of the template in a DO statement.
func (l *load) Do(part string) string { return "DO " + pg.Body(l.render(part)) + ";" }

func (l *load) Result() Result   { return l.result }
func (l *load) Flags() bool      { return l.result.Deletes == Flag }
func (l *load) Ignores() bool    { return l.result.Deletes == Ignore }
func (l *load) TimeType() string { return granules[l.result.Granularity].sqlType }
func (l *load) At() string       { return l.result.Granularity.literal(l.result.At) }
func (l *load) AtText() string   { return l.result.Granularity.Format(l.result.At) }
func (l *load) End() string      { return l.result.Granularity.literal(endOfTime) }

// Merges reports whether to compare in key order. Text is slow to sort under most collations.
func (l *load) Merges() bool {
	return !l.Sparse && !slices.ContainsFunc(l.Key, func(c column) bool { return c.from.Category != "N" && c.from.Category != "D" })
}

// Columns returns the input's columns, the key first.
func (l *load) Columns() []column { return slices.Concat(l.Key, l.Values) }

// Copied returns the columns that a flagged copy of a row takes over.
func (l *load) Copied() []column { return slices.Concat(l.Key, l.Values, l.Kept) }

func join(columns []column, separator string, each func(column) string) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = each(c)
	}
	return strings.Join(parts, separator)
}

// List writes the columns' names, each after a prefix such as "h.".
func (*load) List(prefix string, columns []column) string {
	return join(columns, ", ", func(c column) string { return prefix + c.Name })
}

// SameKey joins two aliases.
func (l *load) SameKey(a, b string) string {
	return join(l.Key, " AND ", func(c column) string { return a + "." + c.Name + " = " + b + "." + c.Name })
}

// KeyText shows the key of an alias to people.
func (l *load) KeyText(alias string) string {
	return join(l.Key, " || ', ' || ", func(c column) string {
		return pg.Text(c.name+"=") + " || to_jsonb(" + alias + "." + c.Name + ")::text"
	})
}

// Differ tests whether two aliases differ in any value.
func (l *load) Differ(a, b string) string {
	if len(l.Values) == 0 {
		return "false"
	}
	return join(l.Values, "\n     OR ", func(c column) string {
		return c.differ(a+"."+c.Name, b+"."+c.Name)
	})
}

// Shown lists an alias's columns for to_jsonb, which does not take every json value.
func (l *load) Shown(alias string) string {
	return join(l.Columns(), ", ", func(c column) string {
		if strings.TrimSuffix(c.Type, "[]") == "json" {
			return alias + "." + c.Name + "::text"
		}
		return alias + "." + c.Name
	})
}

// Read converts the input's column to the table's type. The database's own
// collation never takes two spellings for equal, as a column's might.
func (c column) Read() string {
	value := pg.Cast(c.Name, c.from.Type, c.Type)
	if c.from.Collated {
		value += ` COLLATE "default"`
	}
	if value == c.Name {
		return value
	}
	return value + " AS " + c.Name
}

// differ compares two values. It casts those of a type whose = is missing (json,
// xml, point) or blind to some changes (citext, box).
func (c column) differ(a, b string) string {
	as := func(cast string) string { return a + cast + " IS DISTINCT FROM " + b + cast }
	element := strings.TrimSuffix(c.Type, "[]")
	const exactCategories = "BDNTVIER" // boolean, date, number, interval, bits, network, enum, range
	switch {
	case element == "json":
		return "CASE WHEN NOT (" + as("::text") + ") THEN false WHEN " + beyondJSONB("concat("+a+", "+b+")") +
			" THEN true ELSE " + as("::jsonb"+strings.TrimPrefix(c.Type, element)) + " END"
	case slices.Contains([]string{"text", "uuid", "bytea", "jsonb"}, element), strings.HasPrefix(element, "character"),
		c.from.Category != "" && strings.Contains(exactCategories, c.from.Category):
		return as("")
	}
	return as("::text")
}

// beyondJSONB tests JSON text for the escapes that jsonb refuses: a NUL, and half of a surrogate pair.
func beyondJSONB(text string) string {
	const pair, refused = `\\+ud[89ab]..\\+ud[c-f]..`, `\\u(0000|d[89a-f])`
	return "regexp_replace(" + text + ", " + pg.Text(pair) + ", '', 'gi') ~* " + pg.Text(refused)
}
