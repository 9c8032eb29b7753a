package spark

import (
	"strings"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// tables connects SQL to the sources, and to what jobs have written.
type tables struct {
	run *Run
	// session is the job's.
	session *sql.Session
	// inScripts says that a statement of the SQL files is running, and sawScripts
	// that the job has looked for one.
	inScripts, sawScripts bool
}

// RunScripts makes this the run of one part of the project's SQL files.
func (r *Run) RunScripts(part int) {
	r.rec.Settings, r.tables.inScripts = frame.Defaults(r.ScriptMajor), true
	r.pipelines = r.Scripts.Evaluate(part, r.rec, &r.tables, r.ViewChanges)
	if part == 0 {
		for _, assumption := range r.Scripts.Assumptions() {
			r.rec.Assume(assumption)
		}
	}
}

// open starts the job's session. The job evaluates for itself the views of the SQL
// files that it reads, so that it shares no frame with another.
func (t *tables) open() {
	r := t.run
	t.session = sql.NewSession(r.rec, t)
	t.session.Inherit(sync.OnceValue(func() *sql.Session {
		t.sawScripts = true
		return r.Scripts.OnDemand(r.rec, t, r.ViewChanges, func(evaluate func()) {
			defer func(settings frame.Settings, inside bool) { r.rec.Settings, t.inScripts = settings, inside }(r.rec.Settings, t.inScripts)
			r.rec.Settings, t.inScripts = frame.Defaults(r.ScriptMajor), true
			evaluate()
		})
	}))
}

// definitionID is the id under which the columns of a CREATE TABLE are published.
func definitionID(table string) string { return "\x00" + table }

// definition is the read of a table that a CREATE TABLE has given columns, or nil.
func (t *tables) definition(table string) *catalog.Read {
	found := t.run.shelf.lookup(definitionID(table))
	var nearest *catalog.Read
	best := -1
	for _, p := range found {
		// Of the jobs that define a table, the one that lies nearest is likeliest to be meant.
		if near := ir.Nearness(p.definition.DefinedAt.File, t.run.job.file); near >= best {
			nearest, best = p.definition, near
		}
	}
	return nearest
}

func (t *tables) readOf(table sql.Table) catalog.Read {
	read := catalog.Read{Format: table.Format, Options: table.Options, At: table.At}
	if !t.inScripts {
		read.Job = t.run.job.file
	}
	if table.Name == "" {
		read.Path = table.Path
		return read
	}
	if len(table.Columns) > 0 || table.Written != nil {
		read.Format, read.Options = "", nil // How its rows are stored does not alter its columns.
	}
	read.Table, read.Defined, read.DefinedAt = table.Name, table.Columns, table.DefinedAt
	if table.Written != nil {
		read.Written = writtenOf(table.Written, table.Written.Schema())
	}
	if len(table.Columns) > 0 {
		defined := read
		t.run.shelf.publish(&Publication{ID: definitionID(table.Name), definition: &defined})
	} else if table.Written == nil {
		if earlier := t.definition(table.Name); earlier != nil {
			read.Defined, read.DefinedAt, read.Written = earlier.Defined, earlier.DefinedAt, earlier.Written
		}
	}
	return read
}

// Read implements sql.Catalog.
func (t *tables) Read(op *frame.Op, table sql.Table) *frame.Frame {
	var wanted declared
	if table.Name == "" {
		wanted.columns = table.Columns
	}
	read := t.readOf(table)
	if table.Written != nil {
		t.run.shelf.publish(rowsOf(t.run.sourceID(read), table.Written))
	}
	return t.run.read(op, read, wanted)
}

// Declare implements sql.Catalog. All jobs may then read the table, and one of the SQL files is a source unread.
func (t *tables) Declare(table sql.Table) {
	if read := t.readOf(table); t.inScripts {
		t.run.Catalog.Read(read)
	}
}

// Alter implements sql.Catalog.
func (t *tables) Alter(table sql.Table, change func([]schema.Column) []schema.Column) {
	writers := t.run.shelf.lookup(t.run.sourceID(t.readOf(table)))
	if len(writers) == 0 {
		return
	}
	altered, before := *writers[len(writers)-1], written(writers)
	if before == nil {
		return
	}
	altered.written, altered.names = new(*before), nil
	altered.written.Columns = change(before.Columns)
	for _, column := range altered.written.Columns {
		altered.names = append(altered.names, column.Name)
	}
	t.run.shelf.publish(&altered)
}

// insert is insertInto, which fills a table's columns by position.
func (t *tables) insert(op *frame.Op, rows *frame.Frame, table string) *frame.Frame {
	var columns []schema.Column
	if defined := t.definition(table); defined != nil {
		columns = t.run.Catalog.Read(*defined).Columns
	} else if known := t.run.shelf.lookup(table); len(known) > 0 && written(known) != nil && !written(known).Open {
		columns = written(known).Columns
	}
	return op.Insert(rows, table, columns, false)
}

// query is spark.sql.
func (r *Run) query(c *eval.Call) eval.Value {
	text := c.M.Text(c.Arg(0, "sqlQuery", "sqlText"), c.Whole)
	if text.S == eval.Hole {
		op := r.begin(c)
		op.Exposure().AnyTable = true
		return r.dataset(op.Opaque(nil, because(text.Hole()), c.At.Span()))
	}
	text = r.interpolate(c, text)
	f := r.tables.session.Run(r.id(c), sqlText(text, c.At), c.At.Span())
	if f == nil {
		return &dataset{run: r, Frame: r.step(r.id(c)+"/done", "sql", c.At.Span()).Create(nil, true)}
	}
	if target := f.Step.Target; target != "" && f.Step.Role == lineage.Output {
		r.job.delivers = true
		if r.tables.definition(target) == nil {
			r.shelf.publish(rowsOf(target, f))
		}
	}
	return r.dataset(f)
}

// interpolate fills in the keywords of Python's spark.sql("… {people} …", people=df).
func (r *Run) interpolate(c *eval.Call, text eval.Str) eval.Str {
	for _, arg := range c.Named {
		var with eval.Str
		switch v := arg.Value.(type) {
		case *dataset:
			with = arg.Name
			r.tables.session.CreateView(with.S, v.Frame)
		case *column:
			with = eval.Plain("`" + frame.AutoName(v.expr) + "`")
		default:
			with = eval.Plain("'?'")
		}
		for field := "{" + arg.Name.S + "}"; strings.Contains(text.S, field) && !strings.Contains(with.S, "{"); {
			at := strings.Index(text.S, field)
			text = eval.Concat(text.Slice(0, at), with, text.Slice(at+len(field), len(text.S)))
		}
	}
	return text
}

// anyTable matches a variable whose name says nothing of the table that it holds.
var anyTable = lazy.Pattern(`(?i)(?:^|\.)(?:_|t|tbl|table|name|full|source|src|target|dest|input|output)+$`)

// tableID spells a table's name, of which run time may decide a part. A constant that cannot be
// read, such as names.orders, is taken for the table of its own name.
func (r *Run) tableID(name eval.Str) string {
	if name.S == eval.Hole && !name.Hole().Input && !anyTable().MatchString(name.Symbolic()) {
		return catalog.TableID(name.Symbolic())
	}
	return r.Catalog.TableIn(symbolicPath(name), r.job.file)
}

// readTable is spark.table.
func (r *Run) readTable(c *eval.Call, name eval.Value) eval.Value {
	op := r.beginAs(c, "read")
	op.Step.Expr = c.Whole.Span()
	text := c.M.Text(name, c.Whole)
	if !text.Known() || strings.HasSuffix(text.S, ".") { // The latter has an argument's empty default for its name.
		return r.dataset(r.read(op, catalog.Read{Table: r.tableID(text), At: c.At.Span(), Job: r.job.file}, declared{}))
	}
	return r.dataset(r.tables.session.Table(op, text.S, placeOf(name, c.At).Span()))
}

func (r *Run) defineView(c *eval.Call, d *dataset, name eval.Value) eval.Value {
	if text, ok := eval.KnownString(name); ok {
		r.tables.session.CreateView(text, d.Frame)
	} else {
		r.tables.session.CreateUnknownView()
	}
	return eval.Null{}
}
