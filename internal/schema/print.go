package schema

import (
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf8"
)

// JSON returns the schema as compact JSON with its docs, defaults, aliases and
// properties. It stands alone: each named type is defined where it is first
// used, also one that came from Options.References.
func (t *Type) JSON() []byte {
	p := printer{defined: map[fullName]bool{}}
	p.writeType(t, "")
	return p.out
}

type printer struct {
	out     []byte
	defined map[fullName]bool
}

func (p *printer) writeType(t *Type, enclosing string) {
	switch {
	case t.Kind == Union:
		p.list(len(t.Branches), func(i int) { p.writeType(t.Branches[i], enclosing) })
	case t.Kind.Named() && p.defined[t.key()]:
		p.quote(p.reference(t, enclosing))
	case t.Kind.Primitive() && t.Logical == "" && t.Doc == "" && len(t.Props) == 0:
		p.quote(t.Kind.String())
	default:
		p.writeObject(t, enclosing)
	}
}

func (p *printer) reference(t *Type, enclosing string) string {
	switch {
	case t.Namespace == enclosing:
		return t.Name
	case t.Namespace == "" && p.defined[fullName{enclosing, t.Name}]:
		return "." + t.Name // the short name would mean the other type
	default:
		return t.FullName()
	}
}

func (p *printer) writeObject(t *Type, enclosing string) {
	p.raw(`{"type":`)
	if t.isError {
		p.quote("error")
	} else {
		p.quote(t.Kind.String())
	}
	if t.Kind.Named() {
		p.defined[t.key()] = true
		p.key("name").quote(t.Name)
		if t.Namespace != enclosing {
			p.key("namespace").quote(t.Namespace)
		}
	}
	p.optional("doc", t.Doc)
	p.aliases(t.Aliases)
	switch t.Kind {
	case Record:
		p.key("fields").list(len(t.Fields), func(i int) { p.writeField(t.Fields[i], t.Namespace) })
	case Enum:
		p.key("symbols").strings(t.Symbols)
		p.optional("default", t.DefaultSymbol)
	case Array:
		p.key("items").writeType(t.Items, enclosing)
	case Map:
		p.key("values").writeType(t.Items, enclosing)
	case Fixed:
		p.key("size").number(t.Size)
	}
	p.optional("logicalType", string(t.Logical))
	if t.Logical == Decimal {
		p.key("precision").number(t.Precision)
		p.key("scale").number(t.Scale)
	}
	p.props(t.Props, t.interprets)
	p.raw("}")
}

func (p *printer) writeField(f *Field, namespace string) {
	p.raw(`{"name":`)
	p.quote(f.Name)
	p.key("type").writeType(f.Type, namespace)
	if f.Default != nil {
		p.key("default").value(f.Default)
	}
	p.optional("doc", f.Doc)
	p.aliases(f.Aliases)
	p.optional("order", f.Order)
	p.optional("source_name", f.SourceName)
	p.props(f.Props, f.interprets)
	p.raw("}")
}

// props skips a property that an edited copy has since given a meaning, such as
// an empty doc that now has a text.
func (p *printer) props(props []Prop, written func(key string) bool) {
	for _, prop := range props {
		if !written(prop.Name) {
			p.key(prop.Name).value(prop.Value)
		}
	}
}

func (p *printer) aliases(aliases []string) {
	if len(aliases) > 0 {
		p.key("aliases").strings(aliases)
	}
}

func (p *printer) optional(key, text string) {
	if text != "" {
		p.key(key).quote(text)
	}
}

// key starts any member of an object but the first.
func (p *printer) key(name string) *printer {
	p.raw(",")
	p.quote(name)
	p.raw(":")
	return p
}

func (p *printer) list(n int, element func(i int)) {
	p.raw("[")
	for i := range n {
		if i > 0 {
			p.raw(",")
		}
		element(i)
	}
	p.raw("]")
}

func (p *printer) strings(list []string)   { p.list(len(list), func(i int) { p.quote(list[i]) }) }
func (p *printer) raw(s string)            { p.out = append(p.out, s...) }
func (p *printer) value(v json.RawMessage) { p.out = append(p.out, v...) }
func (p *printer) number(n int)            { p.out = strconv.AppendInt(p.out, int64(n), 10) }

// quote writes a JSON string, with U+FFFD for each byte that is not UTF-8.
func (p *printer) quote(s string) {
	const hex = "0123456789abcdef"
	out := append(slices.Grow(p.out, len(s)+2), '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xF])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	p.out = out
	p.raw(`"`)
}
