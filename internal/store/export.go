package store

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
)

// backupFormat numbers the layout of a backup. Import must read every earlier one.
const backupFormat = 1

// backupLine is one line of a backup: the header, a row, or the trailer, whose
// hash covers all lines before it.
type backupLine struct {
	Format int64 `json:"registry_backup,omitempty"`

	Table string                     `json:"table,omitempty"`
	Row   map[string]json.RawMessage `json:"row,omitempty"`

	SHA256 string `json:"sha256,omitempty"`
}

// exportPage is how many rows one query reads, so that a slow reader of the backup holds no query open.
const exportPage = 200

// Export implements registry.Store.
func (s *Store) Export(ctx context.Context, w io.Writer) error {
	tx, err := s.db.session(ctx, false)
	if err != nil {
		return err
	}
	defer tx.release()
	if err := tx.run(ctx, s.db.beginSnapshot()); err != nil {
		return err
	}
	out, sum := bufio.NewWriterSize(w, 64<<10), sha256.New()
	lines := json.NewEncoder(io.MultiWriter(out, sum))
	lines.SetEscapeHTML(false)
	if err := lines.Encode(backupLine{Format: backupFormat}); err != nil {
		return err
	}
	for _, t := range tables {
		if err := t.export(ctx, tx, lines); err != nil {
			return fmt.Errorf("export %s: %w", t.name, err)
		}
	}
	if err := lines.Encode(backupLine{SHA256: hex.EncodeToString(sum.Sum(nil))}); err != nil {
		return err
	}
	return out.Flush()
}

func (t table) export(ctx context.Context, tx runner, lines *json.Encoder) error {
	key := strings.Join(t.names()[:t.key], ", ")
	var last []any
	for {
		var f filter
		after := make([]string, len(last))
		for i, value := range last {
			after[i] = f.arg(value)
		}
		f.when(last != nil, "("+key+") > ("+strings.Join(after, ", ")+")")
		query := f.query("SELECT "+strings.Join(t.names(), ", ")+" FROM "+t.name, key, exportPage)
		page, err := selectAll(ctx, tx, query, func(row *[]any) []any {
			*row = t.values()
			return *row
		})
		if err != nil {
			return err
		}
		for _, row := range page {
			if err := t.encode(row, lines); err != nil {
				return err
			}
			last = row[:t.key]
		}
		if len(page) < exportPage {
			return nil
		}
	}
}

func (t table) encode(row []any, lines *json.Encoder) (err error) {
	line := backupLine{Table: t.name, Row: make(map[string]json.RawMessage, len(row))}
	for i, value := range row {
		if at, ok := value.(**time.Time); ok && *at != nil {
			value = (*at).UTC()
		}
		if line.Row[t.columns[i].name], err = json.Marshal(value); err != nil {
			return err
		}
	}
	return lines.Encode(line)
}
