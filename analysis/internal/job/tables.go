package job

import (
	"cmp"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

// tables connects SQL to the sources, and to what jobs have written.
type tables struct {
	run *Job
	// Session is the job's.
	Session *sql.Session
	// inScripts says that a statement of the SQL files is running, and sawScripts
	// that the job has looked for one.
	inScripts, sawScripts bool
}

// RunScripts makes this the run of one part of the project's SQL files.
func (j *Job) RunScripts(part int) {
	j.Recorder.Settings, j.Tables.inScripts = frame.Defaults(j.ScriptMajor), true
	j.pipelines = j.Scripts.Evaluate(part, j.Recorder, &j.Tables, j.ViewChanges)
	if part == 0 {
		for _, assumption := range j.Scripts.Assumptions() {
			j.Recorder.Assume(assumption)
		}
	}
}

// open starts the job's session. The job evaluates for itself the views of the SQL
// files that it reads, so that it shares no frame with another.
func (t *tables) open() {
	j := t.run
	t.Session = sql.NewSession(j.Recorder, t)
	t.Session.SharesGlobalViews = j.IsNotebook(j.File)
	t.Session.Inherit(sync.OnceValue(func() *sql.Session {
		t.sawScripts = true
		return j.Scripts.OnDemand(j.Recorder, t, j.ViewChanges, func(evaluate func()) {
			defer func(settings frame.Settings, inside bool) { j.Recorder.Settings, t.inScripts = settings, inside }(j.Recorder.Settings, t.inScripts)
			j.Recorder.Settings, t.inScripts = frame.Defaults(j.ScriptMajor), true
			evaluate()
		})
	}))
}

// qualified gives a table's id in the program's current database. The SQL files have no session here.
func (t *tables) qualified(id string) string {
	if t.inScripts {
		return id
	}
	return t.Session.Qualified(id)
}

// definitionID is the id under which the columns of a CREATE TABLE are published.
func definitionID(table string) string { return "\x00" + table }

// locationID is the id under which the LOCATION of a CREATE TABLE is published.
func locationID(table string) string { return "\x00@" + table }

// Locate implements sql.Catalog.
func (t *tables) Locate(table, path string) {
	t.run.Exchange.Publish(&Output{ID: locationID(catalog.TableID(table)), location: t.PathID(path)})
}

// PathID implements sql.Catalog.
func (t *tables) PathID(path string) string { return t.run.Catalog.PathID(path, t.run.File) }

// Rename implements sql.Catalog.
func (t *tables) Rename(table, to string) {
	t.run.republish(catalog.TableID(table), catalog.TableID(to))
}

// Format implements sql.Catalog.
func (t *tables) Format(table string) (format string) {
	for _, p := range t.run.Exchange.lookup(definitionID(table)) {
		format = cmp.Or(format, p.Format)
	}
	return format
}

// Definition is the read of a table that a CREATE TABLE has given columns, or nil.
func (t *tables) Definition(table string) *catalog.Read {
	found := t.run.Exchange.lookup(definitionID(table))
	var nearest *catalog.Read
	best := -1
	for _, p := range found {
		// Of the jobs that define a table, the one that lies nearest is likeliest to be meant.
		if near := words.Nearness(p.definition.DefinedAt.File, t.run.File); near >= best {
			nearest, best = p.definition, near
		}
	}
	return nearest
}

func (t *tables) readOf(table sql.Table) catalog.Read {
	read := catalog.Read{Format: table.Format, Options: table.Options, At: table.At}
	if !t.inScripts {
		read.Job = t.run.File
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
		t.run.Exchange.Publish(&Output{ID: definitionID(table.Name), definition: &defined, Format: table.Format})
	} else if table.Written == nil {
		if earlier := t.Definition(table.Name); earlier != nil {
			read.Defined, read.DefinedAt, read.Written = earlier.Defined, earlier.DefinedAt, earlier.Written
		}
	}
	return read
}

// Read implements sql.Catalog.
func (t *tables) Read(op *frame.Op, table sql.Table) *frame.Frame {
	var wanted Declared
	if table.Name == "" {
		wanted.Columns = table.Columns
	}
	read := t.readOf(table)
	if table.Written != nil {
		t.run.PublishRows(RowsOf(t.run.sourceID(read), table.Written))
	}
	if wanted.Guess = table.Guess; len(table.Columns) == 0 && read.Defined != nil && len(t.run.Exchange.lookup(definitionID(table.Name))) > 1 {
		wanted.Guess = frame.Wholly("several jobs define " + table.Name)
	}
	return t.run.Read(op, read, wanted)
}

// Declare implements sql.Catalog. All jobs may then read the table, and one of the SQL files is a source unread.
func (t *tables) Declare(table sql.Table) {
	if read := t.readOf(table); t.inScripts {
		t.run.Catalog.Read(read)
	}
}

// Alter implements sql.Catalog.
func (t *tables) Alter(table sql.Table, change func([]schema.Column) []schema.Column) {
	writers := t.run.Exchange.lookup(t.run.sourceID(t.readOf(table)))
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
	t.run.Exchange.Publish(&altered)
}

// Insert is insertInto, which fills a table's columns by position.
func (t *tables) Insert(op *frame.Op, rows *frame.Frame, table string) *frame.Frame {
	var columns []schema.Column
	if defined := t.Definition(table); defined != nil {
		columns = t.run.Catalog.Read(*defined).Columns
	} else if known := t.run.Exchange.lookup(table); len(known) > 0 && written(known) != nil && !written(known).Open {
		columns = written(known).Columns
	}
	return op.Insert(rows, table, columns, frame.IntoAll)
}
