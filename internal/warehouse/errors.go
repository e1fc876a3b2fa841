package warehouse

import (
	"fmt"
	"strings"

	"schemaregistry/internal/suggest"
)

// RequestError is a part of a Request that makes no sense.
type RequestError struct {
	Parameter, Reason string
}

func (e *RequestError) Error() string { return e.Parameter + ": " + e.Reason }

func notOneOf(parameter, given string, known []string) error {
	return &RequestError{parameter, fmt.Sprintf("%q is not one of %s%s", given, strings.Join(known, ", "), suggest.Hint(given, known))}
}

// UnfitError is a schema that no table of the dialect can hold.
type UnfitError struct {
	Dialect string
	Version int
	Reason  string
}

func (e *UnfitError) Error() string {
	return fmt.Sprintf("version %d does not fit a %s table: %s", e.Version, e.Dialect, e.Reason)
}

// MismatchError lists the live columns that have a field's name, but a type
// that neither holds its values nor can be widened to hold them.
type MismatchError struct {
	Columns []Mismatch
}

// Mismatch is one such column.
type Mismatch struct {
	Column, Has, Needs string
}

func (e *MismatchError) Error() string {
	var each []string
	for _, m := range e.Columns {
		each = append(each, fmt.Sprintf("column %q is %s where the schema needs %s", m.Column, m.Has, m.Needs))
	}
	return strings.Join(each, "; ") + ": convert it, or rename it so that the right column can be added"
}
