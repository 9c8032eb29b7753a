package fix

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// renameField changes the name of a struct's field wherever a step now misses it. A
// statement that selects the field keeps its result's name by an alias.
func (p *planner) renameField(change schema.Change) (Repair, error) {
	old, now := renamedField(change)
	if old == "" || p.AtRead {
		return Repair{}, errNoUse
	}
	var repair Repair
	places := 0
	for _, finding := range p.After.Findings {
		at := finding.At
		if finding.State != lineage.New || finding.Rule != rule.MissingColumn || impact.CauseOf(finding.Change) != impact.CauseOf(&change) {
			continue
		}
		text, err := p.texts.at(at)
		if err != nil {
			return repair, err
		}
		if !words.Same(text[at.Start:at.End], old) {
			return repair, fmt.Errorf("%s: the field's name is not written out here", at)
		}
		e, err := p.texts.respell(at, now)
		if err != nil {
			return repair, err
		}
		repair.edits, places = append(repair.edits, e), places+1
		if step := p.After.Step(finding.Step); step != nil && isQuery(step) {
			if block, _ := p.blockOf(step, change.Source); block.Selected[at.Start] {
				repair.edits = append(repair.edits, aliasAfter(text, at, old))
			}
		}
	}
	if places == 0 {
		return repair, errNoUse
	}
	repair.Summary = fmt.Sprintf("change the field %q to %q in %s", old, now, words.Count(places, "place"))
	return repair, nil
}

// renamedField gives the two names of a field, if a change does no more than rename one.
func renamedField(change schema.Change) (old, now string) {
	if change.Kind == schema.Rename && strings.Contains(change.Column, ".") {
		return words.Last(change.Column), change.To[strings.LastIndexByte(change.To, '.')+1:]
	}
	return fieldBetween(change.OldType, change.NewType)
}

func fieldBetween(before, after schema.Type) (old, now string) {
	if before.Elem != nil && after.Elem != nil {
		return fieldBetween(*before.Elem, *after.Elem)
	}
	if len(before.Fields) != len(after.Fields) {
		return "", ""
	}
	for i, was := range before.Fields {
		switch is := after.Fields[i]; {
		case was.Name == is.Name && was.Type.Equal(is.Type):
		case old != "":
			return "", ""
		case was.Name == is.Name:
			if old, now = fieldBetween(was.Type, is.Type); old == "" {
				return "", ""
			}
		case !was.Type.Equal(is.Type):
			return "", ""
		default:
			old, now = was.Name, is.Name
		}
	}
	return old, now
}

// movesFields reports whether a field stands at another position in the new type. A cast pairs them by position.
func movesFields(before, after schema.Type) bool {
	if before.Elem != nil && after.Elem != nil {
		return movesFields(*before.Elem, *after.Elem)
	}
	for i, was := range before.Fields {
		at := slices.IndexFunc(after.Fields, func(is schema.Column) bool { return words.Same(is.Name, was.Name) })
		if at >= 0 && (at != i || movesFields(was.Type, after.Fields[at].Type)) {
			return true
		}
	}
	return false
}
