package session

import (
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/app/internal/viewmodel"
)

// Preview is a fix that has been worked out, and waits for the user's word.
type Preview struct {
	*analysis.FixPlan
	Options analysis.FixOptions
	// Lines are those of its diff.
	Lines []string
	// Guesses are the renames in it that nobody has confirmed. Applying it does.
	Guesses []string
}

// appliedFix is one that was written at some step of the scenario's history.
type appliedFix struct {
	*analysis.FixPlan
	step int
}

// fixToUndo returns the latest fix, unless the scenario has moved on since.
func (s *Session) fixToUndo() *appliedFix {
	if n := len(s.applied); n > 0 && s.applied[n-1].step == s.asked().at {
		return s.applied[n-1]
	}
	return nil
}

// PlanFix works out edits to the code and shows them. It writes nothing.
func (s *Session) PlanFix(options analysis.FixOptions) {
	options.AcceptGuesses = true
	ctx, project, request, result := s.fixing.start(), s.project, s.history.now().Request, s.state.Digest
	s.begin("Working out the fix")
	background(ctx, s, func() (*Preview, error) {
		plan, err := project.PlanFixes(ctx, request, options)
		if err != nil {
			return nil, err
		}
		lines := slices.Collect(strings.Lines(plan.Preview()))
		return &Preview{FixPlan: plan, Options: options, Lines: lines, Guesses: result.GuessesIn(plan)}, nil
	}, func(preview *Preview, err error) {
		s.end()
		if s.state.Preview = preview; err != nil {
			s.state.Notice = failure(err)
		}
		s.publish()
	})
}

// DiscardFix puts the preview away.
func (s *Session) DiscardFix() {
	s.fixing.stop()
	s.end()
	s.state.Preview = nil
	s.publish()
}

// ApplyFix writes the previewed edits.
func (s *Session) ApplyFix() {
	preview := s.state.Preview
	if preview == nil {
		return
	}
	s.DiscardFix()
	s.edit(preview.Apply, func() *Notice {
		s.applied = append(s.applied, &appliedFix{preview.FixPlan, s.asked().at})
		return &Notice{Text: "Changed " + filesOf(preview.FixPlan) + ".", Action: "Undo Fix", Act: s.UndoFix}
	})
}

// UndoFix takes back the latest fix, unless its files have been edited since.
func (s *Session) UndoFix() {
	if len(s.applied) == 0 {
		return
	}
	plan := s.applied[len(s.applied)-1]
	s.edit(plan.Undo, func() *Notice {
		s.applied = slices.DeleteFunc(s.applied, func(other *appliedFix) bool { return other == plan })
		return &Notice{Text: "Restored " + filesOf(plan.FixPlan) + "."}
	})
}

func filesOf(plan *analysis.FixPlan) string {
	if files := plan.Files(); len(files) == 1 {
		return files[0]
	}
	return viewmodel.Count(len(plan.Files()), "file")
}

// edit writes to the project, and rechecks without waiting for the watcher.
func (s *Session) edit(write func() error, written func() *Notice) {
	attempt(s, func() (struct{}, error) { return struct{}{}, write() }, func(struct{}) {
		s.state.Notice = written()
		s.state.CanUndoFix = len(s.applied) > 0
		s.filesChanged()
		s.publish()
	})
}
