package spark

import (
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// atEnd puts off a check that depends on what the job goes on to do.
func (r *Run) atEnd(check func()) { r.job.checks = append(r.job.checks, check) }

func (r *Run) runChecks() {
	for _, check := range r.job.checks {
		check()
	}
	r.reportUnlisted(false)
}

// unlisted is a step that makes columns which are not known, of objects or of
// rows that it has mapped. That is no blind spot while the program asks for none:
//
//	df.map(row => score(row)).count()
type unlisted struct {
	op     *frame.Op
	reason string
	// known counts the step's writes. Asking for another column adds one.
	known int
}

// unlistedAfter opens a frame, unless the user has supplied what the step adds.
func (r *Run) unlistedAfter(op *frame.Op, f *frame.Frame, reason string) *frame.Frame {
	if supplied := r.supplied(op, f); supplied != nil {
		return supplied
	}
	op.Expose(f)
	r.job.unlisted = append(r.job.unlisted, unlisted{op, reason, len(op.Step.Writes)})
	return op.Reopen(f)
}

// reportUnlisted makes blind spots of those whose columns have been asked for, or of all.
func (r *Run) reportUnlisted(all bool) {
	r.job.unlisted = slices.DeleteFunc(r.job.unlisted, func(u unlisted) bool {
		// A Dataset of plain values has the one column value.
		asked := all || slices.ContainsFunc(u.op.Step.Writes[u.known:], func(w lineage.Write) bool { return w.Name != "value" })
		if asked {
			u.op.BlindSpot(u.reason, u.op.Step.At)
		}
		return asked
	})
}

// notAllKnown is the reason why the rest of an open frame's columns is unknown.
const notAllKnown = "not all of the frame's columns are known"

// dropEchoes removes the blind spots that only repeat that a frame is open, where
// each of their pipelines has a finding that says why it is.
func dropEchoes(g *lineage.Graph) {
	echoes := func(f lineage.Finding) bool { return f.Redundant }
	if !slices.ContainsFunc(g.Findings, echoes) {
		return
	}
	explained := words.Set{}
	for _, f := range g.Findings {
		for _, id := range f.Pipelines {
			explained[id] = explained[id] || f.Status == lineage.Unknown && !echoes(f)
		}
	}
	// No pipeline's verdict changes, so only the steps need to be judged again.
	g.Findings = slices.DeleteFunc(g.Findings, func(f lineage.Finding) bool {
		if step := g.Step(f.Step); step != nil {
			step.Status = lineage.OK
		}
		return echoes(f) && !slices.ContainsFunc(f.Pipelines, func(id string) bool { return !explained[id] })
	})
	for _, f := range g.Findings {
		if step := g.Step(f.Step); step != nil && f.Open() {
			step.Status = lineage.Worst(step.Status, f.Status)
		}
	}
}

// doubtIfAlsoFound takes back the certainty of a missing column that the step does
// find in other branches, when it is the data that chooses between them.
func (r *Run) doubtIfAlsoFound(index int) {
	finding := &r.rec.Findings()[index]
	reads := r.step(finding.Step, "", finding.At).Step.Reads
	if finding.Status == lineage.Broken && slices.ContainsFunc(reads, func(read lineage.Read) bool { return read.Name == finding.Column && !read.Missing }) {
		finding.Status = lineage.Unknown
	}
}
