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
		for _, source := range from.columns {
			if home := into.columnFor(source.typ); home != nil && !source.superseded {
				p.note("%s looks renamed to %s. If it was, confirm the rename and the next plan fills the new column, or run: %s;",
					path, into.path(), p.updateSQL([]assignment{p.fillAssignment(newFill(source, home))}))
			}
		}
	}
}

// listed joins the first few items for a sentence.
func listed(items []string) string {
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}
