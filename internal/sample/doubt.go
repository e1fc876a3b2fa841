package sample

import (
	"fmt"
	"slices"
	"strings"
)

// A Doubt is a warning about a workbook or an XML file.
type Doubt struct{ Code, Message string }

// The codes of a Doubt.
const (
	SheetAssumed  = "sheet_assumed"
	RecordAssumed = "record_assumed"
	ErrorCells    = "error_cells"
)

// Doubts returns the file's doubts, once its Scanners have stopped.
func (f *File) Doubts() []Doubt { return slices.Concat(f.doubts, f.sheet.doubts()) }

func (f *File) doubt(code, format string, args ...any) {
	f.doubts = append(f.doubts, Doubt{code, fmt.Sprintf(format, args...)})
}

// listOf joins the first few names.
func listOf(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
