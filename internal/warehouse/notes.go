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
	byPath := p.target.fieldsByPath()
	for _, path := range slices.Sorted(maps.Keys(p.request.LikelyRenames)) {
		from, into := byPath[path], byPath[p.request.LikelyRenames[path]]
		if from == nil || into == nil || from == into {
			continue
		}
		for _, sql := range p.backfills(from, into) {
			p.note("%s looks renamed to %s. If it was, confirm the rename and the next plan fills the new column, or run: %s;", path, into.path(), sql)
		}
	}
}

// noteUndoneRenames finds a name that is back, without an alias, while the field
// that took its values is gone, as when the version that renamed it is deleted.
func (p *planner) noteUndoneRenames() {
	byPath := p.target.fieldsByPath()
	for _, c := range p.target.columns {
		from := c.field
		if c != from.columns[0] || from.seenAt == p.request.To || len(from.paths) < 2 || len(c.remarks) > 0 {
			continue
		}
		into := byPath[from.paths[len(from.paths)-2]]
		if into == nil || into == from || into.seenAt != p.request.To || into.namedAt <= p.request.From {
			continue
		}
		for _, sql := range p.backfills(from, into) {
			p.note("%s starts empty: its earlier values went to %s in a rename. To copy them back, run: %s;", into.path(), from.path(), sql)
		}
	}
}

// backfills returns the statements that would copy one field's values to another.
func (p *planner) backfills(from, into *field) (statements []string) {
	for _, source := range from.columns {
		if home := into.columnFor(source.typ); home != nil && !source.superseded {
			statements = append(statements, p.updateSQL([]assignment{p.fillAssignment(newFill(source, home))}))
		}
	}
	return statements
}

// listed joins the first few items for a sentence.
func listed(items []string) string {
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}
