package registry

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"reflect"
	"slices"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/infer"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/schema"
)

// Observation says how to read a sample, and what it may do to its source.
type Observation struct {
	WriteOptions
	// Name is the file's, for the sample log.
	Name string
	// Read is remembered for the source's later samples.
	Read sample.Options
	// Rows is how many to read; 0 is all.
	Rows           int64
	Renames        []infer.Rename
	Partial, Force bool
}

// Infer profiles a file. It returns a *BusyError while too many others are being read.
func (r *Registry) Infer(ctx context.Context, file io.Reader, options sample.Options, rows int64) (*infer.Profile, error) {
	select {
	case r.inferences <- struct{}{}:
		defer func() { <-r.inferences }()
	default:
		return nil, &BusyError{Limit: cap(r.inferences)}
	}
	return infer.Read(ctx, file, infer.ReadOptions{Options: options, Limits: r.config.SampleLimits, Rows: rows})
}

// Observe reads a file against the source's latest version, and registers the
// next one if the file calls for it. No lock is held while the file is read.
func (r *Registry) Observe(ctx context.Context, source string, file io.Reader, o Observation) (*Outcome, *infer.Profile, error) {
	if err := errors.Join(admitWrite(ctx, source, o.WriteOptions), checkText("name", o.Name), o.Read.Validate()); err != nil {
		return nil, nil, err
	}
	remembered, err := r.readOptions(ctx, source, o.MustExist)
	if err != nil {
		return nil, nil, err
	}
	digest := &digester{Hash: sha256.New()}
	profile, err := r.Infer(ctx, io.TeeReader(file, digest), o.Read.Over(remembered), o.Rows)
	if err != nil {
		return nil, nil, err
	}
	// A reader that stops early must not leave the log with the hash of a part.
	if _, err := io.Copy(digest, io.LimitReader(file, r.config.SampleLimits.MaxBytes)); err != nil {
		return nil, nil, fmt.Errorf("read the sample: %w", err)
	}
	entry := Sample{Name: o.Name, SHA256: hex.EncodeToString(digest.Sum(nil)), Bytes: digest.bytes, Rows: profile.Rows, Partial: o.Partial}
	outcome, err := r.writeVersion(ctx, Target{Source: source}, o.WriteOptions, func(w *write) (*Outcome, error) {
		outcome, err := w.merge(profile, o)
		if err != nil {
			return nil, err
		}
		w.logSample(entry, outcome)
		return outcome, w.remember(o.Read)
	})
	return outcome, profile, err
}

type digester struct {
	hash.Hash
	bytes int64
}

func (d *digester) Write(p []byte) (int, error) {
	d.bytes += int64(len(p))
	return d.Hash.Write(p)
}

func (r *Registry) readOptions(ctx context.Context, source string, mustExist bool) (sample.Options, error) {
	found, err := r.store.Sources(ctx, SourceQuery{Name: source, Deleted: true})
	switch {
	case err != nil:
		return sample.Options{}, err
	case mustExist && (len(found) == 0 || found[0].Deleted):
		return sample.Options{}, r.sourceNotFound(ctx, source)
	case len(found) == 0:
		return sample.Options{}, nil
	}
	return found[0].ReadOptions, nil
}

// remember keeps a sample's options for the later ones.
func (w *write) remember(given sample.Options) error {
	options := given.Over(w.Source.ReadOptions)
	if reflect.DeepEqual(options, sample.Options{}.Over(w.Source.ReadOptions)) {
		return nil
	}
	if w.Source.ReadOptions = options; w.mutation.Entry != nil {
		return nil
	}
	return w.log(SourceUpdated, Details{})
}

func (w *write) merge(profile *infer.Profile, o Observation) (*Outcome, error) {
	outcome, err := w.follow(func(latest *schema.Type, observed []infer.Observed) (infer.Result, error) {
		return infer.Merge(latest, profile, infer.MergeOptions{
			Source: w.Source.Name, Evolution: w.Source.Evolution, Observed: observed,
			Partial: o.Partial, Force: o.Force, Renames: o.Renames,
		})
	})
	if err != nil {
		return nil, err
	}
	outcome.Warnings = append(slices.Clone(profile.Warnings), outcome.Warnings...)
	return outcome, nil
}

// ConfirmRename says that the absent field from is now called to, or, if to is
// empty, that it is gone for good.
func (r *Registry) ConfirmRename(ctx context.Context, source, from, to string, o WriteOptions) (*Outcome, error) {
	if err := admitWrite(ctx, source, o); err != nil {
		return nil, err
	}
	o.MustExist = true
	return r.writeVersion(ctx, Target{Source: source}, o, func(w *write) (*Outcome, error) {
		if w.Latest == nil {
			return nil, &VersionNotFoundError{Source: source, Version: Latest}
		}
		return w.follow(func(latest *schema.Type, observed []infer.Observed) (infer.Result, error) {
			return infer.ConfirmRename(latest, observed, from, to)
		})
	})
}

// follow stores what step makes of the latest schema and the observed fields:
// a new version, absences that start or end, or nothing worth an event.
func (w *write) follow(step func(*schema.Type, []infer.Observed) (infer.Result, error)) (*Outcome, error) {
	if err := w.needReadWrite(); err != nil {
		return nil, err
	}
	latest, err := w.latestTree()
	if err != nil {
		return nil, err
	}
	observed, err := w.observed()
	if err != nil {
		return nil, err
	}
	result, err := step(latest, slices.Clone(observed))
	if err != nil {
		return nil, err
	}
	w.saveObserved(observed, result.Observed)
	w.saveSource()

	var outcome *Outcome
	if result.Schema == latest {
		outcome, err = w.keepLatest(latest, result.Absences)
	} else {
		outcome, err = w.evolveTo(result)
	}
	if err != nil {
		return nil, err
	}
	// Where both warn of one field, the merge knows the row and the value.
	said := map[[2]string]bool{}
	for _, warning := range result.Warnings {
		said[[2]string{warning.Code, warning.Path}] = true
	}
	checked := slices.DeleteFunc(outcome.Warnings, func(w infer.Warning) bool { return said[[2]string{w.Code, w.Path}] })
	outcome.Warnings = slices.Concat(result.Warnings, checked)
	return outcome, nil
}

func (w *write) keepLatest(latest *schema.Type, absences []compat.Change) (*Outcome, error) {
	outcome, err := w.existing(*w.Latest)
	if err != nil || len(absences) == 0 {
		return outcome, err
	}
	if outcome.Effect, err = w.effect(latest, absences); err != nil {
		return nil, err
	}
	return outcome, w.log(SourceObserved, Details{Version: w.Latest.Number, Effect: outcome.Effect})
}

func (w *write) evolveTo(result infer.Result) (*Outcome, error) {
	// Parsed afresh, since a schema may grow past the limits one sample at a time.
	c, err := parseCandidate(result.Schema.JSON(), nil, schema.Options{Limits: w.registry.config.SchemaLimits})
	if err != nil {
		return nil, fmt.Errorf("the schema that this sample calls for: %w", err)
	}
	outcome, err := w.evolve(c, result.Absences, result.Observed)
	if refused, ok := errors.AsType[*IncompatibleError](err); ok {
		nameCauses(refused.Problems, result.Causes)
	}
	return outcome, err
}

// nameCauses adds to each problem the row and the value that called for the change.
func nameCauses(problems []compat.Problem, causes []infer.Cause) {
	byPath := map[string]infer.Cause{}
	for _, cause := range causes {
		byPath[cause.Path] = cause
	}
	for i, p := range problems {
		if cause, ok := byPath[p.Path]; ok && cause.Line > 0 {
			problems[i].Message += fmt.Sprintf(" (line %d has %q)", cause.Line, cause.Value)
		}
	}
}
