package warehouse

import "slices"

// renameColumns renames the columns of a table, or under prefix a struct's members.
func (p *planner) renameColumns(prefix string, existing []*column, r *record) {
	var changes []change
	rename := func(from, to string) {
		changes = append(changes, change{after: definition{name: prefix + p.quoteName(from)}, to: p.quoteName(to), what: from + " to " + to})
	}
	target := map[string]string{} // by the present name, until it is renamed
	var order []string
	for i, old := range existing {
		if old != nil && old.name != r.columns[i].name {
			target[old.name], order = r.columns[i].name, append(order, old.name)
			if prefix == "" && !r.names.taken[old.name] {
				p.plan.Vacated = append(p.plan.Vacated, old.name)
			}
		}
	}
	for _, first := range order {
		if p.renamesAtOnce {
			rename(first, target[first])
			continue
		}
		// Each rename of a chain waits for the next to free its name.
		var chain [][2]string
		for name := first; target[name] != ""; name = chain[len(chain)-1][1] {
			chain = append(chain, [2]string{name, target[name]})
			delete(target, name)
		}
		if len(chain) > 0 && chain[len(chain)-1][1] == first {
			aside := r.names.claim(p.dialect, chain[0][1]+movingSuffix)
			rename(first, aside)
			chain[0][0] = aside
		}
		for _, link := range slices.Backward(chain) {
			rename(link[0], link[1])
		}
	}
	p.run(p.rename, "Rename %s.", changes)
}

// movingSuffix marks the name that a column has halfway through a swap.
const movingSuffix = "__moving"
