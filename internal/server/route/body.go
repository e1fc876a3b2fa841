package route

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"

	"schemaregistry/api"
	"schemaregistry/internal/wire"
)

// ReadBody returns a whole body of at most limit bytes, after any gzip encoding is undone.
func ReadBody(r *http.Request, limit int) ([]byte, error) {
	if err := CheckLength(r, int64(limit)); err != nil {
		return nil, err
	}
	body, err := decoded(r)
	if err != nil {
		return nil, err
	}
	// The stated length is only a promise, so it reserves little.
	text := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 64<<10)+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(body, int64(limit)+1)); err != nil {
		return nil, unreadable(err)
	}
	if text.Len() > limit {
		return nil, tooLarge(int64(limit))
	}
	return text.Bytes(), nil
}

// CheckLength refuses, before it is sent, a body that says that it is past a limit. 0 is no limit.
func CheckLength(r *http.Request, limit int64) error {
	if limit > 0 && r.ContentLength > limit {
		return tooLarge(limit)
	}
	return nil
}

func tooLarge(limit int64) error {
	return wire.NewProblem(http.StatusRequestEntityTooLarge, api.CodeTooLarge, "the body is larger than the limit of %d bytes", limit)
}

func decoded(r *http.Request) (io.Reader, error) {
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		return r.Body, nil
	case "gzip":
		body, err := gzip.NewReader(r.Body)
		if err != nil {
			return nil, unreadable(err)
		}
		return body, nil
	default:
		return nil, wire.NewProblem(http.StatusUnsupportedMediaType, api.CodeInvalidRequest, "Content-Encoding %q is not supported: use gzip, or none", encoding)
	}
}

func unreadable(err error) error {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem
	}
	return wire.NewProblem(http.StatusUnprocessableEntity, api.CodeInvalidRequest, "the body is not whole gzip: %v", err)
}
