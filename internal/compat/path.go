package compat

import (
	"strings"

	"schemaregistry/internal/schema"
)

// path is where a walk is. It becomes text only when there is something to report.
type path []step

// step enters a field, or the contents of an array or a map.
type step struct {
	name      string
	container schema.Kind
}

func (p *path) pop() { *p = (*p)[:len(*p)-1] }

func (p *path) String() string {
	var b strings.Builder
	for i, s := range *p {
		switch {
		case s.container == schema.Array:
			b.WriteString(schema.ItemsPath(""))
		case s.container == schema.Map:
			b.WriteString(schema.ValuesPath(""))
		case i > 0:
			b.WriteByte('.')
		}
		b.WriteString(s.name)
	}
	return b.String()
}
