package sample

import "bytes"

// rowsState is where a jsonScanner is between rows. A file is any number of
// rows and arrays of rows, one after another.
type rowsState uint8

const (
	outsideArray rowsState = iota
	afterOpening
	afterComma
	afterItem
)

// codeFence starts the lines around JSON that was copied from Markdown.
const codeFence = "```"

// recordSeparator starts each row of a JSON text sequence (RFC 7464).
const recordSeparator = '\x1e'

func (f *File) openJSON(s *stream, head []byte) {
	head = bytes.TrimPrefix(head, []byte{recordSeparator})
	f.text, f.next.line, f.Format.Kind = s, 1, JSON
	if first := bytes.TrimSpace(head[:lineEnd(head, 0)]); bytes.HasPrefix(first, []byte("{")) && (len(first) >= sniffBytes-1 || first[len(first)-1] == '}') {
		f.Format.Kind = NDJSON
	}
}

func (s *Scanner) startJSONChunk() {
	s.json = jsonScanner{
		chunk: &s.chunk, data: s.chunk.data, maxDepth: s.file.limits.MaxDepth,
		line: s.chunk.line, tokens: s.json.tokens, stops: s.json.stops.mark(s.chunk.data, '"', '\\', lastControl),
	}
	if s.chunk.inArray {
		s.json.state = afterComma
	}
	if s.data = s.chunk.data; len(s.data) > hugeChunkBytes {
		s.json.reserveTokens()
	}
}

// reserveTokens makes room at once: growing by append to the millions of tokens
// of a long row would leave four times their size in garbage.
func (s *jsonScanner) reserveTokens() {
	most := len(s.data)/2 + s.maxDepth + 2
	need := min(most, 1+bytes.Count(s.data, []byte(","))+bytes.Count(s.data, []byte("["))+bytes.Count(s.data, []byte("{")))
	if need > cap(s.tokens) {
		s.tokens = make([]Token, 0, min(2*need, most+sniffBytes))
	}
}

// scanJSONRow finds the chunk's next row that is an object.
func (s *Scanner) scanJSONRow() (found bool, err error) {
	j := &s.json
	for j.toRow() {
		start := j.i
		j.tokens, j.rowLine = j.tokens[:0], j.line
		if j.i = j.value(j.add(), start, 0); j.i == failed {
			break
		}
		if j.i-start > s.file.limits.MaxRowBytes {
			return false, s.file.rowTooLong(j.rowLine)
		}
		s.Line, s.Offset, s.Tokens, s.scratch = j.rowLine, s.chunk.offset+int64(start), j.tokens, s.scratch[:0]
		if s.Tokens[0].Kind == Object {
			if !s.file.hasObject.Load() {
				s.file.hasObject.Store(true)
			}
			return true, nil
		}
		s.file.note(func(n *Notes) { n.NotObjects.Add(Lines{1, s.Line}) })
	}
	return false, j.err
}

// toRow moves to the start of the next row, if the chunk has one.
func (s *jsonScanner) toRow() bool {
	s.rowLine = 0
	for s.err == nil {
		if s.i = s.space(s.i); s.i == len(s.data) && (s.state == outsideArray || s.state == afterComma && !s.chunk.last) {
			break
		}
		switch c := s.peek(s.i); {
		case s.state == outsideArray && c == '{':
			return true
		case s.state == outsideArray && c == '[':
			s.state = afterOpening
		case s.state == outsideArray && c == recordSeparator:
		case s.state == outsideArray && bytes.HasPrefix(s.data[s.i:], []byte(utf8BOM)):
			s.i += len(utf8BOM) - 1 // left by joining two files
		case s.state == outsideArray && bytes.HasPrefix(s.data[s.i:], []byte(codeFence)):
			s.i = lineEnd(s.data, s.i) - 1
		case s.state == outsideArray:
			return true
		case s.state != afterComma && c == ']':
			s.state = outsideArray
		case s.state != afterItem:
			s.state = afterItem
			return true
		case c == ',':
			s.state = afterComma
		default:
			s.expected(s.i, "',' or ']'")
		}
		s.i++
	}
	return false
}

// cutJSON returns the end of a late row in data, or 0, and whether that is
// inside an array of rows. Where the JSON is broken the answer may be wrong,
// but the scanner then fails at or before the cut.
func cutJSON(data []byte, inArray bool) (end int, endInArray bool) {
	if inArray {
		return walkRows(data, skipRows(data), true)
	}
	if end := lastRowOnOwnLine(data); end > 0 {
		return end, false
	}
	return walkRows(data, 0, false)
}

// walkRows is cutJSON byte by byte, from a place between two rows.
func walkRows(data []byte, from int, inArray bool) (end int, endInArray bool) {
	for i := from; i < len(data); i++ {
		switch c := data[i]; {
		case c == '[' && !inArray:
			inArray = true
		case c == '{' || c == '[':
			past := containerEnd(data, i)
			if past < 0 {
				return end, endInArray
			}
			if i = past - 1; !inArray {
				end, endInArray = past, false
			}
		case c == '"':
			i = stringEnd(data, i)
		case c == '`' && !inArray:
			i = lineEnd(data, i) - 1
		case c == ']':
			inArray = false
		case c == ',' && inArray, c == '\n' && !inArray:
			end, endInArray = i+1, inArray
		}
	}
	return end, endInArray
}

// lastRowOnOwnLine finds a '{' that starts a line and follows a '}'. No string
// holds a line end, and inside a row a comma would part the two.
func lastRowOnOwnLine(data []byte) int {
	for end := len(data); ; {
		i := lastLineEnd(data[:end])
		if i < 0 {
			return 0
		}
		before := bytes.TrimRight(data[:i], " \t\r\n")
		if i+1 < len(data) && data[i+1] == '{' && bytes.HasSuffix(before, []byte("}")) {
			return i + 1
		}
		end = len(before)
	}
}

// containerEnd returns the index after the object or array that opens at i, or -1.
func containerEnd(data []byte, i int) int {
	for depth := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// stringEnd returns the index of the quote that closes the one at i, or len(data).
func stringEnd(data []byte, i int) int {
	for i++; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return min(i, len(data))
}
