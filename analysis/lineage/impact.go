package lineage

import "slices"

// Impact says what one change does to a pipeline, whatever its Status.
type Impact string

// The impacts, from best to worst.
const (
	// ImpactNone means that the change cannot reach it.
	ImpactNone Impact = "none"
	// ImpactUnknown means that the change reaches something that cannot be followed or decided.
	ImpactUnknown Impact = "unknown"
	// ImpactChanges means that it runs, on other data or with another output, or that a job that feeds it breaks.
	ImpactChanges Impact = "changes"
	// ImpactBreaks means that the change makes it raise an error.
	ImpactBreaks Impact = "breaks"
)

// byImpact runs parallel to bySeverity.
var byImpact = []Impact{ImpactNone, ImpactUnknown, ImpactChanges, ImpactBreaks}

// Impact is that of a change which brings a finding of this status.
func (s Status) Impact() Impact { return byImpact[max(0, slices.Index(bySeverity, s))] }

// Status is the verdict that has this impact's gravity, and so its colour and its mark.
func (i Impact) Status() Status { return bySeverity[max(0, slices.Index(byImpact, i))] }

// Brought reports whether the finding counts towards the impact: it is open, and new.
func (f Finding) Brought() bool { return f.Open() && f.State == New }

// Phrase words the impact for a label.
func (i Impact) Phrase() string {
	if i == ImpactNone {
		return "not affected"
	}
	return string(i)
}

// ByImpact returns the graph as it is shown after a change: the Status of each pipeline and step has the
// gravity of its impact, and what was there before does not count. It returns g if no change was given.
func (g *Graph) ByImpact() *Graph {
	if len(g.Pipelines) == 0 || g.Pipelines[0].Impact == "" {
		return g
	}
	shown := g.Clone()
	shown.Findings = g.Findings
	for _, pipeline := range shown.Pipelines {
		pipeline.Status = pipeline.Impact.Status()
	}
	for _, step := range shown.Steps {
		step.Status = OK
	}
	for _, finding := range g.Findings {
		if step := shown.Step(finding.Step); step != nil && finding.Brought() {
			step.Status = Worst(step.Status, finding.Status)
		}
	}
	return shown
}
