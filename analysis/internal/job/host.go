package job

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// Assumed implements eval.Host.
func (j *Job) Assumed(at ir.Pos, label, value string) {
	j.Recorder.Assume(lineage.Assumption{At: at.Span(), Message: fmt.Sprintf("%s is taken to be its default, %q", cmp.Or(label, "an argument"), value)})
}

// GaveUp implements eval.Host: no pipeline of this job can be called sound.
func (j *Job) GaveUp(at ir.Pos, reason string) {
	const most = 8
	finding := lineage.Finding{Rule: rule.BlindSpot, Status: lineage.Unknown, At: at.Span(), Reason: reason}
	if finding.At.IsZero() {
		finding.At.File = j.File
	}
	if len(j.unread) < most && !slices.ContainsFunc(j.unread, func(f lineage.Finding) bool { return f.Key() == finding.Key() }) {
		j.unread = append(j.unread, finding)
	}
}

// MayStop implements eval.Host. Raised tells of a frame whose columns are all known.
func (j *Job) MayStop(at ir.Pos, sure bool) {
	if f := j.lastObserved(); f != nil && f.Open() {
		j.Recorder.NoteReaction(f, frame.Reaction{Kind: frame.Stops, At: at.Span(), Sure: sure})
	}
}

// Tested implements eval.Host.
func (j *Job) Tested(at ir.Pos, basis eval.Basis) {
	if f := j.lastObserved(); f != nil {
		j.Recorder.NoteReaction(f, frame.Reaction{Kind: frame.Measures, At: at.Span(), Digest: uint64(basis)})
	}
}

// Sought implements eval.Host.
func (j *Job) Sought(name string) {
	if f := j.lastObserved(); f != nil {
		j.Recorder.NoteReaction(f, frame.Reaction{Kind: frame.Seeks, Text: name})
	}
}

// Raised implements eval.Host: the columns lead the program to its own throw.
func (j *Job) Raised(at ir.Pos, message string, caught bool) {
	observed := j.lastObserved()
	if observed != nil && observed.Open() {
		return
	}
	finding := lineage.Finding{
		Rule: rule.Raises, Status: lineage.Broken, At: at.Span(),
		Message: "with these columns the program stops at " + message,
	}
	if caught {
		finding.Status, finding.Caught, finding.Message = lineage.Changed, true, "with these columns the program reaches "+message
	}
	if observed == nil {
		j.ReportOnAll(finding)
		return
	}
	finding.Step = observed.Step.ID
	j.Recorder.Report(finding)
}
