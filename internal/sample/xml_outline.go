package sample

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// An xmlPath sums up the elements, or the attributes, at one path of a document.
type xmlPath struct {
	name      string // as first written, with its prefix
	local     string
	attribute bool
	parent    *xmlPath
	members   []*xmlPath // attributes and children, in the order first seen
	byName    map[string]*xmlPath
	inRecord  bool // it is the element that an option names, or is below it

	count      int64
	line       int64 // of the first
	lastParent int64 // which of the parent's elements held the last
	repeats    bool  // within one parent
	hasText    bool
	mixed      bool // text runs between child elements, as in prose

	// Set once the whole document is known.
	key, textKey []byte // as JSON, with the colon
	index        int    // among the parent's members
	list, scalar bool
}

// An xmlOutline is the tree of a document's paths.
type xmlOutline struct {
	document xmlPath
	paths    int
	wanted   []string // the record option, split at slashes
	record   *xmlPath // that the option names: one for all the paths that match
}

// An xmlWalker follows a scanner through an outline, which grows as needed.
type xmlWalker struct {
	*xmlScanner
	*xmlOutline
	scopes     []xmlScope
	namespaces map[string]string // by prefix
	id         []byte
}

// An xmlScope undoes one namespace declaration when its element ends.
type xmlScope struct {
	depth            int
	prefix, shadowed string
}

// enter returns the path of the element just opened.
func (w *xmlWalker) enter(parent *xmlPath) *xmlPath {
	for n := len(w.scopes) - 1; n >= 0 && w.scopes[n].depth >= w.depth(); n-- {
		if scope := w.scopes[n]; scope.shadowed == "" {
			delete(w.namespaces, scope.prefix)
		} else {
			w.namespaces[scope.prefix] = scope.shadowed
		}
		w.scopes = w.scopes[:n]
	}
	for _, a := range w.attributes {
		if prefix, ok := declaredPrefix(a.name); ok {
			if len(w.scopes) == maxNamespaces || len(prefix)+len(a.value) > maxXMLName {
				w.fail(0, "the namespaces are past the limit of %d, of %d bytes each", maxNamespaces, maxXMLName)
				break
			}
			w.scopes = append(w.scopes, xmlScope{w.depth(), string(prefix), w.namespaces[string(prefix)]})
			w.namespaces[string(prefix)] = string(a.value)
		}
	}
	return w.member(parent, w.name, false)
}

const maxNamespaces = 1000

func declaredPrefix(name []byte) ([]byte, bool) {
	if string(name) == "xmlns" {
		return nil, true
	}
	return bytes.CutPrefix(name, []byte("xmlns:"))
}

// isData leaves out the attributes that speak to an XML parser.
func (w *xmlWalker) isData(a xmlAttribute) bool {
	if _, ok := declaredPrefix(a.name); ok || string(a.name) == "xml:space" {
		return false
	}
	prefix, local, _ := bytes.Cut(a.name, []byte(":"))
	instance := string(prefix) == "xsi" || w.namespaces[string(prefix)] == "http://www.w3.org/2001/XMLSchema-instance"
	return !instance || string(local) == "type"
}

// member finds a path by namespace and local name, so the prefix does not matter.
func (w *xmlWalker) member(parent *xmlPath, name []byte, attribute bool) *xmlPath {
	local := localName(name)
	w.id = append(w.id[:0], local...)
	if attribute {
		w.id = append(w.id, '@')
	}
	if prefix := name[:max(len(name)-len(local)-1, 0)]; len(prefix) > 0 || !attribute {
		w.id = append(append(w.id, ' '), w.namespaces[string(prefix)]...)
	}
	if p := parent.byName[string(w.id)]; p != nil {
		return p
	}
	if w.paths++; (w.paths > w.limits.MaxColumns+maxOwnAttributes || len(name) > maxXMLName) && w.err == nil {
		w.err = &LimitError{Limit: ColumnCount, Max: int64(w.limits.MaxColumns), Line: w.position().line}
	}
	p := &xmlPath{
		name: Decode(name), local: Decode(local), attribute: attribute,
		parent: parent, inRecord: parent.inRecord, line: w.position().line,
	}
	if !attribute && !p.inRecord && p.endsWith(w.wanted) {
		p.inRecord = true
		w.record = cmp.Or(w.record, p)
		p = w.record
	}
	if parent.byName == nil {
		parent.byName = map[string]*xmlPath{}
	}
	parent.byName[string(w.id)], parent.members = p, append(parent.members, p)
	return p
}

func (p *xmlPath) endsWith(names []string) bool {
	for _, name := range slices.Backward(names) {
		if p == nil || name != p.local && name != p.name {
			return false
		}
		p = p.parent
	}
	return len(names) > 0
}

// survey adds the rest of the open element, whose path is p, to the outline.
func (w *xmlWalker) survey(p *xmlPath) {
	var text, children bool
	for {
		switch w.next() {
		case xmlStart:
			child := w.enter(p)
			child.repeats = child.repeats || child.count > 0 && child.lastParent == p.count
			child.count, child.lastParent, children = child.count+1, p.count, true
			w.surveyAttributes(child)
			w.survey(child)
		case xmlText:
			text = text || len(trimSpace(w.text)) > 0
		default:
			p.hasText, p.mixed = p.hasText || text, p.mixed || text && children
			return
		}
	}
}

func (w *xmlWalker) surveyAttributes(p *xmlPath) {
	for _, a := range w.attributes {
		if w.isData(a) && w.err == nil {
			member := w.member(p, a.name, true)
			if member.lastParent == p.count {
				w.fail(0, "the attribute %s comes twice", member.name)
			}
			member.count, member.lastParent = member.count+1, p.count
		}
	}
}

// isList reports whether the elements are to be an array: they repeat, or they
// are all that a parent named after them holds, as <item> is in <items>. That
// keeps a file with one item from giving another schema.
func (p *xmlPath) isList() bool {
	if p.repeats || p.attribute || p.parent == nil || p.parent.onlyChild() != p {
		return p.repeats
	}
	one, many := strings.ToLower(p.local), strings.ToLower(p.parent.local)
	for _, plural := range []string{one + "s", one + "es", strings.TrimSuffix(one, "y") + "ies", one + "list", one + "_list", one + "set", "arrayof" + one} {
		if strings.HasSuffix(many, plural) {
			return true
		}
	}
	return false
}

func (p *xmlPath) onlyChild() (only *xmlPath) {
	for _, m := range p.members {
		if m.attribute {
			continue
		}
		if only != nil {
			return nil
		}
		only = m
	}
	return only
}

// weight counts the elements and attributes at and below p.
func (p *xmlPath) weight() int64 {
	weight := p.count
	for _, m := range p.members {
		weight += m.weight()
	}
	return weight
}

// lists returns the outermost lists of elements that have members.
func (p *xmlPath) lists() (lists []*xmlPath) {
	for _, m := range p.members {
		if len(m.members) > 0 && m.isList() {
			lists = append(lists, m)
		} else {
			lists = append(lists, m.lists()...)
		}
	}
	return lists
}

// likeliestRecord returns the list that holds most of the document. Failing one,
// it is what the outer wrappers hold.
func (o *xmlOutline) likeliestRecord() *xmlPath {
	if lists := o.document.lists(); len(lists) > 0 {
		weights := make([]int64, len(lists))
		for i, list := range lists {
			weights[i] = list.weight()
		}
		return lists[slices.Index(weights, slices.Max(weights))]
	}
	p := o.document.members[0]
	for child := p.onlyChild(); child != nil && (len(child.members) > 0 || child.isList()); child = p.onlyChild() {
		p = child
	}
	return p
}

// besideRecord returns the elements that hold data but neither are the record nor lead to it.
func besideRecord(record *xmlPath) (others []*xmlPath) {
	for p := record; p.parent != nil; p = p.parent {
		for _, m := range p.parent.members {
			if m != p && !m.attribute && (m.hasText || len(m.members) > 0) {
				others = append(others, m)
			}
		}
	}
	return others
}

// settle gives the members below p their keys. The local name is enough, unless
// a sibling has taken it.
func (p *xmlPath) settle() {
	taken := map[string]bool{}
	claim := func(names ...string) []byte {
		name := names[len(names)-1]
		if i := slices.IndexFunc(names, func(name string) bool { return !taken[name] }); i >= 0 {
			name = names[i]
		}
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		return append(appendJSONString(nil, []byte(name)), ':')
	}
	for i, m := range p.members {
		if m.index = i; !m.attribute && !strings.Contains(m.name, ":") {
			m.key = claim(m.local)
		}
	}
	for _, m := range p.members {
		if m.attribute {
			m.key = claim(m.local, "@"+m.name)
		} else if m.key == nil {
			m.key = claim(m.local, m.name)
		}
		m.list = m.isList()
		m.scalar = !slices.ContainsFunc(m.members, func(below *xmlPath) bool { return below.attribute || !m.mixed })
		m.settle()
	}
	if len(p.members) == 0 {
		p.textKey = claim(p.local)
	} else {
		p.textKey = claim(XMLTextKey, "#text")
	}
}
