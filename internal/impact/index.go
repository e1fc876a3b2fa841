package impact

import "slices"

// index finds the findings that declared paths touch, in a time that does not
// grow with their number. It has a tree of paths for each severity found.
type index map[Severity]*node

type node struct {
	own      *finding
	inside   []*finding // the first by path: one more than is ever listed
	children map[string]*node
}

// newIndex keeps the first of the findings that share a path and a severity.
func newIndex(findings []*finding) index {
	slices.SortStableFunc(findings, byPath)
	x, last := index{}, map[Severity]*finding{}
	for _, f := range findings {
		if previous := last[f.severity]; previous == nil {
			x[f.severity] = &node{}
		} else if samePath(previous, f) {
			continue
		}
		last[f.severity] = f
		x[f.severity].insert(f)
	}
	return x
}

func (n *node) insert(f *finding) {
	for step := range steps(f.path) {
		if len(n.inside) <= MaxFields {
			n.inside = append(n.inside, f)
		}
		if n.children == nil {
			n.children = map[string]*node{}
		}
		if n.children[step] == nil {
			n.children[step] = &node{}
		}
		n = n.children[step]
	}
	n.own = f
}

// appendTouched adds the findings of one severity that a read of fields
// touches. It may add one twice.
func (x index) appendTouched(found []*finding, severity Severity, fields []string) []*finding {
	root := x[severity]
	if root == nil {
		return found
	}
	if len(fields) == 0 {
		return root.appendAlong(root.appendOwn(found), "")
	}
	// The schema's own name, doc or order is no news to a reader of some fields.
	if severity != Info {
		found = root.appendOwn(found)
	}
	for _, declared := range fields {
		found = root.appendAlong(found, declared)
	}
	return found
}

// appendAlong adds the findings on the way down to path, and those inside it.
func (n *node) appendAlong(found []*finding, path string) []*finding {
	for step := range steps(path) {
		if n = n.children[step]; n == nil {
			return found
		}
		found = n.appendOwn(found)
	}
	return append(found, n.inside...)
}

func (n *node) appendOwn(found []*finding) []*finding {
	if n.own == nil {
		return found
	}
	return append(found, n.own)
}
