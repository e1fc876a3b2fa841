package lineage

import (
	"cmp"
	"slices"

	"schemaregistry/internal/impact"
)

// Consumer is what the event declares, given the source that each dataset
// stands for. Datasets that stand for one source make one read.
func (j Job) Consumer(source func(Dataset) string) impact.Consumer {
	c := impact.Consumer{Name: j.Name, Kind: j.Kind, Owner: j.Owner}
	unknown := map[string]bool{}
	for _, input := range j.Inputs {
		name := source(input.Dataset)
		unknown[name] = unknown[name] || input.Fields == nil
		c.Reads = append(c.Reads, impact.Read{Source: name, Fields: input.Fields})
	}
	c.Reads = mergeReads(c.Reads)
	for i, read := range c.Reads {
		if unknown[read.Source] {
			c.Reads[i].Fields = nil
		}
	}
	for _, output := range j.Outputs {
		c.Writes = append(c.Writes, source(output))
	}
	c.Writes = sortedSet(c.Writes)
	return c
}

// Accumulate joins what two events of one run declare: all their reads and
// writes, with known fields winning over unknown ones. The later owner and
// kind win unless the event gave none.
//
// A new run must not replace the consumer at once, or a bare START would wipe
// the fields learnt from the last COMPLETE. Nor may it accumulate for ever, or
// a field that the job has dropped would still raise alarms. So it accumulates
// until it completes, and then its own events stand alone: see Advance.
func Accumulate(earlier, later impact.Consumer) impact.Consumer {
	joined := impact.Consumer{
		Name:   later.Name,
		Kind:   cmp.Or(later.Kind, earlier.Kind),
		Owner:  cmp.Or(later.Owner, earlier.Owner),
		Reads:  mergeReads(slices.Concat(earlier.Reads, later.Reads)),
		Writes: sortedSet(slices.Concat(earlier.Writes, later.Writes)),
	}
	if later.Kind == defaultKind {
		joined.Kind = cmp.Or(earlier.Kind, defaultKind)
	}
	return joined
}

// Run is what the events of a job's latest run have declared so far. Its JSON
// form is stored beside the consumer.
type Run struct {
	ID     string        `json:"id,omitempty"`
	Reads  []impact.Read `json:"reads,omitempty"`
	Writes []string      `json:"writes,omitempty"`
}

// Advance applies an event to the stored consumer and its run, both zero for a
// new job. declared is what Job.Consumer returned.
//
// The consumer only grows while a run is under way, or if it fails. When the
// run completes, its reads replace the consumer's, and so do its writes; a run
// that named no inputs, or no outputs, leaves that half alone.
func (j Job) Advance(stored impact.Consumer, run Run, declared impact.Consumer) (impact.Consumer, Run) {
	if j.RunID == "" || j.RunID != run.ID {
		run = Run{}
	}
	own := Accumulate(impact.Consumer{Reads: run.Reads, Writes: run.Writes}, declared)
	next := Accumulate(stored, declared)
	if j.Complete && len(own.Reads) > 0 {
		next.Reads = own.Reads
	}
	if j.Complete && len(own.Writes) > 0 {
		next.Writes = own.Writes
	}
	return next, Run{ID: j.RunID, Reads: own.Reads, Writes: own.Writes}
}

// mergeReads makes one read of each source and version, sorted, with all the
// fields named for it. It reorders reads, and shares no memory with them.
func mergeReads(reads []impact.Read) []impact.Read {
	order := func(a, b impact.Read) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Version, b.Version))
	}
	slices.SortFunc(reads, order)
	var merged []impact.Read
	for i, read := range reads {
		if i == 0 || order(reads[i-1], read) != 0 {
			merged = append(merged, impact.Read{Source: read.Source, Version: read.Version})
		}
		last := &merged[len(merged)-1]
		last.Fields = append(last.Fields, read.Fields...)
	}
	for i := range merged {
		merged[i].Fields = sortedSet(merged[i].Fields)
	}
	return merged
}
