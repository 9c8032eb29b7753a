package sql

import (
	"cmp"
	"maps"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// The table functions of Databricks.

var (
	// loaderOptions are what the functions that read files do unless told otherwise.
	loaderOptions = map[string]map[string]string{
		"read_files":  {"header": "true", "infercolumntypes": "true"},
		"cloud_files": {"header": "true"},
	}
	rescuedColumn = []schema.Column{{Name: "_rescued_data", Type: schema.Of(schema.String)}}
	changeColumns = []schema.Column{
		{Name: "_change_type", Type: schema.Of(schema.String)}, {Name: "_commit_version", Type: schema.Of(schema.Long)},
		{Name: "_commit_timestamp", Type: schema.Of(schema.Timestamp)},
	}
)

// loader parses read_files(path, format => 'csv') and cloud_files(path, 'csv', map(…)).
func (p *parser) loader() relation {
	file := &fileRelation{part: p.newPart()}
	options := maps.Clone(loaderOptions[p.next().key])
	set := func(key, value string) { options[strings.TrimPrefix(strings.ToLower(key), "cloudfiles.")] = value }
	p.expect("(")
	file.table.Path, file.table.At = p.joinedPath(), file.at
	for p.accept(",") {
		switch {
		case p.ahead(1).key == "=>":
			key := p.nameText()
			p.next()
			set(key, p.optionText())
		case p.accept("map"):
			pairs := enclosed(p, p.optionText)
			for i := 1; i < len(pairs); i += 2 {
				set(pairs[i-1], pairs[i])
			}
		default:
			set("format", p.optionText())
		}
		p.skipItem()
	}
	p.expect(")")
	options["inferschema"] = cmp.Or(options["infercolumntypes"], options["inferschema"])
	file.table.Format, file.table.Options = strings.ToLower(options["format"]), options
	if pattern := cmp.Or(options["filenamepattern"], options["pathglobfilter"]); pattern != "" {
		file.table.Path = strings.TrimSuffix(file.table.Path, "/") + "/" + pattern
	}
	if declared := options["schema"]; declared != "" {
		var err error
		file.table.Columns, err = ParseSchema(declared)
		file.table.partial = err != nil
		return p.aliased(file)
	}
	if !hasRescue[file.table.Format] {
		return p.aliased(file)
	}
	return p.aliased(&extendedRelation{file, rescuedColumn})
}

var hasRescue = map[string]bool{"": true, "csv": true, "json": true, "parquet": true, "avro": true, "xml": true}

// joinedPath parses one argument that is a path, or is put together from parts.
func (p *parser) joinedPath() string {
	all, start := p.tokens, p.at
	p.skipItem()
	p.tokens, p.at = all[:p.at], start
	defer func() { p.tokens = all }()
	return p.joinedText()
}

// tableChanges parses table_changes('t', from, to).
func (p *parser) tableChanges() relation {
	p.at += 2
	name := tableName{at: p.place(p.peek()), parts: splitDots(p.joinedPath())}
	name.unknown = hasHole(name.parts[len(name.parts)-1])
	for p.accept(",") {
		p.skipItem()
	}
	p.expect(")")
	p.tables = append(p.tables, name.id())
	return p.aliased(&extendedRelation{&tableRelation{name: name}, changeColumns})
}

// extendedRelation has columns that its reader adds.
type extendedRelation struct {
	inner relation
	added []schema.Column
}

func (e *extendedRelation) open(r *run, op *frame.Op) *frame.Frame {
	return withMissing(op, e.inner.open(r, op), e.added)
}

// withMissing adds those of the columns that the frame is not known to have.
func withMissing(op *frame.Op, f *frame.Frame, columns []schema.Column) *frame.Frame {
	for _, column := range columns {
		if !f.Has(column.Name, false) {
			f = op.WithColumn(f, column.Name, &frame.Literal{Text: column.Name, Type: column.Type})
		}
	}
	return f
}
