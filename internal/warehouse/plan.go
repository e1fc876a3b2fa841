// Package warehouse plans the SQL that keeps a table in step with a source's
// schema. It opens no connection: package live runs plans.
//
// A column is never dropped, so the table for a version is the fold of every
// version up to it, and a plan is the difference between two such tables. Each
// route to a version therefore ends in the same names, types and nullability.
package warehouse

import (
	"fmt"
	"slices"

	"schemaregistry/internal/schema"
)

// Version is one version of a source.
type Version struct {
	Number int
	Schema *schema.Type
}

// Request says which plan to make.
type Request struct {
	Dialect string
	Table   string    // dots separate the schema from the table
	History []Version // every version up to To, deleted ones included, oldest first
	From    int       // the version that the table is at; 0 for no table
	To      int

	Strategy string // "alter" (or "") or "rebuild"
	Nested   string // "native" (or "") or "flatten"

	// Comments maps a field path to text that wins over the field's doc. They
	// belong to no version, so every plan but the empty one from a version to
	// itself sets them.
	Comments map[string]string
	// LikelyRenames maps an absent field's path to its likely new path. Each
	// gets a note with the statement that would bring the old values across.
	LikelyRenames map[string]string
}

// Plan is what takes a table from one version to another.
type Plan struct {
	Statements []Statement `json:"statements"`
	Columns    []Column    `json:"columns"` // of the finished table, the retired ones last
	Notes      []string    `json:"notes"`

	// Retyped and Vacated name the columns, as the table has them now, that
	// change type or whose name goes out of use. Views on them are at risk.
	Retyped []string `json:"-"`
	Vacated []string `json:"-"`

	transactional bool
}

// Statement is one SQL statement, without its semicolon.
type Statement struct {
	SQL      string `json:"sql"`
	Reason   string `json:"reason"`
	Blocks   Blocks `json:"blocks"`
	Rewrites bool   `json:"rewrites"` // it takes time in proportion to the rows
}

// Blocks says who has to wait for a statement.
type Blocks string

// A statement that blocks reads blocks writes too.
const (
	BlocksNothing Blocks = "nothing"
	BlocksWrites  Blocks = "writes"
	BlocksReads   Blocks = "reads"
)

// Column tells a loader which values go in a column.
type Column struct {
	Path       string `json:"path"`
	SourceName string `json:"source_name"` // the header in the data; "" if retired
	Column     string `json:"column"`
	Type       string `json:"type"`
	// Values lists the field's Avro types that go here, such as "long".
	Values []string `json:"values,omitempty"`
	// Retired is set for a column that only keeps earlier versions' values.
	Retired bool `json:"retired,omitempty"`
	// Members describes the struct that the column is, or holds.
	Members []Column `json:"members,omitempty"`
}

// NewPlan plans the way from version r.From to r.To. Its errors are
// *RequestError and *UnfitError.
func NewPlan(r Request) (*Plan, error) {
	p, err := newPlanner(r)
	if err != nil {
		return nil, err
	}
	before, err := foldHistory(p.dialect, r, r.From)
	if err != nil {
		return nil, err
	}
	var fills []fill
	for _, f := range p.target.fills {
		if f.version > r.From {
			fills = append(fills, f)
		}
	}
	if r.From < r.To {
		p.migrate(before.table.columns, fills)
	}
	if p.expressionBytes > maxExpandedBytes {
		return nil, p.unfit("the SQL that copies its renamed columns would pass %d MiB: plan fewer versions at a time", maxExpandedBytes>>20)
	}
	return p.finish(), nil
}

// planner gathers one plan.
type planner struct {
	*dialect
	request Request
	table   tableName
	target  *record
	events  []event
	plan    Plan
	enabled map[string]bool // the prerequisites already in the plan

	expressionBytes int // see counted
}

func newPlanner(r Request) (*planner, error) {
	d, err := findDialect(r.Dialect)
	if err != nil {
		return nil, err
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	table, err := d.parseTable(r.Table)
	if err != nil {
		return nil, err
	}
	after, err := foldHistory(d, r, r.To)
	if err != nil {
		return nil, err
	}
	after.table.setComments(r.Comments)
	p := &planner{
		dialect: d, request: r, table: table, target: after.table, events: after.events, enabled: map[string]bool{},
		plan: Plan{Statements: []Statement{}, Columns: []Column{}, Notes: []string{}, transactional: d.transactional},
	}
	return p, p.checkFit()
}

func (r Request) validate() error {
	strategies, nestings := []string{"alter", "rebuild"}, []string{"native", "flatten"}
	switch {
	case r.Strategy != "" && !slices.Contains(strategies, r.Strategy):
		return notOneOf("strategy", r.Strategy, strategies)
	case r.Nested != "" && !slices.Contains(nestings, r.Nested):
		return notOneOf("nested", r.Nested, nestings)
	case !r.has(r.To):
		return &RequestError{"to", fmt.Sprintf("there is no version %d", r.To)}
	case r.From > r.To:
		return &RequestError{"from", fmt.Sprintf("version %d is past version %d, and plans only go forward", r.From, r.To)}
	case r.From != 0 && !r.has(r.From):
		return &RequestError{"from", fmt.Sprintf("there is no version %d", r.From)}
	}
	return nil
}

func (r Request) has(number int) bool {
	return slices.ContainsFunc(r.History, func(v Version) bool { return v.Number == number })
}

// migrate plans the way to the target from a table whose column i is, or is to
// become, the target's column i. A nil is a column that the table lacks.
func (p *planner) migrate(existing []*column, fills []fill) {
	switch {
	case len(p.target.columns) == 0:
		p.note("No field has a type yet, so there is no column to create.")
	case len(existing) == 0:
		p.create(p.table)
	case p.request.Strategy == "rebuild" && p.differs(existing, fills):
		p.rebuild(existing, fills)
	case p.nestedChanges == byRebuild && p.nestedDiffers(existing):
		p.note("%s cannot change the inside of a nested column, so this plan rebuilds the table. With nested=flatten a record's fields are plain columns.", p.title)
		p.rebuild(existing, fills)
	default:
		p.alter(existing, fills)
	}
}

func (p *planner) finish() *Plan {
	p.noteEvents()
	p.noteLikelyRenames()
	p.noteUndoneRenames()
	if len(p.plan.Statements) > 0 && p.advice != nil {
		p.plan.Notes = append(p.plan.Notes, p.advice(p)...)
	}
	p.plan.Columns = append(p.plan.Columns, p.listColumns(p.target, "")...)
	return &p.plan
}

// listColumns describes a table's columns, or the members of the struct at parent.
func (p *planner) listColumns(r *record, parent string) []Column {
	var loaded, retired []Column
	for _, c := range r.columns {
		entry := Column{Path: schema.FieldPath(parent, c.field.path()), Column: c.name, Type: p.typeSQL(p.define(c))}
		t, path := c.typ, entry.Path
		for ; t.isContainer() && t.avro != nil; t = *t.element {
			path = t.avro.ContentPath(path)
		}
		if t.members != nil {
			entry.Members = p.listColumns(t.members, path)
		}
		if entry.Retired = c.loadedAt != p.request.To; entry.Retired {
			retired = append(retired, entry)
			continue
		}
		entry.SourceName = c.field.header()
		for _, v := range c.takes {
			entry.Values = append(entry.Values, v.avro.String())
		}
		loaded = append(loaded, entry)
	}
	return append(loaded, retired...)
}

// Rewrites reports whether any statement takes time in proportion to the rows.
func (p *Plan) Rewrites() bool {
	return slices.ContainsFunc(p.Statements, func(s Statement) bool { return s.Rewrites })
}
