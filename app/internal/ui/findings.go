//go:build !nogui

package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

const (
	problemsFold = "problems"
	// firstFindings of a cause are shown until the user asks for all.
	firstFindings = 30
)

// lesser titles a cause's findings that are not as grave as its first.
var lesser = map[lineage.Status]string{lineage.Changed: "Runs, but changes", lineage.Unknown: "Cannot be told"}

func findingsBadge(d *digest.Digest) kit.Object {
	open, worst := 0, lineage.OK
	for _, finding := range d.Graph.Findings {
		if finding.Brought() || finding.Open() && d.Impact == "" {
			open, worst = open+1, lineage.Worst(worst, finding.Status)
		}
	}
	return countBadge(open, look.Of(worst).Color, look.Of(worst).Tint)
}

func findingRows(w *Window, state session.State) []kit.Row {
	d := state.Digest
	var rows []kit.Row
	if len(d.Sections) == 0 || d.Sections[0].Settled || d.Sections[0].Earlier {
		rows = append(rows, kit.Static(w.allClear(state)))
	} else if d.Impact != "" {
		rows = append(rows, kit.Static(kit.Inset(12, margin, 0, margin, kit.Text(d.Answer()).Wrapped())))
	} else if state.Scenario.Empty() && len(state.Suggested) > 0 {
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
			title.Build = func() kit.Object {
				return kit.Inset(14, margin, 4, margin, kit.Line(8, kit.Grow(caption(section.Title)), kit.Link(kit.Note("Fix all…"), w.fixAll)))
			}
		}
		rows = append(rows, title)
		for _, cause := range section.Causes {
			rows = append(rows, w.causeRows(state, cause, section.Settled, i == 0 && opensAtFirst(section))...)
		}
	}
	rows = append(rows, gap(6))
	rows = append(rows, w.remarkRows(state, problemsFold, "Could not be read", d.Problems)...)
	var assumed []lineage.Problem
	for _, assumption := range d.Graph.Assumptions {
		assumed = append(assumed, lineage.Problem(assumption))
	}
	var left []lineage.Problem
	for _, entry := range d.LeftOut {
		left = append(left, lineage.Problem{At: span.Span{File: entry.File}, Message: entry.Reason})
	}
	return slices.Concat(rows, w.remarkRows(state, "assumptions", "Assumptions", assumed), w.remarkRows(state, "left out", "Left out", left))
}

// earlierRows folds what was there before the change into one line.
func (w *Window) earlierRows(state session.State, section digest.Section) []kit.Row {
	findings, selected := 0, false
	for _, cause := range section.Causes {
		findings += len(cause.Findings)
		selected = selected || slices.ContainsFunc(cause.Findings, func(f *lineage.Finding) bool { return digest.KeyOf(f) == state.Selection.Finding })
	}
	open := selected || state.View.Folds.Open(section.Title, false)
	rows := []kit.Row{gap(6), w.foldRow(section.Title, open, func() kit.Object {
		return across(chevron(open), kit.Grow(kit.Text(section.Title)), kit.Note(strconv.Itoa(findings)).Rigid())
	})}
	for _, cause := range section.Causes {
		if open {
			rows = append(rows, w.causeRows(state, cause, false, false)...)
		}
	}
	return rows
}

// opensAtFirst reports whether a section's findings leave all its causes in sight.
func opensAtFirst(section digest.Section) bool {
	const fit = 5
	findings := 0
	for _, cause := range section.Causes {
		findings += len(cause.Findings)
	}
	return !section.Settled && (findings <= fit || len(section.Causes) == 1)
}

func (w *Window) allClear(state session.State) kit.Object {
	switch {
	case len(state.Digest.Graph.Pipelines) == 0:
		return emptyState(look.Info, look.Faint, "Nothing to check", "Findings appear here once the project has a pipeline.")
	case state.Scenario.Empty():
		return emptyState(look.MarkOK, look.Green, "Nothing is broken today",
			"Drop a new version of a data file on this window, or paste its header, to see what it would break.", w.trySample(state))
	case len(state.Digest.Changes) == 0 && len(state.Digest.Bindings) > 0:
		return emptyState(look.MarkOK, look.Green, "The columns are the same", "The new schema does not differ from the baseline.")
	}
	return emptyState(look.MarkOK, look.Green, "This change affects nothing", "Every pipeline still gets the columns that it got.",
		kit.Plain.Button("", "See the difference", func() { w.showSide(session.Schema) }))
}

func (w *Window) trySample(state session.State) kit.Object {
	var inputs []analysis.Input
	for _, file := range state.Suggested {
		inputs = append(inputs, analysis.Input{Path: file})
	}
	if len(inputs) == 0 {
		return nil
	}
	return kit.Chosen.Button(look.Flask, "Try the sample's change", func() { w.session.AddSchemas(inputs...) })
}

func (w *Window) causeRows(state session.State, cause *digest.Cause, settled, atFirst bool) []kit.Row {
	selected := slices.IndexFunc(cause.Findings, func(f *lineage.Finding) bool { return digest.KeyOf(f) == state.Selection.Finding })
	open := selected >= 0 || state.View.Folds.Open(cause.Key, atFirst)
	guessed := cause.Rename != nil && cause.Rename.Guessed
	icon := either(settled, kit.Icon(look.Check, look.Muted), mark(cause.Status))
	rows := []kit.Row{{Key: cause.Key, Open: func() { w.session.FoldCause(cause, !open) }, Build: func() kit.Object {
		reach := digest.Count(cause.Pipelines, "pipeline")
		if len(cause.Findings) > cause.Pipelines {
			reach += ", in " + digest.Count(len(cause.Findings), "place")
		}
		words := kit.Column(0, kit.Text(cause.Title).Bold().Wrapped(),
			kit.Line(8, kit.Note(reach), only(guessed && !open, kit.Note("a guess").In(look.Amber))))
		return kit.Pad(margin, 6, kit.TopLine(8, kit.Inset(1, 0, 0, 0, icon), kit.Grow(words), chevron(open)))
	}}}
	if !open {
		return rows
	}
	if guessed {
		rows = append(rows, kit.Static(kit.Inset(0, margin, 4, indent, w.guess(*cause.Rename))))
	}
	shown := cause.Findings
	if selected < firstFindings && !state.View.Folds.Open(cause.Key+"/all", false) {
		shown = shown[:min(len(shown), firstFindings)]
	}
	for i, finding := range shown {
		row := w.findingRow(state, finding, i == selected, i > 0 && finding.Message == shown[i-1].Message)
		row.Key = fmt.Sprint(cause.Key, i)
		if i > 0 && !settled && finding.Status != shown[i-1].Status {
			rows = append(rows, kit.Static(kit.Inset(8, margin, 0, margin, kit.Line(8, mark(finding.Status), caption(lesser[finding.Status])))))
		}
		rows = append(rows, row)
	}
	if more := len(cause.Findings) - len(shown); more > 0 {
		rows = append(rows, w.foldRow(cause.Key+"/all", false, func() kit.Object {
			return kit.Inset(0, margin, 0, indent, kit.Text(fmt.Sprintf("Show %d more", more)).In(look.Accent))
		}))
	}
	return append(rows, gap(8))
}

// guess owns up that a rename was inferred, and lets the user settle it.
func (w *Window) guess(rename schema.Change) kit.Object {
	return kit.Line(10, kit.Tag("a guess", look.Amber, look.AmberTint),
		kit.Link(kit.Note("Confirm rename"), func() { w.session.Judge(rename, true) }),
		kit.Link(kit.Note("Not a rename"), func() { w.session.Judge(rename, false) }))
}

// findingRow gives only the place of a finding that repeats the one above it.
func (w *Window) findingRow(state session.State, finding *lineage.Finding, selected, repeats bool) kit.Row {
	return kit.Row{
		Selected: selected,
		Select:   func() { w.session.ShowFinding(finding) },
		Open:     func() { w.edit(finding.At) },
		Menu:     func(at fyne.Position) { w.findingMenu(finding, at) },
		Build: func() kit.Object {
			hit := state.Digest.Pipelines(finding.Pipelines)
			where, who := digest.Where(finding.At), digest.Names(hit)
			place := kit.Line(8, only(where != "", kit.Note(where).In(look.Accent).Ends()),
				only(len(hit) > 0 && !strings.HasPrefix(where, who), kit.Note(who).Tail()))
			if repeats && !selected {
				return kit.Inset(3, margin+2, 4, indent, place)
			}
			body := kit.Column(3, kit.Text(state.Digest.Short(finding.Message)).Wrapped(), place)
			if misread(finding) && !state.Scenario.ColumnsOnly {
				body.Add(kit.Pad(0, 3, kit.Flow(6, kit.Plain.Button(look.Column, "Compare the columns alone", func() { w.session.CompareColumnsOnly(true) }))))
			}
			if selected {
				body.Add(w.explanation(state, finding))
			}
			return kit.Inset(6, margin+2, 7, indent, body)
		},
	}
}

// explanation is what a selected finding adds: its path, Spark's error, the way out.
func (w *Window) explanation(state session.State, finding *lineage.Finding) kit.Object {
	parts := kit.Column(8)
	add := func(title string, content kit.Object) { parts.Add(kit.Column(3, caption(title), content)) }
	if stops := state.Digest.Path(finding); len(stops) > 1 {
		add("Path", w.path(stops))
	}
	if finding.Raises != "" {
		add("Spark would raise", kit.Surface{Fill: look.Paper, Radius: 5}.Under(
			kit.Pad(8, 6, kit.Mono(finding.Raises).Sized(look.Tiny).In(look.Red).Wrapped())))
	}
	for _, text := range [][2]string{{"To settle it", finding.Question}, {"Only when", finding.Condition}, {"Suppressed because", finding.Suppressed}, {"What to do", digest.Advice(finding)}} {
		if text[1] != "" {
			add(text[0], kit.Text(text[1]).Wrapped())
		}
	}
	var load kit.Object
	if source := state.Digest.Graph.Source(finding.Source); source != nil && source.Open {
		load = kit.Primary.Button(look.Drop, "Load Its Schema…", func() { w.loadSchemaFor(source.ID) })
	}
	parts.Add(kit.Flow(6, load, w.fixButton(finding), only(!finding.At.IsZero(), kit.Plain.Button(look.External, "Open in Editor", func() { w.edit(finding.At) }))))
	return kit.Inset(7, 0, 3, 0, parts)
}

func (w *Window) path(stops []digest.Stop) kit.Object {
	way := kit.Flow(3)
	for i, stop := range stops {
		name := either(stop.Ref.Column != "", columnName(stop.Name).Sized(look.Tiny), kit.Note(stop.Name).In(look.Ink))
		chip := kit.Clickable(stop.Name, kit.Surface{Fill: look.Paper, Radius: 4}, kit.Pad(5, 2, name), func() { w.session.Inspect(stop.Ref) })
		way.Add(kit.Line(3, only(i > 0, kit.BigIcon(look.Arrow, look.Muted, 12)), chip))
	}
	return way
}

func misread(finding *lineage.Finding) bool {
	return finding.Rule == analysis.MisreadRule && finding.Open()
}
