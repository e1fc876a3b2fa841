package sample

import (
	"errors"
	"fmt"
	"strings"
)

// An Error reports a broken file.
type Error struct {
	File   string // the member of an archive, if it is one
	Line   int64  // from 1; 0 when the fault is the whole file's
	Column int    // in characters, from 1; 0 when unknown
	Reason string
}

func (e *Error) Error() string { return place(e.File, e.Line, e.Column) + e.Reason }

// An OptionError reports an option whose value makes no sense.
type OptionError struct {
	Option, Value, Reason string
}

func (e *OptionError) Error() string {
	return fmt.Sprintf("option %s=%q: %s", e.Option, e.Value, e.Reason)
}

// place is the start of an error message: "a.csv, line 3, column 7: ".
func place(file string, line int64, column int) string {
	var parts []string
	if file != "" {
		parts = append(parts, file)
	}
	if line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", line))
	}
	if column > 0 {
		parts = append(parts, fmt.Sprintf("column %d", column))
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, ", ") + ": "
}

// inFile names the member of an archive that err is about.
func inFile(err error, name string) error {
	if broken, ok := errors.AsType[*Error](err); ok {
		broken.File = name
	}
	if limit, ok := errors.AsType[*LimitError](err); ok {
		limit.File = name
	}
	return err
}

// onLine says how far the text had got when a decompressor failed.
func onLine(err error, line int64) error {
	if broken, ok := errors.AsType[*Error](err); ok && broken.Line == 0 {
		broken.Line = line
	}
	return err
}
