package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// finding is what a change means for whoever reads one path.
type finding struct {
	path           string
	severity       Severity
	reason, advice string
	namesRename    bool
}

func byPath(a, b *finding) int    { return cmp.Compare(a.path, b.path) }
func samePath(a, b *finding) bool { return a.path == b.path }

// maxTold is how many findings a reason spells out.
const maxTold = 3

// summarize makes one impact of findings that share a severity. It reorders them.
func summarize(found []*finding) Impact {
	slices.SortStableFunc(found, byPath)
	found = slices.CompactFunc(found, samePath)
	cut := len(found) > MaxFields
	found = found[:min(len(found), MaxFields)]

	impact := Impact{Severity: found[0].severity, Fields: make([]string, 0, len(found))}
	for _, f := range found {
		if f.path != "" {
			impact.Fields = append(impact.Fields, f.path)
		}
	}
	var reasons, advice []string
	for _, f := range worthTelling(found) {
		reasons = append(reasons, f.reason)
		if !slices.Contains(advice, f.advice) {
			advice = append(advice, f.advice)
		}
	}
	switch rest := len(found) - len(reasons); {
	case cut:
		reasons = append(reasons, fmt.Sprintf("Over %d fields changed in all.", MaxFields))
	case rest > 0:
		reasons = append(reasons, fmt.Sprintf("%d fields changed in all.", len(found)))
	}
	impact.Reason, impact.Advice = strings.Join(reasons, " "), strings.Join(advice, " ")
	return impact
}

// worthTelling puts renames first, since they come with their remedy.
func worthTelling(found []*finding) []*finding {
	told := make([]*finding, 0, maxTold)
	for _, renames := range []bool{true, false} {
		for _, f := range found {
			if f.namesRename == renames && len(told) < maxTold {
				told = append(told, f)
			}
		}
	}
	return told
}
