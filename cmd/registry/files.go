package main

import (
	"archive/tar"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"schemaregistry/internal/sample"
)

// readFlags is embedded by every command that reads data files.
type readFlags struct {
	Format    string   `group:"Reading" placeholder:"KIND" help:"Such as csv, json or xlsx. By default, the bytes decide."`
	Delimiter string   `group:"Reading" placeholder:"CHAR" help:"One character, or tab, comma, semicolon, pipe or space."`
	Header    *bool    `group:"Reading" negatable:"" help:"Whether the first row names the columns."`
	Encoding  string   `group:"Reading" placeholder:"NAME" help:"Such as utf-8, windows-1252 or shift_jis."`
	Decimal   string   `group:"Reading" placeholder:"MARK" help:"The decimal mark: point or comma."`
	DateOrder string   `group:"Reading" placeholder:"ORDER" help:"How to read 03/04/2026: dmy or mdy."`
	Null      []string `group:"Reading" sep:"none" placeholder:"TEXT" help:"A value that is null in every column. Repeatable."`
	Type      []string `group:"Reading" sep:"none" placeholder:"COLUMN:TYPE" help:"A column's type, such as store_id:string or amount:decimal(12,2). Repeatable."`
	Sheet     string   `group:"Reading" placeholder:"NAME" help:"The sheet of a workbook."`
	Record    string   `group:"Reading" placeholder:"ELEMENT" help:"The element of an XML file that is a row."`
}

func (f readFlags) options() sample.Options { return sample.Options(f) }

// sampleFiles is one sample as a stream: a file as it is, or several as a tar archive.
type sampleFiles struct {
	io.Reader
	// name is for the sample log and for messages.
	name  string
	close func()
}

// openSample opens files, folders or standard input, showing a progress bar on a terminal.
func (c *console) openSample(paths []string) (*sampleFiles, error) {
	if len(paths) == 1 && paths[0] == "-" {
		return &sampleFiles{Reader: c.stdin, name: "standard input", close: func() {}}, nil
	}
	files, size, err := dataFiles(paths)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(files[0])
	var stream io.ReadCloser
	if len(files) > 1 {
		name, stream = fmt.Sprintf("%s and %d more", name, len(files)-1), archive(files)
	} else if stream, err = os.Open(files[0]); err != nil {
		return nil, err
	}
	bar := c.progress(stream, name, size)
	return &sampleFiles{Reader: bar, name: name, close: func() {
		bar.clear()
		_ = stream.Close()
	}}, nil
}

// dataFiles expands folders, leaving out what starts with . or _, as Spark's _SUCCESS does.
func dataFiles(paths []string) (files []string, size int64, err error) {
	for _, root := range paths {
		before := len(files)
		info, err := os.Stat(root)
		if err != nil {
			return nil, 0, err
		}
		if !info.IsDir() {
			files, size = append(files, root), size+info.Size()
			continue
		}
		// The separator makes a link to a folder count as one.
		start := root + string(filepath.Separator)
		err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			hidden := err == nil && path != start && strings.ContainsAny(entry.Name()[:1], "._")
			switch {
			case hidden && entry.IsDir():
				return filepath.SkipDir
			case err != nil || hidden:
				return err
			}
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() {
				files, size = append(files, path), size+info.Size()
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
		if len(files) == before {
			return nil, 0, fmt.Errorf("the folder %s has no files", root)
		}
	}
	return files, size, nil
}

func archive(files []string) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		members := tar.NewWriter(w)
		for _, path := range files {
			if err := addMember(members, path); err != nil {
				w.CloseWithError(err)
				return
			}
		}
		w.CloseWithError(members.Close())
	}()
	return r
}

// addMember leaves out times and owners, so that the same files give the same hash.
func addMember(members *tar.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := members.WriteHeader(&tar.Header{Name: filepath.ToSlash(path), Size: info.Size(), Mode: 0o644}); err != nil {
		return err
	}
	if _, err := io.Copy(members, file); err != nil {
		return fmt.Errorf("read %s, which must be a plain file that does not grow: %w", path, err)
	}
	return nil
}
