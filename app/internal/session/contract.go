package session

import (
	"slices"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

// Contracts is what the project relies on in each source.
type Contracts struct {
	// For is the result that they go with. They take many checks to work out, so
	// they may lag behind.
	For     *viewmodel.Digest
	All     []analysis.Contract
	Failure string
	// Source, unless empty, is the id of the only one that they are of.
	Source string
	// Baseline says that they leave the scenario out. Under one that breaks the
	// code, a renamed column would look unused, and so safe to remove.
	Baseline bool
}

// survey is what some contracts are worked out for.
type survey struct {
	digest *viewmodel.Digest
	source string
}

// survey works out the contract of the selected source, or else of all, once they are on show and out of date.
func (s *Session) survey() {
	current, source := s.state.Digest, ""
	if s.state.View.Middle != Contract {
		return
	}
	if ref := s.state.Selection.Ref; ref.Kind == scene.Source && current.Graph.Source(ref.ID) != nil {
		source = ref.ID
	}
	// A click on a column in the contract of all is no wish to see only its source.
	if s.surveyed == (survey{current, source}) || s.surveyed == (survey{current, ""}) && s.state.Selection.Ref.Column != "" {
		return
	}
	s.surveyed = survey{current, source}
	ctx, project, request := s.surveying.start(), s.project, s.history.now().Request
	baseline := slices.ContainsFunc(current.Graph.Findings, func(f lineage.Finding) bool {
		return f.Open() && f.State == lineage.New && f.Status == lineage.Broken
	})
	if baseline {
		request = analysis.Request{}
	}
	background(ctx, s, func() ([]analysis.Contract, error) { return project.ContractsOf(ctx, request, source) }, func(all []analysis.Contract, err error) {
		s.state.Contracts = &Contracts{For: current, All: all, Source: source, Baseline: baseline}
		if err != nil {
			s.state.Contracts.Failure = err.Error()
		}
		s.publish()
	})
}
