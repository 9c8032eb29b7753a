package report

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Options say how much a report lists.
type Options struct {
	// All lists what was there before the change too, and all that was left out. Otherwise
	// a report of a change has only what the change brings, and a line of counts for the rest.
	All bool
}

// listing is a result as a report for a person lists it.
type listing struct {
	*analysis.Result
	Options
}

// brief reports whether only what the change brings is listed.
func (l listing) brief() bool { return l.Impact != "" && !l.All }

// findings lists the open findings: new before existing, then the gravest first, then by place.
func (l listing) findings() []lineage.Finding {
	findings := slices.DeleteFunc(slices.Clone(l.Graph.Findings), func(f lineage.Finding) bool { return !f.Open() || l.brief() && !f.Brought() })
	rank := func(f lineage.Finding) int {
		if f.State == lineage.New {
			return gravity(f.Status)
		}
		return len(gravestFirst) + gravity(f.Status)
	}
	slices.SortStableFunc(findings, func(a, b lineage.Finding) int { return rank(a) - rank(b) })
	return joinRepeats(findings)
}

// joinRepeats makes one finding of those that would read the same, as when several jobs call one function.
func joinRepeats(findings []lineage.Finding) (joined []lineage.Finding) {
	type wording struct {
		at                 span.Span
		state              lineage.State
		message, condition string
	}
	first := map[wording]int{}
	for _, finding := range findings {
		key := wording{finding.At, finding.State, finding.Message, finding.Condition}
		if at, repeats := first[key]; repeats {
			others := slices.DeleteFunc(slices.Clone(finding.Pipelines), func(id string) bool { return slices.Contains(joined[at].Pipelines, id) })
			joined[at].Pipelines = slices.Concat(joined[at].Pipelines, others)
		} else {
			first[key], joined = len(joined), append(joined, finding)
		}
	}
	return joined
}

// predates reports whether a finding was there before a change that was given.
func (l listing) predates(finding lineage.Finding) bool {
	return finding.State == lineage.Existing && (len(l.Changes) > 0 || l.Base != "")
}

// headline is the result in one line, which leads with the impact if there is one.
func (l listing) headline() string {
	if l.Impact == "" {
		return summary(l.Result)
	}
	if refused := len(vetoes(l.Result)); refused > 0 {
		return l.Answer() + " The policy vetoes " + words.Count(refused, "change") + "."
	}
	return l.Answer()
}

// earlier counts what a brief report does not list, or is empty.
func (l listing) earlier() string {
	if !l.brief() {
		return ""
	}
	tally := map[string]int{}
	for _, finding := range l.Graph.Findings {
		switch {
		case !finding.Open() || finding.Brought():
		case finding.Rule == rule.OpenSource:
			tally[rule.OpenSource]++
		default:
			tally[string(finding.Status)]++
		}
	}
	var parts []string
	for _, kind := range []struct{ key, noun, rest string }{
		{string(lineage.Broken), "error", ""}, {string(lineage.Changed), "warning", ""},
		{string(lineage.Unknown), "blind spot", ""}, {rule.OpenSource, "read", " with no schema"},
	} {
		if n := tally[kind.key]; n > 0 {
			parts = append(parts, words.Count(n, kind.noun)+kind.rest)
		}
	}
	if l.Base != "" && len(l.Problems) > 0 {
		parts = append(parts, words.Count(len(l.Problems), "reading problem"))
	}
	if files := countFiles(l.LeftOut); files > 0 {
		parts = append(parts, words.Count(files, "file")+" with code left out")
	}
	if parts == nil {
		return ""
	}
	return "There before the change, and not counted: " + strings.Join(parts, ", ") + ". --all lists them."
}

// excuse says why a result that is broken does not fail a check, or is empty.
func excuse(result *analysis.Result) string {
	if result.Status != lineage.Broken || result.Impact == "" || result.Impact == lineage.ImpactBreaks {
		return ""
	}
	return "what is broken was so before the change, and fails a check only with --all"
}

func countFiles(left []lineage.LeftOut) int {
	return len(slices.CompactFunc(slices.Clone(left), func(a, b lineage.LeftOut) bool { return a.File == b.File }))
}

// remarks lists what qualifies a result without being an open finding.
func (l listing) remarks() []lineage.Problem {
	var remarks []lineage.Problem
	add := func(at span.Span, message string) {
		remarks = append(remarks, lineage.Problem{At: at, Message: message})
	}
	for _, finding := range l.Graph.Findings {
		if finding.State == lineage.Resolved && (!l.brief() || finding.Status != lineage.Unknown) {
			add(finding.At, "resolved: "+finding.Message)
		} else if finding.Suppressed != "" && (!l.brief() || finding.State == lineage.New) {
			add(finding.At, fmt.Sprintf("suppressed: %s (%s)", finding.Message, finding.Suppressed))
		}
	}
	const few = 5
	for i, problem := range l.Problems {
		if l.Base != "" && l.brief() && !slices.ContainsFunc(l.Graph.Findings, func(f lineage.Finding) bool { return f.Brought() && f.At.File == problem.At.File }) {
			continue // It is counted with what was there before.
		}
		if i >= few && l.brief() && l.Base == "" {
			add(span.Span{}, fmt.Sprintf("problem: and %d more, which --all lists", len(l.Problems)-few))
			break
		}
		add(problem.At, "problem: "+problem.Message)
	}
	if l.Policy != nil {
		for _, warning := range l.Policy.Warnings {
			add(warning.At, "warning: "+warning.Message)
		}
	}
	for _, assumption := range l.Graph.Assumptions {
		// One that has no line, as the choice of environment, holds for the whole answer.
		if !l.brief() || assumption.At.Line == 0 || !slices.Contains(l.Before.Assumptions, assumption) {
			add(assumption.At, "assumed: "+assumption.Message)
		}
	}
	for i, left := range l.LeftOut {
		if l.brief() {
			break
		}
		if i == few && !l.All {
			add(span.Span{}, fmt.Sprintf("left out: and %d more, which --all lists", len(l.LeftOut)-few))
			break
		}
		add(span.Span{File: left.File}, "left out: "+left.Reason)
	}
	for _, note := range l.Notes {
		add(span.Span{}, "note: "+note)
	}
	return remarks
}

// verdict is a pipeline as it is listed: by its impact after a change, and else by its status.
type verdict struct {
	*lineage.Pipeline
	gravity lineage.Status
	word    string
}

// pipelines are those that a report names: all of a few, and of many only those that are not ok,
// or that the change affects. After a change the gravest come first.
func (l listing) pipelines() (verdicts []verdict) {
	const few = 20
	for _, p := range l.Graph.Pipelines {
		v := verdict{p, p.Status, string(p.Status)}
		if l.Impact != "" {
			v = verdict{p, p.Impact.Status(), p.Impact.Phrase()}
		}
		if len(l.Graph.Pipelines) <= few || v.gravity != lineage.OK {
			verdicts = append(verdicts, v)
		}
	}
	if l.Impact != "" {
		slices.SortStableFunc(verdicts, func(a, b verdict) int { return gravity(a.gravity) - gravity(b.gravity) })
	}
	return verdicts
}
