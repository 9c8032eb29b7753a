package branch

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// fault is a finding with what may stay the same when its code is moved, renamed, reformatted or wrapped in a helper.
type fault struct {
	*lineage.Finding
	// what is its rule and its subject.
	what, code, job string
	op              lineage.Operation
	matched         bool
}

func faultsOf(g *lineage.Graph, findings []lineage.Finding, texts *Texts) []*fault {
	faults := make([]*fault, len(findings))
	for i := range findings {
		f := &fault{Finding: &findings[i], what: findings[i].Rule + " " + words.Fold(findings[i].Column)}
		if f.Rule == rule.OpenSource {
			f.matched = true // That a source has no schema is no fault.
		} else {
			f.code = strings.Join(strings.Fields(texts.line(f.At)), "")
		}
		if f.Rule == rule.StaleInput {
			f.what += f.Source
		}
		if step := g.Step(f.Step); step != nil {
			f.op = step.Op
		}
		if len(f.Pipelines) > 0 && g.Pipeline(f.Pipelines[0]) != nil {
			f.job = g.Pipeline(f.Pipelines[0]).Job
		}
		faults[i] = f
	}
	return faults
}

// likenesses tell that two faults of one rule and column are the same, the surest first.
var likenesses = []func(*fault) string{
	func(f *fault) string { return f.Step + "\x00" + f.At.File + "\x00" + f.code },
	func(f *fault) string { return f.At.File + "\x00" + f.code },
	func(f *fault) string { return f.code },
	func(f *fault) string { return f.At.File },
	func(f *fault) string { return string(f.op) },
	func(*fault) string { return "" },
}

// Faults returns today's findings, each new or existing, and after them the failures that the branch has mended.
func (s Sides) Faults(edits *Edits) []lineage.Finding {
	findings := slices.Clone(s.Now.Findings)
	was, now := faultsOf(s.Was, s.Was.Findings, edits.Then), faultsOf(s.Now, findings, edits.Now)
	for _, likeness := range likenesses {
		waiting := map[[2]string][]*fault{}
		for _, old := range was {
			if key := [2]string{old.what, likeness(old)}; !old.matched {
				waiting[key] = append(waiting[key], old)
			}
		}
		for _, f := range now {
			if key := [2]string{f.what, likeness(f)}; !f.matched && len(waiting[key]) > 0 {
				f.matched, waiting[key][0].matched, waiting[key] = true, true, waiting[key][1:]
			}
		}
	}
	// A job may now meet a fault more often, or less.
	met := func(faults []*fault) map[[3]string]bool {
		all := map[[3]string]bool{}
		for _, f := range faults {
			all[f.encounter()] = true
		}
		return all
	}
	wereMet, areMet := met(was), met(now)
	for _, f := range now {
		if f.State = lineage.New; f.matched || wereMet[f.encounter()] {
			f.State = lineage.Existing
		}
	}
	for _, old := range was {
		if !old.matched && !areMet[old.encounter()] && old.Status == lineage.Broken {
			mended := *old.Finding
			mended.State, mended.Step, mended.Source, mended.Pipelines = lineage.Resolved, "", "", nil
			findings = append(findings, mended)
		}
	}
	return findings
}

// encounter is a fault's line in one job. For a blind spot its reason will do, wherever it is met.
func (f *fault) encounter() [3]string {
	if f.Rule == rule.BlindSpot {
		return [3]string{f.Rule, cmp.Or(f.Reason, f.code)}
	}
	return [3]string{f.what, f.code, f.job}
}
