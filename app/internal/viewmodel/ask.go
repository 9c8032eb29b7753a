package viewmodel

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/schema"
)

// Completion is one way to go on with a what-if change that is being typed.
type Completion struct {
	// Text is the change as far as it is known. Whole says that it can be checked as it is.
	Text  string
	Whole bool
	// Label words it for a person, and Aside says what it is about.
	Label, Aside string
}

// afterColumn holds the verbs of a what-if change, each with what must follow its column.
var afterColumn = map[string]string{"drop": "", "rename": " to ", "retype": " ", "move": " after ", "add": " ", "alter": " "}

// IsChange reports whether a query begins as a what-if change does.
func IsChange(query string) bool {
	verb, _, spaced := strings.Cut(strings.ToLower(strings.TrimLeft(query, " ")), " ")
	_, known := afterColumn[verb]
	return known && spaced
}

// Complete offers the columns that a change in the making may mean, by the names that people give
// their datasets. The text as it was typed comes last or, where it goes on after its column, alone.
func (d *Digest) Complete(query string) []Completion {
	const most = 60
	verb, subject, _ := strings.Cut(strings.TrimLeft(query, " "), " ")
	verb, subject = strings.ToLower(verb), strings.TrimLeft(subject, " ")
	if verb == "drop" && IsChange(subject) {
		return d.Complete(subject) // The box opens on "drop ", and a whole change was typed after that.
	}
	typed := Completion{Text: strings.TrimSpace(query), Whole: true, Label: strings.TrimSpace(query), Aside: "as typed"}
	var all []Completion
	switch {
	case strings.Contains(subject, " ") || verb == "alter":
	case verb == "add":
		all = d.completeDataset(subject)
	default:
		all = d.completeColumn(verb, subject)
	}
	if all = all[:min(len(all), most)]; subject == "" {
		return all
	}
	return append(all, typed)
}

func (d *Digest) completeDataset(part string) (all []Completion) {
	for _, dataset := range d.Datasets {
		if len(dataset.Readers) > 0 && Holds(dataset.Name, part) {
			text := strings.TrimSuffix(analysis.ChangeText(schema.Change{Kind: schema.Add, Source: dataset.ID, Column: "x"}), "x")
			all = append(all, Completion{Text: text, Label: "add a column to " + dataset.Name, Aside: dataset.Within})
		}
	}
	return all
}

// holder is a dataset that has a column, with how well the two fit what was typed: the lower, the better.
type holder struct {
	*Dataset
	column string
	fit    int
}

func (d *Digest) holders(part string) (found []holder) {
	part = strings.ReplaceAll(part, ":", ".")
	for _, dataset := range d.Datasets {
		for _, c := range dataset.Columns {
			fits := []bool{
				strings.EqualFold(c.Name, part) || strings.EqualFold(dataset.Name+"."+c.Name, part),
				strings.HasPrefix(strings.ToLower(c.Name), strings.ToLower(part)),
				Holds(dataset.Within+"."+dataset.Name+"."+c.Name, part),
			}
			if fit := slices.Index(fits, true); fit >= 0 && len(dataset.Readers) > 0 {
				found = append(found, holder{dataset, c.Name, fit})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b holder) int {
		return cmp.Or(a.fit-b.fit, strings.Compare(strings.ToLower(a.column), strings.ToLower(b.column)), len(b.Readers)-len(a.Readers))
	})
	return found
}

func (d *Digest) completeColumn(verb, part string) (all []Completion) {
	offer := func(source, column, label, aside string) {
		subject := strings.TrimPrefix(analysis.ChangeText(schema.Change{Kind: schema.Drop, Source: source, Column: column}), "drop")
		all = append(all, Completion{verb + subject + afterColumn[verb], afterColumn[verb] == "", verb + " " + label, aside})
	}
	found := d.holders(part)
	for len(found) > 0 {
		first, n := found[0], 1
		for n < len(found) && strings.EqualFold(found[n].column, first.column) {
			n++
		}
		if namesNoDataset := Holds(first.column, part); n > 1 && namesNoDataset {
			offer("*", first.column, Visible(first.column), "in every dataset that has this column")
		}
		for _, h := range found[:n] {
			offer(d.spoken(h.Dataset), h.column, h.Name+"."+Visible(h.column), strings.TrimPrefix(h.Within+"  ·  "+Count(len(h.Readers), "reader"), "  ·  "))
		}
		found = found[n:]
	}
	return all
}

// spoken is the name by which a change can call a dataset: its own, unless another that is read has it too.
func (d *Digest) spoken(dataset *Dataset) string {
	if d.namesakes.datasets[strings.ToLower(dataset.Name)] == 1 && !strings.ContainsAny(dataset.Name, "…$ ") {
		return dataset.Name
	}
	return dataset.ID
}
