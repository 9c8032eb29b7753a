package session

import (
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

// Story is where a column comes from and where it goes.
type Story struct {
	*analysis.Trail
	Of scene.Ref
	// in is the result at the time of which it was traced.
	in *viewmodel.Digest
}

// tell traces the selected column, and the one that the graph shows, unless that is done.
func (s *Session) tell() {
	ref := s.state.Selection.Ref
	if shown := s.state.View.Story; shown != nil && shown.in != s.state.Digest {
		s.trace(&s.retracing, shown.Of, func(story *Story) { s.state.View.Story = story })
	}
	if story := s.state.Story; story != nil && story.Of == ref && story.in == s.state.Digest {
		return
	}
	s.tracing.stop()
	if s.state.Story = nil; ref.Column != "" {
		s.trace(&s.tracing, ref, func(story *Story) { s.state.Story = story })
	}
}

func (s *Session) trace(in *lane, ref scene.Ref, done func(*Story)) {
	ctx, project, digest := in.start(), s.project, s.state.Digest
	background(ctx, s, func() (*analysis.Trail, error) {
		if ref.Kind == scene.Source && digest.Graph.Source(ref.ID) != nil {
			column := strings.TrimPrefix(analysis.ChangeText(schema.Change{Kind: schema.Drop, Source: ref.ID, Column: ref.Column}), "drop ")
			if trail, err := project.Trace(ctx, column); err == nil {
				return trail, nil
			}
		}
		// A step or the scenario makes this column, or no job reads its dataset.
		return digest.Follow(lineage.Port{Node: ref.ID, Column: ref.Column}), nil
	}, func(trail *analysis.Trail, err error) {
		if err != nil {
			s.Fail(err)
			return
		}
		done(&Story{trail, ref, digest})
		s.publish()
	})
}

// ShowStory makes the graph that of one column alone or, with nil, the project's again.
func (s *Session) ShowStory(story *Story) {
	s.retracing.stop()
	s.Look(func(v *View) { v.Story, v.Middle = story, Graph })
}
