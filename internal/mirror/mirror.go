// Package mirror copies a registry that speaks Confluent's API into this one,
// with its ids, so that the messages already written still decode.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"schemaregistry/internal/wire"
)

// Options tune a copy.
type Options struct {
	// SkipUnsupported leaves out each subject with a name or a version that this
	// registry cannot hold, and those that refer to one. Otherwise they stop the copy.
	SkipUnsupported bool
}

// Report is what a copy found and did. Its JSON form is what the command prints.
type Report struct {
	// Subjects and Versions count the origin's, soft-deleted ones included and skipped ones not.
	Subjects int `json:"subjects"`
	Versions int `json:"versions"`
	// Added and Deleted count the versions that this run wrote.
	Added    int       `json:"copied"`
	Deleted  int       `json:"deleted"`
	Skipped  []Skipped `json:"skipped"`
	Warnings []string  `json:"warnings"`
}

// Skipped is a subject that was left out, with the first reason found.
type Skipped struct {
	Subject string `json:"subject"`
	Reason  string `json:"reason"`
}

// Copy gives the target the origin's versions, soft deletes and settings. It
// only reads the origin, and skips what the target already has.
//
// All is read and compared first: an *ObstacleError means that nothing was
// written. While it writes, the target is in IMPORT mode, so that no other
// client takes an id. After a failure the target's modes are as they were.
func Copy(ctx context.Context, origin, target Endpoint, o Options) (*Report, error) {
	from, err := newClient(origin)
	if err != nil {
		return nil, err
	}
	to, err := newClient(target)
	if err != nil {
		return nil, err
	}
	p, report, err := prepare(ctx, from, to, o)
	if err != nil {
		return nil, err
	}
	if err := p.run(ctx, to); err != nil {
		return nil, fmt.Errorf("%w\nWhat was copied stays; run the import again to finish it", err)
	}
	return report, nil
}

// read returns what is to be copied of the origin, and its versions in the order of vet.
func (f *findings) read(ctx context.Context, from *client, o Options) (*snapshot, []*version, error) {
	names, err := from.subjects(ctx)
	if err != nil {
		return nil, nil, err
	}
	if f.vetNames(names); o.SkipUnsupported {
		unfit := f.skipUnfit()
		names = slices.DeleteFunc(names, func(name string) bool { return unfit[name] != "" })
	}
	if err := f.err(); err != nil {
		return nil, nil, err
	}
	origin, err := from.snapshot(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	// Again after each skip, which takes away what other subjects may refer to.
	for {
		order := f.vet(origin)
		if !o.SkipUnsupported || len(f.unfit) == 0 {
			return origin, order, nil
		}
		unfit := f.skipUnfit()
		origin.subjects = slices.DeleteFunc(origin.subjects, func(s *subject) bool { return unfit[s.name] != "" })
	}
}

func prepare(ctx context.Context, from, to *client, o Options) (*plan, *Report, error) {
	var f findings
	origin, order, err := f.read(ctx, from, o)
	if err != nil {
		return nil, nil, err
	}
	names := wire.Each(origin.subjects, func(s *subject) string { return s.name })
	// The target's other subjects matter too: they may refer to the origin's, or have a mode that takes writes.
	ours, err := to.subjects(ctx)
	if err != nil {
		return nil, nil, err
	}
	target, err := to.snapshot(ctx, slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, ours)))))
	if err != nil {
		return nil, nil, err
	}
	p := f.plan(origin, target, order)
	if err := f.vetIDs(ctx, to, p.add); err != nil {
		return nil, nil, err
	}
	return p, &Report{
		Subjects: len(names), Versions: len(order), Added: len(p.add), Deleted: len(p.remove), Skipped: f.skipped, Warnings: f.warnings,
	}, f.err()
}

func (p *plan) run(ctx context.Context, to *client) error {
	m := modes{to: to, now: maps.Clone(p.modesBefore)}
	err := m.set(ctx, p.modesDuring())
	if err == nil {
		err = p.write(ctx, to)
	}
	if err == nil {
		err = m.set(ctx, p.modesAfter)
	}
	if err == nil {
		return nil
	}
	// Also after an interrupt, which must not leave the registry closed to its clients.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Minute)
	defer cancel()
	if stuck := m.set(ctx, p.modesBefore); stuck != nil {
		return errors.Join(err, fmt.Errorf("the registry may still be in IMPORT mode: %w", stuck))
	}
	return err
}

// modesDuring covers the registry, and each subject whose own mode would
// refuse the copy's writes or take another client's.
func (p *plan) modesDuring() map[string]string {
	if len(p.written) == 0 {
		return nil
	}
	during := map[string]string{"": importMode}
	for name, mode := range p.modesBefore {
		if mode == readWriteMode || mode != "" && p.written[name] {
			during[name] = importMode
		}
	}
	return during
}

func (p *plan) write(ctx context.Context, to *client) error {
	for _, v := range p.add {
		body := version{place: v.place, ID: v.ID, References: v.References, Schema: v.Schema}
		if err := to.call(ctx, http.MethodPost, subjectPath(v.Subject)+"/versions", body, nil); err != nil {
			return fmt.Errorf("import %s: %w", v.place, err)
		}
	}
	left := map[string]int{}
	for _, v := range p.remove {
		left[v.Subject]++
	}
	for _, v := range p.remove {
		path := v.path()
		// The source goes with its last version, as the subject did.
		if left[v.Subject]--; left[v.Subject] == 0 && p.emptied[v.Subject] {
			path = subjectPath(v.Subject)
		}
		if err := to.call(ctx, http.MethodDelete, path, nil, nil); err != nil {
			return fmt.Errorf("delete %s: %w", v.place, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.configs)) {
		if err := to.call(ctx, http.MethodPut, settingPath("config", name), p.configs[name], nil); err != nil {
			return fmt.Errorf("configure %s: %w", scope(name), err)
		}
	}
	return nil
}

// modes tracks the target's modes, so that only those that differ are written.
type modes struct {
	to  *client
	now map[string]string
}

// set writes the registry's mode last, so that it opens only when the subjects are ready.
func (m modes) set(ctx context.Context, wanted map[string]string) error {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(wanted))) {
		before, mode := m.now[name], wanted[name]
		if before == mode {
			continue
		}
		var err error
		if mode != "" {
			err = m.to.call(ctx, http.MethodPut, settingPath("mode", name)+"?force=true", modeBody{mode}, nil)
		} else if err = m.to.call(ctx, http.MethodDelete, settingPath("mode", name), nil, nil); isNotFound(err) {
			err = nil
		}
		if err != nil {
			// Unless it was refused, the request may have gone through.
			if refused, ok := errors.AsType[*ReplyError](err); !ok || refused.Status >= http.StatusInternalServerError {
				m.now[name] = "unknown"
			}
			return fmt.Errorf("set the mode of %s: %w", scope(name), err)
		}
		m.now[name] = mode
	}
	return nil
}
