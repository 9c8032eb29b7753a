package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// renameLiterals changes the literals that name the source's own column.
func (p *planner) renameLiterals(change schema.Change) (Repair, error) {
	return p.renameMentions(change, false)
}

// renameThroughViews also changes those that name it after a view has passed it on.
func (p *planner) renameThroughViews(change schema.Change) (Repair, error) {
	return p.renameMentions(change, true)
}

func (p *planner) renameMentions(change schema.Change, passedOn bool) (Repair, error) {
	places, err := p.mentions(change, passedOn)
	if direct, _ := p.mentions(change, false); p.AtRead || len(places) == 0 && err == nil || passedOn && len(direct) == len(places) {
		return Repair{}, errNoUse
	}
	if err != nil {
		return Repair{}, err
	}
	repair := Repair{Summary: fmt.Sprintf("change %q to %q in %s", change.Column, change.To, words.Count(len(places), "place"))}
	for _, at := range places {
		e, err := p.texts.respell(at, change.To)
		if err != nil {
			return Repair{}, err
		}
		repair.edits = append(repair.edits, e)
	}
	return repair, nil
}

// mentions lists the literals that stood for a column before the change. It
// fails if the name is computed somewhere, or a literal serves another column too.
func (p *planner) mentions(change schema.Change, passedOn bool) ([]span.Span, error) {
	column := []lineage.Port{{Node: change.Source, Column: change.Column}}
	var places []span.Span
	ours, others := map[span.Span]bool{}, map[span.Span]bool{}
	note := func(at span.Span) {
		if !ours[at] {
			ours[at], places = true, append(places, at)
		}
	}
	for _, step := range p.Before.Steps {
		for _, read := range step.Reads {
			switch {
			case read.Carried || !words.Same(read.Name, change.Column):
			case read.From != column[0] && (!passedOn || !slices.Equal(read.Origins, column)):
				others[read.At] = others[read.At] || !read.Missing && !p.renamedAlike(read.From, change) && !slices.Equal(read.Origins, column)
			case !read.Literal:
				return nil, fmt.Errorf("%s: the name is computed", read.At)
			default:
				note(read.At)
			}
		}
		for _, write := range step.Writes {
			if step.Role == lineage.Input && !write.At.IsZero() && slices.Equal(write.From, column) && words.Same(write.Name, change.Column) {
				note(write.At)
			}
		}
	}
	if shared := slices.IndexFunc(places, func(at span.Span) bool { return others[at] }); shared >= 0 {
		return nil, fmt.Errorf("%s: this literal also names a column of another source", places[shared])
	}
	return places, nil
}

// escapes reports whether the column reaches, under its old name, code that cannot
// be followed. That code may spell the name too, so the name had better stay.
func (p *planner) escapes(change schema.Change) bool {
	column := lineage.Port{Node: change.Source, Column: change.Column}
	holds := func(c lineage.Column) bool { return c.Name == change.Column && slices.Contains(c.Origins, column) }
	return slices.ContainsFunc(p.Before.PipelinesOf(change.Source), func(pipeline *lineage.Pipeline) bool {
		return slices.ContainsFunc(pipeline.Steps, func(step *lineage.Step) bool {
			unfollowed := step.Role == lineage.Escape || step.Role == lineage.Opaque
			return unfollowed && step.Result != nil && (step.Result.Open() || slices.ContainsFunc(step.Result.Columns(), holds))
		})
	})
}

// renamedAlike reports whether another source's column gets the same new name.
func (p *planner) renamedAlike(column lineage.Port, change schema.Change) bool {
	return slices.ContainsFunc(p.Changes, func(other schema.Change) bool {
		return other.Kind == schema.Rename && !other.Guessed && other.Source == column.Node && other.Column == column.Column && other.To == change.To
	})
}

// renameAtRead gives the column its old name back as soon as it is read. A
// declared schema takes the new name first, since it must match the file.
func (p *planner) renameAtRead(change schema.Change) (Repair, error) {
	return p.renameBack(change, func(step *lineage.Step) ([]edit, error) { return p.aliasInQuery(step, change) })
}

// renameInSubqueries is for the statements that an alias does not serve.
func (p *planner) renameInSubqueries(change schema.Change) (Repair, error) {
	if !slices.ContainsFunc(p.readers(change.Source), isQuery) {
		return Repair{}, errNoUse
	}
	return p.renameBack(change, func(step *lineage.Step) ([]edit, error) {
		if step.Op != lineage.OpQuery {
			return p.aliasInQuery(step, change)
		}
		return p.subqueryInQuery(step, change.Source)
	})
}

func (p *planner) renameBack(change schema.Change, inQuery func(*lineage.Step) ([]edit, error)) (Repair, error) {
	repair, err := p.editReads(change.Source, func(span.Span) string {
		return fmt.Sprintf(".withColumnRenamed(%s, %s)", quoted(change.To), quoted(change.Column))
	}, fmt.Sprintf(".rename(columns={%s: %s})", quoted(change.To), quoted(change.Column)), inQuery)
	repair.Summary = fmt.Sprintf("rename %q back to %q at the read", change.To, change.Column)
	for _, step := range p.readers(change.Source) {
		for _, write := range step.Writes {
			if !write.At.IsZero() && write.Name == change.Column && !isQuery(step) {
				e, refusal := p.texts.respellField(write.At, change.To)
				repair.edits, err = append(repair.edits, e), errors.Join(err, refusal)
			}
		}
	}
	return repair, err
}

// renameTable changes a table's name wherever a step now misses the table.
func (p *planner) renameTable(change schema.Change) (Repair, error) {
	var repair Repair
	old, now := ownName(change.Source), ownName(change.To)
	for _, finding := range p.After.Findings {
		at := finding.At
		if finding.State != lineage.New || finding.Rule != rule.MissingColumn || finding.Source != change.Source || p.edited(at) {
			continue
		}
		text, err := p.texts.at(at)
		if err != nil {
			return repair, err
		}
		at.End = len(strings.TrimRight(text[:at.End], "`\"'"))
		if at.End-len(old) < at.Start || !strings.EqualFold(text[at.End-len(old):at.End], old) || !identifier().MatchString(now) {
			return repair, fmt.Errorf("%s: the table's name is not written out here", at)
		}
		at.Start = at.End - len(old)
		repair.edits = append(repair.edits, replace(at, now))
	}
	if repair.edits == nil {
		return repair, errNoUse
	}
	repair.Summary = fmt.Sprintf("change %q to %q in %s", old, now, words.Count(len(repair.edits), "place"))
	return repair, nil
}

// edited reports whether the plan has an edit within a place already.
func (p *planner) edited(at span.Span) bool {
	return slices.ContainsFunc(p.edits, func(e edit) bool { return e.part == partOf(at) && e.start < at.End && at.Start < e.end })
}

// renamedOutput warns of a written column that takes its source's new name.
func renamedOutput(g *lineage.Graph, change schema.Change) string {
	renamed := lineage.Port{Node: change.Source, Column: change.To}
	for _, step := range g.Steps {
		if change.Kind == schema.Rename && step.Target != "" && step.Result != nil &&
			slices.ContainsFunc(step.Result.Columns(), func(c lineage.Column) bool { return c.Name == change.To && slices.Contains(c.Origins, renamed) }) {
			return fmt.Sprintf("%s will have the new name too; to keep the old one there, rename at the read", step.Target)
		}
	}
	return ""
}
