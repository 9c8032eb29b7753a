//go:build !nogui

package ui

import (
	"fyne.io/fyne/v2"

	"faultline/analysis/lineage"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas"
	"faultline/canvas/scene"
)

const zoomStep = 1.25

// graphPane is the picture, or the reason why there is none.
type graphPane struct {
	*Window
	widget      *canvas.Graph
	root, empty *fyne.Container
	shown       memo[graphKey]
	selected    memo[session.Selection]
}

type graphKey struct {
	digest             *viewmodel.Digest
	detail             scene.Detail
	affected, unfolded bool
	shade              string
	ranking            *session.Ranking
	story              *session.Story
	around             scene.Ref
}

func newGraphPane(w *Window) *graphPane {
	g := &graphPane{Window: w, widget: canvas.New(), empty: widgets.Stack()}
	g.root = widgets.Stack(g.widget, g.empty)
	g.widget.OnSelected = w.session.Pick
	g.widget.OnActivated = func(ref scene.Ref) {
		if state := w.state(); state.Digest.Mapped && ref != state.View.Around && (ref.Kind == scene.Folder || ref.Kind == scene.Source && ref.Column == "") {
			w.session.Inspect(ref)
			return
		}
		w.editThing(ref)
	}
	g.widget.OnMenu = w.thingMenu
	g.widget.OnKey = w.typedKey
	return g
}

func (g *graphPane) content() widgets.Object { return g.root }
func (g *graphPane) keys() fyne.Focusable    { return g.widget }

func (g *graphPane) draw(state session.State) {
	g.widget.SetOverlays(state.Prefs.Legend, state.Prefs.Minimap)
	if g.shown.changed(graphKey{state.Digest, state.View.Detail, state.View.AffectedOnly, state.View.Unfolded, state.View.Shade, state.Ranking, state.View.Story, state.View.Around}) {
		g.widget.SetResult(drawn(state))
		widgets.Fill(g.empty, g.excuse(state))
	}
	selection := state.Selection
	asked := selection.Reveals != g.selected.last.Reveals && selection.Reveals > 0
	switch {
	case !g.selected.changed(selection):
	case asked:
		g.widget.Reveal(selection.Ref)
	default:
		g.widget.Select(selection.Ref)
	}
}

// excuse explains an empty picture, and is nil beside any other.
func (g *graphPane) excuse(state session.State) widgets.Object {
	var excuse widgets.Object
	switch all := state.Digest.Total; {
	case state.View.Story != nil:
		return nil
	case all == 0 && len(state.Digest.Graph.Sources) == 0:
		excuse = emptyState(theme.Search, theme.Faint, "No pipelines in "+state.Digest.Name,
			"Faultline looks for Spark code in Java, Scala, Python and notebooks, for SQL files, saved models, streams and Bistro. "+
				"It skips build output and what .gitignore names.",
			widgets.Plain.Button(theme.Folder, "Open another folder…", g.openFolder))
	case state.View.AffectedOnly && state.Digest.Tally[lineage.OK]+state.Digest.Tally[lineage.NoSchema] == all && len(state.Digest.Causes) == 0:
		excuse = emptyState(theme.MarkOK, theme.Green, "Nothing is affected", "No pipeline is left to show, so this filter hides them all.",
			widgets.Plain.Button("", "Show all pipelines", g.toggleAffected))
	default:
		return nil
	}
	return widgets.Surface{Fill: theme.Paper}.Under(widgets.Anchor(0.5, 0.3, widgets.Sized(400, 0, excuse)))
}

var allDetails = []scene.Detail{scene.Auto, scene.Overview, scene.Modules, scene.Columns}

var detailNames = map[scene.Detail]string{
	scene.Auto: "Automatic", scene.Columns: "Columns", scene.Modules: "Modules", scene.Overview: "Overview",
}

func (g *graphPane) tools(state session.State) widgets.Object {
	affected := either(state.View.AffectedOnly, widgets.Chosen, widgets.Quiet)
	story, around := state.View.Story != nil, !state.View.Around.IsZero()
	level := either(state.View.Detail == scene.Auto, "Detail", detailNames[state.View.Detail])
	return widgets.Line(2,
		only(state.View.Shade != "", widgets.Chosen.Button(theme.Close, "Shaded", g.looking(func(v *session.View) { v.Shade = "" }))),
		only(story, widgets.Chosen.Button(theme.Close, "One column", func() { g.session.ShowStory(nil) })),
		only(!story && around, widgets.Chosen.Button(theme.Close, "One part", g.looking(func(v *session.View) { v.Around = scene.Ref{} }))),
		only(!story && !around, affected.Button("", "Affected only", g.toggleAffected)),
		only(!story, g.menuButton(widgets.Quiet, "", level, func() menuItems { return g.items(g.detailCommands()) })),
		widgets.Quiet.IconButton(theme.Minus, "Zoom Out", func() { g.widget.Zoom(1 / zoomStep) }),
		widgets.Quiet.IconButton(theme.Plus, "Zoom In", func() { g.widget.Zoom(zoomStep) }),
		widgets.Quiet.IconButton(theme.Fit, "Fit", g.widget.Fit),
		widgets.Quiet.IconButton(theme.Export, "Export As", g.exportSheet))
}

func (w *Window) toggleAffected() {
	w.session.Look(func(v *session.View) { v.AffectedOnly, v.Story, v.Around = !v.AffectedOnly, nil, scene.Ref{} })
}
