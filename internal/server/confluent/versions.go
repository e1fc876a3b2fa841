package confluent

import (
	"net/http"
	"slices"

	"schemaregistry/internal/registry"
	"schemaregistry/internal/wire"
)

// versions returns at least one version, or an error.
func (f face) versions(r *http.Request, subject string, deleted bool) ([]registry.Version, error) {
	versions, err := f.registry.Versions(r.Context(), subject, deleted)
	if err == nil && len(versions) == 0 {
		err = noSubject(subject)
	}
	return versions, err
}

func (f face) listVersions(w http.ResponseWriter, r *http.Request) error {
	deletedOnly, negative := flag(r, "deletedOnly"), flag(r, "deletedAsNegative")
	versions, err := f.versions(r, subjectOf(r), deletedOnly || negative || flag(r, "deleted"))
	if err != nil {
		return err
	}
	if deletedOnly && !negative {
		versions = slices.DeleteFunc(versions, isLive)
	}
	return writePage(w, r, wire.Each(versions, func(v registry.Version) int {
		if v.Deleted && negative {
			return -v.Number
		}
		return v.Number
	}))
}

// wantsResolved asks for a schema with the types that it refers to written out.
func wantsResolved(r *http.Request) bool { return option(r, "format") == "resolved" }

func (f face) getVersion(as form) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		ref, err := versionOf(r)
		if err != nil {
			return err
		}
		deleted, resolved := flag(r, "deleted"), wantsResolved(r)
		if !deleted && !resolved {
			return f.sendVersion(w, r, as, subjectOf(r), ref)
		}
		v, err := f.version(r, ref, deleted)
		if err != nil {
			return err
		}
		d := versionDocument(v)
		if resolved {
			d.Schema = string(v.Standalone)
		}
		return as.write(w, r, d)
	}
}

func (f face) sendVersion(w http.ResponseWriter, r *http.Request, as form, subject string, ref registry.VersionRef) error {
	reply, err := f.registry.VersionReply(r.Context(), string(as), subject, ref, func(v registry.Version) (*registry.Reply, error) {
		return as.render(versionDocument(v))
	})
	return send(w, r, reply, err)
}

// version finds a deleted version by its number only: the latest is always live.
func (f face) version(r *http.Request, ref registry.VersionRef, deleted bool) (registry.Version, error) {
	v, err := f.registry.Version(r.Context(), subjectOf(r), ref, deleted && ref != registry.Latest)
	if deleted {
		err = f.countingDeleted(r, ref, err)
	}
	return v, err
}

// countingDeleted says which of subject and version is missing, where a subject
// with only deleted versions is still there.
func (f face) countingDeleted(r *http.Request, ref registry.VersionRef, err error) error {
	if !isMissing(err) {
		return err
	}
	if _, err := f.versions(r, subjectOf(r), true); err != nil {
		return err
	}
	return noVersion(ref)
}

func isMissing(err error) bool {
	return is[*registry.SourceNotFoundError](err) || is[*registry.VersionNotFoundError](err)
}

func (f face) listReferrers(w http.ResponseWriter, r *http.Request) error {
	ref, err := versionOf(r)
	if err != nil {
		return err
	}
	v, err := f.version(r, ref, true)
	if err != nil {
		return err
	}
	referrers, err := f.registry.FindVersions(r.Context(), registry.VersionQuery{
		ReferringTo: registry.Reference{Source: v.Source, Version: v.Number}, Deleted: flag(r, "deleted"),
	})
	if err != nil {
		return err
	}
	ids := wire.Each(referrers, func(v registry.Version) int { return v.SchemaID })
	slices.Sort(ids)
	return writePage(w, r, slices.Compact(ids))
}

func (f face) deleteVersion(w http.ResponseWriter, r *http.Request) error {
	ref, err := versionOf(r)
	if err != nil {
		return err
	}
	number, err := f.registry.DeleteVersion(r.Context(), subjectOf(r), ref, flag(r, "permanent"))
	if err != nil {
		return f.countingDeleted(r, ref, err)
	}
	return writeJSON(w, number)
}
