package store

import (
	"context"
	"time"

	"schemaregistry/internal/registry"
)

const (
	webhookColumns  = `id, url, secret, format, sources, owner, min_severity, created_at, created_by, last_change`
	deliveryColumns = `failures, last_error, attempted_at, delivered_at`
)

func webhookFields(h *registry.Webhook) []any {
	return []any{
		&h.ID, &h.URL, &h.Secret, (*string)(&h.Format), asJSON(&h.Sources), &h.Owner, (*string)(&h.MinSeverity), utc(&h.CreatedAt), &h.CreatedBy,
		&h.LastChange, &h.Failures, &h.LastError, utcOrNil(&h.AttemptedAt), utcOrNil(&h.DeliveredAt),
	}
}

// AddWebhook implements registry.Store.
func (s *Store) AddWebhook(ctx context.Context, h registry.Webhook) error {
	return s.db.run(ctx, sqlOf(`INSERT INTO webhooks (`+webhookColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		h.ID, h.URL, h.Secret, string(h.Format), asJSON(&h.Sources), h.Owner, string(h.MinSeverity), h.CreatedAt, h.CreatedBy, h.LastChange))
}

// DeleteWebhook implements registry.Store.
func (s *Store) DeleteWebhook(ctx context.Context, id string) error {
	return s.db.run(ctx, sqlOf(`DELETE FROM webhooks WHERE id = $1`, id))
}

// Webhooks implements registry.Store.
func (s *Store) Webhooks(ctx context.Context) ([]registry.Webhook, error) {
	return selectAll(ctx, s.db, sqlOf(`SELECT `+webhookColumns+`, `+deliveryColumns+` FROM webhooks ORDER BY id`), webhookFields)
}

// LeaseWebhooks implements registry.Store.
func (s *Store) LeaseWebhooks(ctx context.Context, holder string, term time.Duration) (held []registry.Webhook, err error) {
	now := s.db.nowMillis()
	err = s.db.run(ctx,
		sqlOf(`UPDATE webhooks SET leased_to = $1, leased_until = `+now+` + $2 WHERE leased_to = $1 OR leased_until <= `+now, holder, term.Milliseconds()),
		collect(sqlOf(`SELECT `+webhookColumns+`, `+deliveryColumns+` FROM webhooks WHERE leased_to = $1`, holder), &held, webhookFields))
	return held, err
}

// SaveDelivery implements registry.Store.
func (s *Store) SaveDelivery(ctx context.Context, id, holder string, d registry.Delivery) (saved bool, err error) {
	err = s.db.run(ctx, sqlOf(`UPDATE webhooks SET last_change = $3, failures = $4, last_error = $5, attempted_at = $6, delivered_at = $7
		WHERE id = $1 AND leased_to = $2 RETURNING true`, id, holder, d.LastChange, d.Failures, d.LastError, d.AttemptedAt, d.DeliveredAt).into(&saved))
	return saved, err
}
