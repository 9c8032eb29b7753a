//go:build !nogui

package ui

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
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
	p := &riskPage{listPage: newListPage(w, riskRows), head: kit.Stack()}
	p.root = kit.Column(0, p.head, kit.Rule(), kit.Grow(p.list))
	return p
}

func (p *riskPage) content() kit.Object { return p.root }

func (p *riskPage) draw(state session.State) {
	if p.headed.changed(state.View) {
		about, headings := "How many pipelines would raise an error if a column were lost, and how many use it but would run on silently.", p.columnHeadings(state.View)
		if state.View.RiskOfModules {
			about = "In: what depends on a module. Out: what it depends on. Degree counts modules, and strength counts columns."
			headings = p.moduleHeadings(state.View)
		}
		kit.Fill(p.head, kit.Inset(10, margin, 4, margin, kit.Column(8, kit.Note(about).Wrapped(), headings)))
		kit.Arrange(p.root)
	}
	p.listPage.draw(state)
}

// sorter is a heading that sorts by a metric, and on a second click the other way.
func (p *riskPage) sorter(view session.View, label, by string, side float32) kit.Object {
	order := *view.Order()
	current := order.By == by
	arrow := kit.BigIcon(either(order.Reversed == (by == ""), look.Expanded, look.Rising), look.Accent, 12)
	face := kit.Line(2, only(current && side > 0, arrow), caption(label).In(either(current, look.Accent, look.Muted)), only(current && side == 0, arrow))
	return kit.Clickable("Sort by "+either(by == "", "name", by), kit.Surface{Radius: 4}, kit.Pad(0, 3, kit.Anchor(side, 0.5, face)), func() {
		p.session.Look(func(v *session.View) { *v.Order() = digest.Order{By: by, Reversed: current && !order.Reversed} })
	})
}

func (p *riskPage) columnHeadings(view session.View) kit.Object {
	return kit.Even(7, p.sorter(view, "Column", "", 0), p.sorter(view, digest.Breaks, digest.Breaks, 0))
}

func (p *riskPage) moduleHeadings(view session.View) kit.Object {
	groups, directions := kit.Line(0, kit.Grow()), kit.Line(0, kit.Grow(p.sorter(view, "Module", "", 0)))
	for _, metric := range digest.Metrics {
		label, width := metric.Direction, float32(metricWidth)
		switch label {
		case "":
			label, width = metric.Group, entropyWidth
			groups.Add(kit.Sized(width, 0))
		case "in":
			groups.Add(kit.Sized(2*width, 0, kit.Inset(0, 0, 0, 8, kit.Column(2, kit.Anchor(1, 0, kit.Note(shortGroups.Replace(metric.Group))), kit.Rule()))))
		}
		directions.Add(kit.Sized(width, 0, p.sorter(view, label, metric.Name(), 1)))
	}
	return kit.Column(0, groups, directions)
}

func riskRows(w *Window, state session.State) []kit.Row {
	if state.Ranking == nil {
		return []kit.Row{gap(8), block(kit.Note("Measuring…"))}
	}
	rows, risk := []kit.Row{gap(4)}, state.Ranking.Risk
	if state.View.RiskOfModules {
		for _, module := range state.View.Order().Modules(risk) {
			row := w.inspecting(state, digest.RefOfModule(module.Module), func() kit.Object { return moduleLine(module) })
			row.Key += module.Name // a subquery has its statement's id
			rows = append(rows, row)
		}
		return rows
	}
	for _, column := range state.View.Order().Columns(risk) {
		rows = append(rows, w.inspecting(state, sourceRef(column.Source, column.Column), func() kit.Object {
			n, all := len(column.Pipelines), len(state.Digest.Graph.Pipelines)
			silent := either(len(column.Silent) > 0, fmt.Sprintf("%d silent", len(column.Silent)), "")
			return kit.Pad(margin, 0, kit.Even(7, kit.Line(8, columnName(column.Column), kit.Note(column.Source).Tail()),
				kit.Line(10, kit.Sized(28, 0, figure(strconv.Itoa(n))), kit.Grow(kit.Meter(float64(n)/float64(max(all, 1)), look.Accent)),
					kit.Sized(entropyWidth, 0, kit.Anchor(1, 0.5, kit.Note(silent))))))
		}))
	}
	return rows
}

func moduleLine(module analysis.ModuleRisk) kit.Object {
	glyph := either(digest.RefOfModule(module.Module).Kind == scene.Source, look.Table, look.Pipeline)
	line := kit.Line(0, kit.Grow(kit.Line(7, kit.Icon(glyph, look.Muted), kit.Text(module.Name).Ends())))
	for _, metric := range digest.Metrics {
		text, width := fmt.Sprintf("%.6g", metric.Of(module)), float32(metricWidth)
		if metric.Direction == "" {
			text, width = fmt.Sprintf("%.2f", metric.Of(module)), entropyWidth
		}
		line.Add(kit.Sized(width, 0, figure(text)))
	}
	return kit.Pad(margin, 0, line)
}

func figure(text string) kit.Object {
	return kit.Anchor(1, 0.5, kit.Text(text).In(either(strings.Trim(text, "0.") == "", look.Faint, look.Ink)))
}

func (w *Window) riskTools(state session.State) kit.Object {
	table := func(label string, modules bool) kit.Object {
		return either(state.View.RiskOfModules == modules, kit.Chosen, kit.Quiet).Button("", label,
			w.looking(func(v *session.View) { v.RiskOfModules = modules }))
	}
	return kit.Line(2, table("Columns", false), table("Modules", true),
		w.menuButton(kit.Quiet, "", "Shade the graph", func() menuItems { return w.items(w.shadeCommands()) }))
}

func (w *Window) shadeCommands() []command {
	shade := func(label, metric string) command {
		return command{label: label, checked: w.state().View.Shade == metric,
			run: w.looking(func(v *session.View) { v.Shade, v.Middle = metric, session.Graph })}
	}
	commands := []command{shade("Verdict", ""), {}, shade(digest.Breaks, digest.Breaks)}
	for _, metric := range digest.Metrics {
		commands = append(commands, shade(metric.Name(), metric.Name()))
	}
	return commands
}
