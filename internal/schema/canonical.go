package schema

import "fmt"

// Canonical returns the specification's Parsing Canonical Form: only what
// decides how data is encoded.
func (t *Type) Canonical() string { return string(t.canonical()) }

// Fingerprint returns the CRC-64-AVRO of the canonical form as 16 hex digits,
// most significant first. It is no identity: it ignores defaults, docs and
// logical types.
func (t *Type) Fingerprint() string {
	sum := crcEmpty
	for _, b := range t.canonical() {
		sum = sum>>8 ^ crcTable[byte(sum)^b]
	}
	return fmt.Sprintf("%016x", sum)
}

const crcEmpty uint64 = 0xc15d213aa4d7a795

var crcTable = func() (table [256]uint64) {
	for i := range table {
		sum := uint64(i)
		for range 8 {
			sum = sum>>1 ^ crcEmpty&-(sum&1)
		}
		table[i] = sum
	}
	return table
}()

func (t *Type) canonical() []byte {
	p := printer{defined: map[fullName]bool{}}
	p.writeCanonical(t)
	return p.out
}

func (p *printer) writeCanonical(t *Type) {
	switch {
	case t.Kind.Primitive():
		p.quote(t.Kind.String())
	case t.Kind == Union:
		p.list(len(t.Branches), func(i int) { p.writeCanonical(t.Branches[i]) })
	case t.Kind == Array:
		p.raw(`{"type":"array","items":`)
		p.writeCanonical(t.Items)
		p.raw("}")
	case t.Kind == Map:
		p.raw(`{"type":"map","values":`)
		p.writeCanonical(t.Items)
		p.raw("}")
	case p.defined[t.key()]:
		p.quote(t.FullName())
	default:
		p.writeCanonicalDefinition(t)
	}
}

func (p *printer) writeCanonicalDefinition(t *Type) {
	p.defined[t.key()] = true
	p.raw(`{"name":`)
	p.quote(t.FullName())
	p.key("type").quote(t.Kind.String())
	switch t.Kind {
	case Enum:
		p.key("symbols").strings(t.Symbols)
	case Fixed:
		p.key("size").number(t.Size)
	default:
		p.key("fields").list(len(t.Fields), func(i int) {
			p.raw(`{"name":`)
			p.quote(t.Fields[i].Name)
			p.key("type").writeCanonical(t.Fields[i].Type)
			p.raw("}")
		})
	}
	p.raw("}")
}
