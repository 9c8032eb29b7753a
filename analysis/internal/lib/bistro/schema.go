package bistro

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
)

// database is Bistro's Schema: a set of tables and their columns.
type database struct {
	job    *run
	name   string
	tables []*table
	// foreign says that it was made by code which is not followed, and may hold
	// tables that were not seen.
	foreign bool
}

func (*database) TypeName() string { return "Schema" }

// values is the table of plain values, in which a column ends unless it is a link.
const values = "Object"

func (j *run) newDatabase(name string) *database {
	d := &database{job: j, name: name}
	d.tables = []*table{{database: d, name: values}}
	j.schemas = append(j.schemas, d)
	return d
}

// Invoke implements eval.Native.
func (d *database) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "createTable":
		return d.create(c, c.M.Text(argument(c, 0), c.At)), true
	case "getTable":
		return d.table(c, c.M.Text(argument(c, 0), c.At)), true
	case "getTables":
		tables := c.M.Seq()
		for _, t := range d.tables {
			c.M.Append(tables, t)
		}
		return tables, true
	case "createColumn":
		return d.table(c, argument(c, 1)).create(c, d.output(c, argument(c, 2))), true
	case "getColumn":
		return d.table(c, argument(c, 0)).lookUp(c, c.M.Text(argument(c, 1), c.At)), true
	case "getColumns":
		if len(c.Args) == 0 {
			return listColumns(c, d.tables...), true
		}
		return listColumns(c, d.table(c, c.Args[0])), true
	case "deleteColumn":
		if doomed, ok := argument(c, 0).(*mention); ok && doomed.column != nil && c.M.Condition() == "" {
			doomed.column.deleted = true
		}
	case "deleteTable":
		if c.M.Condition() == "" {
			d.delete(d.table(c, argument(c, 0)))
		}
	case "getName":
		return eval.Plain(d.name), true
	case "eval", "evaluate":
	default:
		return nil, false
	}
	return eval.Null{}, true
}

func (d *database) find(name string) *table {
	if at := slices.IndexFunc(d.tables, func(t *table) bool { return t.name == name && !t.absent }); at >= 0 {
		return d.tables[at]
	}
	return nil
}

// create returns the table that has the name, if one has.
func (d *database) create(c *eval.Call, name eval.Str) *table {
	t := d.find(name.Symbolic())
	if t == nil {
		t = &table{database: d, name: name.Symbolic(), at: c.At}
		d.tables = append(d.tables, t)
	}
	return t
}

func (d *database) delete(doomed *table) {
	doomed.absent, doomed.rows = true, nil
	for _, t := range d.tables {
		for _, own := range t.columns {
			own.deleted = own.deleted || t == doomed || own.output == doomed
		}
	}
}

// table gives the table that an argument is, or names.
func (d *database) table(c *eval.Call, v eval.Value) *table {
	switch v := v.(type) {
	case *table:
		return v
	case eval.Null:
		return &table{database: d, name: "null", at: c.At, absent: true}
	case eval.Str:
		if t := d.find(v.Symbolic()); t != nil {
			return t
		}
		if v.Known() && !d.foreign {
			return &table{database: d, name: v.S, at: c.At, absent: true}
		}
		return d.create(c, v).opened()
	}
	unknown := c.M.Why(v, c.At)
	t, ok := d.job.recognised[unknown].(*table)
	if !ok {
		t = d.create(c, eval.HoleFor(unknown)).opened()
		t.guessed, d.job.recognised[unknown] = true, t
	}
	return t
}

func (d *database) output(c *eval.Call, v eval.Value) *table {
	if name, known := eval.KnownString(v); v == (eval.Null{}) || known && name == "" {
		return d.tables[0]
	}
	return d.table(c, v)
}

// readCSV is ExUtils.readFromCsv(schema, folder, file).
func (d *database) readCSV(c *eval.Call) *table {
	folder, file := c.M.Text(c.Args[1], c.At), c.M.Text(c.Args[2], c.At)
	t := d.create(c, file)
	t.load(catalog.Read{Path: eval.Concat(folder, eval.Plain("/"), file).Symbolic()})
	return t
}
