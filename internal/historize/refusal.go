package historize

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"schemaregistry/internal/warehouse/live"
)

// The codes of a RefusalError.
const (
	DuplicateKey   = "duplicate_key"
	NullKey        = "null_key"
	OutOfOrder     = "out_of_order"
	EmptyInput     = "empty_input"
	TypeChanged    = "type_changed"
	ReservedColumn = "reserved_column"
	TableMismatch  = "table_mismatch"
)

// RefusalError is a load that was turned down, with nothing written.
type RefusalError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Count is of the keys or rows at fault, and Examples shows up to ten.
	Count    int64    `json:"count,omitempty"`
	Examples []string `json:"examples,omitempty"`
}

func (e *RefusalError) Error() string {
	return strings.Join(append([]string{e.Code + ": " + e.Message}, e.Examples...), "\n  ")
}

func refuse(code, format string, args ...any) error {
	return &RefusalError{Code: code, Message: fmt.Sprintf(format, args...)}
}

// refusalState is the SQLSTATE that the script's checks raise, with the message
// "code: text" and the other facts as JSON in the detail.
const refusalState = "RH001"

func asRefusal(err error) error {
	server, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || server.Code != refusalState {
		return live.Detailed(err)
	}
	refusal := &RefusalError{}
	if server.Detail != "" && json.Unmarshal([]byte(server.Detail), refusal) != nil {
		return err
	}
	refusal.Code, refusal.Message, _ = strings.Cut(server.Message, ": ")
	return refusal
}
