//go:build !nogui

package ui

import (
	"strconv"

	"fyne.io/fyne/v2"

	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/prefs"
	"faultline/app/internal/session"
)

var panelSurface = kit.Surface{Fill: look.Panel}

// workspace is the window with a project open: pipelines on the left, the graph
// over the source in the middle, findings at the side.
type workspace struct {
	*Window
	root                *fyne.Container
	left, right, bottom *kit.Dock
	pipelines           *pipelineList
	graph               *graphPane
	middle, side        *pages
	parts               []panel
}

func newWorkspace(w *Window) *workspace {
	ws := &workspace{Window: w, pipelines: newPipelineList(w), graph: newGraphPane(w)}
	toolbar, status, code := &toolbar{Window: w, slot: kit.Stack()}, &statusBar{Window: w, slot: kit.Stack()}, newCodePane(w)
	ws.middle = newPages(w, func(v *session.View) *session.Tab { return &v.Middle },
		page{tab: session.Graph, body: ws.graph, tools: ws.graph.tools},
		page{tab: session.Contract, body: newListPage(w, contractRows), tools: w.contractTools},
		page{tab: session.Risk, body: newRiskPage(w), tools: w.riskTools})
	ws.side = newPages(w, func(v *session.View) *session.Tab { return &v.Side },
		page{tab: session.Findings, body: newListPage(w, findingRows), badge: findingsBadge},
		page{tab: session.Schema, body: newListPage(w, differenceRows), badge: schemaBadge},
		page{tab: session.Details, body: newListPage(w, detailRows)},
		page{tab: session.Policy, body: newListPage(w, policyRows), badge: policyBadge})

	ws.bottom = w.dock(kit.Bottom, code.root, ws.middle.root, func(p *prefs.Prefs) *prefs.Pane { return &p.Code })
	ws.right = w.dock(kit.Right, panelSurface.Under(ws.side.root), ws.bottom.Container, func(p *prefs.Prefs) *prefs.Pane { return &p.Side })
	ws.left = w.dock(kit.Left, panelSurface.Under(ws.pipelines.root), ws.right.Container, func(p *prefs.Prefs) *prefs.Pane { return &p.Pipelines })
	ws.root = kit.Column(0, kit.Rule(), panelSurface.Under(toolbar.slot), kit.Rule(),
		kit.Grow(ws.left.Container), kit.Rule(), panelSurface.Under(status.slot))
	ws.parts = []panel{toolbar, status, ws.pipelines, ws.side, code, ws.middle}
	return ws
}

func (w *Window) dock(edge kit.Edge, pane, content kit.Object, saved func(*prefs.Prefs) *prefs.Pane) *kit.Dock {
	dock := kit.NewDock(edge, pane, content)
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

// pageBody is what a tab shows.
type pageBody interface {
	panel
	content() kit.Object
	keys() fyne.Focusable
}

// page is a tab and what goes with it.
type page struct {
	tab  session.Tab
	body pageBody
	// badge, if set, is shown after the tab's name.
	badge func(*digest.Digest) kit.Object
	// tools, if set, stand at the right of the tabs while this one is open.
	tools func(session.State) kit.Object
}

// pages shows one of several pages under a row of tabs.
type pages struct {
	*Window
	root, strip *fyne.Container
	all         []page
	chosen      func(*session.View) *session.Tab
	drawn       memo[pagesKey]
}

type pagesKey struct {
	digest *digest.Digest
	view   session.View
}

func newPages(w *Window, chosen func(*session.View) *session.Tab, all ...page) *pages {
	p := &pages{Window: w, strip: kit.Stack(), all: all, chosen: chosen}
	bodies := kit.Stack()
	for _, page := range all {
		bodies.Add(page.body.content())
	}
	p.root = kit.Column(0, panelSurface.Under(p.strip), kit.Rule(), kit.Grow(bodies))
	return p
}

func (p *pages) current() page {
	view := p.state().View
	for _, page := range p.all {
		if page.tab == *p.chosen(&view) {
			return page
		}
	}
	return p.all[0]
}

// open shows a page and gives it the keys.
func (p *pages) open(tab session.Tab) {
	p.show(tab)
	p.focus(p.current().body.keys())
}

func (p *pages) show(tab session.Tab) {
	if p.window.Canvas().Focused() == p.current().body.keys() {
		p.window.Canvas().Unfocus() // or a hidden page would go on taking the keys
	}
	p.session.Look(func(v *session.View) { *p.chosen(v) = tab })
}

func (p *pages) draw(state session.State) {
	current := p.current()
	if p.drawn.changed(pagesKey{state.Digest, state.View}) {
		strip := kit.Line(2)
		for _, page := range p.all {
			var badge kit.Object
			if page.badge != nil {
				badge = page.badge(state.Digest)
			}
			strip.Add(kit.Tab(string(page.tab), badge, page.tab == current.tab, func() { p.show(page.tab) }))
			kit.SetShown(page.body.content(), page.tab == current.tab)
		}
		if current.tools != nil {
			strip.Add(kit.Grow())
			strip.Add(current.tools(state))
		}
		kit.Fill(p.strip, kit.Pad(6, 0, strip))
		kit.Arrange(p.root)
	}
	current.body.draw(state)
}

func countBadge(n int, color, tint look.Color) kit.Object {
	return only(n > 0, kit.Tag(strconv.Itoa(n), color, tint))
}

// listPage is a page that is one list, made from the state by a function.
type listPage struct {
	*Window
	list  *kit.List
	rows  func(*Window, session.State) []kit.Row
	drawn memo[listKey]
}

type listKey struct {
	digest    *digest.Digest
	selection session.Selection
	view      session.View
	contracts *session.Contracts
	ranking   *session.Ranking
	policy    session.PolicyFile
}

func newListPage(w *Window, rows func(*Window, session.State) []kit.Row) *listPage {
	return &listPage{Window: w, list: kit.NewList(), rows: rows}
}

func (p *listPage) content() kit.Object  { return p.list }
func (p *listPage) keys() fyne.Focusable { return p.list }

func (p *listPage) draw(state session.State) {
	if p.drawn.changed(listKey{state.Digest, state.Selection, state.View, state.Contracts, state.Ranking, state.PolicyFile}) {
		p.list.SetRows(append(p.rows(p.Window, state), gap(10)))
	}
}
