package sample

import (
	"bytes"
	"regexp"
	"strings"
)

// sniffBytes is how much of a file decides its format and, as a rule, its dialect.
const sniffBytes = 64 << 10

// openFile is the one place that tells formats apart. Every format is scanned
// as one of two syntaxes, a table or JSON: one that is neither converts its
// bytes to a stream of either, and so shares titles, footers and typing.
func openFile(name string, s *stream, o Options, l Limits) (*File, error) {
	f := &File{Name: name, Format: Format{Compression: s.compression}, limits: l, strictUTF8: o.Encoding != ""}
	head, err := s.peek(sniffBytes)
	if err != nil {
		return nil, err
	}
	if err := s.unzip(head, l); err != nil {
		return nil, err
	}
	if s.zip != nil {
		return f, f.openWorkbook(s, o)
	}
	if err := f.openDeclared(s, head, o); err != nil || f.Declaration != nil {
		return f, err
	}
	if what := foreignFormat(head); what != "" {
		return nil, &Error{Line: 1, Reason: "the file is " + what}
	}

	if o.Encoding == "" {
		if o.Encoding, err = declaredEncoding(head); err != nil {
			return nil, err
		}
	}
	raw := s
	s, f.Format.Encoding = decodeText(s, head, o.Encoding)
	if head, err = peekPastSpace(s, l.MaxRowBytes); err != nil {
		return nil, err
	}
	kind := formatKinds[strings.ToLower(o.Format)]
	switch text := bytes.TrimSpace(head); {
	case len(text) == 0:
		return nil, &Error{Line: 1, Reason: "the file is empty"}
	case kind != CSV && jsonSequence.Match(text):
		f.openJSON(s, text)
		return f, nil
	case isBinary(head, o.delimiter()):
		return nil, &Error{Line: 1, Reason: "the file is binary, not CSV or JSON"}
	case kind == JSON || kind == NDJSON || kind == "" && looksLikeJSON(text):
		f.openJSON(s, text)
		return f, nil
	case kind == XML || kind == "" && looksLikeXML(text):
		return f, f.openXML(raw, s, text, o.Record)
	case kind == XLSX:
		return nil, &Error{Line: 1, Reason: "the format option says xlsx, but the file is text"}
	}
	if err := f.openTable(s, o); err != nil {
		return nil, err
	}
	return f, nil
}

// peekPastSpace looks far enough ahead to see more than white space.
func peekPastSpace(s *stream, limit int) ([]byte, error) {
	for size := sniffBytes; ; size *= 4 {
		head, err := s.peek(size)
		if err != nil || len(head) < size || size > limit || len(bytes.TrimSpace(head)) > 0 {
			return head, err
		}
	}
}

var signatures = []struct{ magic, what string }{
	{"\x89PNG", "a PNG image"},
	{"\xff\xd8\xff", "a JPEG image"},
	{"%PDF-", "a PDF document"},
	{"\xfd7zXZ\x00", "compressed with xz"},
	{"\x1f\x8b", "compressed twice"},
	{"SQLite format 3\x00", "a SQLite database"},
}

func foreignFormat(head []byte) string {
	// Excel wraps an encrypted workbook in the container of its old format.
	if bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")) {
		return "an old Excel workbook (.xls) or one with a password, which are not read: save it as .xlsx without a password, or as CSV"
	}
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.magic)) {
			return s.what + ", not a data file that can be read"
		}
	}
	if isTar(head) {
		return "an archive inside an archive"
	}
	return ""
}

const endOfFile = 0x1a

// isBinary lets a stray control character through, as exports do have them.
func isBinary(head []byte, delimiter byte) bool {
	const escape = 0x1b
	controls := 0
	for _, c := range head {
		if c < ' ' && (c < '\t' || c > '\r') && c != endOfFile && c != escape && (c != delimiter || c == 0) {
			controls++
		}
	}
	firstLine := head[:lineEnd(head, 0)]
	return controls > 1+len(head)/50 || bytes.IndexByte(firstLine, 0) >= 0
}

var (
	// jsonStart lets comments through, to be refused as broken JSON and not misread as a table.
	jsonStart = regexp.MustCompile(`^(\{|\[\s*($|[-\d"'{\[\]]|(true|false|null|NaN)\b)|((//|#|/\*|\x60{3}).*\s+)+(\[\s*)?\{\s*")`)
	// jsonSequence starts with a recordSeparator, which would otherwise count as binary.
	jsonSequence = regexp.MustCompile(`^\x1e\s*\{\s*["}]`)
	// bareLiteral is what an API answers when it has no rows, or has them after a null.
	bareLiteral = regexp.MustCompile(`^((null|true|false|-?\d+(\.\d+)?)$|(null\s+)+\{\s*")`)
	// bracketedCell is how a table may start: {3F2B…},lamp or [2024] Sales.
	bracketedCell = regexp.MustCompile(`^(\{[^"'{}:\s]+\}|\[[^"{\[\]\r\n]+\][ \t]*[^\s\[{])`)
)

func looksLikeJSON(text []byte) bool {
	return jsonStart.Match(text) && !bracketedCell.Match(text) || bareLiteral.Match(text)
}
