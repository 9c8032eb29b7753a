//go:build !nogui

package ui

import (
	"fyne.io/fyne/v2"

	"faultline/app/internal/session"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

// pageBody is what a tab shows.
type pageBody interface {
	panel
	content() widgets.Object
	keys() fyne.Focusable
}

// page is a tab and what goes with it.
type page struct {
	tab  session.Tab
	body pageBody
	// badge, if set, is shown after the tab's name.
	badge func(*viewmodel.Digest) widgets.Object
	// tools, if set, stand at the right of the tabs while this one is open.
	tools func(session.State) widgets.Object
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
	digest *viewmodel.Digest
	view   session.View
}

func newPages(w *Window, chosen func(*session.View) *session.Tab, all ...page) *pages {
	p := &pages{Window: w, strip: widgets.Stack(), all: all, chosen: chosen}
	bodies := widgets.Stack()
	for _, page := range all {
		bodies.Add(page.body.content())
	}
	p.root = widgets.Column(0, panelSurface.Under(p.strip), widgets.Rule(), widgets.Grow(bodies))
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
		strip := widgets.Line(2)
		for _, page := range p.all {
			var badge widgets.Object
			if page.badge != nil {
				badge = page.badge(state.Digest)
			}
			strip.Add(widgets.Tab(string(page.tab), badge, page.tab == current.tab, func() { p.show(page.tab) }))
			widgets.SetShown(page.body.content(), page.tab == current.tab)
		}
		if current.tools != nil {
			strip.Add(widgets.Grow())
			strip.Add(current.tools(state))
		}
		widgets.Fill(p.strip, widgets.Pad(6, 0, strip))
		widgets.Arrange(p.root)
	}
	current.body.draw(state)
}

// listPage is a page that is one list, made from the state by a function.
type listPage struct {
	*Window
	list  *widgets.List
	rows  func(*Window, session.State) []widgets.Row
	drawn memo[listKey]
}

type listKey struct {
	digest    *viewmodel.Digest
	selection session.Selection
	view      session.View
	contracts *session.Contracts
	ranking   *session.Ranking
	policy    session.PolicyFile
	story     *session.Story
}

func newListPage(w *Window, rows func(*Window, session.State) []widgets.Row) *listPage {
	return &listPage{Window: w, list: widgets.NewList(), rows: rows}
}

func (p *listPage) content() widgets.Object { return p.list }
func (p *listPage) keys() fyne.Focusable    { return p.list }

func (p *listPage) draw(state session.State) {
	if p.drawn.changed(listKey{state.Digest, state.Selection, state.View, state.Contracts, state.Ranking, state.PolicyFile, state.Story}) {
		p.list.SetRows(append(p.rows(p.Window, state), gap(10)))
	}
}
