package frame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

const (
	raisesUnresolved = "AnalysisException UNRESOLVED_COLUMN"
	raisesAmbiguous  = "AnalysisException AMBIGUOUS_REFERENCE"
	raisesMismatch   = "AnalysisException DATATYPE_MISMATCH"
)

// explainLimit bounds the findings that get a search for their cause, which
// takes time in proportion to the whole frame.
const explainLimit = 200

// absence says why a frame lacks a column.
type absence struct {
	from    lineage.Port
	origins []lineage.Port
	// clause ends the message, and hint is the way out.
	clause, hint string
	loss         Loss
}

// missing reports a name that the frame lacks and returns its placeholder.
func (op *Op) missing(f *Frame, parts []Name, raises string) match {
	at := op.qualifierLength(f, parts)
	name := parts[at]
	why := op.explain(f, parts, at)
	finding := lineage.Finding{
		Rule: rule.MissingColumn, Column: name.Text, At: name.At, Raises: raises, Hint: why.hint,
		Message: fmt.Sprintf("%s reads %q, %s", op.subject(), joinNames(parts[at:]), why.clause),
	}
	if len(why.origins) == 1 {
		finding.Source = why.origins[0].Node
	}
	op.Report(finding)
	finding.Step, finding.At = op.Step.ID, op.place(finding.At)
	if len(parts) == 2 && at == 0 && (strings.EqualFold(parts[1].Text, "nextval") || slices.ContainsFunc(f.passthroughs, func(p passthrough) bool { return strings.HasPrefix(p.source, strings.ToLower(name.Text)+".") })) {
		why.loss = OfDatabase
	}
	if why.loss == NeverThere && op.Settings().Foreign {
		why.loss = InForeignSQL
	}
	op.rec.losses[finding.Key()] = why.loss
	placeholder := &Attr{Name: name.Text, Value: &Value{ID: op.rec.newID(), From: why.from, Origins: why.origins, Placeholder: true}}
	for _, part := range parts[:at] {
		placeholder.Qualifier = append(placeholder.Qualifier, part.Text)
	}
	op.markReported(f, placeholder)
	return match{attr: placeholder, at: at}
}

// markReported keeps a failed name from being reported again downstream of f.
func (op *Op) markReported(f *Frame, placeholder *Attr) {
	if op.failed == nil {
		op.failed = map[*Frame]attrList{}
	}
	op.failed[f] = op.failed[f].appended(placeholder)
}

func (op *Op) explain(f *Frame, parts []Name, at int) absence {
	name := parts[at].Text
	why := absence{from: lineage.Port{Column: name}, clause: "which is not among its input's columns"}
	sources := op.expectedIn(f, parts[:at], name)
	views := op.viewsOf(f, parts[:at])
	switch {
	case len(sources) == 1 && len(views) == 0:
		why.from.Node = sources[0]
		why.origins = []lineage.Port{why.from}
		why.clause = "which " + sources[0] + " does not have"
	case len(sources) == 0 && len(views) == 1:
		why.from.Node = views[0].step
		why.clause = "which the view " + views[0].name + " does not have"
	case len(sources)+len(views) > 1:
		for _, view := range views {
			sources = append(sources, view.name)
		}
		why.clause = "which is in none of " + strings.Join(sources, ", ")
	}
	if len(op.rec.findings) >= explainLimit {
		return why
	}
	if lost, found := op.lostUpstream(f, name, map[*Frame]bool{}); found && (why.from.Node == "" && len(views) == 0 || lost.origins != nil) {
		return lost
	}
	why.hint = suggest(f, joinNames(parts[at:]))
	return why
}

// expectedIn lists the sources that would pass such a column on to f.
func (op *Op) expectedIn(f *Frame, qualifier []Name, name string) []string {
	var sources []string
	for _, passthrough := range f.passthroughs {
		if passthrough.source != "" && op.qualifies(passthrough.qualifier, qualifier) && !passthrough.gone.has(name) && !slices.Contains(sources, passthrough.source) {
			sources = append(sources, passthrough.source)
		}
	}
	return sources
}

func (op *Op) viewsOf(f *Frame, qualifier []Name) (views []*viewEnd) {
	for _, passthrough := range f.passthroughs {
		if passthrough.view != nil && op.qualifies(passthrough.qualifier, qualifier) && !slices.Contains(views, passthrough.view) {
			views = append(views, passthrough.view)
		}
	}
	return views
}

// lostUpstream finds the step that removed a column, or failed to make it.
func (op *Op) lostUpstream(f *Frame, name string, seen map[*Frame]bool) (absence, bool) {
	if seen[f] || f.Has(name, op.exactCase()) {
		return absence{}, false
	}
	seen[f] = true
	if idle := f.idleRename; idle != nil && sameName(idle.to, name, op.exactCase()) {
		why := absence{from: idle.from, clause: fmt.Sprintf("which %s does not make, because there is no %q to rename", describe(f.Step), idle.from.Column)}
		if strings.HasPrefix(idle.from.Column, "count(") {
			why.loss = AutomaticName
		}
		if idle.from.Node != "" {
			why.origins = []lineage.Port{idle.from}
		}
		return why, true
	}
	for _, parent := range f.Parents {
		if had := parent.Named(name, op.exactCase()); len(had) > 0 {
			return absence{from: had[0].From, clause: "which " + describe(f.Step) + " does not pass on", hint: "keep the column there", loss: Removed}, true
		}
		if why, found := op.lostUpstream(parent, name, seen); found {
			return why, true
		}
	}
	return absence{}, false
}

// describe leaves the line out, so that an edit above does not change a message.
func describe(step *lineage.Step) string { return "an earlier " + step.Kind }

// suggest names the column that was most likely meant.
func suggest(f *Frame, name string) string {
	best, bestDistance := "", min(len(name)/4, 2)+1
	for _, attr := range f.Attrs() {
		switch {
		case attr.Name == name && strings.Contains(name, "."):
			return fmt.Sprintf("a dot selects a field: write `%s` in backticks", name)
		case attr.Name == name:
		case strings.EqualFold(attr.Name, name):
			return fmt.Sprintf("the column is spelled %q, and letter case matters here", attr.Name)
		case strings.EqualFold(strings.TrimSpace(attr.Name), name):
			return fmt.Sprintf("the column is named %q, with the spaces", attr.Name)
		case max(len(attr.Name)-len(name), len(name)-len(attr.Name)) < bestDistance:
			if distance := levenshtein.ComputeDistance(attr.Name, name); distance < bestDistance {
				best, bestDistance = attr.Name, distance
			}
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("the closest name is %q", best)
}

// idleRead notes an optional read that finds nothing, and returns where the
// column was expected.
func (op *Op) idleRead(f *Frame, name Name, use lineage.Use) lineage.Port {
	placeholder := &Value{From: lineage.Port{Column: name.Text}, Placeholder: true}
	if sources := op.expectedIn(f, nil, name.Text); len(sources) == 1 {
		placeholder.From.Node = sources[0]
	}
	op.read(&Attr{Name: name.Text, Value: placeholder}, name, use, true)
	return placeholder.From
}

func (op *Op) ambiguous(f *Frame, parts []Name, found match, raises string) {
	name := parts[found.at]
	message := fmt.Sprintf("%s reads %q, which its input has twice", op.subject(), name.Text)
	if a, b := sourceOf(found.attr.Value), sourceOf(found.rival.Value); a != "" && b != "" && a != b {
		message = fmt.Sprintf("%s reads %q, which both %s and %s have", op.subject(), name.Text, a, b)
	}
	op.Report(lineage.Finding{
		Rule: rule.AmbiguousColumn, Column: name.Text, Source: sourceOf(found.rival.Value), At: name.At,
		Message: message, Raises: raises, Hint: "qualify the name, or drop or rename one of the two first",
	})
	op.markReported(f, found.attr)
}

func (op *Op) malformed(f *Frame, name Name) match {
	op.Report(lineage.Finding{
		Rule: rule.MissingColumn, Column: name.Text, At: name.At, Raises: "AnalysisException INVALID_ATTRIBUTE_NAME_SYNTAX",
		Message: fmt.Sprintf("%s reads %q, which Spark cannot parse as a name", op.subject(), name.Text),
		Hint:    "put the name in backticks, and double any backtick inside it",
	})
	if attrs := f.Named(name.Text, op.exactCase()); len(attrs) > 0 {
		return match{attr: attrs[0]}
	}
	return match{attr: &Attr{Name: name.Text, Value: &Value{ID: op.rec.newID(), Placeholder: true}}}
}

func (op *Op) noField(of schema.Type, name Name, path string, owner *Value) {
	finding := lineage.Finding{
		Rule: rule.MissingColumn, Column: path + "." + name.Text, Source: sourceOf(owner), At: name.At,
		Message: fmt.Sprintf("%s reads the field %q, which %q does not have", op.subject(), name.Text, path),
		Raises:  "AnalysisException FIELD_NOT_FOUND",
	}
	if of.Kind != schema.Struct {
		finding.Rule, finding.Column, finding.Raises = rule.WrongType, path, "AnalysisException INVALID_EXTRACT_BASE_FIELD_TYPE"
		finding.Message = fmt.Sprintf("%s reads the field %q of %q, which is %s and has no fields", op.subject(), name.Text, path, of)
	}
	op.Report(finding)
}

// wrongType reports a value that does not fit; culprit may be nil.
func (op *Op) wrongType(culprit *Value, at span.Span, raises, message string) {
	if op.Settings().Foreign {
		return
	}
	finding := lineage.Finding{Rule: rule.WrongType, At: at, Raises: raises, Message: message}
	if culprit != nil {
		finding.Column, finding.Source = culprit.From.Column, sourceOf(culprit)
		finding.Hint = fmt.Sprintf("cast %q first", finding.Column)
	}
	op.Report(finding)
}

// sourceOf names the one source that a value comes from, if there is one.
func sourceOf(value *Value) string {
	if value == nil || len(value.Origins) == 0 {
		return ""
	}
	source := value.Origins[0].Node
	if slices.ContainsFunc(value.Origins, func(origin lineage.Port) bool { return origin.Node != source }) {
		return ""
	}
	return source
}
