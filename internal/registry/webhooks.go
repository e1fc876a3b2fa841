package registry

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"schemaregistry/internal/impact"
)

// WebhookFormat is the shape of a delivery's body.
type WebhookFormat string

// The formats.
const (
	CloudEventFormat WebhookFormat = "cloudevent"
	SlackFormat      WebhookFormat = "slack"
)

const maxWebhooks = 1000

// Webhook is a URL that is sent the changes made since it was created.
type Webhook struct {
	ID, URL string
	// Secret signs the deliveries: "whsec_" and a key in base64.
	Secret string
	Format WebhookFormat
	// Sources, Owner and MinSeverity filter the changes, where they are set.
	Sources     []string
	Owner       string
	MinSeverity impact.Severity
	CreatedAt   time.Time
	CreatedBy   string
	Delivery
}

// CreateWebhook stores a hook, giving it an ID and a Secret.
func (r *Registry) CreateWebhook(ctx context.Context, hook Webhook) (Webhook, error) {
	existing, err := r.Webhooks(ctx)
	if err != nil {
		return Webhook{}, err
	}
	if len(existing) >= maxWebhooks {
		return Webhook{}, &ConflictError{fmt.Sprintf("a registry has at most %d webhooks", maxWebhooks)}
	}
	hook.Format = cmp.Or(hook.Format, CloudEventFormat)
	if err := hook.validate(); err != nil {
		return Webhook{}, err
	}
	key := make([]byte, 32)
	rand.Read(key)
	hook.ID, hook.Secret = "wh_"+strings.ToLower(rand.Text()), "whsec_"+base64.StdEncoding.EncodeToString(key)
	hook.CreatedAt, hook.CreatedBy = now(), CallerOf(ctx).Name
	if hook.LastChange, err = r.feed.start(ctx, Now, true); err != nil {
		return Webhook{}, err
	}
	return hook, r.store.AddWebhook(ctx, hook)
}

func (h Webhook) validate() error {
	// The URL stays out of the message: its path is often a secret.
	u, err := url.Parse(h.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return invalid("url", "it must be an http:// or https:// URL with a host")
	}
	if port, err := strconv.ParseUint(cmp.Or(u.Port(), "80"), 10, 16); err != nil || port == 0 {
		return invalid("url", "its port must be from 1 to 65535")
	}
	if h.Format != CloudEventFormat && h.Format != SlackFormat {
		return invalid("format", "%q is neither cloudevent nor slack", h.Format)
	}
	if h.MinSeverity != "" {
		if _, err := impact.ParseSeverity(string(h.MinSeverity)); err != nil {
			return invalid("min_severity", "%v", err)
		}
	}
	if len(h.Sources) > maxSourceFilters {
		return invalid("sources", "at most %d sources can be named", maxSourceFilters)
	}
	for i, source := range h.Sources {
		if err := CheckName(fmt.Sprintf("sources[%d]", i), source); err != nil {
			return err
		}
	}
	return cmp.Or(checkText("url", h.URL), checkLabel("owner", h.Owner))
}

// ShownURL is the URL without its password.
func (h Webhook) ShownURL() string {
	u, _ := url.Parse(h.URL) // nil, from an edited row, is shown as ""
	return u.Redacted()
}

// Webhooks returns every hook, by ID.
func (r *Registry) Webhooks(ctx context.Context) ([]Webhook, error) {
	if err := CallerOf(ctx).needWholeRegistry(); err != nil {
		return nil, err
	}
	return r.store.Webhooks(ctx)
}

// Webhook returns one hook.
func (r *Registry) Webhook(ctx context.Context, id string) (Webhook, error) {
	hooks, err := r.Webhooks(ctx)
	if err != nil {
		return Webhook{}, err
	}
	i := slices.IndexFunc(hooks, func(h Webhook) bool { return h.ID == id })
	if i < 0 {
		return Webhook{}, &NotFoundError{Kind: "webhook", Name: id}
	}
	return hooks[i], nil
}

// MoveWebhook makes a hook go on at once past a change, which may be Now.
func (r *Registry) MoveWebhook(ctx context.Context, id string, cursor int64) (Webhook, error) {
	hook, err := r.Webhook(ctx, id)
	if err != nil {
		return Webhook{}, err
	}
	if hook.LastChange, err = r.feed.start(ctx, cursor, true); err != nil {
		return Webhook{}, err
	}
	hook.Failures, hook.LastError = 0, ""
	return hook, r.store.MoveWebhook(ctx, id, hook.LastChange)
}

// DeleteMatchingWebhook deletes the one hook that has the id and the URL, of which one may be empty.
func (r *Registry) DeleteMatchingWebhook(ctx context.Context, id, address string) error {
	hooks, err := r.Webhooks(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, h := range hooks {
		if (id == "" || id == h.ID) && (address == "" || address == h.URL || address == h.ShownURL()) {
			ids = append(ids, h.ID)
		}
	}
	switch {
	case id == "" && address == "":
		return invalid("url", "name the webhook to delete, by its url or its id")
	case len(ids) == 1:
		return r.store.DeleteWebhook(ctx, ids[0])
	case len(ids) > 1:
		return &ConflictError{fmt.Sprintf("%d webhooks have this URL, so name one by its id: %s", len(ids), strings.Join(ids, ", "))}
	case address == "":
		return &NotFoundError{Kind: "webhook", Name: id}
	}
	return &NotFoundError{Kind: "webhook that matches", Name: Webhook{URL: address}.ShownURL()}
}

// DeleteWebhook stops a hook's deliveries and forgets it.
func (r *Registry) DeleteWebhook(ctx context.Context, id string) error {
	if _, err := r.Webhook(ctx, id); err != nil {
		return err
	}
	return r.store.DeleteWebhook(ctx, id)
}
