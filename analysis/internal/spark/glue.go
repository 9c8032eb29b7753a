package spark

import (
	"faultline/analysis/internal/eval"
)

// dynamicFrame is AWS Glue's DynamicFrame, as far as it is a way to a DataFrame.
// With no rows it is glueContext.create_dynamic_frame.
type dynamicFrame struct {
	run  *Run
	rows eval.Value
}

func (*dynamicFrame) TypeName() string { return "DynamicFrame" }

func init() {
	sessionMethods.on("create_dynamic_frame", func(s *session, _ *eval.Call) eval.Value { return &dynamicFrame{run: s.run} })
	sessionMethods.on("create_dynamic_frame_from_catalog", func(s *session, c *eval.Call) eval.Value { return s.run.fromCatalog(c) })
}

func (r *Run) fromCatalog(c *eval.Call) eval.Value {
	database, table := c.M.Text(orNone(c.Arg(0, "database", "name_space")), c.Whole), c.M.Text(orNone(c.Arg(1, "table_name")), c.Whole)
	return &dynamicFrame{r, r.readTable(c, eval.Concat(database, eval.Plain("."), table))}
}

// Invoke implements eval.Native.
func (d *dynamicFrame) Invoke(c *eval.Call) (eval.Value, bool) {
	return d.run.guarded(c, func() eval.Value {
		switch c.Name {
		case "from_catalog":
			return d.run.fromCatalog(c)
		case "toDF":
			return d.rows
		case "count", "printSchema", "show":
			return dataValue(c)
		}
		return nil
	})
}
