package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Cause identifies a change. A source's new order is one cause, however many columns have moved.
type Cause struct {
	source, column string
	kind           schema.ChangeKind
}

// CauseOf is zero for nil.
func CauseOf(change *schema.Change) Cause {
	switch {
	case change == nil:
		return Cause{}
	case change.Kind == schema.Reorder:
		return Cause{source: change.Source, kind: change.Kind}
	}
	return Cause{change.Source, change.Column, change.Kind}
}

// causes finds the change behind a difference.
type causes struct {
	all []schema.Change
	// byColumn is keyed by the old and the new name, in lower case.
	byColumn, bySource map[string][]*schema.Change
	// written holds the sources that the project's jobs write.
	written map[string]bool
	// exact says that only a change to a column of the very name explains anything. That is for
	// the jobs whose source gets its first schema, where much differs that has not changed.
	exact bool
}

// telling orders the kinds of change by how much they usually explain.
var telling = []schema.ChangeKind{schema.Rename, schema.Drop, schema.Add, schema.Retype, schema.Reorder}

func indexCauses(changes []schema.Change, sources []*lineage.Source) causes {
	c := causes{all: slices.Clone(changes), byColumn: map[string][]*schema.Change{}, bySource: map[string][]*schema.Change{}}
	if slices.ContainsFunc(changes, func(change schema.Change) bool { return change.Kind == schema.Retype }) {
		c.written = map[string]bool{}
		for _, source := range sources {
			c.written[source.ID] = len(source.Writers) > 0
		}
	}
	slices.SortStableFunc(c.all, func(a, b schema.Change) int {
		return slices.Index(telling, a.Kind) - slices.Index(telling, b.Kind)
	})
	for i := range c.all {
		change := &c.all[i]
		c.bySource[change.Source] = append(c.bySource[change.Source], change)
		// A change to a field is one to its column too.
		column, _, _ := strings.Cut(words.Fold(change.Column), ".")
		for _, name := range slices.Compact([]string{column, words.Fold(change.Column), words.Fold(change.To)}) {
			if name != "" {
				c.byColumn[name] = append(c.byColumn[name], change)
			}
		}
	}
	return c
}

// own returns the first change to one of the columns, of these kinds if any are given.
func (c causes) own(columns []lineage.Port, kinds ...schema.ChangeKind) *schema.Change {
	for _, column := range columns {
		for _, change := range c.byColumn[words.Fold(column.Column)] {
			if change.Source == column.Node && (kinds == nil || slices.Contains(kinds, change.Kind)) {
				return change
			}
		}
	}
	return nil
}

// behind returns the likeliest change behind something that happened to the
// columns, or nil. A column that another job passed on is known by name alone.
func (c causes) behind(columns []lineage.Port) *schema.Change {
	if change := c.own(columns); change != nil {
		return change
	}
	for _, column := range columns {
		if changes := c.byColumn[words.Fold(column.Column)]; len(changes) > 0 {
			return changes[0]
		}
	}
	if c.exact {
		return nil
	}
	for _, column := range columns {
		if changes := c.bySource[column.Node]; len(changes) == 1 {
			return changes[0]
		}
	}
	if len(c.all) == 1 {
		return &c.all[0]
	}
	return nil
}

// retyping returns the change that gives one of the columns another type, also where another job has passed it on.
func (c causes) retyping(columns []lineage.Port) *schema.Change {
	if change := c.own(columns, schema.Retype); change != nil {
		return change
	}
	for _, column := range columns {
		for _, change := range c.byColumn[words.Fold(column.Column)] {
			if change.Kind == schema.Retype && len(c.bySource[column.Node]) == 0 && c.written[column.Node] {
				return change
			}
		}
	}
	return nil
}

// ofWhole returns the change that drops or renames a source itself, or nil.
func (c causes) ofWhole(source string) *schema.Change {
	for _, change := range c.bySource[source] {
		if change.Column == "" && (change.Kind == schema.Drop || change.Kind == schema.Rename) {
			return change
		}
	}
	return nil
}

// shifting returns a change that moves the columns of their sources, or nil.
func (c causes) shifting(columns []lineage.Port) *schema.Change {
	for _, column := range columns {
		for _, change := range c.bySource[column.Node] {
			if change.Kind != schema.Rename && change.Kind != schema.Retype && !c.exact {
				return change
			}
		}
	}
	return nil
}

// same reports whether two lists hold the same columns, one before the change
// and one after it. Order, letter case and renames make no difference.
func (c causes) same(before, after []lineage.Port) bool {
	if slices.Equal(before, after) {
		return true
	}
	was, is := map[lineage.Port]bool{}, map[lineage.Port]bool{}
	for _, port := range after {
		is[fold(port)] = true
	}
	for _, port := range before {
		now := fold(c.renamed(port))
		if !is[now] {
			now = fold(port)
		}
		if !is[now] {
			return false
		}
		was[now] = true
	}
	return len(was) == len(is)
}

// renamed gives a column its new name, also where steps or jobs passed it on.
func (c causes) renamed(column lineage.Port) lineage.Port {
	for _, change := range c.byColumn[words.Fold(column.Column)] {
		ours := change.Source == column.Node || len(c.bySource[column.Node]) == 0
		if ours && change.Kind == schema.Rename && words.Same(change.Column, column.Column) {
			return lineage.Port{Node: column.Node, Column: change.To}
		}
	}
	return column
}

func fold(port lineage.Port) lineage.Port {
	return lineage.Port{Node: port.Node, Column: words.Fold(port.Column)}
}

// blame makes a change, which may be nil, the cause of a finding.
func blame(finding *lineage.Finding, change *schema.Change) {
	if change != nil {
		finding.Change, finding.Cause, finding.Source = change, rule.Cause(change), change.Source
	}
}

// doubtIfTentative takes back the certainty of a finding whose column the source may never have had.
func doubtIfTentative(finding *lineage.Finding) {
	if change := finding.Change; change != nil && change.Tentative {
		finding.Status, finding.ImpactOnly = lineage.Unknown, finding.Status == lineage.Changed
		finding.Message = fmt.Sprintf("if %s has %q, %s", change.Source, change.Column, finding.Message)
		finding.Question = fmt.Sprintf("does %s have %s?", change.Source, change.Column)
	}
}

// explainNewFindings ties what the evaluation found to the change behind it.
func (c *comparison) explainNewFindings() {
	for i := range c.after.Findings {
		finding := &c.after.Findings[i]
		if finding.State != lineage.New || finding.Rule == rule.StaleInput || finding.Change != nil {
			continue
		}
		columns := c.columnsBehind(finding)
		change := c.causes.behind(columns)
		if finding.Rule == rule.WrongType {
			change = cmp.Or(c.causes.own(columns, schema.Retype, schema.Add), change)
		}
		if lost := c.causes.own(columns, schema.Drop, schema.Rename); lost != nil && finding.Rule == rule.MissingColumn {
			change = lost
			c.sayWhatWasLost(finding, lost)
		}
		if finding.Rule == rule.MissingColumn && finding.Column == "" && finding.Hint == "" {
			change = cmp.Or(c.causes.ofWhole(finding.Source), change)
			finding.Hint = hintForLostSource(change)
		}
		lacking := finding.Source
		blame(finding, change)
		if lacking != "" && finding.Rule == rule.MissingColumn {
			finding.Source = lacking // It is the one that the message names, which may be a job's output.
		}
	}
}

func hintForLostSource(change *schema.Change) string {
	if change != nil && change.Kind == schema.Rename && change.Column == "" {
		return "read " + change.To + " in its place"
	}
	return "restore it, or take what reads it out of the code"
}

// columnsBehind lists the sources' columns that a finding may be about, the
// likeliest first.
func (c *comparison) columnsBehind(finding *lineage.Finding) []lineage.Port {
	var columns []lineage.Port
	for _, step := range []*lineage.Step{c.after.Step(finding.Step), c.before.Step(finding.Step)} {
		if step == nil {
			continue
		}
		for i := range step.Reads {
			if read := &step.Reads[i]; words.Same(read.Name, finding.Column) {
				for _, origin := range origins(read) {
					columns = append(columns, lineage.Port{Node: origin.Node, Column: read.Name}, origin)
				}
			}
		}
	}
	if strings.Contains(finding.Column, ".") {
		return slices.Insert(columns, 0, lineage.Port{Node: finding.Source, Column: finding.Column})
	}
	return append(columns, lineage.Port{Node: finding.Source, Column: finding.Column})
}

// origins are the columns behind a read; for a missing one, where it is expected.
func origins(read *lineage.Read) []lineage.Port {
	if len(read.Origins) == 0 && read.From.Node != "" {
		return []lineage.Port{read.From}
	}
	return read.Origins
}

// stepOrigins are the columns behind all that a step reads.
func stepOrigins(step *lineage.Step) (columns []lineage.Port) {
	for i := range step.Reads {
		columns = append(columns, origins(&step.Reads[i])...)
	}
	return columns
}

func (c *comparison) sayWhatWasLost(finding *lineage.Finding, lost *schema.Change) {
	step := c.after.Step(finding.Step)
	if step == nil || words.Same(lost.To, finding.Column) && lost.Column != finding.Column {
		return
	}
	finding.Source, finding.Subject = lost.Source, cmp.Or(finding.Subject, step.Kind)
	finding.Message, finding.Hint = rule.WordLoss(*finding, lost)
}
