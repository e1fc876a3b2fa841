package confluent

import (
	"net/http"
	"slices"

	"schemaregistry/internal/registry"
	"schemaregistry/internal/wire"
)

func (f face) listSubjects(w http.ResponseWriter, r *http.Request) error {
	deletedOnly := flag(r, "deletedOnly")
	newest, err := f.registry.FindVersions(r.Context(), registry.VersionQuery{
		Prefix: subjectPrefix(r), Newest: true, Deleted: deletedOnly || flag(r, "deleted"),
	})
	if err != nil {
		return err
	}
	if deletedOnly {
		newest = slices.DeleteFunc(newest, isLive)
	}
	return writePage(w, r, wire.Each(newest, sourceOf))
}

func isLive(v registry.Version) bool { return !v.Deleted }

func sourceOf(v registry.Version) string { return v.Source }

func (f face) register(w http.ResponseWriter, r *http.Request) error {
	subject := subjectOf(r)
	if err := needDefaultContext(subject); err != nil {
		return err
	}
	body, err := f.readProposal(r)
	if err != nil {
		return err
	}
	p := body.toRegistry()
	p.Normalize = flag(r, "normalize")
	var outcome *registry.Outcome
	if number := max(body.Version, 0); body.ID > 0 {
		outcome, err = f.registry.Adopt(r.Context(), subject, p, body.ID, number)
	} else {
		// Any version asked for, -1 too, is one that no older version can stand in for.
		outcome, err = f.registry.Register(r.Context(), subject, p, registry.WriteOptions{ForceNew: body.Version != 0, Number: number})
	}
	if err != nil {
		return err
	}
	d := versionDocument(outcome.Version)
	d.Subject = ""
	return writeJSON(w, d)
}

func (f face) lookUp(w http.ResponseWriter, r *http.Request) error {
	body, err := f.readProposal(r)
	if err != nil {
		return err
	}
	v, err := f.registry.Lookup(r.Context(), subjectOf(r), body.toRegistry(), flag(r, "deleted"))
	if err != nil {
		return err
	}
	if v.Deleted {
		return writeJSON(w, versionDocument(v))
	}
	return f.sendVersion(w, r, wrapped, v.Source, registry.VersionRef(v.Number))
}

func (f face) deleteSubject(w http.ResponseWriter, r *http.Request) error {
	subject, permanent := subjectOf(r), flag(r, "permanent")
	// A source may be there without a live version, and a subject may not.
	if err := f.registry.Sync(r.Context()); err != nil {
		return err
	}
	versions, err := f.versions(r, subject, true)
	if err != nil {
		return err
	}
	if !permanent && !slices.ContainsFunc(versions, isLive) {
		return &registry.DeleteOrderError{Source: subject}
	}
	numbers, err := f.registry.DeleteSource(r.Context(), subject, permanent)
	if err != nil {
		return err
	}
	return writeJSON(w, wire.List(numbers))
}
