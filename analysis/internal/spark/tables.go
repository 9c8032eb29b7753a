package spark

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// tables connects SQL to the sources, and to what jobs have written.
type tables struct {
	run *Run
	// base holds the tables and views of the project's SQL files, and session is the running job's.
	base, session *sql.Session
	// defined are the tables that a CREATE TABLE has given columns.
	defined map[string]sql.Table
}

// Scripts evaluates the project's SQL files. Call it before the first job, which
// may then read their tables and views.
func (r *Run) Scripts(project *sql.Project, viewChanges []schema.Change) {
	r.job = &job{}
	var pipelines []*lineage.Pipeline
	pipelines, r.tables.base = project.Evaluate(r.rec, &r.tables, viewChanges)
	r.pipelines = append(r.pipelines, pipelines...)
	r.assumptions = append(r.assumptions, project.Assumptions()...)
}

func (t *tables) readOf(table sql.Table) catalog.Read {
	read := catalog.Read{Format: table.Format, Options: table.Options, At: table.At, Job: t.run.job.file}
	if table.Name == "" {
		read.Path = table.Path
		return read
	}
	if len(table.Columns) > 0 {
		t.defined[table.Name] = table
	} else if earlier, ok := t.defined[table.Name]; ok && table.Written == nil {
		table = earlier
	}
	read.Table, read.Defined, read.DefinedAt = table.Name, table.Columns, table.DefinedAt
	if table.Written != nil {
		read.Written = &catalog.Written{Columns: table.Written.Schema(), Open: table.Written.Open()}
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
		t.run.shelf.publish(t.run.sourceID(read), publication{step: table.Written.Step, frame: table.Written})
	}
	return t.run.read(op, read, wanted)
}

// Declare implements sql.Catalog.
func (t *tables) Declare(table sql.Table) { t.run.Catalog.Read(t.readOf(table)) }

// insert is insertInto, which fills a table's columns by position.
func (t *tables) insert(op *frame.Op, rows *frame.Frame, table string) *frame.Frame {
	var columns []schema.Column
	if defined, ok := t.defined[table]; ok {
		columns = t.run.Catalog.Read(t.readOf(defined)).Columns
	} else if known := t.run.shelf.lookup(table); len(known) > 0 && written(known) != nil && !written(known).Open {
		columns = written(known).Columns
	}
	return op.Insert(rows, table, columns)
}

// query is spark.sql.
func (r *Run) query(c *eval.Call) eval.Value {
	text := c.M.Text(c.Arg(0, "sqlQuery", "sqlText"), c.Whole)
	if text.S == eval.Hole {
		return r.dataset(r.begin(c).Opaque(nil, because(text.Hole()), c.At.Span()))
	}
	text = r.interpolate(c, text)
	f := r.tables.session.Run(r.id(c), sqlText(text, c.At), c.At.Span())
	if f == nil {
		return &dataset{run: r, Frame: r.rec.Begin(r.id(c)+"/done", "sql", c.At.Span()).Create(nil, true)}
	}
	if target := f.Step.Target; target != "" && f.Step.Role == lineage.Output {
		r.job.delivers = true
		if _, defined := r.tables.defined[target]; !defined {
			r.shelf.publish(target, publication{step: f.Step, frame: f})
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

// readTable is spark.table.
func (r *Run) readTable(c *eval.Call, name eval.Value) eval.Value {
	op := called(c, r, "read")
	op.Step.Expr = c.Whole.Span()
	text := c.M.Text(name, c.Whole)
	if !text.Known() {
		return r.dataset(r.read(op, catalog.Read{Table: text.Symbolic(), At: c.At.Span(), Job: r.job.file}, declared{}))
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

// linkInserts lists, among a table's writers, the statements that fill it.
func (t *tables) linkInserts(g *lineage.Graph) {
	byID := map[string]*lineage.Source{}
	for _, source := range g.Sources {
		byID[source.ID] = source
	}
	for _, step := range g.Steps {
		if source := byID[step.Target]; source != nil && t.defined[source.ID].Name != "" && !slices.Contains(source.Writers, step.ID) {
			source.Writers = append(source.Writers, step.ID)
		}
	}
}
