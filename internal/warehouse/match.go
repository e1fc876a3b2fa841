package warehouse

import (
	"maps"
	"slices"
	"strings"
)

// matching says which live column each of the target's is.
type matching struct {
	found     []*LiveColumn // by the target's index
	leftovers []LiveColumn
	former    map[string]*column // the only column that ever had a name
}

func (d *dialect) liveKey(name string) string {
	if d.caseBlind {
		return strings.ToLower(name)
	}
	return name
}

func (p *planner) match(live []LiveColumn) matching {
	m := matching{found: make([]*LiveColumn, len(p.target.columns)), former: map[string]*column{}}
	free := map[string]*LiveColumn{}
	for i, c := range live {
		free[p.liveKey(c.Name)] = &live[i]
	}
	take := func(c *column, name string) {
		if m.found[c.index] == nil && free[name] != nil {
			m.found[c.index] = free[name]
			delete(free, name)
		}
	}
	rivals := p.rivals(m.former)
	for _, c := range rivals {
		take(c, p.shorten(c.name+movingSuffix, p.maxNameBytes))
	}
	version := p.likeliestVersion(rivals, live)
	for _, c := range rivals {
		if state, ok := c.at(version); ok && (free[c.name] == nil || m.former[c.name] != c) {
			take(c, state.name)
		}
	}
	for _, c := range p.target.columns {
		take(c, c.name)
	}
	for _, c := range p.target.columns {
		for _, state := range slices.Backward(c.past) {
			take(c, state.name)
		}
	}
	for _, c := range live {
		if free[p.liveKey(c.Name)] != nil {
			m.leftovers = append(m.leftovers, c)
		}
	}
	return m
}

// rivals returns the columns that have had a name that another has had too. It
// fills owners with the other names.
func (p *planner) rivals(owners map[string]*column) []*column {
	shared := map[string]bool{}
	for _, c := range p.target.columns {
		for _, state := range c.past {
			if owner := owners[state.name]; owner != nil && owner != c {
				shared[state.name] = true
			}
			owners[state.name] = c
		}
	}
	maps.DeleteFunc(owners, func(name string, _ *column) bool { return shared[name] })
	return slices.DeleteFunc(slices.Clone(p.target.columns), func(c *column) bool {
		return !slices.ContainsFunc(c.past, func(state columnState) bool { return shared[state.name] })
	})
}

// likeliestVersion returns the version whose names the rivals have in the live
// table. Names decide, then types, then order: plans add columns in the same
// order on every route, so that tells apart two of one type that swapped names.
func (p *planner) likeliestVersion(rivals []*column, live []LiveColumn) int {
	versions := map[int]bool{}
	for _, c := range rivals {
		for _, state := range c.past {
			versions[state.version] = true
		}
	}
	ordered, fits := slices.Sorted(maps.Keys(versions)), map[int][]int{}
	best := 0
	for _, version := range ordered {
		if fits[version] = p.fitAt(version, rivals, live); slices.Compare(fits[version], fits[best]) >= 0 {
			best = version
		}
	}
	for _, version := range ordered {
		if names := traded(rivals, version, best); names != nil && slices.Equal(fits[version][:2], fits[best][:2]) {
			p.note("%s have traded names and are of one type, so their order in the table was taken to say which is which.", listed(names))
			break
		}
	}
	return best
}

// traded returns the names that belong to another column at one version than at the other.
func traded(rivals []*column, version, other int) (names []string) {
	owners := map[string]*column{}
	for _, c := range rivals {
		if state, ok := c.at(version); ok {
			owners[state.name] = c
		}
	}
	for _, c := range rivals {
		if state, ok := c.at(other); ok && owners[state.name] != nil && owners[state.name] != c {
			names = append(names, state.name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

func (p *planner) fitAt(version int, rivals []*column, live []LiveColumn) []int {
	type candidate struct {
		rank int
		typ  dataType
	}
	byName := map[string]candidate{}
	for rank, c := range rivals {
		if state, ok := c.at(version); ok {
			byName[state.name] = candidate{rank, state.typ}
		}
	}
	names, types, places := 0, 0, 0
	for _, column := range live {
		c, ok := byName[p.liveKey(column.Name)]
		if !ok {
			continue
		}
		// A run that was cut short may have widened it and done no more.
		has, _ := p.liveType(column, rivals[c.rank])
		if sql := p.sqlType(has); sql == p.sqlType(c.typ) || sql == p.sqlType(rivals[c.rank].typ) {
			types++
		}
		if c.rank == names {
			places++
		}
		names++
	}
	return []int{names, types, places}
}
