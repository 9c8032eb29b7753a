//go:build !nogui

package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

const (
	problemsFold = "problems"
	// firstFindings of a cause are shown until the user asks for all.
	firstFindings = 30
)

// lesser titles a cause's findings that are not as grave as its first.
var lesser = map[lineage.Status]string{lineage.Changed: "Runs, but changes", lineage.Unknown: "Cannot be told"}

func findingsBadge(d *viewmodel.Digest) widgets.Object {
	open, worst := 0, lineage.OK
	for _, finding := range d.Graph.Findings {
		if finding.Brought() || finding.Open() && d.Impact == "" && (finding.Status != lineage.Unknown || !d.IsPlatform()) {
			open, worst = open+1, lineage.Worst(worst, finding.Status)
		}
	}
	return countBadge(open, theme.Of(worst).Color, theme.Of(worst).Tint)
}

func findingRows(w *Window, state session.State) []widgets.Row {
	d := state.Digest
	var rows []widgets.Row
	switch {
	case d.Impact != "" && d.Impact != lineage.ImpactNone:
		rows = w.answerRows(state)
	case d.Impact == "" && (d.IsPlatform() && d.Tally[lineage.OK] < d.Total || d.Tally[lineage.NoSchema] > 0):
		rows = w.overviewRows(state)
	case len(d.Sections) == 0 || d.Sections[0].Settled || d.Sections[0].Earlier:
		rows = append(rows, widgets.Static(w.allClear(state)))
	case state.Scenario.Empty() && len(state.Suggested) > 0:
		rows = append(rows, gap(8), block(w.trySample(state)))
	}
	for _, text := range d.Notes {
		rows = append(rows, gap(4), block(note(d.Short(text))))
	}
	for i, section := range d.Sections {
		if section.Earlier {
			rows = append(rows, w.earlierRows(state, section)...)
			continue
		}
		title := heading(section.Title)
		if i == 0 && d.Fixable() {
			title.Build = func() widgets.Object {
				return widgets.Inset(14, margin, 4, margin, widgets.Line(8, widgets.Grow(caption(section.Title)), widgets.Link(widgets.Note("Fix all…"), w.fixAll)))
			}
		}
		rows = append(rows, title)
		for _, cause := range section.Causes {
			rows = append(rows, w.causeRows(state, cause, section.Settled, i == 0 && opensAtFirst(d, section, cause))...)
		}
	}
	return append(rows, w.coverageRows(state)...)
}

// earlierRows folds what was there before the change into one line.
func (w *Window) earlierRows(state session.State, section viewmodel.Section) []widgets.Row {
	findings, selected := 0, false
	for _, cause := range section.Causes {
		findings += len(cause.Findings)
		selected = selected || slices.ContainsFunc(cause.Findings, func(f *lineage.Finding) bool { return viewmodel.KeyOf(f) == state.Selection.Finding })
	}
	open := selected || state.View.Folds.Open(section.Title, false)
	rows := []widgets.Row{gap(6), w.foldRow(section.Title, open, func() widgets.Object {
		return across(chevron(open), widgets.Grow(widgets.Text(section.Title)), widgets.Note(strconv.Itoa(findings)).Rigid())
	})}
	for _, cause := range section.Causes {
		if open {
			rows = append(rows, w.causeRows(state, cause, false, false)...)
		}
	}
	return rows
}

// opensAtFirst reports whether a cause shows its findings unasked: where that leaves the others in sight, and is no platform's list of blind spots.
func opensAtFirst(d *viewmodel.Digest, section viewmodel.Section, cause *viewmodel.Cause) bool {
	const fit = 5
	findings := 0
	for _, cause := range section.Causes {
		findings += len(cause.Findings)
	}
	if section.Settled || cause.Status == lineage.Unknown && d.IsPlatform() {
		return false
	}
	return findings <= fit || len(section.Causes) == 1 || cause == section.Causes[0] && len(cause.Findings) < fit && d.IsPlatform()
}

func (w *Window) allClear(state session.State) widgets.Object {
	switch {
	case len(state.Digest.Graph.Pipelines) == 0:
		return emptyState(theme.Info, theme.Faint, "Nothing to check", "Findings appear here once the project has a pipeline.")
	case state.Scenario.Empty():
		return emptyState(theme.MarkOK, theme.Green, "Nothing is broken today",
			"Drop a new version of a data file on this window, or paste its header, to see what it would break.", w.trySample(state))
	case len(state.Digest.Changes) == 0 && len(state.Digest.Bindings) > 0:
		return emptyState(theme.MarkOK, theme.Green, "The columns are the same", "The new schema does not differ from the baseline.")
	}
	return emptyState(theme.MarkOK, theme.Green, "This change affects nothing", state.Digest.Answer(),
		widgets.Plain.Button("", "See the difference", func() { w.showSide(session.Schema) }))
}

func (w *Window) trySample(state session.State) widgets.Object {
	var inputs []analysis.Input
	for _, file := range state.Suggested {
		inputs = append(inputs, analysis.Input{Path: file})
	}
	if len(inputs) == 0 {
		return nil
	}
	return widgets.Chosen.Button(theme.Flask, "Try the sample's change", func() { w.session.AddSchemas(inputs...) })
}

func (w *Window) causeRows(state session.State, cause *viewmodel.Cause, settled, atFirst bool) []widgets.Row {
	selected := slices.IndexFunc(cause.Findings, func(f *lineage.Finding) bool { return viewmodel.KeyOf(f) == state.Selection.Finding })
	open := selected >= 0 || state.View.Folds.Open(cause.Key, atFirst)
	guessed := cause.Rename != nil && cause.Rename.Guessed
	icon := either(settled, widgets.Icon(theme.Check, theme.Muted), mark(cause.Status))
	rows := []widgets.Row{{Key: cause.Key, Open: func() { w.session.FoldCause(cause, !open) }, Build: func() widgets.Object {
		reach := viewmodel.Count(cause.Pipelines, "pipeline")
		if len(cause.Findings) > cause.Pipelines {
			reach += ", in " + viewmodel.Count(len(cause.Findings), "place")
		}
		words := widgets.Column(0, widgets.Text(state.Digest.Short(cause.Title)).Bold().Wrapped(),
			widgets.Line(8, widgets.Note(reach), only(guessed && !open, widgets.Note("a guess").In(theme.Amber))))
		return widgets.Pad(margin, 6, widgets.TopLine(8, widgets.Inset(1, 0, 0, 0, icon), widgets.Grow(words), chevron(open)))
	}}}
	if !open {
		return rows
	}
	if guessed {
		rows = append(rows, widgets.Static(widgets.Inset(0, margin, 4, indent, w.guess(*cause.Rename))))
	}
	shown := cause.Findings
	if selected < firstFindings && !state.View.Folds.Open(cause.Key+"/all", false) {
		shown = shown[:min(len(shown), firstFindings)]
	}
	for i, finding := range shown {
		row := w.findingRow(state, finding, i == selected, i > 0 && finding.Message == shown[i-1].Message)
		row.Key = fmt.Sprint(cause.Key, i)
		if i > 0 && !settled && finding.Status != shown[i-1].Status {
			rows = append(rows, widgets.Static(widgets.Inset(8, margin, 0, margin, widgets.Line(8, mark(finding.Status), caption(lesser[finding.Status])))))
		}
		rows = append(rows, row)
	}
	if more := len(cause.Findings) - len(shown); more > 0 {
		rows = append(rows, w.foldRow(cause.Key+"/all", false, func() widgets.Object {
			return widgets.Inset(0, margin, 0, indent, widgets.Text(fmt.Sprintf("Show %d more", more)).In(theme.Accent))
		}))
	}
	return append(rows, gap(8))
}

// guess owns up that a rename was inferred, and lets the user settle it.
func (w *Window) guess(rename schema.Change) widgets.Object {
	return widgets.Line(10, widgets.Tag("a guess", theme.Amber, theme.AmberTint),
		widgets.Link(widgets.Note("Confirm rename"), func() { w.session.Judge(rename, true) }),
		widgets.Link(widgets.Note("Not a rename"), func() { w.session.Judge(rename, false) }))
}

// findingRow gives only the place of a finding that repeats the one above it.
func (w *Window) findingRow(state session.State, finding *lineage.Finding, selected, repeats bool) widgets.Row {
	return widgets.Row{
		Selected: selected,
		Select:   func() { w.session.ShowFinding(finding) },
		Open:     func() { w.edit(finding.At) },
		Menu:     func(at fyne.Position) { w.findingMenu(finding, at) },
		Build: func() widgets.Object {
			hit := state.Digest.Pipelines(finding.Pipelines)
			where, who := viewmodel.Where(finding.At), viewmodel.Names(hit)
			place := widgets.Line(8, only(where != "", widgets.Note(where).In(theme.Accent).Ends()),
				only(len(hit) > 0 && !strings.HasPrefix(where, who), widgets.Note(who).Tail()))
			if repeats && !selected {
				return widgets.Inset(3, margin+2, 4, indent, place)
			}
			body := widgets.Column(3, widgets.Text(state.Digest.Short(finding.Message)).Wrapped(), place)
			if misread(finding) && !state.Scenario.ColumnsOnly {
				body.Add(widgets.Pad(0, 3, widgets.Flow(6, widgets.Plain.Button(theme.Column, "Compare the columns alone", func() { w.session.CompareColumnsOnly(true) }))))
			}
			if selected {
				body.Add(w.explanation(state, finding))
			}
			return widgets.Inset(6, margin+2, 7, indent, body)
		},
	}
}

// explanation is what a selected finding adds: its path, Spark's error, the way out.
func (w *Window) explanation(state session.State, finding *lineage.Finding) widgets.Object {
	parts := widgets.Column(8)
	add := func(title string, content widgets.Object) { parts.Add(widgets.Column(3, caption(title), content)) }
	if stops := state.Digest.Path(finding); len(stops) > 1 {
		add("Path", w.path(stops))
	}
	if finding.Raises != "" {
		add(cmp.Or(finding.Library, "Spark")+" would raise", widgets.Surface{Fill: theme.Paper, Radius: 5}.Under(
			widgets.Pad(8, 6, widgets.Mono(finding.Raises).Sized(theme.Tiny).In(theme.Red).Wrapped())))
	}
	for _, text := range [][2]string{{"To settle it", viewmodel.WithoutFolders(finding.Question)}, {"Only when", finding.Condition}, {"Suppressed because", finding.Suppressed}, {"What to do", viewmodel.Advice(finding)}} {
		if text[1] != "" {
			add(text[0], widgets.Text(text[1]).Wrapped())
		}
	}
	var load widgets.Object
	if source := state.Digest.Graph.Source(finding.Source); source != nil && source.Open && finding.Status == lineage.Unknown {
		load = widgets.Primary.Button(theme.Drop, "Load Its Schema…", func() { w.loadSchemaFor(source.ID) })
	}
	parts.Add(widgets.Flow(6, load, w.fixButton(finding), only(!finding.At.IsZero(), widgets.Plain.Button(theme.External, "Open in Editor", func() { w.edit(finding.At) }))))
	return widgets.Inset(7, 0, 3, 0, parts)
}

func (w *Window) path(stops []viewmodel.Stop) widgets.Object {
	way := widgets.Flow(3)
	for i, stop := range stops {
		name := either(stop.Ref.Column != "", columnName(stop.Name).Sized(theme.Tiny), widgets.Note(stop.Name).In(theme.Ink))
		chip := widgets.Clickable(stop.Name, widgets.Surface{Fill: theme.Paper, Radius: 4}, widgets.Pad(5, 2, name), func() { w.session.Inspect(stop.Ref) })
		way.Add(widgets.Line(3, only(i > 0, widgets.BigIcon(theme.Arrow, theme.Muted, 12)), chip))
	}
	return way
}

func misread(finding *lineage.Finding) bool {
	return finding.Rule == analysis.MisreadRule && finding.Open()
}
