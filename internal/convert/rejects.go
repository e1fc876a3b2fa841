package convert

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"schemaregistry/internal/sample"
)

// rowAsJSON returns the current row as a MisfitError has it.
func (e *encoder) rowAsJSON() json.RawMessage {
	if e.file.Table == nil {
		row := compact(e.row.JSON(0))
		if !json.Valid(row) { // it holds a bare NaN
			return appendJSONString(nil, string(row))
		}
		return row
	}
	row, used := []byte{'{'}, map[string]bool{}
	for position, column := range e.columns[:min(len(e.columns), len(e.row.Cells))] {
		if column == nil {
			continue
		}
		name := column.SourceName
		if used[name] {
			name = column.Name
		}
		used[name] = true
		row = append(appendJSONString(row, name), ':')
		row = append(appendJSONString(row, sample.Decode(e.row.Verbatim(position))), ',')
	}
	return append(bytes.TrimSuffix(row, []byte(",")), '}')
}

func appendJSONString(out []byte, text string) []byte {
	b := bytes.NewBuffer(out)
	_ = plainEncoder(b).Encode(text) // a string always encodes
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

func plainEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// RejectAsJSON returns an Options.Reject that writes one object a line.
func RejectAsJSON(w io.Writer) func(*MisfitError) error {
	encoder := plainEncoder(w)
	return func(m *MisfitError) error { return encoder.Encode(m) }
}

// RejectAsCSV writes a header, and returns an Options.Reject that writes a line
// for each row. A spreadsheet takes none of the cells for a formula.
func RejectAsCSV(w io.Writer) (func(*MisfitError) error, error) {
	table := csv.NewWriter(w)
	return func(m *MisfitError) error {
		return table.WriteAll([][]string{{strconv.FormatInt(m.Line, 10), asText(m.Column), m.Reason, string(m.Row), asText(m.File)}})
	}, table.WriteAll([][]string{{"line", "column", "reason", "row", "file"}})
}

func asText(cell string) string {
	if trimmed := strings.TrimSpace(cell); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + cell
	}
	return cell
}
