package catalog

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/schema"
)

// Table is the format of a source that is read by name.
const Table = "table"

var formatAliases = map[string]string{"csvfileformat": "csv", "textfile": "text", "binaryfile": "binaryFile", "tsv": "csv"}

// formatOf gives a format its short name: com.databricks.spark.csv is csv.
func formatOf(read Read) string {
	format := strings.ToLower(read.Format)
	if format == "cloudfiles" {
		format = cmp.Or(strings.ToLower(read.Options["cloudfiles.format"]), format)
	}
	format = format[strings.LastIndex(format, ".")+1:]
	if format == "" && read.Table != "" {
		return Table
	}
	return cmp.Or(formatAliases[format], format)
}

func column(name string, kind schema.Kind) schema.Column {
	return schema.Column{Name: name, Type: schema.Of(kind)}
}

// optionalColumns are those that an option of the reader adds to a format's.
var optionalColumns = map[string]struct {
	option string
	column schema.Column
}{
	"kafka":  {"includeheaders", schema.Column{Name: "headers"}},
	"socket": {"includetimestamp", column("timestamp", schema.Timestamp)},
}

// SourcelessColumns gives the columns of a format, in lower case, whose input is no source: no
// change to it could alter them. It is nil for any other. isOn tells of the reader's options.
func SourcelessColumns(format string, isOn func(option string) bool) []schema.Column {
	if format == "text" || format == "libsvm" {
		return nil
	}
	columns := fixedColumns[strings.Replace(format, "binaryfile", "binaryFile", 1)]
	if more, has := optionalColumns[format]; has && isOn(more.option) {
		return append(slices.Clip(columns), more.column)
	}
	return columns
}

// fixedColumns are those of the formats that give the same for any input.
var fixedColumns = map[string][]schema.Column{
	"text":   {column("value", schema.String)},
	"socket": {column("value", schema.String)},
	"libsvm": {column("label", schema.Double), column("features", schema.Vector)},
	"rate":   {column("timestamp", schema.Timestamp), column("value", schema.Long)},
	"binaryFile": {
		column("path", schema.String), column("modificationTime", schema.Timestamp),
		column("length", schema.Long), column("content", schema.Binary),
	},
	"kafka": {
		column("key", schema.Binary), column("value", schema.Binary), column("topic", schema.String), column("partition", schema.Int),
		column("offset", schema.Long), column("timestamp", schema.Timestamp), column("timestampType", schema.Int),
	},
	"image": {{Name: "image", Type: schema.StructOf([]schema.Column{
		column("origin", schema.String), column("height", schema.Int), column("width", schema.Int),
		column("nChannels", schema.Int), column("mode", schema.Int), column("data", schema.Binary),
	})}},
}

func names(columns []schema.Column) []string {
	all := make([]string, len(columns))
	for i, column := range columns {
		all[i] = column.Name
	}
	return all
}

func isHeaded(read Read) bool {
	return read.Options["header"] == Unset || schemafile.Options(read.Options).On("header")
}

func (v *resolvedSource) answer(read Read) Answer {
	if fixed, ok := fixedColumns[v.format]; ok {
		a := v.common(read)
		a.Columns = schemafile.WithPartitions(fixed, v.own[len(v.data()):])
		a.From = names(a.Columns)
		return a
	}
	if read.Declared != nil {
		return v.declared(read)
	}
	v.plainOnce.Do(func() { v.plain = v.inferred(read) })
	return v.plain
}

func (v *resolvedSource) common(read Read) Answer {
	a := Answer{
		Partitions: names(v.own[len(v.data()):]),
		Own:        v.own, Gone: v.gone, Assumption: v.assumption, FromCode: v.basis != fromFormat && (v.version == nil || v.version.defined),
		Headed: v.format == schemafile.CSV && isHeaded(read) && !v.unnamed,
	}
	if v.version != nil && v.version.File != nil && v.version.File.Format == v.format {
		a.Illegal, a.Parts = v.version.File.Illegal, v.version.File.Parts()
	}
	return a
}

// inferred is what a reader with no schema of its own makes of the source.
func (v *resolvedSource) inferred(read Read) Answer {
	a := v.common(read)
	a.Open, a.Absent, a.Changing, a.Columns, a.From = v.open, v.absent, v.changing, v.own, names(v.own)
	a.Blind = v.open && read.Written != nil && read.Written.Blind
	if v.format != schemafile.CSV {
		return a
	}
	a.Positional = !isHeaded(read) && !v.open
	a.Columns = append([]schema.Column(nil), v.own...)
	for i, own := range v.data() {
		if a.Positional {
			a.Columns[i].Name = schemafile.PositionName(i)
		}
		if !evidence.IsPartial(own.Type) {
			a.Columns[i].Type = v.textType(own.Type, read.Options["inferschema"])
		}
	}
	return a
}

// textType is the type that a column has once it has been through a CSV file.
func (v *resolvedSource) textType(own schema.Type, inferSchema string) schema.Type {
	switch {
	case inferSchema == Unset && own.Kind != schema.String:
		return schema.Type{}
	case !strings.EqualFold(inferSchema, "true"):
		return schema.Of(schema.String)
	case v.basis == fromWriter && own.Kind == schema.String:
		return schema.Type{} // Strings that hold numbers come back as numbers.
	case v.reading != nil:
		return own
	case own.Kind == schema.Byte || own.Kind == schema.Short:
		return schema.Of(schema.Int)
	case own.Kind == schema.Float || own.Kind == schema.Decimal && own.Scale > 0:
		return schema.Of(schema.Double)
	}
	return own
}

// declared binds the reader's own schema: to CSV by position, to all else by name.
func (v *resolvedSource) declared(read Read) Answer {
	a := v.common(read)
	data, partitions := v.data(), v.own[len(v.data()):]
	a.Positional = v.format == schemafile.CSV
	key := strings.ToLower
	if v.format == schemafile.JSON {
		key = func(name string) string { return name }
	}
	byName := make(map[string]string, len(data))
	for _, own := range data {
		byName[key(own.Name)] = own.Name
	}
	for _, field := range read.Declared {
		if Index(partitions, field.Name) >= 0 {
			continue
		}
		from := byName[key(field.Name)]
		switch position := len(a.Columns); {
		case v.open:
			from = field.Name
		case a.Positional && position < len(data):
			from = data[position].Name
		case a.Positional:
			from = ""
		}
		a.Columns, a.From = append(a.Columns, field), append(a.From, from)
	}
	for _, partition := range partitions {
		a.From = append(a.From, partition.Name)
		if i := Index(read.Declared, partition.Name); i >= 0 {
			partition = read.Declared[i]
		}
		a.Columns = append(a.Columns, partition)
	}
	if v.open {
		a.Own = a.Columns
	}
	return a
}
