package sample

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"schemaregistry/internal/schema"
	"schemaregistry/internal/suggest"
)

// XML is the kind of Format whose rows are a repeating element. Scanners give
// them as Tokens, in which every String is to be read like a table's cell.
const XML = "xml"

// XMLTextKey is the key of an element's text, where it has attributes or children too.
const XMLTextKey = "value"

var (
	xmlOpening  = regexp.MustCompile(`^<(\?xml|!--|!(?i:doctype)|[\pL_][^\s<>,;|]*(\s[^<>]*)?>\s*([^,;|\s]|$))`)
	htmlOpening = regexp.MustCompile(`^(?i)(<\?xml[^>]*>\s*)?<(!doctype\s+html|html[\s>])`)
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']{1,40})["']`)
)

// looksLikeXML leaves out a table whose header is <date>,<open>,<close>.
func looksLikeXML(text []byte) bool {
	return text[0] == '<' && xmlOpening.Match(text) &&
		(text[1] == '?' || text[1] == '!' || bytes.Contains(text, []byte("</")) || bytes.Contains(text, []byte("/>")))
}

// declaredEncoding returns the encoding that an XML declaration names, if any.
// Bytes that spell one in ASCII are not UTF-16, whatever they say.
func declaredEncoding(head []byte) (string, error) {
	m := xmlEncoding.FindSubmatch(head)
	if m == nil {
		return "", nil
	}
	set, err := charsetByLabel(string(m[1]))
	if err != nil {
		return "", &Error{Line: 1, Reason: fmt.Sprintf("the XML declares the unknown encoding %q: name its real one in the encoding option", m[1])}
	}
	if strings.HasPrefix(set.name, "utf-") {
		return "", nil
	}
	return set.name, nil
}

// openXML reads text twice: only the whole of it shows which element is the
// record, and which children are arrays. The second pass writes JSON.
func (f *File) openXML(raw *stream, text io.Reader, head []byte, record string) error {
	if htmlOpening.Match(head) {
		return &Error{Line: 1, Reason: "the file is a web page (HTML), not data: did a download fail?"}
	}
	if bytes.Contains(head, []byte(`"urn:schemas-microsoft-com:office:spreadsheet"`)) && record == "" {
		return &Error{Line: 1, Reason: "the file is an Excel 2003 XML workbook: save it as .xlsx or CSV"}
	}
	copied, err := raw.spool(text)
	if err != nil {
		return err
	}
	outline := &xmlOutline{wanted: strings.FieldsFunc(record, func(r rune) bool { return r == '/' })}
	walker := func() *xmlWalker {
		return &xmlWalker{xmlScanner: newXMLScanner(copied.reader(), f.limits), xmlOutline: outline, namespaces: map[string]string{}}
	}
	first := walker()
	if first.survey(&outline.document); first.err != nil {
		return first.err
	}
	if err := f.chooseRecord(outline, record); err != nil {
		return err
	}
	outline.record.settle()
	rows := &xmlRows{xmlWalker: walker(), open: []*xmlPath{&outline.document}, line: 1}
	f.text, f.next.line = &stream{r: &producer{more: rows.appendRow}}, 1
	f.Format.Kind, f.Format.Record = XML, outline.record.local
	return nil
}

func (f *File) chooseRecord(o *xmlOutline, option string) error {
	if len(o.document.members) == 0 {
		return &Error{Line: 1, Reason: "the XML has no element"}
	}
	if o.record != nil {
		return nil
	}
	o.record = o.likeliestRecord()
	if option != "" {
		hint := cmp.Or(suggest.Hint(option, o.document.elementNames()), fmt.Sprintf("; <%s> looks like the record", o.record.local))
		return &Error{Reason: fmt.Sprintf("the record option names <%s>, but the XML has no such element%s", option, hint)}
	}
	if len(o.record.members) == 0 && !o.record.hasText {
		return &Error{Line: o.record.line, Reason: fmt.Sprintf("the XML has no element to read as a row: <%s> is empty", o.record.local)}
	}
	var others []string
	for _, p := range besideRecord(o.record) {
		others = append(others, fmt.Sprintf("<%s> (line %d)", p.local, p.line))
	}
	switch {
	case len(others) > 0:
		f.doubt(RecordAssumed, "each <%s> was read as a row, which leaves out %s; the record option confirms that, or names another element", o.record.local, listOf(others))
	case !o.record.isList():
		f.doubt(RecordAssumed, "no element repeats, so <%s> was read as the only row; the record option confirms that, or names another element", o.record.local)
	}
	return nil
}

func (p *xmlPath) elementNames() (names []string) {
	for _, m := range p.members {
		if !m.attribute {
			names = append(append(names, m.local), m.elementNames()...)
		}
	}
	return names
}

// IsTextRecord reports whether t is a record with a scalar field for an element's text.
func IsTextRecord(t *schema.Type) bool {
	f := t.Field(XMLTextKey)
	return f != nil && !slices.ContainsFunc(f.Type.Members(), func(m *schema.Type) bool { return m.Kind == schema.Record || m.Items != nil })
}
