package compat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"schemaregistry/internal/schema"
)

// Level says which versions a new schema is checked against, and in which direction.
type Level string

// The levels. Backward means that the new schema reads old data, forward that
// old schemas read the new data.
const (
	Backward           Level = "BACKWARD"
	BackwardTransitive Level = "BACKWARD_TRANSITIVE"
	Forward            Level = "FORWARD"
	ForwardTransitive  Level = "FORWARD_TRANSITIVE"
	Full               Level = "FULL"
	FullTransitive     Level = "FULL_TRANSITIVE"
	None               Level = "NONE"
)

var levels = []Level{Backward, BackwardTransitive, Forward, ForwardTransitive, Full, FullTransitive, None}

// LevelError reports a name that is no level.
type LevelError struct{ Name string }

func (e *LevelError) Error() string {
	return fmt.Sprintf("%.40q is no compatibility level: use BACKWARD, FORWARD or FULL, each also with _TRANSITIVE, or NONE", e.Name)
}

// ParseLevel reads a level's name in any case. Its error is a *LevelError.
func ParseLevel(name string) (Level, error) {
	if level := Level(strings.ToUpper(name)); slices.Contains(levels, level) {
		return level, nil
	}
	return "", &LevelError{name}
}

// Transitive reports whether the level looks at every version, not just the latest.
func (l Level) Transitive() bool { return strings.HasSuffix(string(l), "_TRANSITIVE") }

func (l Level) backward() bool { return l != Forward && l != ForwardTransitive }

func (l Level) forward() bool { return !l.backward() || l == Full || l == FullTransitive }

// Version is a numbered schema of a source.
type Version struct {
	Number int
	Schema *schema.Type
}

// CheckLevel checks a candidate against a source's live versions, oldest first; a
// level that is not transitive needs only the last. A fault is listed once, for
// the newest version that has it, and its fix is an edit to the candidate. With
// strict, a change of meaning is a problem.
//
// None finds nothing incompatible, but still reports the changes of meaning from
// the latest version.
func CheckLevel(level Level, strict bool, candidate *schema.Type, history []Version) Result {
	if !level.Transitive() && len(history) > 1 {
		history = history[len(history)-1:]
	}
	var c checker
	var all findings
	for _, v := range slices.Backward(history) {
		if level.backward() {
			all.add(c.run(candidate, v.Schema), v.Number, false)
		}
		if level.forward() {
			all.add(c.run(v.Schema, candidate), v.Number, true)
		}
	}
	var result Result
	for _, f := range all.list {
		if level != None || f.code.isWarning() {
			result.add(f.fault, f.voice(), strict)
		}
	}
	return result
}

// maxFindings bounds a report over many versions. The first check that has
// faults is always listed whole.
const maxFindings = 1000

type directedFault struct {
	fault
	forward bool
}

type finding struct {
	directedFault
	version, earlier int
}

type findings struct {
	list     []*finding
	byFault  map[directedFault]*finding
	problems int
}

func (all *findings) add(faults []fault, version int, forward bool) {
	roomForProblems, roomForWarnings := all.problems < maxFindings, len(all.list)-all.problems < maxFindings
	for _, f := range faults {
		key := directedFault{f, forward}
		if known := all.byFault[key]; known != nil {
			if known.version != version {
				known.earlier++
			}
			continue
		}
		warning := f.code.isWarning()
		if warning && (!roomForWarnings || forward && all.mirrored(f)) || !warning && !roomForProblems {
			continue
		}
		if all.byFault == nil {
			all.byFault = map[directedFault]*finding{}
		}
		found := &finding{directedFault: key, version: version}
		all.list, all.byFault[key] = append(all.list, found), found
		if warning {
			all.byFault[directedFault{fault{code: f.code, path: f.path, reader: f.reader, writer: f.writer}, forward}] = found
		} else {
			all.problems++
		}
	}
}

// mirrored reports whether a forward warning was given already, the other way round.
func (all *findings) mirrored(f fault) bool {
	return all.byFault[directedFault{fault: fault{code: f.code, path: f.path, reader: f.writer, writer: f.reader}}] != nil
}

func (f *finding) voice() voice {
	const candidate = "the new schema"
	old := "version " + strconv.Itoa(f.version)
	v := voice{reader: candidate, writer: old, version: f.version, suffix: " (backward"}
	if f.forward {
		v = voice{reader: old, writer: candidate, version: f.version, suffix: " (forward", editWriter: true}
	}
	switch f.earlier {
	case 0:
		v.suffix += ")"
	case 1:
		v.suffix += "; also 1 earlier version)"
	default:
		v.suffix += fmt.Sprintf("; also %d earlier versions)", f.earlier)
	}
	return v
}
