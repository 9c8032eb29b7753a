package sql

import (
	"slices"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

func (c *selection) execute(r *run) *frame.Frame {
	_, result := c.query.evaluate(r)
	return result
}

func (c *unreadable) evaluate(r *run) *frame.Frame {
	op := r.begin(part{at: c.err.At}, "sql")
	op.Step.Role, op.Exposure().Tables = lineage.Opaque, c.mentions
	defer r.finish(op)
	op.Report(lineage.Finding{
		Rule: rule.BlindSpot, Status: lineage.Unknown, At: c.err.At, Reason: c.err.Message, Message: "this statement cannot be read: " + c.err.Message,
		Hint: "correct it; if it is right as it stands, check it by hand and suppress this finding",
	})
	// What it does with the tables that it names is not known, so any change to them may matter.
	var escaped []*frame.Frame
	for _, id := range c.mentions {
		name := tableName{parts: strings.Split(id, "."), at: c.err.At}
		if found := r.lookup(name); found != nil && !found.making && id != c.view {
			reader := r.session.rec.Begin(op.Step.ID+"<"+id, "unread SQL", lineage.OpOther, op.Step.At)
			escaped = append(escaped, reader.Escape(r.table(reader, name, name.parts)))
		}
	}
	return op.Create(nil, true, escaped...)
}

func (c *unreadable) execute(r *run) *frame.Frame {
	result := c.evaluate(r)
	if c.view != "" {
		r.session.define(c.view, &entry{view: result})
	}
	return result
}

func (c *inert) execute(r *run) *frame.Frame {
	if !c.listing {
		return nil
	}
	op := r.begin(part{}, "sql")
	op.Step.Op = lineage.OpOther
	return op.Create(nil, true)
}

func (c *useDatabase) execute(r *run) *frame.Frame {
	r.session.Use(c.name)
	return nil
}

func (c *setting) execute(r *run) *frame.Frame {
	r.session.rec.Settings.Set(c.key, c.value)
	return nil
}

func (c *dropRelation) execute(r *run) *frame.Frame {
	for _, name := range c.names {
		r.session.forget(name.id())
	}
	return nil
}

func (c *createView) key() string {
	if c.global {
		return globalPrefix + c.name.id()
	}
	return c.name.id()
}

func (c *createView) evaluate(r *run) (*frame.Op, *frame.Frame) {
	if c.parameters != nil {
		r.variables = r.variables.with(c.parameters)
		defer r.enter()()
	}
	op, result := c.query.evaluate(r)
	if c.columns != nil {
		result = op.ToDF(result, c.columns...)
	}
	if c.parameters == nil {
		op.RequireStorable(result, "")
	}
	if c.stored != "" {
		op.Pair(c.stored, result, nil)
	}
	return op, op.Use(result, lineage.UseFilter, c.rules...)
}

func (c *createView) execute(r *run) *frame.Frame {
	op, result := c.evaluate(r)
	if outlives := !c.temporary || c.global && r.session.SharesGlobalViews; outlives && c.parameters == nil && !c.name.unknown {
		result = op.Output(op.Own(result), c.key()) // Other jobs read it as they would a table.
	}
	result = result.After(r.side...)
	r.made = append(r.made, result)
	r.session.unnamedViews = r.session.unnamedViews || c.name.unknown
	r.session.define(c.key(), &entry{view: result, temporary: c.temporary})
	return nil
}

// definition is the table as the statement's own text gives it. A table that is
// only a name for files has no name of its own.
func (c *createTable) definition() Table {
	table := c.table
	if table.partial || c.declarative && c.query != nil {
		table.Columns = nil
	}
	if table.Path != "" && c.query == nil && fileFormats[table.Format] && (c.temporary || len(table.Columns) == 0) {
		table.Name = ""
	}
	return table
}

// fill evaluates CREATE TABLE AS, and returns what it writes.
func (c *createTable) fill(r *run, table string) *frame.Frame {
	op, result := c.query.evaluate(r)
	switch {
	case c.table.partial:
		result = op.Reopen(result)
	case c.declarative:
		result = withMissing(op, result, c.table.Columns)
	case len(c.table.Columns) > 0:
		return r.begin(c.part, "insert").Insert(result, table, c.table.Columns, frame.IntoListed)
	}
	op.RequireStorable(result, c.table.Format)
	result = op.Use(result, lineage.UseFilter, c.rules...)
	if c.table.keepsPartitionsLast() {
		result = op.MoveLast(result, c.partitions)
	}
	return op.Output(op.Own(result), table)
}

func (c *createTable) execute(r *run) *frame.Frame {
	if c.ifNotExists && c.query == nil {
		if found := r.lookup(c.name); found != nil && !found.model {
			return nil
		}
	}
	if c.flow && !r.lookup(c.name).awaitsColumns() {
		return c.fill(r, r.targetID(c.name))
	}
	if _, isPath := c.name.files(); isPath && c.query != nil {
		return c.fill(r, r.targetID(c.name))
	}
	table := c.definition()
	var written *frame.Frame
	if c.query != nil {
		written = c.fill(r, table.Name)
		table.Written = written
	} else if c.like != nil {
		if model := r.lookup(*c.like); model != nil {
			table.Columns = slices.Concat(model.columns(), table.Columns)
		}
	} else if table.partial && table.Name != "" && !c.ifNotExists {
		// Its columns are new, so what other jobs know of the name does not hold.
		table.Written = r.begin(c.part, "create").Create(nil, true)
	}
	if table.Name != "" && len(table.Columns) > 0 && !c.temporary {
		r.session.catalog.Declare(table)
	}
	if table.Path != "" && !c.temporary && !strings.ContainsRune(table.Path+c.name.id(), Hole) {
		r.session.catalog.Locate(c.name.id(), table.Path)
	}
	r.session.define(c.name.id(), &entry{table: table, temporary: c.temporary, older: c.ifNotExists})
	return written
}
