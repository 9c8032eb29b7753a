package bistro

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// node is a step, with what the pipelines are made from.
type node struct {
	*lineage.Step
	// title names its pipeline. It is empty for a step that is only part of others.
	title string
	// tables are those whose rows it depends on.
	tables []*table
}

// builder makes the steps of one schema.
type builder struct {
	*database
	id       string
	out      *lineage.Graph
	nodes    []*node
	ids      map[string]int
	findings []lineage.Finding
	// ports say where each column is made, and types what a source's columns hold.
	ports map[*column]lineage.Port
	types map[lineage.Port]schema.Type
	// makers are the steps that compute columns, and fillers those that decide a table's rows.
	makers  map[*column]*node
	fillers map[*table][]*node
}

func (b *builder) add(t *table, name, kind string, at ir.Pos) *node {
	id := strings.TrimSuffix(b.id+"/"+t.name+"/"+name, "/")
	if b.ids[id]++; b.ids[id] > 1 {
		id = fmt.Sprintf("%s#%d", id, b.ids[id])
	}
	made := &node{Step: &lineage.Step{ID: id, Kind: kind, At: at.Span(), Params: []lineage.Param{{Name: "table", Value: t.name}}}, tables: []*table{t}}
	b.nodes = append(b.nodes, made)
	return made
}

func (b *builder) report(n *node, finding lineage.Finding) {
	finding.Step, finding.Subject, finding.At = n.ID, n.subject(), cmp.Or(finding.At, n.At)
	if !slices.ContainsFunc(b.findings, func(f lineage.Finding) bool { return f.Key() == finding.Key() }) {
		b.findings = append(b.findings, finding)
	}
}

// build makes all steps first, since a definition may name a column that is defined later.
func (b *builder) build() {
	tables := slices.DeleteFunc(slices.Clone(b.tables), func(t *table) bool { return t.absent })
	for _, t := range tables {
		if t.connector != nil && t.source == nil {
			b.addConnector(t)
		} else {
			b.addSource(t)
		}
	}
	var rows [][]*node
	for _, t := range tables {
		rows = append(rows, b.addRows(t))
	}
	var columns []*column
	for _, t := range tables {
		columns = append(columns, slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.deleted })...)
	}
	for _, own := range columns {
		b.addColumn(own)
	}
	for i, t := range tables {
		for at, d := range t.rows {
			b.readAll(rows[i][at], d, d.filter, lineage.UseFilter, t)
		}
	}
	for _, own := range columns {
		for _, d := range own.definitions {
			b.define(own, d)
		}
	}
	for _, t := range tables {
		b.addLookups(t)
	}
}

// addSource finds the columns that come from outside. In a table that neither a
// file nor a definition fills, those are the ones with no definition.
func (b *builder) addSource(t *table) {
	t.settle()
	source, kind := t.source, "readFromCsv"
	given := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool {
		return c.deleted || len(c.definitions) > 0 || source != nil && !c.loaded
	})
	if source == nil {
		if len(t.rows) > 0 || len(given) == 0 {
			return
		}
		read := catalog.Read{DefinedAt: t.at.Span()}
		for _, own := range given {
			read.Defined = append(read.Defined, schema.Column{Name: own.name.Symbolic()})
		}
		answer := t.read(read)
		source, kind = &answer, "createTable"
	}
	id := source.Source.ID
	n := b.add(t, "", kind, t.at)
	n.Role, n.Parents, b.fillers[t] = lineage.Input, []string{id}, []*node{n}
	for _, field := range source.Own {
		b.types[lineage.Port{Node: id, Column: field.Name}] = field.Type
	}
	for _, own := range given {
		port := lineage.Port{Node: id, Column: own.name.Symbolic()}
		b.ports[own] = port
		if at, exact := own.name.Locate(0, len(own.name.S)); exact && !own.loaded {
			n.Writes = append(n.Writes, lineage.Write{Name: port.Column, From: []lineage.Port{port}, At: at.Span()})
		}
	}
	if source.Open {
		b.report(n, lineage.Finding{
			Rule: rule.OpenSource, Status: lineage.Unknown, Source: id,
			Message: "the columns of " + id + " are not known", Hint: "give its schema with --schema, or drop a file on the window",
		})
	}
	if source.Gone {
		b.report(n, lineage.Finding{Rule: rule.MissingColumn, Status: lineage.Broken, Source: id, Message: kind + " needs " + id + ", which is no longer there"})
	}
	if source.Assumption != "" {
		b.out.Assumptions = append(b.out.Assumptions, lineage.Assumption{At: n.At, Message: source.Assumption})
	}
}

// addRows makes a step for each definition of a table's rows.
func (b *builder) addRows(t *table) (made []*node) {
	for _, d := range t.rows {
		n := b.add(t, "(rows)", d.method, d.at)
		made, b.fillers[t] = append(made, n), append(b.fillers[t], n)
		if len(d.filter) > 0 {
			n.title = t.title()
		}
		for i, own := range t.columns {
			switch {
			case d.kind == ranged && i < 2 && len(own.definitions) == 0:
				// The start of an interval, and its number.
				n.title, b.ports[own] = t.title(), lineage.Port{Node: n.ID, Column: own.name.Symbolic()}
				n.Writes = append(n.Writes, lineage.Write{Name: own.name.Symbolic(), Used: true})
			case own.key && !own.output.primitive():
				n.tables = append(n.tables, own.output)
			}
		}
	}
	return made
}

// addColumn makes the step of a column that nothing else gives its values.
func (b *builder) addColumn(own *column) {
	if _, given := b.ports[own]; given || own.unnamed && len(own.definitions) == 0 {
		return
	}
	name, kind, at := own.name.Symbolic(), "createColumn", own.at
	if last := len(own.definitions) - 1; last >= 0 {
		kind, at = own.definitions[last].method, own.definitions[last].at
	} else if own.key {
		kind = "key"
	}
	n := b.add(own.input, name, kind, at)
	n.title, n.Writes = own.title(), []lineage.Write{{Name: name, Used: true}}
	if !own.output.primitive() {
		n.Params, n.tables = append(n.Params, lineage.Param{Name: "leads to", Value: own.output.name}), append(n.tables, own.output)
	}
	b.makers[own], b.ports[own] = n, lineage.Port{Node: n.ID, Column: name}
}

func (b *builder) define(own *column, d *definition) {
	n, facts := b.makers[own], own.input
	switch d.kind {
	case linked, projected:
		b.join(n, own, d)
		return
	case accumulated:
		facts = d.group[0].start()
		b.readAll(n, d, d.group, lineage.UseGroup, nil)
		b.checkGroup(n, own, d)
	case rolled:
		b.readAll(n, d, d.distance, lineage.UseWindow, facts)
	}
	b.readAll(n, d, d.values, lineage.UseValue, facts)
}

func (b *builder) join(n *node, own *column, d *definition) {
	b.readAll(n, d, d.values, lineage.UseJoin, own.input)
	b.readAll(n, d, d.keys, lineage.UseJoin, own.output)
	b.checkLink(n, own, d)
	if first := own.output.columns; d.binned && len(first) > 0 {
		b.read(n, d, &mention{table: own.output, column: first[0], name: eval.Plain(first[0].name.S), at: d.at}, lineage.UseJoin)
	}
	if d.kind != projected {
		return
	}
	if d.binned {
		// It appends the intervals that its values fall in.
		b.fillers[own.output] = append(b.fillers[own.output], n)
	}
	// It appends the rows that it does not find, so the keys get its values.
	for i, key := range d.keys[:min(len(d.keys), len(d.values))] {
		if len(key.hops) != 1 || b.makers[key.hops[0].column] == nil {
			continue
		}
		filled := b.makers[key.hops[0].column]
		b.fillers[own.output] = append(b.fillers[own.output], filled)
		b.readAll(filled, d, d.values[i:i+1], lineage.UseGroup, nil)
	}
}

// readAll notes the reads of some operands, which should start in a table unless it is nil.
func (b *builder) readAll(n *node, d *definition, all []operand, use lineage.Use, start *table) {
	for _, whole := range all {
		for _, p := range whole.paths() {
			for i, hop := range p.hops {
				if i < len(p.hops)-1 && use == lineage.UseValue {
					b.read(n, d, hop, lineage.UseJoin)
				} else {
					b.read(n, d, hop, use)
				}
			}
			b.checkPath(n, d, p, start)
		}
	}
}

// read notes that a step needs a column. d is nil for the code's own use of one.
func (b *builder) read(n *node, d *definition, m *mention, use lineage.Use) {
	name := m.name.Symbolic()
	read := lineage.Read{Name: name, Use: use, Carried: m.name.IsCarried(0, len(m.name.S)), Optional: d == nil && !m.touched}
	read.At, read.Literal = m.place()
	m.defines = d != nil
	if read.From, read.Missing = b.portOf(m); read.From.Node == b.sourceOf(m.table) && read.From.Node != "" {
		read.Origins = []lineage.Port{read.From}
		if m.column != nil && m.column.assumed && !read.Optional {
			b.job.Sources().Need(read.From.Node, name)
		}
	}
	// Rows are grouped by equal text, whatever it spells.
	read.Type, read.AnyType = b.types[read.From], use == lineage.UseGroup
	n.Reads, n.tables = append(n.Reads, read), append(n.tables, m.table)
	if !read.Missing || read.Optional {
		return
	}
	finding := lineage.Finding{
		Rule: rule.MissingColumn, Status: lineage.Broken, Source: read.From.Node, Column: name, At: read.At,
		Message: fmt.Sprintf("%s reads %q, which %s does not have", n.subject(), name, cmp.Or(read.From.Node, "the table "+m.table.name)),
	}
	if d != nil {
		finding.Condition = d.condition
	}
	if m.table.absent {
		finding.Message = fmt.Sprintf("%s reads %q of the table %q, which the schema does not have", n.subject(), name, m.table.name)
	} else if at := slices.IndexFunc(m.table.columns, func(c *column) bool { return c != m.column && strings.EqualFold(strings.Trim(c.name.S, `"`), name) }); at >= 0 {
		finding.Hint = hintAt(m.table.columns[at], name)
	}
	b.report(n, finding)
}

// hintAt explains why a column of nearly the wanted name is not found.
func hintAt(near *column, name string) string {
	if near.name.S == name {
		return "the column is made only after it is looked up, or is deleted"
	}
	return fmt.Sprintf("the table has %q: Bistro minds letter case, and keeps the quotes of a header", near.name.S)
}

func (n *node) subject() string {
	if n.Kind == "getColumn" || n.title == "" {
		return "the code"
	}
	return n.title
}

func (m *mention) place() (at span.Span, literal bool) {
	written, exact := m.name.Locate(0, len(m.name.S))
	return cmp.Or(written.Span(), m.at.Span()), exact
}

// portOf says where a column is made, or else where it is expected.
func (b *builder) portOf(m *mention) (port lineage.Port, missing bool) {
	port, made := b.ports[m.column]
	if !made {
		return lineage.Port{Node: b.sourceOf(m.table), Column: m.name.Symbolic()}, m.column == nil || !m.column.unnamed
	}
	// The schema that is checked may lack what the code declares.
	_, kept := b.types[port]
	return port, port.Node == b.sourceOf(m.table) && !m.column.loaded && !kept
}

// sourceOf is the id of the source behind a table, or empty.
func (b *builder) sourceOf(t *table) string {
	if fillers := b.fillers[t]; len(fillers) > 0 && fillers[0].Role == lineage.Input {
		return fillers[0].Parents[0]
	}
	return ""
}

// addLookups makes a step of the columns that the code asks a source for by
// name, and does not use in a definition. It fails if it uses one that is gone.
func (b *builder) addLookups(t *table) {
	var n *node
	for _, m := range t.lookups {
		if port, missing := b.portOf(m); m.defines || port.Node != b.sourceOf(t) && !missing {
			continue
		}
		if n == nil {
			n = b.add(t, "(lookups)", "getColumn", m.at)
			n.title = t.title() + ".getColumn"
		}
		b.read(n, nil, m, lineage.UseValue)
	}
}
