package confluent

import (
	"net/http"

	"schemaregistry/internal/compat"
	"schemaregistry/internal/registry"
	"schemaregistry/internal/wire"
)

type verdict struct {
	Compatible bool     `json:"is_compatible"`
	Messages   []string `json:"messages,omitzero"`
}

func (f face) checkSubject(w http.ResponseWriter, r *http.Request) error { return f.check(w, r, 0) }

func (f face) checkVersion(w http.ResponseWriter, r *http.Request) error {
	ref, err := versionOf(r)
	if err != nil {
		return err
	}
	return f.check(w, r, ref)
}

func (f face) check(w http.ResponseWriter, r *http.Request, against registry.VersionRef) error {
	problems, err := f.problems(r, against)
	verbose := flag(r, "verbose")
	switch {
	case err == nil && verbose:
		return writeJSON(w, verdict{len(problems) == 0, wire.Each(problems, describe)})
	case err == nil:
		return writeJSON(w, verdict{Compatible: len(problems) == 0})
	case isMissing(err):
		return noVersion(against)
	}
	if refusal := translate(err); verbose && refusal.Code == codeInvalidSchema {
		return writeJSON(w, verdict{Messages: []string{refusal.Message}})
	}
	return err
}

func (f face) problems(r *http.Request, against registry.VersionRef) ([]compat.Problem, error) {
	body, err := f.readProposal(r)
	if err != nil {
		return nil, err
	}
	result, err := f.registry.Check(r.Context(), subjectOf(r), body.toRegistry(), against)
	return result.Problems, err
}
