package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Role is how much a token allows. Each includes those before it.
type Role string

// The roles.
const (
	RoleReader Role = "reader"
	RoleWriter Role = "writer"
	RoleAdmin  Role = "admin"
)

var roles = []Role{RoleReader, RoleWriter, RoleAdmin}

// Caller is who makes a request.
type Caller struct {
	Name string
	Role Role
	// Prefix limits the caller to the sources whose names start with it.
	Prefix string
}

// Anonymous is every caller of a registry that asks for no token.
var Anonymous = Caller{Name: "anonymous", Role: RoleAdmin}

type callerKey struct{}

// WithCaller returns a context in which the registry's methods act as c.
func WithCaller(ctx context.Context, c Caller) context.Context {
	if c == Anonymous {
		return ctx
	}
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the caller that WithCaller set, or else Anonymous.
func CallerOf(ctx context.Context) Caller {
	if c, ok := ctx.Value(callerKey{}).(Caller); ok {
		return c
	}
	return Anonymous
}

// Need returns a *ForbiddenError if the caller's role is below role.
func (c Caller) Need(role Role) error {
	if slices.Index(roles, c.Role) >= slices.Index(roles, role) {
		return nil
	}
	return &ForbiddenError{fmt.Sprintf("this needs the role %s, and token %q has %s", role, c.Name, c.Role)}
}

// Sees reports whether the source is within the caller's prefix.
func (c Caller) Sees(source string) bool { return strings.HasPrefix(source, c.Prefix) }

// needWholeRegistry refuses a caller who is limited to a prefix.
func (c Caller) needWholeRegistry() error {
	if c.Prefix == "" {
		return nil
	}
	return &ForbiddenError{fmt.Sprintf("this concerns the whole registry, and token %q is limited to sources that start with %q", c.Name, c.Prefix)}
}

// narrow returns the prefix that both the caller's and the one asked for allow.
func (c Caller) narrow(prefix string) (narrowed string, overlap bool) {
	if c.Sees(prefix) {
		return prefix, true
	}
	return c.Prefix, strings.HasPrefix(c.Prefix, prefix)
}

// admit checks a source's name, and that the caller may know of it.
func admit(ctx context.Context, source string) error {
	if err := CheckName("source", source); err != nil {
		return err
	}
	if c := CallerOf(ctx); !c.Sees(source) {
		return &ForbiddenError{fmt.Sprintf("token %q is limited to sources that start with %q", c.Name, c.Prefix)}
	}
	return nil
}
