package schema

import "strings"

const nameRule = "use only A-Z, a-z, 0-9 and _, and no digit first"

// ValidName reports whether s may name a field, a symbol or, without its
// namespace, a type.
func ValidName(s string) bool {
	for i := range len(s) {
		c := s[i]
		letter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return s != ""
}

func validDotted(s string) bool {
	for part := range strings.SplitSeq(s, ".") {
		if !ValidName(part) {
			return false
		}
	}
	return true
}

// splitName resolves a name written inside the namespace enclosing.
func splitName(written, enclosing string) (namespace, name string) {
	if dot := strings.LastIndexByte(written, '.'); dot >= 0 {
		return written[:dot], written[dot+1:]
	}
	return enclosing, written
}

func qualify(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "." + name
}

// fullName is a named type's name as a map key, made without allocating.
type fullName struct{ namespace, name string }

func (t *Type) key() fullName { return fullName{t.Namespace, t.Name} }
