package report

import (
	"bytes"
	"io"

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
