package engine

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/words"
)

// A notebook that runs others tends to hand each of them all its parameters, and is itself run in
// several ways. Most of those tasks differ only in what their notebook never reads, or in the name
// of a value that only run time knows. They would be so many copies of one job.

// differInParameters reports whether two entries are tasks that start one program, and are alike in all else.
func differInParameters(a, b entry.Entry) bool {
	if a.Task == nil || b.Task == nil || a.Task.Node != nil || b.Task.Node != nil || a.File != b.File || a.Func != b.Func || a.Task.Class != b.Task.Class {
		return false
	}
	x, y := a.Command(), b.Command()
	return slices.Equal(x.Args, y.Args) && x.Open == y.Open && maps.Equal(x.Environment, y.Environment) && maps.Equal(x.Settings, y.Settings)
}

// repeats reports whether a task would run as an earlier one has, on the same datasets.
func (p *pass) repeats(e entry.Entry, earlier *jobState) bool {
	if !differInParameters(e, earlier.Entry) || p.inputs.Jobs[e.Name] != nil || p.inputs.Jobs[earlier.Name] != nil {
		return false
	}
	texts, labels := askedOf(e.Command(), earlier.asked)
	earlierTexts, earlierLabels := askedOf(earlier.Command(), earlier.asked)
	supplied := p.inputs.valuesOf(e)
	return maps.Equal(texts, earlierTexts) && slices.EqualFunc(labels, earlierLabels, func(label, was string) bool {
		return label == was || supplied[label] == nil && supplied[was] == nil && !earlier.namesDatasetBy(was)
	})
}

// askedOf gives some of a command's parameters, with each ${label} as its position among the labels.
func askedOf(command *eval.Command, asked words.Set) (texts map[string]string, labels []string) {
	texts = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(command.Parameters)) {
		if asked[words.Fold(name)] {
			texts[name] = eval.MapSymbols(command.Parameters[name], func(label string) string {
				if !slices.Contains(labels, label) {
					labels = append(labels, label)
				}
				return eval.Hole + strconv.Itoa(slices.Index(labels, label)) + eval.Hole
			})
		}
	}
	return texts, labels
}

// namesDatasetBy reports whether a label may be part of the id of something that the job reads or writes.
func (r *run) namesDatasetBy(label string) bool {
	label = words.Fold(label)
	return slices.ContainsFunc(r.Lookups, func(l *job.Lookup) bool { return strings.Contains(words.Fold(l.ID), label) }) ||
		slices.ContainsFunc(r.Outputs, func(o *job.Output) bool { return strings.Contains(words.Fold(o.ID), label) })
}
