package vault

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTemplatesAreOverriddenByName(t *testing.T) {
	f, dir := open(t), t.TempDir()
	f.Exec(ordersTable + "INSERT INTO orders VALUES (1, 'M1', 5, 'new')")
	f.must(DumpTemplates(dir))
	if DumpTemplates(dir) == nil {
		t.Error("a second dump replaced the files")
	}
	hub := f.read(filepath.Join(dir, "hub.sql"))
	for name, text := range map[string]string{
		"hub.sql":         strings.Replace(hub, "\n);", `, {{.Name}}_user text NOT NULL DEFAULT 'etl') {{template "storage.sql"}};`, 1),
		"storage.sql":     "WITH (fillfactor = 90)\n",
		"foreign_key.sql": "",
	} {
		f.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	m := f.parse(orders)
	for i := range 2 {
		plan, err := Apply(t.Context(), f.DB, m, nil, f.templates(dir))
		f.must(err)
		if len(plan.Warnings) > 0 {
			t.Errorf("got warnings %v", plan.Warnings)
		}
		if i > 0 && len(plan.Changes) > 0 {
			t.Errorf("applied again, it claims the changes %v", plan.Changes)
		}
	}
	f.load(m, 1)
	f.Expect("SELECT hub_order_user, reloptions FROM dv.hub_order, pg_class WHERE relname = 'hub_order'", "(etl,{fillfactor=90})")
	f.Expect("SELECT conname FROM pg_constraint WHERE contype = 'f' AND connamespace = 'dv'::regnamespace")
}

func TestFaultyTemplatesAreNamed(t *testing.T) {
	for _, tc := range []struct{ file, text, says string }{
		{"satelite.sql", "", `did you mean "satellite.sql"`},
		{"hub.sql", "\n{{if}}", "hub.sql:2"},
		{"hub.sql", "{{.Nothing}}", "table dv.hub_order"},
	} {
		f, dir := offline(t), t.TempDir()
		f.must(os.WriteFile(filepath.Join(dir, tc.file), []byte(tc.text), 0o644))
		templates, err := LoadTemplates(dir)
		if err == nil {
			_, err = f.check(f.parse(orders)).Generate(templates)
		}
		if err == nil || !strings.Contains(err.Error(), tc.says) {
			t.Errorf("got %v, want an error that says %q", err, tc.says)
		}
	}
}
