package warehouse

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// definition is a column as DDL spells it, at one moment of a plan.
type definition struct {
	name       string // quoted; a path for a struct's member
	typ        dataType
	declared   string // a live column's own spelling of its type
	notNull    bool
	defaultSQL string
	comment    string

	attributes, check string // of a live column; see LiveColumn
}

// change is what one clause does to one column.
type change struct {
	before, after definition
	what          string // for the statement's reason
	to, using     string
}

func (p *planner) define(c *column) definition {
	def := definition{name: p.quoteName(c.name), typ: c.typ, notNull: c.notNull, defaultSQL: p.defaultSQL(c), comment: p.commentOf(c)}
	if c.live != nil {
		def.attributes, def.check = c.live.Attributes, c.live.Check
		if c.live.kept {
			def.declared = c.live.Type
		}
	}
	return def
}

// commentOf returns a column's comment as the warehouse will store it. If it is
// too long the doc gives way, since later runs look for the remarks.
func (d *dialect) commentOf(c *column) string {
	doc, remarks := c.doc, strings.Join(c.remarks, " ")
	if d.maxCommentLength > 0 {
		room := d.maxCommentLength
		if remarks != "" {
			remarks = string([]rune(remarks)[max(0, utf8.RuneCountInString(remarks)-room):])
			room = max(0, room-utf8.RuneCountInString(remarks)-1)
		}
		if utf8.RuneCountInString(doc) > room {
			doc = string([]rune(doc)[:room])
		}
	}
	if doc != "" && remarks != "" {
		doc += " "
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == 0:
			return utf8.RuneError
		case d.commentRune != nil:
			return d.commentRune(r)
		}
		return r
	}, doc+remarks)
}

func (p *planner) typeSQL(def definition) string {
	if def.declared != "" {
		return def.declared
	}
	return p.columnType(def.typ, def.notNull)
}

func (p *planner) definitionSQL(def definition) string {
	parts := []string{def.name, p.typeSQL(def), def.attributes}
	if def.defaultSQL != "" {
		parts = append(parts, "DEFAULT "+def.defaultSQL)
	}
	if def.notNull && p.nullable == "" {
		parts = slices.Insert(parts, p.notNullPosition(len(parts)), "NOT NULL")
	}
	if def.comment != "" {
		parts = append(parts, expand(p.inlineComment, "{comment}", p.quoteText(def.comment)))
	}
	parts = append(parts, def.check)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func (p *planner) notNullPosition(parts int) int {
	if p.notNullFirst {
		return 2
	}
	return parts
}

func (p *planner) emit(sql, reason string, c cost) {
	p.plan.Statements = append(p.plan.Statements, Statement{SQL: sql, Reason: reason, Blocks: c.blocks, Rewrites: c.rewrites})
}

// run plans an action on some columns, in one statement if the dialect allows.
// The reason has a %s for the changes.
func (p *planner) run(a action, reason string, changes []change) {
	size := 1
	if a.clause != "" {
		size = max(1, len(changes))
	}
	table := p.quoteTable(p.table)
	for batch := range slices.Chunk(changes, size) {
		var clauses, what []string
		total := cost{blocks: BlocksNothing}
		for _, c := range batch {
			if a.needs != nil {
				p.enable(a.needs(c))
			}
			clauses, what, total = append(clauses, p.clauseSQL(a.clause, table, c)), append(what, c.what), total.plus(a.cost(c))
		}
		sql := expand(a.statement, "{table}", table, "{clauses}", clauses[0])
		switch {
		case a.clause == "":
			sql = p.clauseSQL(a.statement, table, batch[0])
		case len(batch) > 1:
			statement := strings.Replace(a.statement, " {clauses}", "{clauses}", 1)
			sql = expand(statement, "{table}", table, "{clauses}", "\n  "+strings.Join(clauses, ",\n  "))
		}
		p.emit(sql, fmt.Sprintf(reason, listed(what)), total)
	}
}

func (p *planner) clauseSQL(template, table string, c change) string {
	if template == "" {
		return ""
	}
	return expand(template, "{table}", table, "{name}", c.after.name, "{to}", c.to, "{using}", c.using,
		"{type}", p.typeSQL(c.after), "{definition}", p.definitionSQL(c.after),
		"{comment}", p.quoteText(c.after.comment), "{default}", c.after.defaultSQL)
}

func (p *planner) enable(needed *prerequisite) {
	if needed == nil || p.enabled[needed.sql] {
		return
	}
	p.enabled[needed.sql] = true
	p.emit(expand(needed.sql, "{table}", p.quoteTable(p.table)), needed.reason, cost{blocks: p.updateBlocks})
	p.note("%s", needed.note)
}

func (c cost) plus(other cost) cost {
	if c.blocks == BlocksNothing || other.blocks == BlocksReads {
		c.blocks = other.blocks
	}
	c.rewrites = c.rewrites || other.rewrites
	return c
}

// create plans the target table under a name.
func (p *planner) create(name tableName) {
	table := p.quoteTable(name)
	var columns []string
	for _, c := range p.target.columns {
		columns = append(columns, p.definitionSQL(p.define(c)))
	}
	sql := "CREATE TABLE " + table + " (\n  " + strings.Join(columns, ",\n  ") + "\n)"
	if p.tableOptions != nil {
		sql += p.tableOptions(p.target.columns)
	}
	p.emit(sql, fmt.Sprintf("Create the table for version %d.", p.request.To), cost{blocks: BlocksNothing})
	for _, c := range p.target.columns {
		if def := p.define(c); def.comment != "" && p.inlineComment == "" {
			p.emit(p.clauseSQL(p.comment.statement, table, change{after: def}), "Describe "+c.name+".", cost{blocks: BlocksNothing})
		}
	}
}
