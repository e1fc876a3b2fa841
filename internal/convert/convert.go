// Package convert writes the rows of a sample as an Avro or Parquet file.
//
// It reads the sample twice. The first pass profiles it, which settles the
// header, how each column spells numbers and dates, and the schema unless one is
// given. The second encodes each row as Avro, from which Parquet is derived.
package convert

import (
	"context"
	"errors"
	"fmt"
	"io"

	"schemaregistry/internal/infer"
	"schemaregistry/internal/sample"
	"schemaregistry/internal/schema"
)

// A Format is a kind of output file.
type Format string

// The formats.
const (
	Avro    Format = "avro"
	Parquet Format = "parquet"
)

// Options say how to convert a sample.
type Options struct {
	Read   sample.Options
	Limits sample.Limits
	Format Format

	Schema *schema.Type // a record; nil infers one
	Name   string       // of the inferred record
	// DropUnknown leaves out the columns that Schema lacks, with a warning.
	// Otherwise a row with a value in one does not fit.
	DropUnknown bool

	// Dedupe keeps only the first of the rows that are equal once converted: in
	// every field, or in those that Key names.
	Dedupe bool
	Key    []string

	// Reject takes each row that does not fit. If it is nil, the first such row
	// ends the conversion as a *MisfitError.
	Reject func(*MisfitError) error
}

// A Result counts where the rows went.
type Result struct {
	Written    int64           `json:"rows"`
	Duplicates int64           `json:"duplicates"`
	Rejected   int64           `json:"rejected"`
	Warnings   []infer.Warning `json:"warnings"`
}

// Convert writes a file to w. It calls open twice, for the same bytes, and closes
// neither reader. After an error, what w has received is of no use.
//
// Beside those of infer.Read, errors are a *MisfitError or a *SchemaError.
func Convert(ctx context.Context, open func() (io.Reader, error), w io.Writer, o Options) (*Result, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	profile, err := infer.Read(ctx, r, infer.ReadOptions{Options: o.Read, Limits: o.Limits, KeepMisfits: true})
	if err != nil {
		return nil, err
	}
	c, err := newConversion(profile, w, o)
	if err != nil {
		return nil, err
	}
	if r, err = open(); err != nil {
		return nil, err
	}
	if err := c.readSample(ctx, r); err != nil {
		return nil, err
	}
	c.result.Warnings = c.encoder.warnings.list
	return &c.result, c.out.close()
}

// A rowWriter takes rows in Avro's binary encoding.
type rowWriter interface {
	write(row []byte) error
	close() error
}

type conversion struct {
	options Options
	profile *infer.Profile
	encoder *encoder
	seen    *seenRows // nil keeps duplicates
	out     rowWriter
	result  Result
}

func newConversion(p *infer.Profile, w io.Writer, o Options) (c *conversion, err error) {
	switch kind := p.Format.Kind; kind {
	case sample.Avro, sample.Parquet, sample.Spark, sample.AvroSchema:
		return nil, &sample.Error{Reason: fmt.Sprintf("the file is %s, but rows are read only from CSV, JSON, xlsx and XML", kind)}
	}
	record := o.Schema
	if record == nil {
		record = p.Schema(o.Name)
	}
	if record.Kind != schema.Record {
		return nil, &SchemaError{fmt.Sprintf("the schema is %s, but only a record has columns", record)}
	}
	c = &conversion{options: o, profile: p, encoder: newEncoder(record, p, o)}
	if o.Dedupe || len(o.Key) > 0 {
		if c.seen, err = newSeenRows(record, o.Key); err != nil {
			return nil, err
		}
	}
	if o.Format == Parquet {
		c.out, err = newParquetWriter(w, record)
	} else {
		c.out, err = newAvroWriter(w, record)
	}
	return c, err
}

var errChanged = errors.New("the file changed while it was being converted")

func (c *conversion) readSample(ctx context.Context, r io.Reader) error {
	s, err := sample.Open(r, c.options.Read, c.options.Limits)
	if err != nil {
		return err
	}
	defer s.Close()
	s.StopWith(ctx)
	for _, profiled := range c.profile.Files {
		f, err := s.Next()
		if err != nil {
			return err
		}
		if err := c.readFile(ctx, f, profiled); err != nil {
			return err
		}
	}
	return nil
}

func (c *conversion) readFile(ctx context.Context, f *sample.File, profiled infer.File) error {
	if f.Format.Kind != profiled.Format.Kind {
		return errChanged
	}
	if f.Table != nil {
		f.Table.FirstIsData = !*profiled.Format.Header
	}
	s := f.Scanner()
	c.encoder.startFile(f, s, profiled.Fields)
	var rows int64
	for ; s.Scan(); rows++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.convertRow(); err != nil {
			return err
		}
	}
	if _, err := f.Finish(); err != nil || rows == profiled.Rows {
		return err
	}
	return errChanged
}

func (c *conversion) convertRow() error {
	row, fieldEnds, misfit := c.encoder.encodeRow()
	switch {
	case misfit != nil && c.options.Reject == nil:
		return misfit
	case misfit != nil:
		c.result.Rejected++
		return c.options.Reject(misfit)
	case c.seen != nil && !c.seen.add(row, fieldEnds):
		c.result.Duplicates++
		return nil
	}
	c.result.Written++
	return c.out.write(row)
}
