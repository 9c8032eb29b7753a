package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// A dropped column that is no feature has no one right repair. These are the two that the user may choose.

// removeCarried takes a dropped column out of the projections that only carry it, in the jobs downstream too.
func (p *planner) removeCarried(change schema.Change) (Repair, error) {
	carriers := map[string]bool{change.Source: true}
	e := &eraser{planner: p}
	for _, step := range p.Before.Steps {
		for _, read := range step.Reads {
			if !carriers[read.From.Node] || !words.Same(read.Name, change.Column) || read.Carried || read.Optional {
				continue
			}
			if step.Op != lineage.OpProject && step.Kind != "drop" || !read.Literal {
				return Repair{}, fmt.Errorf("%s: %s uses %q, and does not only carry it", read.At, step.Kind, read.Name)
			}
			if err := e.erase(read.At, columnInList); err != nil {
				return Repair{}, err
			}
		}
		if step.Target != "" && step.Result != nil && slices.ContainsFunc(step.Result.Columns(), func(c lineage.Column) bool {
			return carriers[c.From.Node] && words.Same(c.Name, change.Column)
		}) {
			for _, source := range p.Before.Sources {
				carriers[source.ID] = carriers[source.ID] || slices.Contains(source.Writers, step.ID)
			}
		}
	}
	if e.erased == nil {
		return Repair{}, errNoUse
	}
	return Repair{Summary: fmt.Sprintf("remove %q from the projections that carry it", change.Column), Warning: "what those jobs write loses the column", edits: e.erased}, nil
}

var colCall = lazy.Pattern(`(?:\w+\.)?col\(["']$`)

// columnInList is nameInList for col("name") too.
func columnInList(text string, at span.Span) ([]span.Span, error) {
	call := colCall().FindString(text[max(0, at.Start-40):at.Start])
	if call == "" || at.End+2 > len(text) || text[at.End+1] != ')' {
		return nameInList(text, at)
	}
	at.Start, at.End = at.Start-len(call), at.End+2
	const otherwise = "the column is part of an expression, which would have to go"
	if !itemEnd().MatchString(text[at.End:min(len(text), at.End+200)]) {
		return nil, fmt.Errorf("%s: %s", at, otherwise)
	}
	return listItem(text, at, otherwise)
}

var itemEnd = lazy.Pattern(`^\s*[,)\]]`)

// fillAtRead gives each read of the source a dropped column back, with one value in all rows.
func (p *planner) fillAtRead(change schema.Change) (Repair, error) {
	value, warning := p.Fill, "every row gets this value, in place of what the column held"
	if change.OldType.Known() || words.Same(value, "null") {
		value = fmt.Sprintf("CAST(%s AS %s)", value, cmp.Or(knownType(change.OldType), "string"))
	}
	if !change.OldType.Known() && words.Same(p.Fill, "null") {
		warning += "; its type was not known, so it is a string"
	}
	call := `.selectExpr("*", ` + quoted(value+" AS "+sqlName(change.Column)) + ")"
	repair, err := p.editReads(change.Source, func(span.Span) string { return call }, assignConstant(change.Column, p.Fill), func(step *lineage.Step) ([]edit, error) {
		return nil, errors.New(step.At.String() + ": a statement reads the table itself, so there is no read to add the column to")
	})
	repair.Summary, repair.Warning = fmt.Sprintf("supply %q as %s at the read", change.Column, value), warning
	return repair, err
}

// sameInPython matches the constants that SQL and Python spell alike.
var sameInPython = lazy.Pattern(`^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?|'[^'\\\n]*')$`)

// assignConstant sets a column of pandas to a constant of SQL. It is empty for any other expression.
func assignConstant(column, constant string) string {
	value := map[string]string{"null": `float("nan")`, "true": "True", "false": "False"}[strings.ToLower(constant)]
	if sameInPython().MatchString(constant) {
		value = constant
	}
	if value == "" {
		return ""
	}
	return fmt.Sprintf(".assign(**{%s: %s})", quoted(column), value)
}

// removeFromDrops takes a dropped column out of the lists by which the code drops it, since pandas refuses to drop what is not there.
func (p *planner) removeFromDrops(change schema.Change) (Repair, error) {
	e := &eraser{planner: p}
	for _, step := range p.Before.Steps {
		for _, read := range step.Reads {
			if read.From != (lineage.Port{Node: change.Source, Column: change.Column}) || step.Kind != "drop" || !read.Literal || read.Optional {
				continue
			}
			if err := e.erase(read.At, nameInList); err != nil {
				return Repair{}, err
			}
		}
	}
	if e.erased == nil {
		return Repair{}, errNoUse
	}
	return Repair{Summary: fmt.Sprintf("no longer drop %q", change.Column), edits: e.erased}, nil
}

func knownType(t schema.Type) string {
	if !t.Known() {
		return ""
	}
	return t.String()
}
