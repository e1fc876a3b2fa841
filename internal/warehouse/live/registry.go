package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"

	"schemaregistry/api"
	"schemaregistry/internal/schema"
	"schemaregistry/internal/warehouse"
)

// RegistryFeed is the Feed of one source in a registry.
type RegistryFeed struct {
	client  *api.Client
	source  string
	choices warehouse.Request
	cursor  string
	parsed  map[int]*schema.Type // by schema id
}

// NewRegistryFeed returns a feed whose requests have the table and nesting of choices.
func NewRegistryFeed(client *api.Client, source string, choices warehouse.Request) *RegistryFeed {
	// One server may announce a change that another has not yet dropped from its cache.
	fresh, web := *client, *cmp.Or(client.HTTP, http.DefaultClient)
	web.Transport = uncached{cmp.Or(web.Transport, http.DefaultTransport)}
	fresh.HTTP = &web
	return &RegistryFeed{client: &fresh, source: source, choices: choices, parsed: map[int]*schema.Type{}}
}

type uncached struct{ http.RoundTripper }

func (u uncached) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Cache-Control", "no-cache")
	return u.RoundTripper.RoundTrip(r)
}

// Request asks for the latest version that is not deleted.
func (f *RegistryFeed) Request(ctx context.Context) (warehouse.Request, error) {
	r := f.choices
	// The cursor comes first, so that no change falls between it and the versions.
	head, err := f.client.ListChanges(ctx, api.ListChangesParams{After: "now", Source: []string{f.source}})
	if err != nil {
		return r, awayIfPassing(err)
	}
	source, err := f.client.GetSource(ctx, f.source)
	if err != nil {
		return r, awayIfPassing(err)
	}
	versions, err := f.versions(ctx, f.source)
	if err != nil {
		return r, err
	}
	for _, v := range versions {
		tree, err := f.parse(ctx, v)
		if err != nil {
			return r, err
		}
		if r.History = append(r.History, warehouse.Version{Number: v.Version, Schema: tree}); !v.Deleted {
			r.To = v.Version
		}
	}
	if r.To == 0 {
		return r, fmt.Errorf("source %q has no version yet", f.source)
	}
	f.cursor, r.Comments, r.LikelyRenames = head.Next, source.Comments, source.LikelyRenames
	return r, nil
}

// Wait long-polls the change log.
func (f *RegistryFeed) Wait(ctx context.Context) error {
	for {
		page, err := f.client.ListChanges(ctx, api.ListChangesParams{After: f.cursor, Source: []string{f.source}, Wait: "30s"})
		if err != nil || len(page.Changes) > 0 {
			return awayIfPassing(err)
		}
		f.cursor = page.Next
	}
}

func (f *RegistryFeed) versions(ctx context.Context, source string) (all []api.Version, err error) {
	for params := (api.ListVersionsParams{Deleted: true}); ; {
		page, err := f.client.ListVersions(ctx, source, params)
		if err != nil {
			return nil, awayIfPassing(err)
		}
		if all, params.After = append(all, page.Versions...), page.Next; page.Next == "" {
			return all, nil
		}
	}
}

// storedLimits admits whatever the registry did, whose own limits are flags.
var storedLimits = schema.Limits{MaxBytes: math.MaxInt32, MaxDepth: 10_000, MaxFields: math.MaxInt32}

func (f *RegistryFeed) parse(ctx context.Context, v api.Version) (*schema.Type, error) {
	if tree := f.parsed[v.ID]; tree != nil {
		return tree, nil
	}
	options := schema.Options{Limits: storedLimits, Lenient: true}
	for _, ref := range v.References {
		versions, err := f.versions(ctx, ref.Source)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(versions, func(v api.Version) bool { return v.Version == ref.Version })
		if i < 0 {
			return nil, fmt.Errorf("version %d of %q refers to version %d of %q, which is gone", v.Version, v.Source, ref.Version, ref.Source)
		}
		tree, err := f.parse(ctx, versions[i])
		if err != nil {
			return nil, err
		}
		options.References = append(options.References, tree)
	}
	tree, _, err := schema.ParseWith(v.Schema, options)
	if err != nil {
		return nil, fmt.Errorf("version %d of %q: %w", v.Version, v.Source, err)
	}
	f.parsed[v.ID] = tree
	return tree, nil
}

// awayIfPassing marks every error but the registry's own refusals.
func awayIfPassing(err error) error {
	problem, answered := errors.AsType[*api.Problem](err)
	if err == nil || answered && problem.Status < http.StatusInternalServerError && problem.Status != http.StatusTooManyRequests {
		return err
	}
	return &AwayError{err}
}
