package warehouse

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// event is something in the history that a reader of the plan should know.
type event struct {
	version int
	text    string
}

const (
	maxEventNotes = 100
	maxListed     = 8
)

func (p *planner) note(format string, args ...any) {
	p.plan.Notes = append(p.plan.Notes, fmt.Sprintf(format, args...))
}

func (p *planner) noteEvents() {
	count := 0
	for _, e := range p.events {
		if e.version <= p.request.From {
			continue
		}
		if count++; count <= maxEventNotes {
			p.note("%s", e.text)
		}
	}
	if count > maxEventNotes {
		p.note("%d more notes of this kind are left out.", count-maxEventNotes)
	}
}

func (p *planner) noteLikelyRenames() {
	if len(p.request.LikelyRenames) == 0 {
		return
	}
	byPath := map[string]*field{}
	for _, c := range p.target.columns {
		byPath[c.field.path()] = c.field
	}
	for _, path := range slices.Sorted(maps.Keys(p.request.LikelyRenames)) {
		from, into := byPath[path], byPath[p.request.LikelyRenames[path]]
		if from == nil || into == nil || from == into {
			continue
		}
		for _, source := range from.columns {
			if home := into.columnFor(source.typ); home != nil && !source.superseded {
				p.note("%s looks renamed to %s. If it was, confirm the rename and the next plan fills the new column, or run: %s;",
					path, into.path(), p.updateSQL([]assignment{p.fillAssignment(home, source)}))
			}
		}
	}
}

// checkFit refuses a table past the dialect's limits.
func (p *planner) checkFit() error {
	columns := p.target.columns
	unfit := func(format string, args ...any) error {
		return &UnfitError{Dialect: p.name, Version: p.request.To, Reason: fmt.Sprintf(format, args...)}
	}
	if count := p.countColumns(p.target); p.maxColumns > 0 && count > p.maxColumns {
		return unfit("it needs %d columns, counting those kept from earlier versions, and the limit is %d", count, p.maxColumns)
	}
	if p.rowSize == nil {
		return nil
	}
	switch least, most := p.rowSize(columns); {
	case least > p.maxRowBytes:
		return unfit("a row is too wide: its %d columns take %d bytes, and the limit is %d", len(columns), least, p.maxRowBytes)
	case most > p.maxRowBytes:
		p.note("A row must fit %d bytes. With %d columns, one that has a long value in most of them will be refused.", p.maxRowBytes, len(columns))
	}
	return nil
}

// countColumns includes the members of structs, as BigQuery's limit does.
func (p *planner) countColumns(r *record) int {
	count := len(r.columns)
	for _, c := range r.columns {
		if members := c.typ.innermost().members; members != nil {
			count += p.countColumns(members)
		}
	}
	return count
}

// listed joins the first few items for a sentence.
func listed(items []string) string {
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}
