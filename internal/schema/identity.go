package schema

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// maxJSONNesting keeps the stack small whatever the Limits say.
const maxJSONNesting = 10_000

// Compact returns a schema's JSON without white space or a byte order mark, and
// otherwise as it was written. It checks only that the text is JSON.
func Compact(text []byte) ([]byte, error) {
	doc, err := scan(text, maxJSONNesting)
	if err != nil {
		return nil, err
	}
	return doc.root().compact(), nil
}

// Identity returns a SHA-256 that two schemas share when their JSON differs only
// in white space, key order and string escapes. Numbers count as they are
// written. It checks only that the text is JSON.
//
// Identities are stored, so what is hashed must never change.
func Identity(text []byte) ([32]byte, error) {
	doc, err := scan(text, maxJSONNesting)
	if err != nil {
		return [32]byte{}, err
	}
	return sha256.Sum256(appendIdentity(make([]byte, 0, len(text)), doc.root())), nil
}

func appendIdentity(out []byte, v value) []byte {
	switch v.kind() {
	case jsonString:
		return appendSized(out, v.text())
	case jsonArray:
		out = append(out, '[')
		for element := range v.elements() {
			out = appendIdentity(out, element)
		}
		return append(out, ']')
	case jsonObject:
		type member struct {
			key   string
			value value
		}
		members := make([]member, 0, 8)
		for key, value := range v.members() {
			members = append(members, member{key, value})
		}
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
		out = append(out, '{')
		for _, m := range members {
			out = appendIdentity(appendSized(out, m.key), m.value)
		}
		return append(out, '}')
	default:
		return append(append(out, v.raw()...), ';')
	}
}

func appendSized(out []byte, s string) []byte {
	return append(binary.AppendUvarint(append(out, '"'), uint64(len(s))), s...)
}
