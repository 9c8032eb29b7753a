//go:build !nogui

package ui

import (
	"fyne.io/fyne/v2"

	"faultline/app/internal/prefs"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
)

var panelSurface = widgets.Surface{Fill: theme.Panel}

// workspace is the window with a project open: pipelines on the left, the graph
// over the source in the middle, findings at the side.
type workspace struct {
	*Window
	root                *fyne.Container
	left, right, bottom *widgets.Dock
	pipelines           *pipelineList
	graph               *graphPane
	middle, side        *pages
	parts               []panel
}

func newWorkspace(w *Window) *workspace {
	ws := &workspace{Window: w, pipelines: newPipelineList(w), graph: newGraphPane(w)}
	toolbar, status, code := &toolbar{Window: w, slot: widgets.Stack()}, &statusBar{Window: w, slot: widgets.Stack()}, newCodePane(w)
	ws.middle = newPages(w, func(v *session.View) *session.Tab { return &v.Middle },
		page{tab: session.Graph, body: ws.graph, tools: ws.graph.tools},
		page{tab: session.Contract, body: newListPage(w, contractRows), tools: w.contractTools},
		page{tab: session.Risk, body: newRiskPage(w), tools: w.riskTools})
	ws.side = newPages(w, func(v *session.View) *session.Tab { return &v.Side },
		page{tab: session.Findings, body: newListPage(w, findingRows), badge: findingsBadge},
		page{tab: session.Schema, body: newListPage(w, differenceRows), badge: schemaBadge},
		page{tab: session.Details, body: newListPage(w, detailRows)},
		page{tab: session.Policy, body: newListPage(w, policyRows), badge: policyBadge})

	ws.bottom = w.dock(widgets.Bottom, code.root, ws.middle.root, func(p *prefs.Prefs) *prefs.Pane { return &p.Code })
	ws.right = w.dock(widgets.Right, panelSurface.Under(ws.side.root), ws.bottom.Container, func(p *prefs.Prefs) *prefs.Pane { return &p.Side })
	ws.left = w.dock(widgets.Left, panelSurface.Under(ws.pipelines.root), ws.right.Container, func(p *prefs.Prefs) *prefs.Pane { return &p.Pipelines })
	ws.root = widgets.Column(0, widgets.Rule(), panelSurface.Under(toolbar.slot), widgets.Rule(),
		widgets.Grow(ws.left.Container), widgets.Rule(), panelSurface.Under(status.slot))
	ws.parts = []panel{toolbar, status, ws.pipelines, ws.side, code, ws.middle}
	return ws
}

func (w *Window) dock(edge widgets.Edge, pane, content widgets.Object, saved func(*prefs.Prefs) *prefs.Pane) *widgets.Dock {
	dock := widgets.NewDock(edge, pane, content)
	dock.OnDragged = func(extent float32) { w.session.Prefer(func(p *prefs.Prefs) { saved(p).Extent = extent }) }
	return dock
}

func (ws *workspace) draw(state session.State) {
	// The docks come first, so that the graph centres things in its final size.
	ws.left.SetExtent(state.Prefs.Pipelines.Shown())
	ws.right.SetExtent(state.Prefs.Side.Shown())
	ws.bottom.SetExtent(either(state.Code != nil, state.Prefs.Code.Shown(), 0))
	for _, part := range ws.parts {
		part.draw(state)
	}
}

// focus gives the keys to a part of the window.
func (w *Window) focus(part fyne.Focusable) { w.window.Canvas().Focus(part) }
