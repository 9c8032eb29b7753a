package fix

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// listing are the calls, beside stages, that only list the columns to keep.
var listing = []string{"select", "na.drop", "na.fill", "dropna", "fillna"}

// removeFeature takes a dropped column out of the lists of features that name it.
func (p *planner) removeFeature(change schema.Change) (Repair, error) {
	repair := Repair{
		Summary: fmt.Sprintf("remove %q from the features", change.Column),
		Warning: "the model must be retrained, and will predict differently",
	}
	column, isFeature := lineage.Port{Node: change.Source, Column: change.Column}, false
	var refusal error
	removed := false
	for _, step := range p.Before.Steps {
		for _, read := range step.Reads {
			isFeature = isFeature || read.Use == lineage.UseFeature && slices.Contains(read.Origins, column)
			if read.From != column || !read.Literal || read.Optional || read.Use != lineage.UseFeature && !slices.Contains(listing, step.Kind) {
				continue
			}
			removal, err := p.removal(read.At, step.Kind == "RFormula")
			if err != nil {
				refusal = err
				continue
			}
			repair.edits, removed = append(repair.edits, removal), removed || read.Use == lineage.UseFeature
		}
	}
	switch {
	case removed:
		return repair, nil
	case isFeature && refusal != nil:
		return repair, refusal
	case isFeature:
		return repair, fmt.Errorf("features are computed from %q: take out that code, and retrain", change.Column)
	}
	return repair, fmt.Errorf("%q is in no list of features, and its values cannot be made up", change.Column)
}

// removeFeatureAndField also takes the column out of a schema that binds by position.
func (p *planner) removeFeatureAndField(change schema.Change) (Repair, error) {
	repair, err := p.removeFeature(change)
	fields, unaligned := p.alignDeclared(change)
	if err != nil || unaligned != nil {
		return repair, errNoUse
	}
	repair.Summary, repair.edits = repair.Summary+", and from the declared schema", append(repair.edits, fields.edits...)
	return repair, nil
}

var (
	// listOpening ends the text before a list's first item, as against a call's
	// first argument, whose position may carry a meaning.
	listOpening = lazy.Pattern(`(?:[\[{]|(?:\b(?:Array|List|Seq|Vector|Set|\w*Buffer|asList|of|select|newArrayList)(?:\[String\])?|[=,(]\s*|\bin\s+)\()$`)
	commaAfter  = lazy.Pattern(`^\s*,[ \t]*`)
	commaBefore = lazy.Pattern(`,\s*$`)
	plusAfter   = lazy.Pattern(`^ *\+ *`)
	plusBefore  = lazy.Pattern(` *\+ *$`)
	restOfLine  = lazy.Pattern(`^\r?\n`)
	lineSoFar   = lazy.Pattern(`\n[ \t]*$`)
)

// removal deletes a name from a list, or a term from a formula, with one separator.
func (p *planner) removal(at span.Span, formula bool) (edit, error) {
	text, err := p.texts.at(at)
	if err != nil {
		return edit{}, err
	}
	after, before := plusAfter, plusBefore
	if !formula || wholeString(text, at) != 0 {
		opening := enclosing(text, at.Start-1)
		if wholeString(text, at) == 0 || opening < 0 || !listOpening().MatchString(text[max(0, opening-40):opening+1]) {
			return edit{}, fmt.Errorf("%s: this name is not an item of a list, so the call or the stage itself would have to go", at)
		}
		at.Start, at.End, after, before = at.Start-1, at.End+1, commaAfter, commaBefore
	}
	head := text[max(0, at.Start-200):at.Start]
	following, preceding := after().FindString(text[at.End:]), before().FindString(head)
	switch indent, lineEnd := lineSoFar().FindString(head), restOfLine().FindString(text[at.End+len(following):]); {
	case following != "" && indent != "" && lineEnd != "":
		at.Start, at.End = at.Start-len(indent)+1, at.End+len(following)+len(lineEnd)
	case following != "" && (lineEnd == "" || preceding == ""):
		at.End += len(following)
	case preceding != "":
		at.Start -= len(preceding)
	default:
		return edit{}, fmt.Errorf("%s: it is the only item of its list", at)
	}
	return replace(at, ""), nil
}

// enclosing returns the offset of the bracket that is open at an offset, or -1.
// Brackets in strings and comments can mislead it, and then the recheck refuses.
func enclosing(text string, offset int) int {
	depth := 0
	for i := offset - 1; i >= 0; i-- {
		if strings.IndexByte(")]}", text[i]) >= 0 {
			depth++
		} else if strings.IndexByte("([{", text[i]) >= 0 {
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
