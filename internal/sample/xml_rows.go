package sample

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
)

// xmlRows writes each record as a JSON object, with every value on the line that
// it has in the XML, so that messages need no translating.
type xmlRows struct {
	*xmlWalker
	open   []*xmlPath // outside records
	line   int64      // that the JSON has reached
	values []xmlValue // of the current record, parents first
	texts  []byte     // what they point into
	order  []int      // the members of the objects being written, innermost last
}

// An xmlValue is one element or attribute.
type xmlValue struct {
	path       *xmlPath
	line       int64
	start, end int // of its text
	next       int // the index past its members
}

func (r *xmlRows) appendRow(out []byte) ([]byte, error) {
	for r.child(0) {
		r.open = r.open[:r.depth()]
		p := r.enter(r.open[len(r.open)-1])
		if r.open = append(r.open, p); p == r.record {
			r.values, r.texts = r.values[:0], r.texts[:0]
			if r.gather(p); r.err == nil {
				return r.appendObject(r.appendLines(out, r.values[0].line), 0), nil
			}
		}
	}
	return nil, cmp.Or(r.err, io.EOF)
}

// gather reads the element just opened into values.
func (r *xmlRows) gather(p *xmlPath) {
	self, line := len(r.values), r.position().line
	r.values = append(r.values, xmlValue{path: p, line: line})
	for _, a := range r.attributes {
		if r.isData(a) {
			start := len(r.texts)
			r.texts = append(r.texts, a.value...)
			r.values = append(r.values, xmlValue{r.member(p, a.name, true), line, start, len(r.texts), len(r.values) + 1})
		}
	}
	start := len(r.texts)
	var own []byte // the text of a record that has children too
	for done := false; !done; {
		r.limitRow(len(r.texts) + len(own) + len("<a/>")*len(r.values))
		if p.mixed && p != r.record {
			r.texts = r.appendContent(r.texts)
			break
		}
		switch r.next() {
		case xmlStart:
			own = append(own, trimSpace(r.texts[start:])...)
			r.texts = r.texts[:start]
			r.gather(r.enter(p))
			start = len(r.texts)
		case xmlText:
			r.texts = append(r.texts, r.text...)
		default:
			r.texts, done = slices.Insert(r.texts, start, own...), true
		}
	}
	v := &r.values[self]
	v.start, v.end, v.next = start, len(r.texts), len(r.values)
}

func (r *xmlRows) appendLines(out []byte, line int64) []byte {
	for ; r.line < line; r.line++ {
		out = append(out, '\n')
	}
	return out
}

func (r *xmlRows) appendValue(out []byte, i int) []byte {
	v := r.values[i]
	out = r.appendLines(out, v.line)
	switch text := trimSpace(r.texts[v.start:v.end]); {
	case len(text) == 0 && v.next == i+1:
		return append(out, "null"...)
	case v.path.scalar:
		return appendJSONString(out, text)
	}
	return r.appendObject(out, i)
}

// appendObject brings the children of one name together, wherever they stood.
func (r *xmlRows) appendObject(out []byte, i int) []byte {
	v, from := r.values[i], len(r.order)
	for j := i + 1; j < v.next; j = r.values[j].next {
		r.order = append(r.order, j)
	}
	members := r.order[from:]
	slices.SortStableFunc(members, func(a, b int) int { return r.values[a].path.index - r.values[b].path.index })
	out = append(out, '{')
	for n, j := range members {
		p := r.values[j].path
		if n == 0 || r.values[members[n-1]].path != p {
			if out = append(out, p.key...); p.list {
				out = append(out, '[')
			}
		}
		out = r.appendValue(out, j)
		if p.list && (n+1 == len(members) || r.values[members[n+1]].path != p) {
			out = append(out, ']')
		}
		out = append(out, ',')
	}
	if text := trimSpace(r.texts[v.start:v.end]); len(text) > 0 {
		out = appendJSONString(append(out, v.path.textKey...), text)
	}
	r.order = r.order[:from]
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

// appendJSONString leaves bytes that are not UTF-8 for the Scanner to find.
func appendJSONString(out, text []byte) []byte {
	out = append(out, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
