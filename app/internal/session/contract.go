package session

import (
	"slices"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/app/internal/viewmodel"
)

// Contracts is what the project relies on in each source.
type Contracts struct {
	// For is the result that they go with. They take many checks to work out, so
	// they may lag behind.
	For     *viewmodel.Digest
	All     []analysis.Contract
	Failure string
	// Baseline says that they leave the scenario out. Under one that breaks the
	// code, a renamed column would look unused, and so safe to remove.
	Baseline bool
}

// survey works the contracts out, once they are on show and out of date.
func (s *Session) survey() {
	current := s.state.Digest
	if s.state.View.Middle != Contract || s.surveyed == current {
		return
	}
	s.surveyed = current
	ctx, project, request := s.surveying.start(), s.project, s.history.now().Request
	baseline := slices.ContainsFunc(current.Graph.Findings, func(f lineage.Finding) bool {
		return f.Open() && f.State == lineage.New && f.Status == lineage.Broken
	})
	if baseline {
		request = analysis.Request{}
	}
	background(ctx, s, func() ([]analysis.Contract, error) { return project.Contracts(ctx, request) }, func(all []analysis.Contract, err error) {
		s.state.Contracts = &Contracts{For: current, All: all, Baseline: baseline}
		if err != nil {
			s.state.Contracts.Failure = err.Error()
		}
		s.publish()
	})
}
