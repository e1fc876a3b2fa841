package model

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const (
	maxFileBytes     = 16 << 20
	maxUnzippedBytes = 256 << 20
	maxValues        = 2_000_000 // bounds what YAML's aliases and a workbook's empty cells can expand to
)

// SyntaxError is a file that cannot be read as YAML, or as a workbook, at all.
type SyntaxError struct {
	Problem Problem
}

func (e *SyntaxError) Error() string { return fmt.Sprint(e.Problem.Place, ": ", e.Problem.Message) }

func syntaxError(at Place, format string, args ...any) error {
	return &SyntaxError{Problem{InvalidModel, "model", at, fmt.Sprintf(format, args...)}}
}

func isWorkbook(path string) (bool, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".xlsx", ".xlsm":
		return true, nil
	case ".yaml", ".yml":
		return false, nil
	}
	return false, fmt.Errorf("%s: a model's name ends in .yaml or .xlsx", path)
}

// ReadFile reads a model in the format that its name tells. A file that is not in
// that format is a *SyntaxError; lesser faults are the model's Problems.
func ReadFile(path string) (*Model, error) {
	workbook, err := isWorkbook(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > maxFileBytes:
		return nil, fmt.Errorf("%s is larger than the %d MiB that a model may be", path, maxFileBytes>>20)
	case workbook:
		return ReadWorkbook(content)
	}
	return ReadYAML(content)
}

// CreateFile writes the model in the format that the name tells. It never replaces a file.
func (m *Model) CreateFile(path string) error {
	workbook, err := isWorkbook(path)
	if err != nil {
		return err
	}
	content := []byte(m.YAML())
	if workbook {
		if content, err = m.Workbook(); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
