package analysis

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Answer says in one sentence what the change does, as in "Dropping total from sales.orders breaks 1
// job and changes 3; 184 are not affected." It is empty if no change was given.
func (r *Result) Answer() string {
	if r.Impact == "" {
		return ""
	}
	tally := map[lineage.Impact]int{}
	noun, units := r.Tally()
	for status, n := range units {
		tally[status.Impact()] = n
	}
	var effects []string
	for _, impact := range []lineage.Impact{lineage.ImpactBreaks, lineage.ImpactChanges, lineage.ImpactUnknown} {
		if n := tally[impact]; n > 0 && len(effects) == 0 {
			effects = append(effects, effectVerbs[impact]+" "+words.Count(n, noun))
		} else if n > 0 {
			effects = append(effects, fmt.Sprintf("%s %d", effectVerbs[impact], n))
		}
	}
	subject, spared := r.subject(), tally[lineage.ImpactNone]
	switch {
	case len(r.Graph.Pipelines) == 0:
		return "No pipeline was found, so the change could not be checked."
	case r.Impact == lineage.ImpactNone:
		return fmt.Sprintf("%s affects nothing: %s checked.", subject, words.Count(spared, noun))
	case len(effects) == 0 && len(r.Causes) > 0:
		return fmt.Sprintf("%s %s what the project writes; none of its %s is affected.", subject, effectVerbs[r.Impact], words.Count(spared, noun))
	case len(effects) == 0:
		return fmt.Sprintf("%s %s which code runs.", subject, effectVerbs[r.Impact])
	case len(effects) == 3:
		effects = []string{effects[0] + ", " + effects[1], effects[2]}
	}
	sentence := subject + " " + strings.Join(effects, " and ")
	switch spared {
	case 0:
		return sentence + "."
	case 1:
		return sentence + "; 1 is not affected."
	}
	return fmt.Sprintf("%s; %d are not affected.", sentence, spared)
}

var effectVerbs = map[lineage.Impact]string{lineage.ImpactBreaks: "breaks", lineage.ImpactChanges: "changes", lineage.ImpactUnknown: "may affect"}

// calledBy is a source's id or, if run time decides a part of that, its own name, which may be empty.
func calledBy(id string) string {
	if strings.Contains(id, "${") || ownName(id) == "" {
		return ownName(id)
	}
	return id
}

func ownName(id string) string { return dataset.Written(id).Short() }

// subject words the change, if there is just one, however many spellings of its source it goes to.
func (r *Result) subject() string {
	if r.Base != "" && len(r.Bindings) == 0 {
		return "The branch"
	}
	if len(r.Changes) == 0 || slices.ContainsFunc(r.Changes, func(c schema.Change) bool {
		return c.Kind != r.Changes[0].Kind || c.Column != r.Changes[0].Column
	}) {
		return "The change"
	}
	change := r.Changes[0]
	name := calledBy(change.Source)
	from, of, to := " from "+name, " of "+name, " to "+name
	if name == "" || change.Tentative || slices.ContainsFunc(r.Changes, func(c schema.Change) bool { return ownName(c.Source) != ownName(change.Source) }) {
		from, of, to = "", "", ""
	}
	switch {
	case change.Kind == schema.Conditions:
		return "Changing the conditions of " + change.Source
	case change.Column == "" && change.Kind == schema.Drop:
		return "Dropping " + change.Source
	case change.Column == "":
		return "Renaming " + change.Source + " to " + change.To
	case change.Kind == schema.Drop:
		return "Dropping " + change.Column + from
	case change.Kind == schema.Add:
		return "Adding " + change.Column + to
	case change.Kind == schema.Rename:
		return "Renaming " + change.Column + of + " to " + change.To
	case change.Kind == schema.Retype && len(bind.FieldsOf(change.NewType)) > 0:
		return "Changing the fields of " + change.Column + of
	case change.Kind == schema.Retype:
		return "Retyping " + change.Column + of + " to " + change.NewType.String()
	}
	return "Moving " + change.Column + of
}
