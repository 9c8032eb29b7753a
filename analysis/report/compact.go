package report

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// mostLines is the length of the text report of a change. One that would be longer is made compact.
const mostLines = 80

// compact writes the answer by jobs: the first findings in full, a line for each of the next, and counts of the rest.
func (p *page) compact(l listing) {
	const causes, changes, inFull, remarks, jobs = 5, 5, 3, 4, 20
	inShort, questions := 12, 3
	if l.Impact == lineage.ImpactUnknown {
		inShort, questions = 1, 14
	}
	p.some(causes, "edit", each(l.Causes, causeText))
	if len(l.Causes) == 0 {
		p.some(changes, "change", slices.Compact(each(l.Changes, func(change schema.Change) string {
			name, _ := analysis.DatasetName(change.Source)
			return name + ": " + changeText(change)
		})))
	}
	findings := slices.DeleteFunc(l.findings(), func(f lineage.Finding) bool { return f.Rule == rule.StaleInput || l.statesCause(f) })
	full := min(inFull, len(findings))
	for i, finding := range findings[:full] {
		if i > 0 && finding.Status != findings[0].Status {
			full = i
			break
		}
		finding.Question, finding.Condition = "", ""
		p.finding(l, finding)
	}
	p.some(inShort, "finding", slices.Compact(each(findings[full:], func(f lineage.Finding) string { return fmt.Sprintf("%s: %s: %s", f.At, f.Status, f.Message) })))
	p.some(questions, "question", each(l.Questions(), func(q analysis.Question) string { return "to settle " + words.Count(q.Jobs, "job") + ": " + q.Text }))
	p.policy(l.Result)
	p.jobs(l, jobs)
	said := map[string]bool{}
	p.some(remarks, "note", each(slices.DeleteFunc(l.remarks(), func(r lineage.Problem) bool {
		repeats := said[r.Message]
		said[r.Message] = true
		return repeats
	}), func(r lineage.Problem) string { return strings.TrimPrefix(shortPlace(r.At)+": "+r.Message, ": ") }))
}

// some writes at most so many lines, of which the last may count the others.
func (p *page) some(most int, noun string, lines []string) {
	if len(lines) > most {
		lines = append(lines[:most-1], fmt.Sprintf("and %s, which --all lists", words.Count(len(lines)-most+1, "more "+noun)))
	}
	for _, line := range lines {
		p.plain(line)
	}
	p.gap()
}

// jobs lists those that the change affects, the gravest first. One that only goes stale has the inputs that do.
func (p *page) jobs(l listing, most int) {
	stale := map[string][]string{}
	for _, f := range l.findings() {
		name, _ := analysis.DatasetName(f.Source)
		for _, id := range f.Pipelines {
			if pipeline := l.Graph.Pipeline(id); pipeline != nil && f.Rule == rule.StaleInput && !slices.Contains(stale[pipeline.Job], name) {
				stale[pipeline.Job] = append(stale[pipeline.Job], name)
			}
		}
	}
	listed := map[string]bool{}
	for _, v := range l.pipelines() {
		if v.gravity == lineage.OK || listed[v.Job] {
			continue
		}
		if listed[v.Job] = true; len(listed) >= most {
			continue
		}
		why := shortPlace(v.At)
		if inputs := stale[v.Job]; len(inputs) > 0 && v.gravity != lineage.Broken {
			why = "stale input: " + strings.Join(inputs[:min(len(inputs), 3)], ", ")
		}
		p.line(p.styled(colors[v.gravity], fmt.Sprintf("%s %-7s ", marks[v.gravity], v.word)), p.styled("", v.Job), p.styled(faint, "  "+why))
	}
	if len(listed) >= most {
		p.plain(fmt.Sprintf("and %s, which --all lists", words.Count(len(listed)-most+1, "more job")))
	}
	p.gap()
}
