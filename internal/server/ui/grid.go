package ui

import (
	"net/http"
	"slices"
	"strings"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/schema"
)

// grid is a page of fields against a run of versions.
type grid struct {
	// Columns are oldest first.
	Columns []step
	// HasNow adds a last column, since a field can go absent, or return, without a new version.
	HasNow      bool
	Rows        []gridRow
	Pager       pager
	Filter      string
	OnlyChanged bool
}

type gridRow struct {
	Path  string
	Cells []cell
}

// cell is a field in one version. Change is nil where nothing happened to it.
type cell struct {
	Present bool
	Change  *compat.Change
}

// newGrid takes the timeline newest first. treeOf gives an empty schema for version 0.
func newGrid(r *http.Request, timeline []step, treeOf func(number int) (*schema.Type, error), absentNow []compat.Change, hasNow bool) (grid, error) {
	g := grid{Columns: slices.Clone(timeline), HasNow: hasNow, Filter: strings.TrimSpace(param(r, "field")), OnlyChanged: param(r, "changed") != ""}
	slices.Reverse(g.Columns)
	order, has, err := presence(timeline, treeOf)
	if err != nil {
		return grid{}, err
	}
	changes := make([]map[string]*compat.Change, len(g.Columns))
	for i, column := range g.Columns {
		changes[i] = byField(column.Changes, column.Absences)
	}
	now := byField(absentNow)
	latest := timeline[max(0, slices.IndexFunc(timeline, func(s step) bool { return !s.Deleted }))].Number
	for _, path := range order {
		if !containsFold(path, g.Filter) {
			continue
		}
		row, changed := gridRow{Path: path}, false
		for i, column := range g.Columns {
			c := newCell(has[path][column.Previous], has[path][column.Number], changes[i][path])
			row.Cells, changed = append(row.Cells, c), changed || c.Change != nil && column.Previous != 0
		}
		if hasNow {
			row.Cells, changed = append(row.Cells, cell{Present: has[path][latest], Change: now[path]}), changed || now[path] != nil
		}
		if changed || !g.OnlyChanged {
			g.Rows = append(g.Rows, row)
		}
	}
	g.Rows, g.Pager = paginate(r, g.Rows, fieldPage)
	return g, nil
}

// presence lists the paths of the timeline's versions and of those that they
// follow, the newest version's first, and says which versions have each.
func presence(timeline []step, treeOf func(int) (*schema.Type, error)) (order []string, has map[string]map[int]bool, err error) {
	has = map[string]map[int]bool{}
	read := map[int]bool{}
	for _, step := range timeline {
		for _, number := range []int{step.Number, step.Previous} {
			if read[number] {
				continue
			}
			read[number] = true
			tree, err := treeOf(number)
			if err != nil {
				return nil, nil, err
			}
			for _, p := range tree.Paths() {
				if has[p.Path] == nil {
					has[p.Path], order = map[int]bool{}, append(order, p.Path)
				}
				has[p.Path][number] = true
			}
		}
	}
	return order, has, nil
}

// byField keeps one change for each field: an absence, or else its first. A rename is also under the old name.
func byField(lists ...[]compat.Change) map[string]*compat.Change {
	found := map[string]*compat.Change{}
	for _, change := range slices.Concat(lists...) {
		path := holder(change.Path)
		if found[path] == nil || change.Kind == compat.Absent {
			found[path] = &change
		}
		if change.Kind == compat.Renamed {
			found[strings.TrimSuffix(path, change.To)+change.From] = &change
		}
	}
	return found
}

// newCell also marks the fields inside one that was added or removed, which a diff leaves out.
func newCell(before, now bool, change *compat.Change) cell {
	switch {
	case change == nil && now && !before:
		change = &compat.Change{Kind: compat.Added}
	case change == nil && before && !now:
		change = &compat.Change{Kind: compat.Removed}
	}
	return cell{Present: now, Change: change}
}
