package analysis

import (
	"fmt"

	"faultline/analysis/internal/change/bind"
	"faultline/analysis/schema"
)

// Schema is what a file says about columns, read as whoever saved it meant it.
type Schema struct {
	// Format is the form that its content has, such as "csv" or "parquet".
	Format string
	// Columns are empty for a script of several tables.
	Columns []schema.Column
	// Tables are those of a DDL script, or of the export of a catalog.
	Tables []Table
	// Notes say how it was read, and what was assumed.
	Notes []string
}

// Table is one table of a DDL script.
type Table struct {
	Name    string
	Columns []schema.Column
}

// ReadSchema reads a schema with no project. It takes delimited text, JSON,
// Parquet, Avro, .xlsx, gzip, a Delta table, a folder of part files, StructType
// JSON, the output of printSchema, and DDL, and knows them by their content.
func ReadSchema(input Input) (*Schema, error) {
	file, err := bind.Input(input).Read()
	if err != nil {
		return nil, err
	}
	if file.Doubt != nil {
		return nil, fmt.Errorf("%s: %w", bind.Input(input).Name(), file.Doubt)
	}
	found := &Schema{Format: file.Format, Columns: file.All(), Notes: file.Notes}
	for _, table := range file.Tables {
		found.Tables = append(found.Tables, Table{Name: table.Name, Columns: table.Columns})
	}
	return found, nil
}
