package e2e

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"schemaregistry/api"
)

const mib = 1 << 20

// peakMiB is the most memory that a server has held, which only Linux tells.
func peakMiB(t *testing.T, server *process) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.cmd.Process.Pid))
	if err != nil {
		t.Skipf("memory is not measured here: %v", err)
	}
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	must(t, err)
	return kib >> 10
}

// numbered joins n texts, each made from its number.
func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

func recordOf(fields int) api.Schema {
	return api.Schema(`{"type":"record","name":"Row","fields":[` + numbered(fields, `{"name":"f%d","type":"int"}`, ",") + `]}`)
}

func nested(open, core, end string, depth int) string {
	return strings.Repeat(open, depth) + core + strings.Repeat(end, depth)
}

func compressed(t *testing.T, method, text string) []byte {
	var packed bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&packed)
	if method == "zstd" {
		var err error
		w, err = zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))
		must(t, err)
	}
	must(t, errorOf(io.WriteString(w, text)))
	must(t, w.Close())
	return packed.Bytes()
}

// repeatedFrames makes a huge file cheaply, since both formats let frames follow each other.
func repeatedFrames(t *testing.T, method, text string, frameBytes, frames int) []byte {
	return bytes.Repeat(compressed(t, method, strings.Repeat(text, frameBytes/len(text))), frames)
}

// workbookOf is an xlsx file of one sheet.
func workbookOf(t *testing.T, rows, sharedStrings string) []byte {
	const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types/>`},
		{"_rels/.rels", `<Relationships><Relationship Id="r" Type="` + relation + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns:r="` + relation + `"><sheets><sheet name="Data" sheetId="1" r:id="s"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="s" Type="` + relation + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="t" Type="` + relation + `/sharedStrings" Target="sharedStrings.xml"/></Relationships>`},
		{"xl/sharedStrings.xml", "<sst>" + sharedStrings + "</sst>"},
		{"xl/worksheets/sheet1.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"},
	} {
		w, err := archive.Create(part[0])
		must(t, err)
		must(t, errorOf(io.WriteString(w, part[1])))
	}
	must(t, archive.Close())
	return packed.Bytes()
}

// refusal is a request past a limit.
type refusal struct {
	name, path string
	body       func(*testing.T) []byte
	status     int
	want       string
}

const (
	schemaPath = "/v1/sources/sales/versions"
	samplePath = "/v1/sources/sales/samples"
	// refusalCapMiB is the memory within which a server refuses any one request.
	refusalCapMiB = 256
)

func schemaRefusals() []refusal {
	plain := func(text func() string) func(*testing.T) []byte {
		return func(*testing.T) []byte { return []byte(text()) }
	}
	return []refusal{
		{"schema text", schemaPath, func(*testing.T) []byte { return noted(strings.Repeat("x", 4*mib)) }, 413, "limit of 4194304 bytes"},
		{"schema nesting", schemaPath, plain(func() string { return nested(`{"type":"array","items":`, `"int"`, "}", 101) }), 422, "100"},
		{"schema nesting without end", schemaPath, plain(func() string { return strings.Repeat("[", 4*mib) }), 422, "100"},
		{"schema fields", schemaPath, func(*testing.T) []byte { return recordOf(20_001) }, 422, "20000"},
	}
}

// sampleRefusals are each sent plain, as gzip and as zstd.
func sampleRefusals() (all []refusal) {
	for _, r := range []struct {
		name, want string
		text       func() string
	}{
		{"nesting", "100 levels", func() string { return nested(`{"a":`, "1", "}", 101) }},
		{"nesting without end", "limit of", func() string { return `{"a":` + strings.Repeat("[", 15*mib) }},
		{"columns", "20000 columns", func() string { return numbered(20_001, "c%d", ",") + "\n" + numbered(20_001, "%d", ",") }},
		{"a row of empty cells", "20000 columns", func() string { return "a,b\n1,2\n" + strings.Repeat(",", 15*mib) + "1\n" }},
		{"keys", "20000 columns", func() string { return "{" + numbered(500_000, `"k%d":{"a":1}`, ",") + "}" }},
		{"a table's row", "16777216 bytes", func() string { return "a,b\n1,2\n3," + strings.Repeat("x", 17*mib) + "\n" }},
		{"a quote that never closes", "16777216 bytes", func() string { return "a,b\n1,2\n3,\"" + strings.Repeat("x\n", 9*mib) }},
		{"a JSON row", "16777216 bytes", func() string { return `{"a":[` + strings.Repeat("1,", 9*mib) + "1]}" }},
	} {
		all = append(all, refusal{r.name, samplePath, func(*testing.T) []byte { return []byte(r.text()) }, 422, r.want})
		for _, method := range quickOrLong([]string{[]string{"gzip", "zstd"}[len(all)/2%2]}, []string{"gzip", "zstd"}) {
			all = append(all, refusal{r.name + " in " + method, samplePath, func(t *testing.T) []byte { return compressed(t, method, r.text()) }, 422, r.want})
		}
	}
	return all
}

func sizeRefusals(limit int) []refusal {
	want, row := fmt.Sprint("limit of ", limit, " bytes"), strings.Repeat("x", 1021)+",1\n"
	return []refusal{
		{"size in gzip", samplePath, func(t *testing.T) []byte { return repeatedFrames(t, "gzip", row, mib, 4096) }, 413, want},
		{"size in zstd", samplePath, func(t *testing.T) []byte { return repeatedFrames(t, "zstd", row, mib, 4096) }, 413, want},
	}
}

func workbookRefusals() []refusal {
	const header = `<row><c t="inlineStr"><is><t>a</t></is></c></row>`
	book := func(rows, shared func() string) func(*testing.T) []byte {
		return func(t *testing.T) []byte { return workbookOf(t, header+rows(), shared()) }
	}
	none := func() string { return "" }
	cell := func(text string) string { return `<row><c t="inlineStr"><is><t>` + text + "</t></is></c></row>" }
	return []refusal{
		{"xlsx columns", samplePath, book(func() string { return "<row>" + strings.Repeat("<c><v>1</v></c>", 20_001) + "</row>" }, none), 422, "column"},
		{"an xlsx cell", samplePath, book(func() string { return cell(strings.Repeat("x", 17*mib) + numbered(100_000, "%d", " ")) }, none), 422, "16777216 bytes"},
		{"xlsx packed too tightly", samplePath, book(func() string { return cell(strings.Repeat("x", 17*mib)) }, none), 422, "200 times its size"},
		{"an xlsx row of one shared text", samplePath, book(
			func() string { return "<row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 10_000) + "</row>" },
			func() string { return "<si><t>" + strings.Repeat("x", mib) + "</t></si>" }), 422, "16777216 bytes"},
		{"xlsx size, by shared text", samplePath, book(
			func() string { return strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 4096) },
			func() string { return "<si><t>" + strings.Repeat("x", mib) + "</t></si>" }), 413, "limit of"},
	}
}

func TestLimitsRefuseClearlyInLittleMemory(t *testing.T) {
	t.Parallel()
	sampleLimit := quickOrLong(64*mib, 2048*mib)
	for _, r := range slices.Concat(schemaRefusals(), sampleRefusals(), sizeRefusals(sampleLimit), workbookRefusals()) {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			server := serve(t, newSQLiteFile(t), "--max-sample-size", strconv.Itoa(sampleLimit))
			status, reply := ask(t, server, "POST", r.path, string(r.body(t)))
			if status != r.status || !strings.Contains(reply, r.want) {
				t.Errorf("got %d %.300s, want %d and %q", status, reply, r.status, r.want)
			}
			if err := errorOf(server.GetSource(t.Context(), "sales")); statusOf(err) != http.StatusNotFound {
				t.Errorf("after the refusal, the source is not a 404: %v", err)
			}
			peak := peakMiB(t, server)
			t.Logf("%d MiB, %.2f s of CPU", peak, metricOf(t, server, "process_cpu_seconds_total"))
			if peak > refusalCapMiB {
				t.Errorf("the server took %d MiB, past the cap of %d", peak, refusalCapMiB)
			}
		})
	}
}

func TestLimitsOnTheLengthOfABody(t *testing.T) {
	t.Parallel()
	server := serve(t, newSQLiteFile(t))
	bomb := repeatedFrames(t, "gzip", " ", mib, 100)
	for name, request := range map[string]string{
		"a schema that says that it is too large": postHead(schemaPath, 4*mib+1),
		"a sample that says that it is too large": postHead(samplePath, 2048*mib+1),
		"a schema that unpacks past the limit":    strings.Replace(postHead(schemaPath, len(bomb)), "Host:", "Content-Encoding: gzip\r\nHost:", 1) + string(bomb),
	} {
		line, err := bufio.NewReader(dialRaw(t, server, request)).ReadString('\n')
		if !strings.HasPrefix(line, "HTTP/1.1 413") {
			t.Errorf("%s: got %q, %v", name, line, err)
		}
	}
}
