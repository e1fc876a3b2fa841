package registry

import (
	"slices"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/infer"
	"schemaregistry/internal/schema"
)

// observed returns what the source remembers of its samples' fields.
func (w *write) observed() ([]infer.Observed, error) {
	if !w.HasObserved {
		return nil, nil
	}
	return w.db.Observed(w.ctx, w.Source.Name)
}

// saveObserved stores the rows that differ, which on most days is none.
func (w *write) saveObserved(before, after []infer.Observed) {
	stale := make(map[string]infer.Observed, len(before))
	for _, field := range before {
		stale[field.Path] = field
	}
	for _, field := range after {
		if old, ok := stale[field.Path]; !ok || old != field {
			w.mutation.Observed = append(w.mutation.Observed, field)
		}
		delete(stale, field.Path)
	}
	for path := range stale {
		w.mutation.Forgotten = append(w.mutation.Forgotten, path)
	}
}

// keepObserved forgets the fields that a new latest schema, nil for none, does
// not have, and returns the rest.
func (w *write) keepObserved(latest *schema.Type) ([]infer.Observed, error) {
	before, err := w.observed()
	if err != nil || len(before) == 0 {
		return nil, err
	}
	var has map[string]bool
	if latest != nil {
		has = pathSet(latest)
	}
	kept := slices.DeleteFunc(slices.Clone(before), func(field infer.Observed) bool { return !has[fieldOf(field.Path)] })
	for i := range kept {
		if !has[kept[i].LikelyRenamedTo] {
			kept[i].LikelyRenamedTo = ""
		}
	}
	w.saveObserved(before, kept)
	return kept, nil
}

// absent lists the fields that are absent and still expected.
func absent(observed []infer.Observed) (changes []compat.Change) {
	for _, field := range observed {
		if field.Absent && !field.Gone {
			changes = append(changes, compat.Change{Kind: compat.Absent, Path: field.Path, LikelyRenamedTo: field.LikelyRenamedTo})
		}
	}
	return changes
}

// gone lists the fields that were declared gone for good. The schema keeps
// them, for the old data, but to a consumer they are removed.
func gone(observed []infer.Observed) (changes []compat.Change) {
	for _, field := range observed {
		if field.Gone {
			changes = append(changes, compat.Change{Kind: compat.Removed, Path: field.Path})
		}
	}
	return changes
}

// without returns the changes to paths that none of known has.
func without(changes, known []compat.Change) []compat.Change {
	paths := map[string]bool{}
	for _, change := range known {
		paths[change.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c compat.Change) bool { return paths[c.Path] })
}
