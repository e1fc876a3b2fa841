package store

import (
	"context"
	"errors"

	"schemaregistry/internal/registry"
)

// Call is the arguments of one Write.
type Call struct {
	Ctx    context.Context
	Source string
	Decide func(registry.Reader, *registry.State) (*registry.Mutation, error)
}

// ErrToGoAlone marks a write that the queue would run again.
var ErrToGoAlone = errors.New("to go alone")

// WriteTogether makes the calls one group, whatever their timing.
func (s *Store) WriteTogether(calls ...Call) (schemaIDs []int, errs []error) {
	var writes []*write
	for _, c := range calls {
		writes = append(writes, &write{Target: registry.Target{Source: c.Source}, ctx: c.Ctx, decide: c.Decide})
	}
	s.writeTogether(append([]*write(nil), writes...))
	for _, w := range writes {
		if w.retry {
			w.err = ErrToGoAlone
		}
		schemaIDs, errs = append(schemaIDs, w.schemaID), append(errs, w.err)
	}
	return schemaIDs, errs
}
