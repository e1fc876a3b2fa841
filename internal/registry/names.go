package registry

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxNameBytes = 255
	maxTextBytes = 64 << 10
)

// CheckName reports whether name can be that of a source, a consumer or a
// token. The error calls it field.
func CheckName(field, name string) error {
	switch {
	case name == "":
		return invalid(field, "a name cannot be empty")
	case len(name) > maxNameBytes:
		return invalid(field, "a name has at most %d bytes, and this one has %d", maxNameBytes, len(name))
	case !utf8.ValidString(name):
		return invalid(field, "%q is not UTF-8", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return invalid(field, "%q holds a control character", name)
	case name == "." || name == "..":
		return invalid(field, "%q cannot be a name, since a URL's path cannot hold it", name)
	}
	return nil
}

// checkLabel is CheckName for a value that may be left empty.
func checkLabel(field, label string) error {
	if label == "" {
		return nil
	}
	return CheckName(field, label)
}

// checkText admits free text that every database can store.
func checkText(field, text string) error {
	switch {
	case len(text) > maxTextBytes:
		return invalid(field, "the text has %d bytes, and the limit is %d", len(text), maxTextBytes)
	case !utf8.ValidString(text):
		return invalid(field, "the text is not UTF-8")
	case strings.ContainsRune(text, 0):
		return invalid(field, "the text holds a NUL character")
	}
	return nil
}
