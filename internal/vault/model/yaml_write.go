package model

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// YAML writes the model. Two files that say the same give the same text.
func (m *Model) YAML() string {
	var b strings.Builder
	fmt.Fprintf(&b, "schema: %s\n", scalar(m.Schema))
	list(&b, "", "hubs", m.Hubs, func(h *Hub) {
		fmt.Fprintf(&b, "{name: %s, keys: %s}\n", scalar(h.Name), inline(h.Keys, func(a Attribute) string {
			return attributeYAML(Attribute{Name: a.Name, Type: a.Type}) // a key is required anyway
		}))
	})
	list(&b, "", "links", m.Links, func(l *Link) { writeLink(&b, l) })
	list(&b, "", "satellites", m.Satellites, func(s *Satellite) {
		fmt.Fprintf(&b, "name: %s\n    %s: %s\n", scalar(s.Name), s.Parent.Kind, scalar(s.Parent.Name))
		list(&b, "    ", "attributes", s.Attributes, func(a Attribute) { b.WriteString(attributeYAML(a) + "\n") })
	})
	list(&b, "", "loads", m.Loads, func(l *Load) { writeLoad(&b, l) })
	list(&b, "", "pits", m.PITs, func(p *PIT) {
		fmt.Fprintf(&b, "{name: %s, hub: %s, satellites: %s}\n", scalar(p.Name), scalar(p.Hub), inline(p.Satellites, scalar))
	})
	list(&b, "", "post_checks", m.PostChecks, func(c PostCheck) {
		fmt.Fprintf(&b, "{name: %s, query: %s}\n", scalar(c.Name), scalar(c.Query))
	})
	return b.String()
}

func attributeYAML(a Attribute) string {
	text := "{name: " + scalar(a.Name) + ", type: " + scalar(a.Type)
	if a.Required {
		text += ", required: true"
	}
	return text + "}"
}

func writeLink(b *strings.Builder, l *Link) {
	fmt.Fprintf(b, "{name: %s, hubs: %s", scalar(l.Name), inline(l.Ends, func(e End) string {
		if e.Role.Value == e.Hub.Value {
			return "{hub: " + scalar(e.Hub) + "}"
		}
		return "{hub: " + scalar(e.Hub) + ", role: " + scalar(e.Role) + "}"
	}))
	if driving := slices.DeleteFunc(slices.Clone(l.Ends), func(e End) bool { return !l.Drives(e) }); len(driving) > 0 {
		b.WriteString(", driving_key: " + inline(driving, func(e End) string { return scalar(e.Role) }))
	}
	b.WriteString("}\n")
}

func writeLoad(b *strings.Builder, l *Load) {
	fmt.Fprintf(b, "name: %s\n    view: %s\n    record_source: %s\n", scalar(l.Name), scalar(l.View), scalar(l.RecordSource))
	if l.Source.Value != "" {
		fmt.Fprintf(b, "    source: %s\n", scalar(l.Source))
	}
	if l.Staging.Value != "" {
		fmt.Fprintf(b, "    staging: %s\n", scalar(l.Staging))
	}
	list(b, "    ", "mappings", l.Mappings, func(m *Mapping) {
		fmt.Fprintf(b, "%s: %s\n        columns:\n", m.Object.Kind, scalar(m.Object.Name))
		for _, c := range m.Columns {
			fmt.Fprintf(b, "          %s: %s\n", scalar(c.Target), scalar(c.Column))
		}
	})
	list(b, "    ", "rules", l.Rules, func(r Rule) {
		fmt.Fprintf(b, "{name: %s, check: %s, action: %s}\n", scalar(r.Name), scalar(r.Check), scalar(r.Action))
	})
}

// list writes a block list, unless it is empty. write starts after the dash.
func list[T any](b *strings.Builder, indent, key string, items []T, write func(T)) {
	if len(items) > 0 {
		b.WriteString(indent + key + ":\n")
	}
	for _, item := range items {
		b.WriteString(indent + "  - ")
		write(item)
	}
}

func inline[T any](items []T, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

var (
	plainScalar = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.() ]*$`)
	keywords    = []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
)

// scalar relies on every escape that Go writes being one of YAML's.
func scalar(t Text) string {
	if plainScalar.MatchString(t.Value) && !slices.Contains(keywords, strings.ToLower(t.Value)) {
		return t.Value
	}
	return strconv.Quote(t.Value)
}
