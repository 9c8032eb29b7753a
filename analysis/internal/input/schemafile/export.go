package schemafile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

// The exports of a whole catalog, which give the columns of many tables.

// exportedColumn is a column as an export has it.
type exportedColumn struct {
	table, location, name, typeName string
	position                        int
}

// exportOf groups columns by their tables, each in the order of their positions.
func exportOf(columns []exportedColumn) []Table {
	slices.SortStableFunc(columns, func(a, b exportedColumn) int {
		return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.position, b.position))
	})
	// Snowflake, which is known by these types, has doubles under the name FLOAT.
	snowflake := slices.ContainsFunc(columns, func(c exportedColumn) bool { return strings.HasPrefix(c.typeName, "NUMBER") || c.typeName == "TEXT" })
	types := map[string]schema.Type{}
	if snowflake {
		types["FLOAT"] = schema.Of(schema.Double)
	}
	var tables []Table
	for _, column := range columns {
		if len(tables) == 0 || tables[len(tables)-1].Name != column.table {
			tables = append(tables, Table{Name: column.table, Location: column.location})
		}
		if _, seen := types[column.typeName]; !seen {
			types[column.typeName] = exportedType(column.typeName)
		}
		last := &tables[len(tables)-1]
		last.Columns = append(last.Columns, schema.Column{Name: column.name, Type: types[column.typeName]})
	}
	return tables
}

func qualified(parts ...string) string {
	return strings.ToLower(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "."))
}

var (
	nestedType = lazy.Pattern(`(?i)\b(?:array|map|row)\(|[()]`)
	// vagueType says too little: a container without its content, or a decimal without its digits.
	vagueType = lazy.Pattern(`(?i)^(?:array|map|struct|record|decimal|numeric|number)$`)
)

// exportedType reads a type as any of the catalogs spells it. Trino has row(a bigint) for struct<a bigint>.
func exportedType(name string) schema.Type {
	var closers []string
	name = nestedType().ReplaceAllStringFunc(strings.TrimSpace(name), func(token string) string {
		switch {
		case token == "(":
			closers = append(closers, ")")
		case token == ")" && len(closers) > 0:
			token, closers = closers[len(closers)-1], closers[:len(closers)-1]
		case token != ")":
			closers = append(closers, ">")
			return strings.Replace(strings.ToLower(strings.TrimSuffix(token, "(")), "row", "struct", 1) + "<"
		}
		return token
	})
	if vagueType().MatchString(name) {
		return schema.Type{}
	}
	return namedType(strings.NewReplacer(`"`, "`", "TIMESTAMP_TZ", "timestamp").Replace(name))
}

// addInformationSchema gives a file of rows its tables, if the rows are those of information_schema.columns.
func (f *File) addInformationSchema(s sample) error {
	has := func(name string) bool {
		return slices.ContainsFunc(f.Columns, func(c schema.Column) bool { return words.Same(strings.TrimSpace(c.Name), name) })
	}
	if !f.HasRows || !has("table_name") || !has("column_name") {
		return nil
	}
	if s.partial {
		return errNeedMore
	}
	rows := f.delimitedRows
	if f.Format == JSON {
		rows = jsonRows
	}
	var columns []exportedColumn
	err := rows(s.text, func(row map[string]string) {
		column := exportedColumn{
			table: qualified(row["table_catalog"], row["table_schema"], row["table_name"]), name: row["column_name"],
			typeName: cmp.Or(row["full_data_type"], row["data_type"]),
		}
		column.position, _ = strconv.Atoi(row["ordinal_position"]) // Without one, the rows are in order.
		if digits, err := strconv.Atoi(row["numeric_precision"]); err == nil && vagueType().MatchString(column.typeName) {
			column.typeName += fmt.Sprintf("(%d,%s)", digits, cmp.Or(row["numeric_scale"], "0"))
		}
		if row["table_name"] != "" && column.name != "" && !strings.EqualFold(row["table_schema"], "information_schema") {
			columns = append(columns, column)
		}
	})
	if f.Tables = exportOf(columns); err == nil && len(f.Tables) > 0 {
		f.Export = true
		f.note("it is an export of information_schema.columns, with %s", words.Count(len(f.Tables), "table"))
	}
	return err
}

// delimitedRows visits each row below the header, by the header's names in lower case.
func (f *File) delimitedRows(text string, visit func(map[string]string)) error {
	var header []string
	for record := range f.layout.dialect.records(text) {
		row := map[string]string{}
		for i, field := range record.fields[:min(len(record.fields), len(header))] {
			row[header[i]] = strings.TrimSpace(field)
		}
		if header != nil {
			visit(row)
		} else if slices.ContainsFunc(record.fields, func(field string) bool { return words.Same(strings.TrimSpace(field), "column_name") }) {
			for _, field := range record.fields {
				header = append(header, strings.ToLower(strings.TrimSpace(field)))
			}
		}
	}
	return nil
}

// jsonRows does the same for records in a list, or one a line.
func jsonRows(text string, visit func(map[string]string)) error {
	decoder := json.NewDecoder(strings.NewReader(uncommented(text)))
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		_, _ = decoder.Token() // It is that bracket.
	}
	for decoder.More() {
		var record map[string]json.RawMessage
		if err := decoder.Decode(&record); err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("lists the columns of tables, and is not valid JSON: %w", err)
		}
		row := map[string]string{}
		for key, raw := range record {
			var value string
			if json.Unmarshal(raw, &value) != nil {
				value = string(raw) // A number
			}
			row[strings.ToLower(key)] = value
		}
		visit(row)
	}
	return nil
}

type glueColumn struct{ Name, Type string }

type glueTable struct {
	Name, DatabaseName string
	PartitionKeys      []glueColumn
	StorageDescriptor  struct {
		Location string
		Columns  []glueColumn
	}
}

type dbtRelation struct {
	Metadata struct{ Database, Schema, Name string }
	Columns  map[string]struct {
		Name, Type string
		Index      int
	}
}

// catalogDocument is the output of `aws glue get-tables` or `get-table`, or dbt's catalog.json.
type catalogDocument struct {
	TableList      []glueTable
	Table          *glueTable
	Nodes, Sources map[string]dbtRelation
}

var catalogStart = lazy.Pattern(`(?s)^\s*\{.*?(?:"TableList"\s*:|"Table"\s*:\s*\{.*"DatabaseName"|schemas\.getdbt\.com/dbt/catalog)`)

// readCatalogDocument reads one such document, or several in a row.
func readCatalogDocument(s sample) (*File, error) {
	if !catalogStart().MatchString(s.head()) {
		return nil, nil
	}
	if s.partial {
		return nil, errNeedMore
	}
	var columns []exportedColumn
	for decoder := json.NewDecoder(strings.NewReader(s.text)); decoder.More(); {
		var document catalogDocument
		if err := decoder.Decode(&document); err != nil {
			return nil, fmt.Errorf("starts as the export of a catalog, and cannot be read: %w", err)
		}
		columns = append(columns, document.columns()...)
	}
	file := &File{Format: Export, Export: true, Tables: exportOf(columns)}
	if len(file.Tables) == 0 {
		return nil, errors.New("is the export of a catalog, and lists no table with columns")
	} else if len(file.Tables) == 1 {
		file.Columns = file.Tables[0].Columns
	}
	return file, nil
}

func (d catalogDocument) columns() (all []exportedColumn) {
	if d.Table != nil {
		d.TableList = append(d.TableList, *d.Table)
	}
	for _, table := range d.TableList {
		for _, column := range slices.Concat(table.StorageDescriptor.Columns, table.PartitionKeys) {
			all = append(all, exportedColumn{table: qualified(table.DatabaseName, table.Name), location: table.StorageDescriptor.Location, name: column.Name, typeName: column.Type})
		}
	}
	// A source and a model may be the same relation.
	relations := map[string]dbtRelation{}
	for _, relation := range slices.Concat(slices.Collect(maps.Values(d.Sources)), slices.Collect(maps.Values(d.Nodes))) {
		relations[qualified(relation.Metadata.Database, relation.Metadata.Schema, relation.Metadata.Name)] = relation
	}
	for name, relation := range relations {
		for _, key := range slices.Sorted(maps.Keys(relation.Columns)) {
			column := relation.Columns[key]
			all = append(all, exportedColumn{table: name, name: cmp.Or(column.Name, key), typeName: column.Type, position: column.Index})
		}
	}
	return all
}
