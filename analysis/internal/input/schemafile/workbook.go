package schemafile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"faultline/analysis/internal/lazy"
)

// maxSheetRows is how many rows of a sheet its types are inferred from.
const maxSheetRows = 10_000

// readWorkbook reads the first visible sheet that holds a table, and not only a
// cover's few lines. Failing that, it reads the first with anything on it.
func readWorkbook(content *io.SectionReader) (*File, error) {
	sampled, partial, err := sampleWorkbook(content)
	if err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(sampled, excelize.Options{UnzipSizeLimit: 8 * maxHead, UnzipXMLSizeLimit: 2 * maxHead})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	sheets := book.GetSheetList()
	var chosen *File
	for _, name := range sheets {
		if visible, err := book.GetSheetVisible(name); err == nil && !visible {
			continue
		}
		rows, err := (&sheet{book: book, name: name, dates: map[int]bool{}}).rows()
		if err != nil {
			return nil, damaged(err)
		}
		if len(rows) == 0 {
			continue
		}
		file := tableOf(rows, partial || len(rows) == maxSheetRows)
		if len(sheets) > 1 {
			file.note("of its %d sheets, %q was read", len(sheets), name)
			file.caution()
		}
		if len(file.Columns) > 1 || file.layout.header == headerEvident {
			return file, nil
		}
		chosen = cmp.Or(chosen, file)
	}
	if chosen == nil {
		return nil, ErrEmpty
	}
	return chosen, nil
}

// tableOf reads a sheet's rows, of which the table need not start in the first column.
func tableOf(rows []record, partial bool) *File {
	file := &File{Format: Excel}
	top := rows[:min(len(rows), sniffRows)]
	for !slices.ContainsFunc(top, func(row record) bool { return row.fields[0] != "" }) {
		for i := range rows {
			rows[i].fields = append(rows[i].fields[1:], "")
		}
	}
	file.layout.preamble = countPreamble(top)
	top = top[file.layout.preamble:]
	width, _ := commonest(top, extent)
	header := top[0].fields[:extent(top[0])]
	top[0].fields = append(header, make([]string, max(0, width-len(header)))...)
	file.readTable(top, func(yield func(*record) bool) {
		for i := 0; i < len(rows) && yield(&rows[i]); i++ {
		}
	}, partial)
	return file
}

// sampleWorkbook copies a workbook with its sheets cut short and its pictures left
// out, since the library unpacks all that it is given.
func sampleWorkbook(content *io.SectionReader) (sampled *bytes.Buffer, partial bool, err error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, false, errors.New("is truncated or damaged: it starts as a workbook or a zip archive, and has no directory")
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return path.Base(part.Name) == "workbook.xml" }) {
		return nil, false, errors.New("is a zip archive, and no .xlsx workbook: unpack it")
	}
	sampled = &bytes.Buffer{}
	writer := zip.NewWriter(sampled)
	for _, part := range archive.File {
		if ext := path.Ext(part.Name); ext != ".xml" && ext != ".rels" || strings.Contains(part.Name, "pivotCache") || strings.Contains(part.Name, "calcChain") {
			continue
		}
		data, cut, err := samplePart(part)
		if err != nil {
			return nil, false, err
		}
		if partial = partial || cut; sampled.Len() > 4*maxHead {
			return nil, false, fmt.Errorf("unpacks to more than %d MB even with its sheets cut short, which is the limit", 4*maxHead>>20)
		}
		copied, err := writer.CreateHeader(&zip.FileHeader{Name: part.Name, Method: zip.Store})
		if err == nil {
			_, err = copied.Write(data)
		}
		if err != nil {
			return nil, false, damaged(err)
		}
	}
	return sampled, partial, writer.Close()
}

// samplePart unpacks a part. A long sheet ends after its last whole row, and a
// long table of strings, which lists them as they first occur, after a whole string.
func samplePart(part *zip.File) (data []byte, cut bool, err error) {
	limit, item, closing := maxHead/2, "</si>", "</sst>"
	if strings.Contains(part.Name, "worksheets/") {
		limit, item, closing = sampleSize, "</row>", "</sheetData></worksheet>"
	}
	stream, err := part.Open()
	if err != nil {
		return nil, false, damaged(err)
	}
	defer stream.Close()
	if data, err = io.ReadAll(io.LimitReader(stream, int64(limit))); err != nil {
		return nil, false, damaged(err)
	}
	if len(data) < limit {
		return data, false, nil
	}
	end := bytes.LastIndex(data, []byte(item))
	if end < 0 {
		return nil, false, fmt.Errorf("holds %s, which unpacks to more than %d MB with no whole row", part.Name, limit>>20)
	}
	return append(data[:end+len(item)], closing...), true, nil
}

// sheet turns cells into the text that a plain CSV export would hold.
type sheet struct {
	book *excelize.File
	name string
	// dates says for each style that was seen whether it shows a date.
	dates map[int]bool
}

func (s *sheet) rows() (rows []record, err error) {
	cursor, err := s.book.Rows(s.name)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	for line, cells := 1, 0; len(rows) < maxSheetRows && cells < sampleSize && cursor.Next(); line++ {
		fields, err := cursor.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		for i, raw := range fields {
			fields[i] = s.text(strings.TrimSpace(raw), i+1, line)
		}
		if row := (record{fields: fields, line: line}); filled(row) > 0 {
			rows, cells = append(rows, row), cells+len(fields)
		}
	}
	return rows, cursor.Error()
}

// text spells out booleans and dates, which a workbook stores as numbers.
func (s *sheet) text(raw string, column, line int) string {
	number, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return raw
	}
	cell, _ := excelize.CoordinatesToCellName(column, line) // Both start at 1.
	if kind, err := s.book.GetCellType(s.name, cell); err == nil && kind == excelize.CellTypeBool {
		return strconv.FormatBool(number != 0)
	}
	moment, err := excelize.ExcelDateToTime(number, false)
	switch {
	case err != nil || !s.showsDate(cell):
		return raw
	case number == float64(int64(number)):
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}

var formatLiteral = lazy.Pattern(`"[^"]*"|\[[^\]]*\]|\\.`)

func (s *sheet) showsDate(cell string) bool {
	id, err := s.book.GetCellStyle(s.name, cell)
	if known, seen := s.dates[id]; seen || err != nil {
		return known
	}
	s.dates[id] = false
	if style, err := s.book.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		s.dates[id] = strings.ContainsAny(formatLiteral().ReplaceAllString(*style.CustomNumFmt, ""), "ydhYDH")
	} else if err == nil {
		s.dates[id] = style.NumFmt >= 14 && style.NumFmt <= 22 // Excel's own formats of dates and times.
	}
	return s.dates[id]
}
