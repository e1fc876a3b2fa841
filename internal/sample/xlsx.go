package sample

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
)

// XLSX is the kind of Format of an Excel workbook, one sheet of which is read as a table.
const XLSX = "xlsx"

// A workbook is the parts of an xlsx file that give its cells their values.
type workbook struct {
	zip      *zipArchive
	limits   Limits
	sheets   []sheet
	from1904 bool
	strings  sharedStrings
	styles   []numberFormat
}

type sheet struct {
	name, part string // a chart has no part
	hidden     bool
}

// openWorkbook makes one sheet the file's table, by way of CSV.
func (f *File) openWorkbook(s *stream, o Options) error {
	book, err := loadWorkbook(s.zip, f.limits)
	if err != nil {
		return err
	}
	chosen, err := f.chooseSheet(book, o.Sheet)
	if err != nil {
		return err
	}
	rows, err := book.openSheet(chosen)
	if err != nil {
		return err
	}
	rows.mark = byte(o.Convention().Mark)
	table := &sheetTable{sheetRows: rows}
	text := &stream{r: &producer{more: table.appendRows}}
	text.count(&s.job.size, f.limits.MaxBytes)
	if err := f.openTable(text, Options{Delimiter: ",", Header: o.Header}); err != nil {
		return err
	}
	restoreLineEnds(f.Table.First)
	f.sheet = rows
	f.Format.Kind, f.Format.Sheet, f.Format.Delimiter = XLSX, chosen.name, ""
	return nil
}

func loadWorkbook(z *zipArchive, l Limits) (*workbook, error) {
	switch {
	case !z.isDocument():
		return nil, &Error{Reason: "the file is an archive inside an archive: unpack it first"}
	case z.isOpenDocument():
		return nil, &Error{Reason: "the file is an OpenDocument file (.ods), which is not read: save it as .xlsx or CSV"}
	case z.unpacked > bombSize && z.unpacked/bombRatio > z.packed:
		return nil, &Error{Reason: fmt.Sprintf("the workbook's %d bytes unpack to %d, past the limit of %d times its size", z.packed, z.unpacked, bombRatio)}
	}
	b := &workbook{zip: z, limits: l}
	root, err := b.links("")
	if err != nil {
		return nil, err
	}
	main := cmp.Or(root.byType["officeDocument"], "xl/workbook.xml")
	if strings.HasSuffix(main, ".bin") {
		return nil, &Error{Reason: "the file is a binary workbook (.xlsb), which is not read: save it as .xlsx or CSV"}
	}
	links, err := b.links(main)
	if err != nil {
		return nil, err
	}
	if err := b.readSheetList(main, links); err != nil {
		return nil, err
	}
	if err := b.readStyles(cmp.Or(links.byType["styles"], "xl/styles.xml")); err != nil {
		return nil, err
	}
	return b, b.readStrings(cmp.Or(links.byType["sharedStrings"], "xl/sharedstrings.xml"))
}

// open returns a scanner of the part, which finds nothing if there is none.
func (b *workbook) open(part string) (*xmlScanner, error) {
	var r io.Reader = bytes.NewReader(nil)
	if f := b.zip.byName[part]; f != nil {
		var err error
		if r, err = unpack(f); err != nil {
			return nil, err
		}
	}
	s := &stream{r: r}
	head, err := s.peek(len(utf8BOM) + 1)
	s, _ = decodeText(s, head, utf8Name)
	return newXMLScanner(s, b.limits), err
}

// maxIndexBytes bounds the parts that list a workbook's sheets and styles.
const maxIndexBytes = 64 << 20

// eachTag calls visit at every start tag of a part.
func (b *workbook) eachTag(part string, maxBytes uint64, visit func(*xmlScanner)) error {
	if f := b.zip.byName[part]; f != nil && f.UncompressedSize64 > maxBytes {
		return &Error{Reason: fmt.Sprintf("the workbook's part %s is larger than the limit of %d bytes: save the sheet as CSV", f.Name, maxBytes)}
	}
	s, err := b.open(part)
	if err != nil {
		return err
	}
	for s.child(0) {
		visit(s)
	}
	return inPart(s.err, part)
}

// inPart keeps a line of a part's XML from being taken for a row of the sheet.
func inPart(err error, part string) error {
	if broken, ok := errors.AsType[*Error](err); ok && broken.Line > 0 {
		return &Error{Reason: fmt.Sprintf("the workbook is damaged (%s, %v)", part, broken)}
	}
	return err
}

// partLinks are the parts that one part refers to.
type partLinks struct{ sheetsByID, byType map[string]string }

// maxListed bounds a workbook's sheets, links, styles and number formats, each.
const maxListed = 1 << 17

func limitListed(s *xmlScanner, n int) {
	if n > maxListed {
		s.err = &Error{Reason: fmt.Sprintf("the workbook lists more than the limit of %d sheets or styles", maxListed)}
	}
}

func (b *workbook) links(part string) (partLinks, error) {
	l := partLinks{map[string]string{}, map[string]string{}}
	dir, base := path.Split(part)
	return l, b.eachTag(dir+"_rels/"+base+".rels", maxIndexBytes, func(s *xmlScanner) {
		target, kind := string(s.attribute("Target")), path.Base(string(s.attribute("Type")))
		if !strings.HasPrefix(target, "/") {
			target = dir + target
		}
		if l.byType[kind] = strings.ToLower(path.Clean("/" + target)[1:]); kind == "worksheet" {
			l.sheetsByID[string(s.attribute("Id"))] = l.byType[kind]
		}
		limitListed(s, len(l.byType)+len(l.sheetsByID))
	})
}

func (b *workbook) readSheetList(part string, links partLinks) error {
	err := b.eachTag(part, maxIndexBytes, func(s *xmlScanner) {
		switch {
		case s.is("workbookPr") && s.depth() == 2:
			b.from1904 = isXMLTrue(s.attribute("date1904"))
		case s.is("sheet"):
			state := string(s.attribute("state"))
			b.sheets = append(b.sheets, sheet{Decode(s.attribute("name")), links.sheetsByID[string(s.attribute("id"))], state != "" && state != "visible"})
			limitListed(s, len(b.sheets))
		}
	})
	if err == nil && len(b.sheets) == 0 {
		return &Error{Reason: "the file is an Office document without sheets, not a workbook"}
	}
	return err
}

func isXMLTrue(value []byte) bool {
	return string(value) == "1" || bytes.EqualFold(value, []byte("true"))
}

// chooseSheet takes, unless told, the first visible sheet that holds a table, and
// so passes over a cover sheet.
func (f *File) chooseSheet(b *workbook, option string) (sheet, error) {
	if option != "" {
		return b.sheetByOption(option)
	}
	var chosen sheet
	var filled []string
	best, seen := 0, map[string]bool{"": true}
	for _, s := range b.sheets {
		if seen[s.part] {
			continue
		}
		seen[s.part] = true
		rank, err := b.rank(s)
		if err != nil {
			return sheet{}, err
		}
		if rank > 0 {
			filled = append(filled, strconv.Quote(s.name))
		}
		if rank > best {
			chosen, best = s, rank
		}
	}
	if best == 0 {
		return sheet{}, &Error{Line: 1, Reason: "the workbook is empty: no cell is filled"}
	}
	if others := slices.DeleteFunc(filled, func(name string) bool { return name == strconv.Quote(chosen.name) }); len(others) > 0 {
		f.doubt(SheetAssumed, "the sheet %q was read, and not %s; the sheet option confirms that, or names another", chosen.name, listOf(others))
	}
	return chosen, nil
}

// rank is 0 for an empty sheet, and higher the more its first rows look like a table.
func (b *workbook) rank(s sheet) (rank int, err error) {
	const enoughRows = 50
	rows, err := b.openSheet(s)
	if err != nil {
		return 0, err
	}
	var filled, wide int
	for filled < enoughRows && wide < 2 && rows.next() {
		filled, wide = filled+1, wide+count(rows.filled > 1)
	}
	if filled == 0 {
		return 0, rows.fault()
	}
	return 1 + count(filled > 1) + 2*count(wide > 1 || filled == enoughRows) + 4*count(!s.hidden), nil
}

// sheetByOption prefers a name to a number, since a sheet may be called 2024.
func (b *workbook) sheetByOption(option string) (sheet, error) {
	i := slices.IndexFunc(b.sheets, func(s sheet) bool {
		return strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(option))
	})
	if n, err := strconv.Atoi(option); i < 0 && err == nil && 1 <= n && n <= len(b.sheets) {
		i = n - 1
	}
	if i < 0 {
		names := make([]string, len(b.sheets))
		for i, s := range b.sheets {
			names[i] = strconv.Quote(s.name)
		}
		return sheet{}, &Error{Reason: fmt.Sprintf("the sheet option names %q, but the workbook's sheets are %s (numbered from 1)", option, listOf(names))}
	}
	switch rank, err := b.rank(b.sheets[i]); {
	case err != nil:
		return sheet{}, err
	case rank == 0:
		return sheet{}, &Error{Line: 1, Reason: fmt.Sprintf("the sheet %q is empty: no cell is filled", b.sheets[i].name)}
	}
	return b.sheets[i], nil
}
