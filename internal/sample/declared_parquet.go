package sample

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	parquetMagic = "PAR1"
	// maxFooterBytes is far above what ordinary files have.
	maxFooterBytes = 64 << 20
)

// isParquet tells the magic from a header such as PAR1,PAR2 by the byte after it.
func isParquet(head []byte) bool {
	rest, ok := bytes.CutPrefix(head, []byte(parquetMagic))
	return ok && len(rest) > 0 && rest[0] < ' ' && rest[0] != '\t' && rest[0] != '\r' && rest[0] != '\n'
}

// parquetFooter is the part of Parquet's FileMetaData that is needed.
type parquetFooter struct {
	Schema    []format.SchemaElement `thrift:"2,required"`
	Rows      int64                  `thrift:"3,required"`
	RowGroups []struct {
		Columns []struct {
			MetaData struct {
				Statistics struct {
					Nulls int64 `thrift:"3,optional"`
				} `thrift:"12,optional"`
			} `thrift:"3,optional"`
		} `thrift:"1,required"`
	} `thrift:"4,optional"`
}

func readParquet(s *stream, l Limits) (*Declaration, error) {
	text, err := spoolFooter(s)
	if err != nil {
		return nil, err
	}
	var footer parquetFooter
	protocol := new(thrift.CompactProtocol)
	if err = checkThrift(protocol.NewReaderFromBytes(text), thrift.STRUCT, 0); err == nil {
		err = thrift.NewDecoder(protocol.NewReaderFromBytes(text)).Decode(&footer)
	}
	if err != nil || len(footer.Schema) == 0 || footer.Rows < 0 {
		return nil, &Error{Reason: "the Parquet file's footer is damaged"}
	}
	elements := parquetElements{rest: footer.Schema, limits: l}
	root, err := elements.next(0)
	if err != nil {
		return nil, err
	}
	return &Declaration{Record: root.record(), RawNames: true, Rows: footer.Rows, Nulls: footer.nulls(root)}, nil
}

// nulls counts those of each flat column. Statistics are optional, and a missing count is 0.
func (f *parquetFooter) nulls(root *parquetNode) []int64 {
	nulls := make([]int64, len(root.children))
	for _, group := range f.RowGroups {
		leaf := 0
		for i, child := range root.children {
			if child.Type.Valid && !child.is(format.Repeated) && leaf < len(group.Columns) {
				nulls[i] += min(max(group.Columns[leaf].MetaData.Statistics.Nulls, 0), f.Rows-nulls[i])
			}
			if leaf += child.leaves; leaf >= len(group.Columns) {
				break
			}
		}
	}
	return nulls
}

// spoolFooter returns a Parquet file's footer. Only the last bytes say where that
// starts, so the stream goes through a temporary file.
func spoolFooter(r io.Reader) ([]byte, error) {
	spool, err := os.CreateTemp("", "registry-*.parquet")
	if err != nil {
		return nil, fmt.Errorf("spool the Parquet file: %w", err)
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, r)
	if err != nil {
		return nil, err
	}
	var trailer [8]byte
	end := size - int64(len(trailer))
	if _, err := spool.ReadAt(trailer[:], max(end, 0)); err != nil || string(trailer[4:]) != parquetMagic {
		return nil, asFault(io.ErrUnexpectedEOF, "Parquet")
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	if length > min(end, maxFooterBytes) {
		return nil, &Error{Reason: fmt.Sprintf("the Parquet file's footer is damaged, or larger than the limit of %d bytes", maxFooterBytes)}
	}
	footer := make([]byte, length)
	if _, err := spool.ReadAt(footer, end-length); err != nil {
		return nil, fmt.Errorf("read the spooled Parquet file: %w", err)
	}
	return footer, nil
}

var errOddThrift = errors.New("not the Thrift of a Parquet footer")

// checkThrift goes over a value before it is decoded. The decoder allocates for
// whatever length a list claims and recurses without a limit, so that a few damaged
// bytes could end the process.
func checkThrift(r thrift.Reader, t thrift.Type, depth int) (err error) {
	const maxDepth, maxLength = 16, 1 << 19
	switch {
	case depth > maxDepth:
		err = errOddThrift
	case t == thrift.TRUE || t == thrift.FALSE || t == thrift.I8:
		_, err = r.ReadInt8()
	case t == thrift.I16 || t == thrift.I32 || t == thrift.I64:
		_, err = r.ReadInt64()
	case t == thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case t == thrift.BINARY:
		_, err = r.ReadBytes()
	case t == thrift.LIST:
		var list thrift.List
		if list, err = r.ReadList(); list.Size > maxLength {
			err = errOddThrift
		}
		for i := int32(0); i < list.Size && err == nil; i++ {
			err = checkThrift(r, list.Type, depth+1)
		}
	case t == thrift.STRUCT:
		err = checkThriftFields(r, depth)
	default:
		err = errOddThrift
	}
	return err
}

func checkThriftFields(r thrift.Reader, depth int) error {
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE {
			continue // the value is in the field's header
		}
		if err := checkThrift(r, field.Type, depth+1); err != nil {
			return err
		}
	}
}
