package spark

import (
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
)

// catalogCall handles the methods of spark.catalog that bear on columns, and returns nil for the others.
func (r *Run) catalogCall(c *eval.Call) eval.Value {
	switch c.Name {
	case "listColumns":
		return r.listColumns(c)
	case "setCurrentDatabase":
		r.Tables.Session.Use(c.M.Text(OrNone(c.Arg(0, "dbName")), c.Whole).S)
	case "createTable", "createExternalTable":
		if path, ok := c.Arg(1, "path").(eval.Str); ok && !Formats[path.S] {
			r.Tables.Locate(r.tableID(c.M.Text(OrNone(c.Arg(0, "tableName")), c.Whole)), path.Spelt())
		}
	}
	return nil
}

// A program may ask the catalog for a table's columns:
//
//	names = [row.col_name for row in spark.sql("DESCRIBE orders").collect()]

// listColumns is that of spark.catalog. In Python each column is a dict, whose keys are attributes too.
func (r *Run) listColumns(c *eval.Call) eval.Value {
	name := OrNone(c.Arg(0, "tableName"))
	if other := c.Arg(1, "dbName"); other != nil && other != (eval.Null{}) {
		database := other
		if !job.InPython(c) {
			database, name = name, other
		}
		name = eval.Concat(c.M.Text(database, c.Whole), eval.Plain("."), c.M.Text(name, c.Whole))
	}
	if !job.InPython(c) {
		return &Dataset{Run: r, Frame: r.Begin(c).Create(nil, true), describes: name}
	}
	d := r.FrameOf(c, r.ReadTable(c, name))
	var columns []eval.Value
	for _, attr := range d.Attrs() {
		column, kind := c.M.NewMap(DataValue(c)), eval.Value(DataValue(c))
		if attr.Type.Known() {
			kind = eval.Plain(attr.Type.String())
		}
		c.M.Put(column, eval.Plain("name"), eval.Carried(attr.Name))
		c.M.Put(column, eval.Plain("dataType"), kind)
		columns = append(columns, column)
	}
	return c.M.NewList(ir.Sequence, columns, d.rest(c))
}

// useDescription exposes the table whose columns are this frame's rows, unless they are only shown.
func (d *Dataset) useDescription(c *eval.Call) {
	if d.describes == nil || c.Name == "show" || c.Name == "display" {
		return
	}
	table := d.Run.FrameOf(c, d.Run.ReadTable(&eval.Call{M: c.M, Name: "describe " + c.Name, At: c.At, Whole: c.Whole}, d.describes))
	d.Run.NamesAsData(c, d.Run.Render(DataValue(c), table.Frame))
}
