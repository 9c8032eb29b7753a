package report

import (
	"bytes"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"faultline/analysis"
	"faultline/analysis/schema"
)

type jsonTable struct {
	Name    string       `json:"name,omitempty"`
	Columns []jsonColumn `json:"columns"`
	Tables  []jsonTable  `json:"tables,omitempty"`
}

// SchemaJSON writes a file's columns and their types, and a script's tables.
func SchemaJSON(w io.Writer, read *analysis.Schema) error {
	return writeJSON(w, jsonTable{Columns: each(read.Columns, columnJSON), Tables: each(read.Tables, func(table analysis.Table) jsonTable {
		return jsonTable{Name: table.Name, Columns: each(table.Columns, columnJSON)}
	})}, "  ")
}

// SchemaText writes a file's columns and their types, one a line.
func SchemaText(w io.Writer, read *analysis.Schema) error {
	var out bytes.Buffer
	row := func(column schema.Column) []string { return []string{column.Name, column.Type.String()} }
	align(&out, "", each(read.Columns, row))
	if len(read.Columns) == 0 {
		for _, table := range read.Tables {
			out.WriteString(Printable(table.Name) + "\n")
			align(&out, "  ", each(table.Columns, row))
		}
	}
	_, err := out.WriteTo(w)
	return err
}

// align writes rows of equal length as columns. One very long cell does not
// push the others out.
func align(out *bytes.Buffer, indent string, rows [][]string) {
	const widest = 40
	var measure runewidth.Condition
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(widest, measure.StringWidth(Printable(cell))))
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			if widths[i] > 0 {
				line += measure.FillRight(Printable(cell), widths[i]) + "  "
			}
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}
