package session

import (
	"faultline/analysis"
	"faultline/app/internal/viewmodel"
)

// Ranking is the project's modules and columns, measured.
type Ranking struct {
	// For is the result that was measured.
	For *viewmodel.Digest
	analysis.Risk
}

// measure works the metrics out, once they are on show and out of date.
func (s *Session) measure() {
	current := s.state.Digest
	if s.state.View.Middle != Risk && s.state.View.Shade == "" || s.measured == current {
		return
	}
	s.measured = current
	background(s.measuring.start(), s, func() (analysis.Risk, error) { return current.Risk(), nil }, func(risk analysis.Risk, err error) {
		if s.state.Ranking = (&Ranking{current, risk}); err != nil {
			s.state.Notice = failure(err)
		}
		s.publish()
	})
}
