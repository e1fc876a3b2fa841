package registry

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"schemaregistry/internal/suggest"
)

// AuthPolicy says when a request needs a token.
type AuthPolicy int

// The policies. Under AuthOnceIssued the first token closes the registry, and
// revoking it does not open it again.
const (
	AuthOnceIssued AuthPolicy = iota
	AuthAlways
	AuthNever
)

// Token is a stored credential. Only the hash of its secret is kept.
type Token struct {
	Caller
	SHA256               string
	CreatedAt            time.Time
	ExpiresAt, RevokedAt *time.Time
	CreatedBy, RevokedBy string
}

// configuredAdmin is the name of Config.AdminToken's holder.
const configuredAdmin = "admin-token"

// CreateToken stores a token and returns it with its secret, which cannot be had again.
// A lifetime of 0 never ends.
func (r *Registry) CreateToken(ctx context.Context, holder Caller, lifetime time.Duration) (token Token, secret string, err error) {
	if err := cmp.Or(CallerOf(ctx).needWholeRegistry(), CheckName("name", holder.Name), checkText("prefix", holder.Prefix)); err != nil {
		return Token{}, "", err
	}
	switch {
	case !slices.Contains(roles, holder.Role):
		return Token{}, "", invalid("role", "%q is none of reader, writer and admin", holder.Role)
	case holder.Name == configuredAdmin || holder.Name == Anonymous.Name:
		return Token{}, "", invalid("name", "%q is reserved, since changes are already recorded under it", holder.Name)
	case lifetime < 0:
		return Token{}, "", invalid("expires", "the time has already passed")
	}
	secret = "reg_" + rand.Text() + rand.Text()
	token = Token{Caller: holder, SHA256: hashSecret(secret), CreatedAt: now(), CreatedBy: CallerOf(ctx).Name}
	if lifetime > 0 {
		token.ExpiresAt = new(token.CreatedAt.Add(lifetime).Truncate(time.Microsecond))
	}
	added, err := r.store.AddToken(ctx, token)
	if err != nil {
		return Token{}, "", err
	}
	if !added {
		return Token{}, "", &ConflictError{fmt.Sprintf("there is already a token %q: revoke it, or choose another name", holder.Name)}
	}
	r.keys.reload(ctx)
	return token, secret, nil
}

// Tokens returns every token, revoked ones too, by name.
func (r *Registry) Tokens(ctx context.Context) ([]Token, error) {
	if err := CallerOf(ctx).needWholeRegistry(); err != nil {
		return nil, err
	}
	return r.store.Tokens(ctx)
}

// RevokeToken ends a token at once on this server, and within a poll on the others.
func (r *Registry) RevokeToken(ctx context.Context, name string) error {
	tokens, err := r.Tokens(ctx)
	if err = cmp.Or(err, CheckName("name", name)); err != nil {
		return err
	}
	revoked, err := r.store.RevokeToken(ctx, name, CallerOf(ctx).Name, now())
	if err != nil {
		return err
	}
	if !revoked {
		var live []string
		for _, t := range tokens {
			if t.RevokedAt == nil {
				live = append(live, t.Name)
			}
		}
		return &NotFoundError{Kind: "token", Name: name, Hint: suggest.Hint(name, live)}
	}
	r.keys.reload(ctx)
	return nil
}

// NeedsToken reports whether a request without a token is refused.
func (r *Registry) NeedsToken() bool {
	return r.config.Auth == AuthAlways || r.config.Auth == AuthOnceIssued && r.HasTokens()
}

// HasTokens reports whether any token was ever issued or configured.
func (r *Registry) HasTokens() bool { return len(*r.keys.byHash.Load()) > 0 }

// Authenticate returns who holds a secret, or Anonymous if no token is needed.
func (r *Registry) Authenticate(ctx context.Context, secret string) (Caller, error) {
	if !r.NeedsToken() {
		return Anonymous, nil
	}
	if secret == "" {
		return Caller{}, &UnauthenticatedError{"this registry needs a token: send it as Authorization: Bearer, or as the password of Basic"}
	}
	sum := hashSecret(secret)
	token, known := (*r.keys.byHash.Load())[sum]
	if !known {
		// It may have been made a moment ago, on another server.
		if err := r.keys.refresh.run(ctx); err != nil {
			return Caller{}, err
		}
		token, known = (*r.keys.byHash.Load())[sum]
	}
	switch {
	case !known:
		return Caller{}, &UnauthenticatedError{"the token is not one of this registry's"}
	case token.RevokedAt != nil:
		return Caller{}, &UnauthenticatedError{fmt.Sprintf("token %q is revoked", token.Name)}
	case token.ExpiresAt != nil && time.Now().After(*token.ExpiresAt):
		return Caller{}, &UnauthenticatedError{fmt.Sprintf("token %q expired at %s", token.Name, token.ExpiresAt.Format(time.RFC3339))}
	}
	return token.Caller, nil
}

// hashSecret needs no salt or stretching: a secret is random, not a password.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// keyring holds every token in memory, so that a request costs no query.
type keyring struct {
	byHash  atomic.Pointer[map[string]Token]
	refresh *sharedTask
}

func newKeyring(store Store, config Config) *keyring {
	k := &keyring{}
	k.refresh = newSharedTask(func(ctx context.Context) error {
		tokens, err := store.Tokens(ctx)
		if err != nil {
			return err
		}
		byHash := make(map[string]Token, len(tokens)+1)
		if config.AdminToken != "" {
			byHash[hashSecret(config.AdminToken)] = Token{Caller: Caller{Name: configuredAdmin, Role: RoleAdmin}}
		}
		for _, token := range tokens {
			byHash[token.SHA256] = token
		}
		k.byHash.Store(&byHash)
		return nil
	})
	return k
}

// reload shows a write of this server's at once. If it fails, the write
// stands, and the next poll shows it.
func (k *keyring) reload(ctx context.Context) { _ = k.refresh.run(ctx) }
