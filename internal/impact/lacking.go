package impact

import (
	"cmp"
	"fmt"
	"strings"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/suggest"
)

// maxHints bounds the searches for a like name, each of which reads every path.
const maxHints = 100

// firstVersion judges the fields that were declared before their source had a
// version. Nothing could check them then, and no change will touch one that it lacks.
type firstVersion struct {
	paths     []string
	spellings map[string]string
	// judged has nil for a path that the version has.
	judged map[string]*finding
	hints  int
}

func newFirstVersion(t *schema.Type) *firstVersion {
	v := &firstVersion{spellings: map[string]string{}, judged: map[string]*finding{"": nil}}
	for _, p := range unshare(t).Paths() {
		v.paths, v.judged[p.Path] = append(v.paths, p.Path), nil
		for _, spelling := range Spellings(p) {
			v.spellings[spelling] = cmp.Or(v.spellings[spelling], p.Path)
		}
	}
	return v
}

// appendLacking adds the findings of one severity on the fields that the version lacks.
func (v *firstVersion) appendLacking(found []*finding, severity Severity, fields []string) []*finding {
	for _, declared := range fields {
		path := FieldOf(declared)
		f, known := v.judged[path]
		if !known {
			f = v.lacks(path)
			v.judged[path] = f
		}
		if f != nil && f.severity == severity {
			found = append(found, f)
		}
	}
	return found
}

func (v *firstVersion) lacks(path string) *finding {
	// No alarm, since a job that lineage declared is respelled by its next run.
	if spelled := v.spellings[strings.ToLower(path)]; spelled != "" {
		return &finding{
			path: path, severity: Info, namesRename: true,
			reason: fmt.Sprintf("The source spells %s as %s.", path, spelled),
			advice: fmt.Sprintf("Declare it as %s, or its changes go unreported.", spelled),
		}
	}
	hint := ""
	if v.hints++; v.hints <= maxHints {
		hint = suggest.Hint(path, v.paths)
	}
	return &finding{
		path: path, severity: Breaks,
		reason: "The source has no field " + path + cmp.Or(hint, "."),
		advice: "Correct the declaration, or ask the source's owner for the field.",
	}
}
