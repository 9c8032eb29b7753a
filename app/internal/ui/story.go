//go:build !nogui

package ui

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

// storyRows list a column's hops across jobs, with the ways to draw and to share them.
func (w *Window) storyRows(story *session.Story) []widgets.Row {
	if story == nil || len(story.Hops) == 0 {
		return nil
	}
	rows := []widgets.Row{heading("Its story"), block(widgets.Flow(6,
		widgets.Chosen.Button(theme.Pipeline, "Draw It", func() { w.session.ShowStory(story) }),
		widgets.Plain.Button(theme.Export, "Export…", func() { w.session.ShowStory(story); w.exportSheet() }),
		widgets.Plain.Button(theme.Copy, "Copy", func() { w.session.CopyStory(w.app.Clipboard().SetContent) })))}
	var told [][3]string
	side := 2
	for i, hop := range story.Hops {
		name, _ := analysis.DatasetName(hop.Dataset)
		words := [3]string{name + "." + viewmodel.Visible(hop.Column), hop.What(), viewmodel.Where(hop.At)}
		if slices.Contains(told, words) {
			continue
		}
		if told = append(told, words); side != cmp.Compare(hop.Distance, 0) {
			side = cmp.Compare(hop.Distance, 0)
			rows = append(rows, heading([]string{"Comes from", "Here", "Goes to"}[side+1]))
		}
		rows = append(rows, widgets.Row{
			Key: fmt.Sprint("hop", i), Height: 58, Select: func() { w.session.ShowCode(hop.At) }, Open: func() { w.edit(hop.At) },
			Build: func() widgets.Object {
				return widgets.Pad(margin, 3, widgets.Column(0, widgets.Mono(words[0]).Ends(), widgets.Note(words[1]), widgets.Note(words[2]).In(theme.Accent).Ends()))
			},
		})
	}
	return rows
}

// drawn returns the result that the graph shows, and the options with which it does.
func drawn(state session.State) (*analysis.Result, scene.Options) {
	view := state.View
	if view.Story != nil {
		return view.Story.Result, scene.Options{Trail: view.Story.Trail}
	}
	options := scene.Options{Detail: view.Detail, AffectedOnly: view.AffectedOnly, Unfolded: view.Unfolded}
	if options.Only = view.Around; view.Around.Kind == scene.Source || view.Around.Kind == scene.Folder {
		options.Detail = cmp.Or(view.Detail, scene.Overview)
	}
	if state.Ranking != nil {
		options.Shading = viewmodel.Shading(state.Ranking.Risk, view.Shade)
	}
	return state.Digest.Result, options
}
