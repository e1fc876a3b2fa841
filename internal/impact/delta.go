package impact

import (
	"slices"
	"strings"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/schema"
)

// delta is what changed in a source that still exists, whoever reads it.
type delta struct {
	from, to *schema.Type
	// changes has the absences first: where a field is also made optional, its
	// absence is what needs telling.
	changes []compat.Change
	// These lead from an old path to the new one.
	renamed, likelyRenamed map[string]string
}

func newDelta(s Situation) *delta {
	d := &delta{from: s.From, to: s.To, changes: s.Absences, renamed: map[string]string{}}
	if s.From != s.To {
		d.changes = slices.Concat(s.Absences, compat.Diff(s.From, unshare(s.To)))
	}
	d.likelyRenamed = replacements(d.changes, s.From, s.To)
	for _, c := range d.changes {
		if c.Kind == compat.Renamed {
			d.renamed[formerPath(c)] = c.Path
		} else if c.LikelyRenamedTo != "" {
			d.likelyRenamed[c.Path] = c.LikelyRenamedTo
		}
	}
	return d
}

func formerPath(renamed compat.Change) string {
	return strings.TrimSuffix(renamed.Path, renamed.To) + renamed.From
}

// withoutNull turns the description of an optional type into that of the type.
func withoutNull(description string) string {
	return strings.TrimSuffix(strings.TrimPrefix(description, "null | "), " | null")
}

// gone describes a path that the new version lacks, and names its successor if any.
func (d *delta) gone(path string) (f *finding, successor string) {
	f = &finding{path: path, severity: Breaks, namesRename: true}
	if successor = d.renamed[path]; successor != "" {
		f.reason = path + " was renamed to " + successor + "."
		f.advice = "Read " + successor + " instead."
	} else if successor = d.likelyRenamed[path]; successor != "" {
		f.reason = path + " was removed, and " + successor + " is likely its new name."
		f.advice = "If " + successor + " is the same field, read it instead."
	} else {
		f.reason = path + " was removed."
		f.advice = "Stop reading what was removed, or ask the source's owner to restore it."
		f.namesRename = false
	}
	return f, successor
}
