//go:build !nogui

package ui

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

const (
	metricWidth  = 52
	entropyWidth = 72
)

var shortGroups = strings.NewReplacer("Transitive", "Trans.")

// riskPage is the sortable table, whose headings stay while its rows scroll.
type riskPage struct {
	*listPage
	root, head *fyne.Container
	headed     memo[session.View]
}

func newRiskPage(w *Window) *riskPage {
	p := &riskPage{listPage: newListPage(w, riskRows), head: widgets.Stack()}
	p.root = widgets.Column(0, p.head, widgets.Rule(), widgets.Grow(p.list))
	return p
}

func (p *riskPage) content() widgets.Object { return p.root }

func (p *riskPage) draw(state session.State) {
	if p.headed.changed(state.View) {
		about, headings := "How many pipelines would raise an error if a column were lost, and how many use it but would run on silently.", p.columnHeadings(state.View)
		if state.View.RiskOfModules {
			about = "In: what depends on a module. Out: what it depends on. Degree counts modules, and strength counts columns."
			headings = p.moduleHeadings(state.View)
		}
		widgets.Fill(p.head, widgets.Inset(10, margin, 4, margin, widgets.Column(8, widgets.Note(about).Wrapped(), headings)))
		widgets.Arrange(p.root)
	}
	p.listPage.draw(state)
}

// sorter is a heading that sorts by a metric, and on a second click the other way.
func (p *riskPage) sorter(view session.View, label, by string, side float32) widgets.Object {
	order := *view.Order()
	current := order.By == by
	arrow := widgets.BigIcon(either(order.Reversed == (by == ""), theme.Expanded, theme.Rising), theme.Accent, 12)
	face := widgets.Line(2, only(current && side > 0, arrow), caption(label).In(either(current, theme.Accent, theme.Muted)), only(current && side == 0, arrow))
	return widgets.Clickable("Sort by "+either(by == "", "name", by), widgets.Surface{Radius: 4}, widgets.Pad(0, 3, widgets.Anchor(side, 0.5, face)), func() {
		p.session.Look(func(v *session.View) { *v.Order() = viewmodel.Order{By: by, Reversed: current && !order.Reversed} })
	})
}

func (p *riskPage) columnHeadings(view session.View) widgets.Object {
	return widgets.Even(7, p.sorter(view, "Column", "", 0), p.sorter(view, viewmodel.Breaks, viewmodel.Breaks, 0))
}

func (p *riskPage) moduleHeadings(view session.View) widgets.Object {
	groups, directions := widgets.Line(0, widgets.Grow()), widgets.Line(0, widgets.Grow(p.sorter(view, "Module", "", 0)))
	for _, metric := range viewmodel.Metrics {
		label, width := metric.Direction, float32(metricWidth)
		switch label {
		case "":
			label, width = metric.Group, entropyWidth
			groups.Add(widgets.Sized(width, 0))
		case "in":
			groups.Add(widgets.Sized(2*width, 0, widgets.Inset(0, 0, 0, 8, widgets.Column(2, widgets.Anchor(1, 0, widgets.Note(shortGroups.Replace(metric.Group))), widgets.Rule()))))
		}
		directions.Add(widgets.Sized(width, 0, p.sorter(view, label, metric.Name(), 1)))
	}
	return widgets.Column(0, groups, directions)
}

func riskRows(w *Window, state session.State) []widgets.Row {
	if state.Ranking == nil {
		return []widgets.Row{gap(8), block(widgets.Note("Measuring…"))}
	}
	rows, risk := []widgets.Row{gap(4)}, state.Ranking.Risk
	if state.View.RiskOfModules {
		for _, module := range state.View.Order().Modules(risk) {
			row := w.inspecting(state, viewmodel.RefOfModule(module.Module), func() widgets.Object { return moduleLine(module) })
			row.Key += module.Name // a subquery has its statement's id
			rows = append(rows, row)
		}
		return rows
	}
	for _, column := range state.View.Order().Columns(risk) {
		rows = append(rows, w.inspecting(state, sourceRef(column.Source, column.Column), func() widgets.Object {
			n, all := len(column.Pipelines), len(state.Digest.Graph.Pipelines)
			silent := either(len(column.Silent) > 0, fmt.Sprintf("%d silent", len(column.Silent)), "")
			return widgets.Pad(margin, 0, widgets.Even(7, widgets.Line(8, columnName(column.Column), widgets.Note(column.Source).Tail()),
				widgets.Line(10, widgets.Sized(28, 0, figure(strconv.Itoa(n))), widgets.Grow(widgets.Meter(float64(n)/float64(max(all, 1)), theme.Accent)),
					widgets.Sized(entropyWidth, 0, widgets.Anchor(1, 0.5, widgets.Note(silent))))))
		}))
	}
	return rows
}

func moduleLine(module analysis.ModuleRisk) widgets.Object {
	glyph := either(viewmodel.RefOfModule(module.Module).Kind == scene.Source, theme.Table, theme.Pipeline)
	line := widgets.Line(0, widgets.Grow(widgets.Line(7, widgets.Icon(glyph, theme.Muted), widgets.Text(module.Name).Ends())))
	for _, metric := range viewmodel.Metrics {
		text, width := fmt.Sprintf("%.6g", metric.Of(module)), float32(metricWidth)
		if metric.Direction == "" {
			text, width = fmt.Sprintf("%.2f", metric.Of(module)), entropyWidth
		}
		line.Add(widgets.Sized(width, 0, figure(text)))
	}
	return widgets.Pad(margin, 0, line)
}

func figure(text string) widgets.Object {
	return widgets.Anchor(1, 0.5, widgets.Text(text).In(either(strings.Trim(text, "0.") == "", theme.Faint, theme.Ink)))
}

func (w *Window) riskTools(state session.State) widgets.Object {
	table := func(label string, modules bool) widgets.Object {
		return either(state.View.RiskOfModules == modules, widgets.Chosen, widgets.Quiet).Button("", label,
			w.looking(func(v *session.View) { v.RiskOfModules = modules }))
	}
	return widgets.Line(2, table("Columns", false), table("Modules", true),
		w.menuButton(widgets.Quiet, "", "Shade the graph", func() menuItems { return w.items(w.shadeCommands()) }))
}

func (w *Window) shadeCommands() []command {
	shade := func(label, metric string) command {
		return command{label: label, checked: w.state().View.Shade == metric,
			run: w.looking(func(v *session.View) { v.Shade, v.Middle = metric, session.Graph })}
	}
	commands := []command{shade("Verdict", ""), {}, shade(viewmodel.Breaks, viewmodel.Breaks)}
	for _, metric := range viewmodel.Metrics {
		commands = append(commands, shade(metric.Name(), metric.Name()))
	}
	return commands
}
