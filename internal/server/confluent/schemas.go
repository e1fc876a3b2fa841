package confluent

import (
	"io"
	"net/http"
	"slices"

	"schemaregistry/internal/registry"
	"schemaregistry/internal/wire"
)

// getSchema ignores the subject that clients name: an id means one schema in all of them.
func (f face) getSchema(as form) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, err := idOf(r)
		if err != nil {
			return err
		}
		if flag(r, "fetchMaxId") || flag(r, "purged") || wantsResolved(r) {
			d, err := f.schemaWithOptions(r, id)
			if err != nil {
				return err
			}
			return as.write(w, r, d)
		}
		reply, err := f.registry.SchemaReply(r.Context(), string(as), id, func(s *registry.Schema) (*registry.Reply, error) {
			return as.render(schemaDocument(s))
		})
		return send(w, r, reply, err)
	}
}

func (f face) schemaWithOptions(r *http.Request, id int) (document, error) {
	find := f.registry.SchemaByID
	if flag(r, "purged") {
		find = f.registry.HolderOfID
	}
	s, err := find(r.Context(), id)
	if err != nil {
		return document{}, err
	}
	d := schemaDocument(s)
	if wantsResolved(r) {
		filled, err := f.registry.WithSchemas(r.Context(), []registry.Version{{SchemaID: id}})
		if err != nil {
			return document{}, err
		}
		d.Schema = string(filled[0].Standalone)
	}
	if flag(r, "fetchMaxId") {
		d.MaxID, err = f.registry.MaxSchemaID(r.Context())
	}
	return d, err
}

func (f face) versionsOfID(r *http.Request) ([]registry.Version, error) {
	id, err := idOf(r)
	if err != nil {
		return nil, err
	}
	if _, err := f.registry.SchemaByID(r.Context(), id); err != nil {
		return nil, err
	}
	return f.registry.FindVersions(r.Context(), registry.VersionQuery{SchemaID: id, Deleted: flag(r, "deleted")})
}

func (f face) listSubjectsOfID(w http.ResponseWriter, r *http.Request) error {
	versions, err := f.versionsOfID(r)
	if err != nil {
		return err
	}
	return writePage(w, r, slices.Compact(wire.Each(versions, sourceOf)))
}

func (f face) listVersionsOfID(w http.ResponseWriter, r *http.Request) error {
	type place struct {
		Subject string `json:"subject"`
		Version int    `json:"version"`
	}
	versions, err := f.versionsOfID(r)
	if err != nil {
		return err
	}
	return writePage(w, r, wire.Each(versions, func(v registry.Version) place { return place{v.Source, v.Number} }))
}

// listSchemas streams, since its reply may hold every schema of the registry.
func (f face) listSchemas(w http.ResponseWriter, r *http.Request) error {
	const readAtOnce = 32
	versions, err := f.registry.FindVersions(r.Context(), registry.VersionQuery{
		Prefix: subjectPrefix(r), Deleted: flag(r, "deleted"), Newest: flag(r, "latestOnly"),
	})
	if err == nil {
		versions, err = page(r, versions)
	}
	if err != nil {
		return err
	}
	if len(versions) == 0 {
		return writeJSON(w, []document{})
	}
	w.Header().Set("Content-Type", contentType)
	opening := byte('[')
	for chunk := range slices.Chunk(versions, readAtOnce) {
		if chunk, err = f.registry.WithSchemas(r.Context(), chunk); err != nil {
			return err
		}
		array, err := encode(wire.Each(chunk, versionDocument))
		if err != nil {
			return err
		}
		array[0], opening = opening, ','
		if _, err := w.Write(array[:len(array)-1]); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, "]")
	return err
}
