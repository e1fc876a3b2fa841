package sample

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// splitAll returns every row of text, and whether any quote was misplaced.
func splitAll(d dialect, text []byte) (rows [][]string, ends []int, sloppy bool, err error) {
	s := csvScanner{dialect: d, maxCells: len(text) + 1}
	for s.start(&chunk{data: text, last: true}); s.i < len(text); {
		if err := s.row(); err != nil {
			return rows, ends, s.sloppy, err
		}
		var row []string
		for _, c := range s.cells {
			row = append(row, string(c))
		}
		rows, ends = append(rows, row), append(ends, s.i)
	}
	return rows, ends, s.sloppy, nil
}

func TestQuotes(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		want       []string
	}{
		{"quotes hold delimiters and line ends", "\"a,b\",\"c\r\nd\"", []string{"a,b", "c\r\nd"}},
		{"a doubled quote is one", `"say ""hi""",""""`, []string{`say "hi"`, `"`}},
		{"spaces around quotes and inside them go", ` " a " , b `, []string{"a", "b"}},
		{"no-break spaces go too, but not the end of a letter", "\u00a0a\u00a0,b\xa0,à", []string{"a", "b", "à"}},
		{"a backslash is text where that parses", `"C:\temp\",x`, []string{`C:\temp\`, "x"}},
		{"a backslash escapes where only that parses", `"a \"b\", c \\",x`, []string{`a "b", c \`, "x"}},
		{"an escaped quote may end the cell", `"5\"",x`, []string{`5"`, "x"}},
		{"a quote inside a bare cell is text", `3" nail,12"`, []string{`3" nail`, `12"`}},
		{"a bare cell may start with a quoted word", `"Big" Jim,"x"`, []string{`"Big" Jim`, "x"}},
		{"quotes that nobody escaped are text", `"say "hi" now, ok",x`, []string{`say "hi" now, ok`, "x"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rows, _, _, err := splitAll(dialect{delimiter: ','}, []byte(tc.text))
			if diff := cmp.Diff([][]string{tc.want}, rows); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

// checkCSV compares the scanner with encoding/csv on what that accepts, and
// checks on anything that a chunk is only ever cut between rows.
func checkCSV(t *testing.T, text []byte) {
	for _, d := range []dialect{{',', false}, {',', true}, {noDelimiter, false}} {
		rows, ends, _, err := splitAll(d, text)
		for limit := 1; limit < len(text) && err == nil; limit += 1 + len(text)/16 {
			cut := d.cut(text[:min(limit+1+limit%5, len(text))], limit)
			before, _, _, errBefore := splitAll(d, text[:cut])
			if cut > 0 && (errBefore != nil || ends[len(before)-1] != cut || !cmp.Equal(before, rows[:len(before)])) {
				t.Fatalf("%q in %+v is cut at %d, but its rows end at %v", text, d, cut, ends)
			}
		}
	}

	if bytes.Contains(bytes.ReplaceAll(text, []byte("\r\n"), nil), []byte("\r")) {
		return // a line end only to us
	}
	reference := csv.NewReader(bytes.NewReader(text))
	reference.FieldsPerRecord = -1
	want, err := reference.ReadAll()
	if err != nil {
		return
	}
	got, _, sloppy, err := splitAll(dialect{delimiter: ','}, text)
	if diff := cmp.Diff(comparableRows(want), comparableRows(got)); diff != "" || err != nil || sloppy {
		t.Fatalf("%q: %v, sloppy %t (-encoding/csv +ours):\n%s", text, err, sloppy, diff)
	}
}

// comparableRows evens out what the two do differently on purpose: trimming,
// empty lines, and CRLF inside a cell.
func comparableRows(rows [][]string) (kept [][]string) {
	for _, row := range rows {
		for i, text := range row {
			row[i] = string(trimSpace([]byte(strings.ReplaceAll(text, "\r\n", "\n"))))
		}
		if len(row) > 1 || row[0] != "" {
			kept = append(kept, row)
		}
	}
	return kept
}

func randomText(r *rand.Rand, pieces []string, most int) []byte {
	var text []byte
	for range r.IntN(most) {
		text = append(text, pieces[r.IntN(len(pieces))]...)
	}
	return text
}

func TestCSVAgreesWithEncodingCSV(t *testing.T) {
	pieces := []string{`"`, `"`, `""`, `\"`, ",", ",", `",`, `,"`, "\n", "\r\n", "\r", " ", "\t", "a", "bc", "\u00a0", strings.Repeat("x", 60)}
	r := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		checkCSV(t, randomText(r, pieces, 24))
	}
}

func FuzzCSV(f *testing.F) {
	f.Add([]byte("a,\"b\"\"c\",\"d\ne\"\r\n1, \"2\" ,3\"\n\"x\\\"y\",\"z\"w\n"))
	f.Fuzz(checkCSV)
}

// decodeRows returns each object of a JSON file as encoding/json would.
func decodeRows(text []byte, chunkBytes int) (rows []any, err error) {
	f := &File{ChunkBytes: chunkBytes, limits: Limits{MaxDepth: 10_000}.WithDefaults()}
	f.text, f.next.line = &stream{r: bytes.NewReader(text)}, 1
	f.hasObject.Store(true)
	for s := f.Scanner(); s.Scan(); {
		rows = append(rows, decodeToken(&s.Row, 0))
	}
	_, err = f.Finish()
	return rows, err
}

func decodeToken(r *Row, i int) any {
	switch kind := r.Tokens[i].Kind; kind {
	case Object:
		members := map[string]any{}
		for j := i + 1; j < r.Next(i); j = r.Next(j) {
			members[string(r.Key(j))] = decodeToken(r, j)
		}
		return members
	case Array:
		items := []any{}
		for j := i + 1; j < r.Next(i); j = r.Next(j) {
			items = append(items, decodeToken(r, j))
		}
		return items
	case String:
		return string(r.Text(i))
	case Number:
		return json.Number(r.JSON(i))
	case Null:
		return nil
	default:
		return kind == True
	}
}

func referenceRows(text []byte) (rows []any, err error) {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	for {
		var value any
		if err := d.Decode(&value); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		for _, item := range items {
			if _, ok := item.(map[string]any); ok {
				rows = append(rows, item)
			}
		}
	}
}

// checkJSON compares the scanner with encoding/json, and with itself on tiny chunks.
func checkJSON(t *testing.T, text []byte) {
	got, err := decodeRows(text, 0)
	for _, size := range []int{1, 7} {
		inChunks, errInChunks := decodeRows(text, size)
		if !cmp.Equal(got, inChunks) || (err == nil) != (errInChunks == nil) || err != nil && err.Error() != errInChunks.Error() && utf8.Valid(text) {
			t.Fatalf("%q is %v, %v whole but %v, %v in chunks of %d", text, got, err, inChunks, errInChunks, size)
		}
	}

	ours := []string{"NaN", "Infinity", utf8BOM, codeFence} // which encoding/json refuses
	for _, extension := range ours {
		if bytes.Contains(text, []byte(extension)) {
			return
		}
	}
	if err == nil { // encoding/json knows no text sequence, and no Ctrl-Z at the end
		text = bytes.ReplaceAll(bytes.TrimSuffix(text, []byte{endOfFile}), []byte{recordSeparator}, []byte(" "))
	}
	want, wantErr := referenceRows(text)
	if err != nil && strings.Contains(err.Error(), "leading zero") {
		return // between rows, encoding/json reads 01 as two numbers
	}
	if (err == nil) != (wantErr == nil) || err == nil && utf8.Valid(text) && !cmp.Equal(want, got) {
		t.Fatalf("%q is %v, %v; to encoding/json it is %v, %v", text, got, err, want, wantErr)
	}
}

const everyToken = "[{\"a\":[1,-0.5e+3,true,false,null,{}],\"b\\n\":\"\\ud83d\\ude00\\ud83d\\\"]é\"},\r\n 7]\n{\"c\":{\"d\":[]}}\n{\"c\":0}"

func TestJSONAgreesWithEncodingJSON(t *testing.T) {
	pieces := []string{"{", "}", "}\n{", "[", "]", ",", ":", `"`, `\`, `"k":`, "\n", " ", "0", "-", ".", "e", `\u00e9`, `\udc00`, "\t"}
	r := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		i := r.IntN(len(everyToken))
		rest := everyToken[min(i+r.IntN(3)*r.IntN(20), len(everyToken)):]
		checkJSON(t, []byte(everyToken[:i]+string(randomText(r, pieces, 3))+rest))
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(everyToken))
	f.Add([]byte("\x1e{\"a\":1}\n\x1e{}\x1e\x1a"))
	f.Fuzz(checkJSON)
}

func TestMarksAreThoseOfAPlainLoop(t *testing.T) {
	data := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	want := make([]uint64, len(data)/64)
	for i, c := range data {
		if c == '"' || c == 0xc2 || c <= ' ' {
			want[i/64] |= 1 << (i % 64)
		}
	}
	for name, mark := range map[string]func([]uint64, []byte, byte, byte, byte){"native": markBlocks, "portable": markBlocksPortably} {
		got := make([]uint64, len(want))
		if mark(got, data, '"', 0xc2, ' '); !cmp.Equal(got, want) {
			t.Errorf("%s marks differ", name)
		}
	}
}

func TestSecondPassGivesEachDataRowWithItsLine(t *testing.T) {
	type row struct {
		Line  int64
		Cells string
	}
	const text = "Stock\n\n1;\"two\nlines\"\n;\n2;caf\xe9\n1;\"two\nlines\"\nTotal;3\n"
	s, err := Open(strings.NewReader(text), Options{}, Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	f, err := s.Next()
	if err != nil {
		t.Fatal(err)
	}
	f.Table.FirstIsData = true
	var got []row
	for rows := f.Scanner(); rows.Scan(); {
		got = append(got, row{rows.Line, Decode(bytes.Join(rows.Cells, []byte("|")))})
	}
	if diff := cmp.Diff([]row{{3, "1|two\nlines"}, {6, "2|café"}, {7, "1|two\nlines"}}, got); diff != "" {
		t.Errorf("rows (-want +got):\n%s", diff)
	}
	notes, err := f.Finish()
	if want := (Notes{Titles: Lines{1, 1}, Footers: Lines{1, 9}, NotUTF8: 6}); notes != want || err != nil {
		t.Errorf("notes are %+v, %v; want %+v", notes, err, want)
	}
}
