package fix

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	sqltext "faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// SQL has no call to add to a read. A statement gets the table as it was either
// by an alias in its select list, or from a subquery in the table's place.

func isQuery(step *lineage.Step) bool {
	return step.Expr.IsZero() && !step.Stage && (step.Op == lineage.OpQuery || step.Op == lineage.OpInsert || step.Op == lineage.OpModify)
}

func (p *planner) blockOf(step *lineage.Step, source string) (sqltext.Block, error) {
	text, err := p.texts.at(step.At)
	if err != nil {
		return sqltext.Block{}, err
	}
	return sqltext.BlockAt(text, step.At.Start, ownName(source)), nil
}

// aliasInQuery gives a statement's own mentions the new name, and its results the
// old one: SELECT years AS age. Where that cannot do, it takes a subquery.
func (p *planner) aliasInQuery(step *lineage.Step, change schema.Change) ([]edit, error) {
	block, err := p.blockOf(step, change.Source)
	if err != nil {
		return nil, err
	}
	column := lineage.Port{Node: change.Source, Column: change.Column}
	var edits []edit
	for _, read := range step.Reads {
		if read.From != column || read.Carried && read.Use == lineage.UseValue {
			continue
		}
		shared := slices.ContainsFunc(step.Reads, func(other lineage.Read) bool { return other.At == read.At && other.From != column })
		if !read.Literal || shared {
			return p.subqueryInQuery(step, change.Source)
		}
		e, err := p.texts.respell(read.At, change.To)
		if err != nil {
			return nil, err
		}
		if edits = append(edits, e); block.Selected[read.At.Start] {
			text, _ := p.texts.at(read.At) // respell has read it.
			edits = append(edits, aliasAfter(text, read.At, read.Name))
		}
	}
	if block.Star && len(block.Tables) > 0 {
		return p.subqueryInQuery(step, change.Source)
	}
	return edits, nil
}

func aliasAfter(text string, at span.Span, alias string) edit {
	end := len(text) - len(strings.TrimPrefix(text[at.End:], "`"))
	return edit{part: partOf(at), start: end, end: end, text: " AS " + sqlName(alias)}
}

// subqueryInQuery puts, in the place of a table, a subquery that gives its columns as they were.
func (p *planner) subqueryInQuery(step *lineage.Step, source string) ([]edit, error) {
	block, err := p.blockOf(step, source)
	if err != nil || step.Op == lineage.OpInsert {
		return nil, err
	}
	columns, err := p.formerColumns(source, func(column string) bool {
		return block.Star || step.Op != lineage.OpQuery || p.namedBeside(step, lineage.Port{Node: source, Column: column})
	})
	if err != nil {
		return nil, err
	}
	if len(block.Tables) == 0 && step.Op == lineage.OpQuery {
		return nil, fmt.Errorf("%s: the table's name is not written out in this statement", step.At)
	}
	var edits []edit
	for _, table := range block.Tables {
		closing := ")"
		if !table.Aliased {
			closing += " " + sqlName(ownName(source))
		}
		edits = append(edits,
			edit{part: partOf(step.At), start: table.Start, end: table.Start, text: "(SELECT " + columns + " FROM ", call: true},
			edit{part: partOf(step.At), start: table.End, end: table.End, text: closing})
	}
	return edits, nil
}

// namedBeside reports whether a statement reads a column, in this step or in a subquery.
func (p *planner) namedBeside(step *lineage.Step, column lineage.Port) bool {
	for _, id := range append(slices.Clip(step.Parents), step.ID) {
		if other := p.Before.Step(id); other != nil && slices.ContainsFunc(other.Reads, func(r lineage.Read) bool { return r.From == column }) {
			return true
		}
	}
	return false
}

// formerColumns is a select list that undoes all of a source's changes that are to
// be repaired, since one subquery must serve for them all.
func (p *planner) formerColumns(id string, wanted func(column string) bool) (string, error) {
	source := p.Before.Source(id)
	if source == nil || source.Open {
		return "", fmt.Errorf("the columns of %s are not known, so no subquery can list them: give its schema with --baseline", id)
	}
	var items []string
	for _, column := range source.Columns {
		if !wanted(column.Name) {
			continue
		}
		now, oldType := column.Name, ""
		for _, change := range p.Changes {
			switch {
			case change.Source != id || !words.Same(change.Column, column.Name) && !words.Same(change.Column, now):
			case change.Kind == schema.Drop, change.Kind == schema.Rename && (change.Guessed || !p.Wanted(change)):
				return "", fmt.Errorf("a subquery cannot give %s as it was, without %q", id, column.Name)
			case change.Kind == schema.Rename:
				now = change.To
			case change.Kind == schema.Retype && change.OldType.Known() && p.Wanted(change):
				oldType = change.OldType.String()
			}
		}
		switch {
		case oldType != "":
			items = append(items, fmt.Sprintf("CAST(%s AS %s) AS %s", sqlName(now), oldType, sqlName(column.Name)))
		case now != column.Name:
			items = append(items, sqlName(now)+" AS "+sqlName(column.Name))
		default:
			items = append(items, sqlName(now))
		}
	}
	if items == nil {
		return "", errNoUse
	}
	if list := strings.Join(items, ", "); harmless().MatchString(list) {
		return list, nil
	}
	return "", fmt.Errorf("a column of %s has a name that cannot be written into every kind of string", id)
}

// ownName is a table's name without its database, or the file and line that tell
// one of its definitions from another.
func ownName(id string) string {
	name, _, _ := strings.Cut(id[strings.LastIndexAny(id, ".:")+1:], "@")
	return name
}

func sqlName(name string) string {
	if identifier().MatchString(name) && !sqltext.IsReserved(name) {
		return name
	}
	return backticked(name)
}
