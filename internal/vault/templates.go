package vault

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"schemaregistry/internal/suggest"
)

//go:embed templates/*.sql
var embedded embed.FS

func builtIn() fs.FS {
	files, _ := fs.Sub(embedded, "templates") // the name is valid
	return files
}

// Templates write all of a vault's SQL.
type Templates struct {
	set *template.Template
}

// DumpTemplates writes the built-in templates to a folder. It never replaces a file.
func DumpTemplates(dir string) error { return os.CopyFS(dir, builtIn()) }

// LoadTemplates returns the built-in templates, each replaced by the file of its
// name in dir, if dir is not "". Any other .sql file there must be included by one of them.
func LoadTemplates(dir string) (*Templates, error) {
	texts, err := readTemplates(builtIn())
	if err != nil {
		return nil, err
	}
	if dir != "" {
		if err := override(texts, dir); err != nil {
			return nil, fmt.Errorf("templates in %s: %w", dir, err)
		}
	}
	t := &Templates{template.New("")}
	t.set.Funcs(template.FuncMap{
		"name": pg.Name, "names": quotedList, "text": pg.Text, "comment": pg.Comment, "dollar": pg.Body,
		"body": func(part string, data any) (string, error) {
			code, err := t.render(part, data)
			return pg.Body(code), err
		},
	})
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if _, err := t.set.New(name).Parse(texts[name]); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func readTemplates(files fs.FS) (map[string]string, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".sql") {
			text, err := fs.ReadFile(files, entry.Name())
			if err != nil {
				return nil, err
			}
			texts[entry.Name()] = strings.TrimRight(string(text), "\r\n")
		}
	}
	return texts, nil
}

func override(texts map[string]string, dir string) error {
	own, err := readTemplates(os.DirFS(dir))
	if err != nil {
		return err
	}
	known := slices.Sorted(maps.Keys(texts))
	all := strings.Join(slices.Collect(maps.Values(own)), "\n")
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if !slices.Contains(known, name) && !strings.Contains(all, strconv.Quote(name)) {
			return fmt.Errorf("%s replaces no template, and none includes it%s", name, suggest.Hint(name, known))
		}
		texts[name] = own[name]
	}
	return nil
}

func (t *Templates) render(name string, data any) (string, error) {
	var b strings.Builder
	err := t.set.ExecuteTemplate(&b, name, data)
	return b.String(), err
}
