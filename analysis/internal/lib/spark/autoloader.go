package spark

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Auto Loader's rules are from https://docs.databricks.com/en/ingestion/cloud-object-storage/auto-loader/schema.html.

// asAutoLoader sets the options with which Spark's own reader takes the files as Auto Loader does.
func (rd *reader) asAutoLoader(c *eval.Call, format string) {
	if format != "csv" || rd.Get(c, schemaKey) != nil {
		return
	}
	if rd.Get(c, "header") == nil {
		rd.Put(c, eval.Plain("header"), eval.Bool(true))
	}
	rd.Put(c, eval.Plain("inferSchema"), rd.Get(c, "cloudfiles.infercolumntypes"))
}

// autoLoaded makes Auto Loader's rows of those that Spark's reader gives.
func (rd *reader) autoLoaded(c *eval.Call, rows *frame.Frame, format string) *frame.Frame {
	r := rd.run
	if mode, _ := eval.KnownString(rd.Get(c, "cloudfiles.schemaevolutionmode")); strings.EqualFold(mode, "failOnNewColumns") {
		rd.failOnNewColumns(c, rows)
	}
	var hints []schema.Column
	if given := rd.Get(c, "cloudfiles.schemahints"); given != nil {
		hints = SchemaOf(c, given).Columns
	}
	var typed []frame.Computed
	for _, attr := range rows.Attrs() {
		infers := format != "json" || rd.Get(c, schemaKey) != nil || mayBeOn(rd.Get(c, "cloudfiles.infercolumntypes"))
		if !infers && attr.Type.Kind != schema.String && catalog.Index(hints, attr.Name) < 0 {
			typed = append(typed, frame.Computed{Name: attr.Name, Type: schema.Of(schema.String), Inputs: []*frame.Attr{attr}})
		}
	}
	for _, hint := range hints {
		if inputs := rows.Named(hint.Name, false); len(inputs) > 0 || rows.Lacks(hint.Name) {
			typed = append(typed, frame.Computed{Name: hint.Name, Type: hint.Type, Inputs: inputs})
		}
	}
	if typed != nil {
		rows = r.Step(r.ID(c)+"/types", "Auto Loader's types", c.At.Span()).Replace(rows, typed...)
	}
	return rd.withRescue(c, rows, format)
}

func (rd *reader) failOnNewColumns(c *eval.Call, rows *frame.Frame) {
	former, known := rd.run.Former(rows.Step, rows)
	if at := slices.IndexFunc(rows.Attrs(), func(attr *frame.Attr) bool { return catalog.Index(former, attr.Name) < 0 }); known && at >= 0 {
		attr := rows.Attrs()[at]
		rd.run.Step(rows.Step.ID, "read", c.At.Span()).Report(lineage.Finding{
			Rule: rule.SchemaMismatch, Column: attr.Name, Source: OnlySource(attr), Raises: "UnknownFieldException",
			Message: fmt.Sprintf("Auto Loader finds the new column %q, and its mode is failOnNewColumns", attr.Name), Hint: "add the column to the stream's schema",
		})
	}
}

// withRescue adds the column in which Auto Loader keeps what does not fit: unasked, if it infers the schema.
func (rd *reader) withRescue(c *eval.Call, rows *frame.Frame, format string) *frame.Frame {
	name, named := eval.KnownString(rd.Get(c, "rescueddatacolumn", "cloudfiles.rescueddatacolumn"))
	if !named {
		name = "_rescued_data"
	}
	if format == "text" || format == "binaryFile" || !named && rd.Get(c, schemaKey) != nil || rows.Has(name, false) {
		return rows
	}
	return rd.run.Step(rd.run.ID(c)+"/rescue", "rescue", c.At.Span()).Append(rows, frame.Computed{Name: name, Type: schema.Of(schema.String)})
}
