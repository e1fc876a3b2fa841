package mirror

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

const (
	importMode    = "IMPORT"
	readWriteMode = "READWRITE"
)

// plan is the writes that make the target hold what the origin does.
type plan struct {
	// add has each version after those that it refers to.
	add []*version
	// remove has each version before those that it refers to.
	remove  []*version
	configs map[string]config
	// modes are the target's own modes before and after, by subject and, for the registry, by "".
	modesBefore, modesAfter map[string]string
	// written are the subjects that any of the above touches.
	written map[string]bool
	// emptied are the subjects that remove leaves without a live version.
	emptied map[string]bool
}

// vetIDs asks the target who holds each id that is to be added.
func (f *findings) vetIDs(ctx context.Context, target *client, add []*version) error {
	claims := map[int]*version{}
	holders := map[int]*version{}
	for _, v := range add {
		claims[v.ID], holders[v.ID] = v, &version{}
	}
	ids := slices.Sorted(maps.Keys(claims))
	err := each(ctx, ids, func(ctx context.Context, id int) error {
		if err := target.get(ctx, fmt.Sprintf("/schemas/ids/%d?purged=true", id), holders[id]); !isNotFound(err) {
			return err
		}
		return nil
	})
	for _, id := range ids {
		if holders[id].Schema != "" && !sameSchema(holders[id], claims[id]) {
			f.block("id %d, that of %s, belongs to another schema here", id, claims[id].place)
		}
	}
	return err
}

// plan compares two snapshots. The target's has all of the origin's subjects. order has the origin's versions.
func (f *findings) plan(origin, target *snapshot, order []*version) *plan {
	p := &plan{
		configs: map[string]config{}, modesBefore: map[string]string{}, modesAfter: map[string]string{},
		written: map[string]bool{}, emptied: map[string]bool{},
	}
	held := byPlace(target.versions())
	for _, v := range order {
		switch here := held[v.place]; {
		case here == nil:
			p.add, p.written[v.Subject] = append(p.add, v), true
		case here.ID != v.ID:
			f.block("%s has id %d there, and id %d here", v.place, v.ID, here.ID)
		case !sameSchema(here, v):
			f.block("id %d, that of %s, belongs to another schema here", v.ID, v.place)
		case here.deleted && !v.deleted:
			f.warn("%s was deleted here, and stays deleted", v.place)
		}
	}
	wanted := map[string]settings{}
	for _, s := range origin.subjects {
		wanted[s.name] = s.settings
	}
	copied := byPlace(order)
	ours := slices.DeleteFunc(target.versions(), func(v *version) bool { return v.deleted || copied[v.place] != nil })
	for _, v := range ours {
		// It may have been registered here, or deleted there for good.
		if _, shared := wanted[v.Subject]; shared {
			f.warn("%s is not in the origin, and stays live here", v.place)
		}
	}
	f.planDeletes(p, slices.Concat(order, ours), held)

	// A registry without modes takes writes. This also ends an IMPORT that a killed run left behind.
	origin.global.mode = cmp.Or(origin.global.mode, readWriteMode)
	p.planSettings("", origin.global, target.global)
	for _, s := range target.subjects {
		p.planSettings(s.name, wanted[s.name], s.settings)
	}
	if mode := origin.global.mode; mode != readWriteMode {
		f.warn("the registry is in %s mode, as its origin is: PUT /mode changes that", mode)
	}
	return p
}

// planDeletes takes the origin's versions, and after them the live ones that only the target has.
func (f *findings) planDeletes(p *plan, order []*version, held map[place]*version) {
	// Confluent has not always kept a version from being deleted while another refers to it.
	needed := map[place]place{}
	removed := map[place]bool{}
	for _, v := range slices.Backward(order) {
		user, isNeeded := needed[v.place]
		switch here := held[v.place]; {
		case here != nil && here.deleted:
			continue
		case v.deleted && !isNeeded:
			p.remove, p.written[v.Subject], p.emptied[v.Subject], removed[v.place] = append(p.remove, v), true, true, true
			continue
		case v.deleted:
			f.warn("%s is deleted there but live here, since %s refers to it", v.place, user)
		}
		for _, ref := range v.References {
			needed[ref.place] = v.place
		}
	}
	for _, v := range slices.Concat(p.add, slices.Collect(maps.Values(held))) {
		if !removed[v.place] && (held[v.place] == nil || !v.deleted) {
			delete(p.emptied, v.Subject)
		}
	}
}

// planSettings leaves alone what only the target has set.
func (p *plan) planSettings(name string, want, have settings) {
	normalizes := func(c config) bool { return c.Normalize != nil && *c.Normalize }
	if want.Level != "" && want.Level != have.Level || want.Normalize != nil && (have.Normalize == nil || normalizes(want.config) != normalizes(have.config)) {
		p.configs[name], p.written[name] = want.config, true
	}
	p.modesBefore[name], p.modesAfter[name] = have.mode, cmp.Or(want.mode, have.mode)
}
