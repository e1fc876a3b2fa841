package store

import (
	"context"

	"schemaregistry/internal/registry"
)

// Call is the arguments of one Write.
type Call struct {
	Ctx    context.Context
	Source string
	Decide func(registry.Reader, *registry.State) (*registry.Mutation, error)
}

// WriteTogether makes the calls one group, whatever their timing.
func (s *Store) WriteTogether(calls ...Call) (schemaIDs []int, errs []error) {
	var writes []*write
	for _, c := range calls {
		writes = append(writes, &write{Target: registry.Target{Source: c.Source}, ctx: c.Ctx, decide: c.Decide, err: errAbandoned})
	}
	s.writeTogether(append([]*write(nil), writes...))
	for _, w := range writes {
		schemaIDs, errs = append(schemaIDs, w.schemaID), append(errs, w.err)
	}
	return schemaIDs, errs
}
