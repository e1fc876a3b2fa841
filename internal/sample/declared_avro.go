package sample

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"schemaregistry/internal/schema"
)

const avroMagic = "Obj\x01"

// readAvroFile reads an object container file's header, and counts its rows from
// the headers of its blocks. No block is decoded, so the codec does not matter.
func readAvroFile(s *stream, l Limits) (*Declaration, error) {
	s.discard(len(avroMagic))
	file := avroFile{bufio.NewReader(s)}
	text, err := file.schemaText()
	if err != nil {
		return nil, asFault(err, "Avro")
	}
	rows, err := file.countRows()
	if err != nil {
		return nil, asFault(err, "Avro")
	}
	record, faults, err := parseRecord(text, l, true)
	if err != nil {
		return nil, err
	}
	d := &Declaration{Record: record, Rows: rows}
	if len(faults) > 0 {
		d.Notes = []string{"the file's schema is not valid, so its aliases and its defaults other than null were left out: " + faults[0]}
		d.Record, _, err = parseRecord(withoutExtras(record).JSON(), l, false)
	}
	return d, err
}

// withoutExtras drops what writers have long been allowed to get wrong.
func withoutExtras(record *schema.Type) *schema.Type {
	for _, t := range record.NamedTypes() {
		t.Aliases, t.Props = nil, nil
		for _, f := range t.Fields {
			if f.Aliases = nil; string(f.Default) != "null" || !f.Type.Nullable() {
				f.Default = nil
			}
		}
	}
	return record
}

type avroFile struct{ *bufio.Reader }

var errNegativeLength = errors.New("a length is negative")

func (f avroFile) length() (int64, error) {
	n, err := binary.ReadVarint(f)
	if err == nil && n < 0 {
		err = errNegativeLength
	}
	return n, err
}

// text reads a string if it has at most limit bytes, and else skips it and returns "".
func (f avroFile) text(limit int) (string, error) {
	size, err := f.length()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if size > int64(limit) {
		_, err = io.CopyN(io.Discard, f, size)
	} else if size > 0 {
		_, err = io.CopyN(&text, f, size)
	}
	return text.String(), err
}

func (f avroFile) schemaText() ([]byte, error) {
	const key = "avro.schema"
	var text string
	for {
		entries, err := binary.ReadVarint(f)
		if err == nil && entries < 0 {
			entries = -entries
			_, err = f.length() // such a block also gives its size
		}
		if err == nil && entries == 0 && text == "" {
			err = fmt.Errorf("its header has no schema of up to %d bytes", maxDeclarationBytes)
		}
		if err != nil || entries == 0 {
			return []byte(text), err
		}
		for range entries {
			name, err := f.text(len(key))
			if err == nil && name == key {
				text, err = f.text(maxDeclarationBytes)
			} else if err == nil {
				_, err = f.text(0)
			}
			if err != nil {
				return nil, err
			}
		}
	}
}

func (f avroFile) countRows() (total int64, err error) {
	var marker, next [16]byte
	if _, err := io.ReadFull(f, marker[:]); err != nil {
		return 0, err
	}
	for block := 1; ; block++ {
		rows, err := f.length()
		if err == io.EOF { //nolint:errorlint // a reader that fails may wrap io.EOF, and that is no end
			return total, nil
		}
		if err == nil {
			_, err = f.text(0)
		}
		if err == nil {
			_, err = io.ReadFull(f, next[:])
		}
		if err == nil && (next != marker || rows > math.MaxInt64-total) {
			err = fmt.Errorf("block %d does not end in the file's marker, or counts too many rows", block)
		}
		if err != nil {
			return 0, err
		}
		total += rows
	}
}
