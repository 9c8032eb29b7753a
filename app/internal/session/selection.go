package session

import (
	"path/filepath"
	"slices"

	"faultline/analysis/lineage"
	"faultline/analysis/span"
	"faultline/app/internal/editor"
	"faultline/app/internal/listing"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

// Look changes the view.
func (s *Session) Look(change func(*View)) {
	change(&s.state.View)
	s.survey()
	s.measure()
	s.publish()
}

// Fold opens or closes a group in a panel.
func (s *Session) Fold(key string, open bool) {
	s.Look(func(v *View) { v.Folds = v.Folds.with(key, open) })
}

// Pick selects what the user has clicked in the graph, and shows its details.
// The zero Ref clears the selection.
func (s *Session) Pick(ref scene.Ref) {
	switch {
	case !ref.IsZero():
		s.state.View.Side = Details
	case s.state.View.Side == Details:
		s.state.View.Side = Findings
	}
	s.choose(Selection{Ref: ref, Reveals: s.state.Selection.Reveals})
}

// Reveal selects a thing and centres the graph on it.
func (s *Session) Reveal(ref scene.Ref) {
	s.goTo(ref)
	s.choose(Selection{Ref: ref, Reveals: s.state.Selection.Reveals + 1})
}

// goTo leaves the map of a large project, which cannot show a thing itself, for that thing's surroundings.
func (s *Session) goTo(ref scene.Ref) {
	view, d := &s.state.View, s.state.Digest
	if !d.Mapped || view.AffectedOnly || view.Detail != scene.Auto {
		return
	}
	view.Around = scene.Ref{Kind: ref.Kind, ID: ref.ID}
	if holders := d.Graph.PipelinesOf(ref.ID); ref.Kind == scene.Step && len(holders) > 0 {
		view.Around = scene.Ref{Kind: scene.Pipeline, ID: holders[0].ID}
	}
}

// Inspect reveals a thing and shows its details.
func (s *Session) Inspect(ref scene.Ref) {
	s.state.View.Side = Details
	s.Reveal(ref)
}

// ShowFinding selects a finding, centres the graph on it, and shows its line.
func (s *Session) ShowFinding(finding *lineage.Finding) {
	s.state.View.Side, s.state.View.Middle, s.state.View.Story = Findings, Graph, nil
	s.goTo(s.state.Digest.RefOfFinding(finding))
	s.choose(Selection{
		Ref: s.state.Digest.RefOfFinding(finding), Finding: viewmodel.KeyOf(finding), Reveals: s.state.Selection.Reveals + 1,
	})
}

// NextFinding shows the finding after the selected one or, with -1, before it.
func (s *Session) NextFinding(by int) {
	all := s.state.Digest.Findings()
	if len(all) == 0 {
		return
	}
	at := slices.IndexFunc(all, func(f *lineage.Finding) bool { return viewmodel.KeyOf(f) == s.state.Selection.Finding })
	if at < 0 && by < 0 {
		at = 0
	}
	s.ShowFinding(all[(at+by+len(all))%len(all)])
}

func (s *Session) choose(selection Selection) {
	s.state.Selection = selection
	s.reselect()
	s.survey()
	s.publish()
}

// reselect finds the selection in the current result, and fetches its source.
func (s *Session) reselect() {
	if _, found := s.state.Digest.Thing(s.state.View.Around); !found {
		s.state.View.Around = scene.Ref{}
	}
	selection := &s.state.Selection
	thing, found := s.state.Digest.Thing(selection.Ref)
	if !found {
		selection.Ref = scene.Ref{}
	}
	if finding := s.state.Digest.Finding(selection.Finding); finding != nil {
		thing.At = finding.At
	} else {
		selection.Finding = viewmodel.FindingKey{}
	}
	s.fetchCode(thing.At)
	s.tell()
}

// ShowCode shows the source at a place; the zero Span puts it away.
func (s *Session) ShowCode(at span.Span) {
	s.fetchCode(at)
	s.publish()
}

func (s *Session) fetchCode(at span.Span) {
	ctx, project := s.reading.start(), s.project
	if at.IsZero() {
		s.state.Code = nil
		return
	}
	if s.state.Code == nil {
		s.state.Code = &Code{At: at} // the pane opens now, so the graph centres in the room that is left
	}
	background(ctx, s, func() (*Code, error) {
		text, err := project.Text(at)
		lines := listing.Colour(at.File, text)
		return &Code{At: at, Lines: lines, Widest: listing.Widest(lines)}, err
	}, func(code *Code, err error) {
		if err != nil {
			code = &Code{At: at, Failure: err.Error()}
		}
		s.state.Code = code
		s.publish()
	})
}

// Edit opens a place in the user's editor.
func (s *Session) Edit(at span.Span) error {
	place := editor.Place{File: filepath.FromSlash(at.File), Line: at.Line, Column: at.Col}
	if !filepath.IsAbs(place.File) {
		place.File = filepath.Join(s.state.Digest.Root, place.File)
	}
	if at.InCell { // a cell's lines are not the file's
		place.Line, place.Column = 1, 1
	}
	return editor.Open(s.state.Prefs.Editor, place)
}

// FoldCause opens or closes a cause. Closing it lets go of a finding inside it.
func (s *Session) FoldCause(cause *viewmodel.Cause, open bool) {
	s.state.View.Folds = s.state.View.Folds.with(cause.Key, open)
	selection := s.state.Selection
	if slices.ContainsFunc(cause.Findings, func(f *lineage.Finding) bool { return viewmodel.KeyOf(f) == selection.Finding }) {
		selection = Selection{Reveals: selection.Reveals}
	}
	s.choose(selection)
}

// Search finds what matches a query. Only the latest search is answered.
func (s *Session) Search(query string, found func([]scene.Ref)) {
	result := s.state.Digest.Result
	background(s.searching.start(), s, func() ([]scene.Ref, error) { return scene.Search(result, query), nil },
		func(hits []scene.Ref, _ error) { found(hits) })
}
