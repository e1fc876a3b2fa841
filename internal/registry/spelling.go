package registry

import (
	"context"
	"slices"

	"schemaregistry/internal/cache"
	"schemaregistry/internal/schema"
)

// equivalent returns the newest of versions that differs from the candidate
// only in spelling, such as "int" for {"type": "int"}, or nil.
func (r *Registry) equivalent(ctx context.Context, db Reader, c *candidate, versions []Version) (*Version, error) {
	fingerprint := c.tree.Fingerprint()
	wanted, err := schema.Identity(c.tree.JSON())
	if err != nil {
		return nil, err
	}
	if versions, err = r.withSchemas(ctx, db, versions); err != nil {
		return nil, err
	}
	for _, v := range slices.Backward(versions) {
		// A schema with its references written out finds the one that has them, but not the other way round.
		if v.Schema.Fingerprint != fingerprint || len(c.References) > 0 && !sameInAnyOrder(c.References, v.Schema.References) {
			continue
		}
		if meaning, err := r.meaning(ctx, db, v.SchemaID); err != nil || meaning == wanted {
			return &v, err
		}
	}
	return nil, nil
}

func sameInAnyOrder(a, b []Reference) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(ref Reference) bool { return !slices.Contains(b, ref) })
}

// meaning is the identity of a stored schema in its plainest spelling.
func (r *Registry) meaning(ctx context.Context, db Reader, id int) ([32]byte, error) {
	key := cache.Key{Scope: schemaScope, Kind: "meaning", Number: id}
	if sum, ok := cache.Get[[32]byte](r.cache, key); ok {
		return sum, nil
	}
	tree, err := r.tree(ctx, db, id)
	if err != nil {
		return [32]byte{}, err
	}
	sum, err := schema.Identity(tree.JSON())
	if err == nil {
		cache.Put(r.cache, key, sum, len(sum))
	}
	return sum, err
}

// hasHadFieldsOf is false if no version can be tree, however it is spelled.
// That spares most registrations a search.
func (s Source) hasHadFieldsOf(tree *schema.Type) bool {
	before := len(s.FieldTerms)
	s.addFieldTerms(tree)
	return len(s.FieldTerms) == before
}

// normalize gives the candidate its plainest spelling, so that all spellings
// share an id across sources. One with references keeps its own, since the
// plainest would write them out.
func (c *candidate) normalize() (err error) {
	if len(c.References) == 0 {
		c.Text = c.tree.JSON()
		c.SHA256, err = identity(c.Text, nil)
	}
	return err
}
