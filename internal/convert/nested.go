package convert

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"schemaregistry/internal/infer"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/schema"
)

// record encodes the object at that token.
func (e *encoder) record(r *recordTarget, token int) *fault {
	base := len(e.tokens)
	defer func() { e.tokens = e.tokens[:base] }()
	for range r.fields {
		e.tokens = append(e.tokens, noValue)
	}
	if bad := e.matchKeys(r, token, e.tokens[base:]); bad != nil {
		return bad
	}
	for i, t := range r.fields {
		var bad *fault
		switch member := e.tokens[base+i]; {
		case member == noValue:
			bad = e.lacking(r, i, true)
		case e.isNullToken(member):
			bad = e.lacking(r, i, false)
		case e.row.Tokens[member].Kind < sample.Object && !e.isXML():
			bad = e.field(r, i, e.scalarAt(t, member))
		default:
			bad = e.value(t, member)
		}
		if bad != nil {
			return bad
		}
		if r == e.root {
			e.fieldEnds[i] = len(e.out)
		}
	}
	return nil
}

// matchKeys finds the token of each field.
func (e *encoder) matchKeys(r *recordTarget, object int, tokens []int) *fault {
	if e.row.Tokens[object].Kind != sample.Object {
		tokens[slices.Index(r.typ.Fields, r.typ.Field(sample.XMLTextKey))] = object
		return nil
	}
	for j, end := object+1, e.row.Next(object); j < end; j = e.row.Next(j) {
		key := inUTF8(e.row.Key(j))
		switch i := r.fieldOf(key); {
		case i == noField && e.isNullToken(j):
		case i == noField && e.dropUnknown:
			e.warnings.ofDropped(r.childPath(string(key)))
		case i == noField:
			return unknownColumn(r.childPath(string(key)))
		case tokens[i] != noValue && !bytes.Equal(key, inUTF8(e.row.Key(tokens[i]))):
			return &fault{r.childPath(string(key)), fmt.Sprintf("the key %s goes to the same field", quote(sample.Decode(e.row.Key(tokens[i]))))}
		default:
			tokens[i] = j
		}
	}
	return nil
}

func (e *encoder) isXML() bool { return e.file.Format.Kind == sample.XML }

func (e *encoder) isNullToken(token int) bool {
	kind := e.row.Tokens[token].Kind
	return kind == sample.Null || len(e.nulls) > 0 && (kind == sample.String || kind == sample.Number) && e.nulls[string(e.row.Text(token))]
}

func (e *encoder) scalarAt(t *target, token int) scalar {
	text := e.row.Text(token)
	switch {
	case e.row.Tokens[token].Kind != sample.String:
		return scalar{text, text, fromLiteral}
	case e.isXML() || t.forced != infer.Unknown && t.forced != infer.String:
		return scalar{bytes.TrimSpace(text), text, fromCell}
	}
	return scalar{text, text, fromString}
}

// value encodes any token.
func (e *encoder) value(t *target, token int) *fault {
	if e.isNullToken(token) {
		return e.null(t)
	}
	kind, start := e.row.Tokens[token].Kind, len(e.out)
	var bad *fault
	if kind < sample.Object {
		if bad = e.scalar(t, e.scalarAt(t, token)); bad == nil || !e.isXML() {
			return bad
		}
	}
	if b := e.containerFor(t, token); b != nil {
		e.choose(t, b.index)
		attempt := e.container(t, b, token)
		if attempt == nil {
			return nil
		}
		if e.out = e.out[:start]; bad == nil || len(t.branches) == 1 {
			bad = attempt
		}
	}
	text := compact(e.row.JSON(token))
	if i := slices.IndexFunc(t.branches, func(b *branch) bool { return b.holds == infer.String }); i >= 0 {
		e.choose(t, t.branches[i].index)
		e.out = appendBytes(e.out, text)
		return nil
	}
	if bad == nil {
		bad = doesNotFit(t, text)
	}
	return bad
}

// containerFor returns the record, map or array that is likeliest to hold a token,
// or nil. Trying each would double the time with every level of a recursive schema.
func (e *encoder) containerFor(t *target, token int) *branch {
	kind := e.row.Tokens[token].Kind
	var best *branch
	bestScore := -1
	for _, b := range t.branches {
		score := -1
		switch {
		case b.Kind == schema.Array && (kind == sample.Array || e.isXML()):
			score = 0 // one XML element is a list of one
		case kind < sample.Object && b.Kind == schema.Record && sample.IsTextRecord(b.Type):
			score = 0 // and one without its attributes is a record of its text
		case kind != sample.Object:
		case b.Kind == schema.Map:
			score = likeAMap
		case b.Kind == schema.Record:
			score = 1
			if len(t.branches) > 1 {
				score = e.closeness(t.recordOf(b), token)
			}
		}
		if score > bestScore {
			best, bestScore = b, score
		}
	}
	return best
}

const likeAMap = 1 << 28

// closeness ranks a record that has all of an object's keys, and gets all its
// required fields, above a map, and any other below.
func (e *encoder) closeness(r *recordTarget, object int) int {
	var known, unknown, required int
	for _, f := range r.typ.Fields {
		required += count(isRequired(f))
	}
	for j, end := object+1, e.row.Next(object); j < end; j = e.row.Next(j) {
		if i := r.fieldOf(inUTF8(e.row.Key(j))); i != noField {
			known, required = known+1, required-count(isRequired(r.typ.Fields[i]))
		} else if !e.isNullToken(j) {
			unknown++
		}
	}
	return 1 + known + count(unknown == 0 && required <= 0)*likeAMap
}

func isRequired(f *schema.Field) bool { return f.Default == nil && !f.Type.Nullable() }

func (e *encoder) container(t *target, b *branch, token int) *fault {
	if b.Kind == schema.Record {
		return e.record(t.recordOf(b), token)
	}
	base := len(e.tokens)
	defer func() { e.tokens = e.tokens[:base] }()
	if b.Kind == schema.Array && e.row.Tokens[token].Kind != sample.Array {
		e.tokens = append(e.tokens, token)
	} else {
		for j, end := token+1, e.row.Next(token); j < end; j = e.row.Next(j) {
			e.tokens = append(e.tokens, j)
		}
	}
	members := e.tokens[base:]
	if b.Kind == schema.Map {
		members = e.sortedByKey(members)
	}
	if len(members) > 0 {
		e.out = binary.AppendVarint(e.out, int64(len(members)))
	}
	for _, member := range members {
		if b.Kind == schema.Map {
			e.out = appendBytes(e.out, inUTF8(e.row.Key(member)))
		}
		if bad := e.value(t.itemsOf(b), member); bad != nil {
			return bad
		}
	}
	e.out = append(e.out, 0)
	return nil
}

// sortedByKey makes equal maps equal bytes. Of a key that comes twice, the last counts.
func (e *encoder) sortedByKey(members []int) []int {
	type entry struct {
		key   []byte
		token int
	}
	entries := make([]entry, len(members))
	for i, token := range slices.Backward(members) {
		entries[len(members)-1-i] = entry{inUTF8(e.row.Key(token)), token}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	members = members[:0]
	for _, kept := range slices.CompactFunc(entries, func(a, b entry) bool { return bytes.Equal(a.key, b.key) }) {
		members = append(members, kept.token)
	}
	return members
}
