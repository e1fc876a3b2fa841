// Package sample turns the bytes of a data file into rows. It finds the
// compression, the encoding and the format from the bytes themselves, and reads
// the stream once, in chunks of whole rows that can be scanned in parallel.
package sample

// The kinds of Format.
const (
	CSV    = "csv"    // delimited text, whatever the delimiter
	JSON   = "json"   // an array of objects, or objects that span lines
	NDJSON = "ndjson" // one object a line
)

// Format says how a file was read.
type Format struct {
	Kind        string `json:"kind"`
	Delimiter   string `json:"delimiter,omitempty"` // empty for a file of one column
	Header      *bool  `json:"header,omitempty"`    // nil unless the file is a table
	Encoding    string `json:"encoding,omitempty"`
	Compression string `json:"compression,omitempty"` // gzip, zstd or bzip2
	Sheet       string `json:"sheet,omitempty"`       // of a workbook
	Record      string `json:"record,omitempty"`      // the element of an XML file that is a row
}
