package vault

import (
	"slices"
	"sync"
)

// job is a load, with the vault's tables that it fills and that its view reads.
type job struct {
	writes, reads []string
	run           func()
}

// inDependencyOrder moves each job behind those that fill what it reads, and
// otherwise keeps the given order. A cycle is cut where it is first entered.
func inDependencyOrder(jobs []*job) []*job {
	writers := map[string][]*job{}
	for _, j := range jobs {
		for _, table := range j.writes {
			writers[table] = append(writers[table], j)
		}
	}
	ordered, seen := make([]*job, 0, len(jobs)), map[*job]bool{}
	var visit func(j *job)
	visit = func(j *job) {
		if seen[j] {
			return
		}
		seen[j] = true
		for _, table := range j.reads {
			for _, writer := range writers[table] {
				visit(writer)
			}
		}
		ordered = append(ordered, j)
	}
	for _, j := range jobs {
		visit(j)
	}
	return ordered
}

// runJobs runs up to limit jobs at once. Jobs with a table in common would only
// wait for each other's locks, in an order left to chance, so they run in turn.
func runJobs(jobs []*job, limit int) {
	var running sync.WaitGroup
	slots, last := make(chan struct{}, limit), map[string]chan struct{}{}
	for _, j := range inDependencyOrder(jobs) {
		var earlier []chan struct{}
		done := make(chan struct{})
		for _, table := range slices.Concat(j.writes, j.reads) {
			if before := last[table]; before != nil && before != done {
				earlier = append(earlier, before)
			}
			last[table] = done
		}
		running.Go(func() {
			defer close(done)
			for _, before := range earlier {
				<-before
			}
			slots <- struct{}{}
			j.run()
			<-slots
		})
	}
	running.Wait()
}
