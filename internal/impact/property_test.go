package impact_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/impact"
	"schemaregistry/internal/schema"
)

// model is a schema that the oracle can judge without package compat: the type
// of each leaf that it has, "?" marking an optional one.
type model map[string]string

var (
	leaves    = []string{"a", "ab", "n.a", "n.b", "items[].a"}
	leafTypes = []string{"", "int", "long", "string", "int?", "long?"}
	declared  = append([]string{"n", "items", "items[]"}, leaves...)
)

func (m model) mutated(r *rand.Rand, edits int) model {
	next := maps.Clone(m)
	for range edits {
		next[pick(r, leaves)] = pick(r, leafTypes)
	}
	return next
}

func (m model) text() string {
	fields := map[string][]string{}
	for _, path := range leaves {
		cut := strings.IndexByte(path, '.') + 1
		parent, name := path[:cut], path[cut:]
		if base, nullable := strings.CutSuffix(m[path], "?"); nullable {
			fields[parent] = append(fields[parent], optional(name, base))
		} else if base != "" {
			fields[parent] = append(fields[parent], field(name, base))
		}
	}
	return row(append(fields[""], field("n", record("N", fields["n."]...)), field("items", arrayOf(record("I", fields["items[]."]...))))...)
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func some(r *rand.Rand, from []string, most int) (picked []string) {
	for range r.IntN(most + 1) {
		picked = append(picked, pick(r, from))
	}
	return picked
}

type world struct {
	from, to  model
	pinned    map[int]model
	absent    []string
	consumers []impact.Consumer
}

func randomWorld(r *rand.Rand) world {
	first := model{}.mutated(r, 10)
	w := world{from: first.mutated(r, 2)}
	w.to, w.pinned = w.from.mutated(r, r.IntN(4)), map[int]model{1: first, 2: w.from}
	w.absent = slices.DeleteFunc(some(r, leaves, 1), func(path string) bool { return w.to[path] == "" })
	sources := []string{"sales", "s1", "s2", "s3", "s4", "s5"}
	for _, i := range r.Perm(10) {
		c := job(fmt.Sprint("c", i), strings.Join(some(r, sources[1:], 2), " "), strings.Join(some(r, sources, 2), " "))
		for range r.IntN(3) {
			c.Reads = append(c.Reads, impact.Read{Source: "sales", Fields: some(r, declared, 2), Version: r.IntN(3)})
		}
		w.consumers = append(w.consumers, c)
	}
	return w
}

func split(leafType string) (base string, nullable bool) { return strings.CutSuffix(leafType, "?") }

// faultsOf lists what a reader's leaf cannot take from a writer's.
func faultsOf(reader, writer string) (faults []string) {
	r, readsNull := split(reader)
	w, writesNull := split(writer)
	if writesNull && !readsNull {
		faults = append(faults, "null")
	}
	if w == "" && !readsNull || w != "" && w != r && (w != "int" || r != "long") {
		faults = append(faults, "type "+w)
	}
	return faults
}

func (w world) judge(version int, path string) impact.Severity {
	from, to, pin := w.from[path], w.to[path], w.pinned[version][path]
	was, wasNullable := split(from)
	is, isNullable := split(to)
	absent := slices.Contains(w.absent, path)
	isNew := func(fault string) bool { return !slices.Contains(faultsOf(pin, from), fault) }
	switch {
	case version == 0 && from != "" && to == "":
		return impact.Breaks
	case version == 0 && (absent || from != "" && (was != is || isNullable && !wasNullable)):
		return impact.WrongResults
	case pin != "" && slices.ContainsFunc(faultsOf(pin, to), isNew):
		return impact.Breaks
	case pin != "" && (absent || from != "" && to == ""):
		return impact.WrongResults
	case from != to && (version == 0 || pin != "" || from == ""):
		return impact.Info
	}
	return ""
}

// outcome is the part of an impact that does not depend on wording or on ties.
type outcome struct {
	Severity impact.Severity
	Fields   []string
	Chain    int
}

func (w world) direct(c impact.Consumer) (o outcome) {
	for _, read := range c.Reads {
		for _, path := range leaves {
			covers := func(f string) bool { return impact.Covers(f, path) }
			if read.Source != "sales" || len(read.Fields) > 0 && !slices.ContainsFunc(read.Fields, covers) {
				continue
			}
			severity := w.judge(read.Version, path)
			if !o.Severity.AtLeast(severity) {
				o = outcome{Severity: severity}
			}
			if severity != "" && severity == o.Severity && !slices.Contains(o.Fields, path) {
				o.Fields = append(o.Fields, path)
			}
		}
	}
	slices.Sort(o.Fields)
	return o
}

func feeds(writer, reader impact.Consumer, source string) bool {
	return slices.Contains(writer.Writes, source) &&
		slices.ContainsFunc(reader.Reads, func(read impact.Read) bool { return read.Source == source })
}

func (w world) oracle() map[string]outcome {
	outcomes := map[string]outcome{}
	for _, c := range w.consumers {
		if o := w.direct(c); o.Severity != "" {
			outcomes[c.Name] = o
		}
	}
	for length := 2; length <= len(w.consumers); length++ {
		before := maps.Clone(outcomes)
		for _, writer := range w.consumers {
			for _, c := range w.consumers {
				linked := slices.ContainsFunc(writer.Writes, func(source string) bool { return feeds(writer, c, source) })
				if linked && before[writer.Name].Severity.AtLeast(impact.Upstream) && !before[c.Name].Severity.AtLeast(impact.Upstream) {
					outcomes[c.Name] = outcome{Severity: impact.Upstream, Chain: length}
				}
			}
		}
	}
	return outcomes
}

func (w world) checkChain(t *testing.T, i impact.Impact) {
	t.Helper()
	named := func(name string) impact.Consumer {
		return w.consumers[slices.IndexFunc(w.consumers, func(c impact.Consumer) bool { return c.Name == name })]
	}
	origin := w.direct(named(i.Chain[0]))
	sound := origin.Severity.AtLeast(impact.WrongResults) && slices.Equal(origin.Fields, i.Fields) && i.Chain[len(i.Via)] == i.Consumer
	for n, source := range i.Via {
		sound = sound && feeds(named(i.Chain[n]), named(i.Chain[n+1]), source)
	}
	if !sound {
		t.Errorf("no such chain: %+v", i)
	}
}

func TestAssessAgreesWithANaiveOracle(t *testing.T) {
	seen := map[impact.Severity]int{}
	for seed := range uint64(3000) {
		w := randomWorld(rand.New(rand.NewPCG(seed, 0)))
		impacts := impact.Assess(impact.Situation{
			Source: "sales", From: parse(t, w.from.text()), To: parse(t, w.to.text()), Absences: absent(w.absent...),
			Pinned: map[int]*schema.Type{1: parse(t, w.pinned[1].text()), 2: parse(t, w.pinned[2].text())},
		}, w.consumers)
		got := map[string]outcome{}
		for n, i := range impacts {
			seen[i.Severity]++
			got[i.Consumer] = outcome{Severity: i.Severity, Fields: i.Fields}
			if i.Severity == impact.Upstream {
				got[i.Consumer] = outcome{Severity: i.Severity, Chain: len(i.Chain)}
				w.checkChain(t, i)
			}
			if previous := impacts[max(n-1, 0)]; !previous.Severity.AtLeast(i.Severity) || previous.Severity == i.Severity && previous.Consumer > i.Consumer {
				t.Errorf("%s is listed after %s", i.Consumer, previous.Consumer)
			}
		}
		if diff := cmp.Diff(w.oracle(), got); diff != "" || t.Failed() {
			t.Fatalf("seed %d: %+v\n(-want +got):\n%s", seed, w, diff)
		}
	}
	if len(seen) != 4 {
		t.Errorf("the cases reached only %v", seen)
	}
}
