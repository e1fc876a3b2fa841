package convert

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/flate"

	"schemaregistry/internal/schema"
)

// An avroWriter writes an object container file. The header holds the schema with
// all its properties, and deflate is the one codec that every reader must have.
type avroWriter struct {
	w          io.Writer
	sync       [16]byte
	block      []byte
	rows       int64
	compressor *flate.Writer
	compressed bytes.Buffer
}

const avroBlockBytes = 256 << 10

func newAvroWriter(w io.Writer, record *schema.Type) (*avroWriter, error) {
	a := &avroWriter{w: w}
	_, _ = rand.Read(a.sync[:])                             // never fails
	a.compressor, _ = flate.NewWriter(nil, flate.BestSpeed) // fails only for a bad level
	header := binary.AppendVarint([]byte("Obj\x01"), 2)
	for _, text := range [][]byte{[]byte("avro.schema"), record.JSON(), []byte("avro.codec"), []byte("deflate")} {
		header = appendBytes(header, text)
	}
	_, err := w.Write(append(append(header, 0), a.sync[:]...))
	return a, err
}

func (a *avroWriter) write(row []byte) error {
	if a.block, a.rows = append(a.block, row...), a.rows+1; len(a.block) < avroBlockBytes {
		return nil
	}
	return a.flush()
}

func (a *avroWriter) flush() error {
	if a.rows == 0 {
		return nil
	}
	a.compressed.Reset()
	a.compressor.Reset(&a.compressed)
	_, _ = a.compressor.Write(a.block) // a bytes.Buffer takes everything
	_ = a.compressor.Close()
	framed := append(appendBytes(binary.AppendVarint(a.block[:0], a.rows), a.compressed.Bytes()), a.sync[:]...)
	a.block, a.rows = framed[:0], 0
	_, err := a.w.Write(framed)
	return err
}

func (a *avroWriter) close() error { return a.flush() }
