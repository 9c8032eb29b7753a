//go:build !nogui

package ui

import (
	"fmt"
	"slices"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

// overviewRows greet the user of a platform with what was understood of it, and the way to ask about it.
func (w *Window) overviewRows(state session.State) []widgets.Row {
	return []widgets.Row{widgets.Static(widgets.Inset(12, margin, 4, margin, widgets.Column(10,
		widgets.Text(state.Digest.Understood()).Wrapped(),
		widgets.Flow(6, widgets.Chosen.Button(theme.Flask, "Ask what if…", w.whatIf), w.trySample(state)))))}
}

// answerRows give the sentence, the edits behind it, and the questions that would settle what is unknown.
func (w *Window) answerRows(state session.State) []widgets.Row {
	const firstQuestions, firstCauses = 3, 8
	d := state.Digest
	rows := []widgets.Row{widgets.Static(widgets.Inset(12, margin, 2, margin, widgets.Text(d.Answer()).Sized(theme.Large).Bold().Wrapped()))}
	if len(d.Causes) > 0 {
		rows = append(rows, heading("What was edited"))
	}
	rows = append(rows, some(w, state, "causes", firstCauses, d.Causes, func(i int, cause analysis.Cause) widgets.Row {
		return w.placeRow(fmt.Sprint("cause", i), d.Short(cause.Message), cause.At)
	})...)
	if len(d.Open) > 0 {
		rows = append(rows, heading("What would settle it"))
	}
	return append(rows, some(w, state, "questions", firstQuestions, d.Open, w.questionRow)...)
}

// some makes rows of the first few items, and one that brings on the others.
func some[T any](w *Window, state session.State, key string, few int, items []T, row func(int, T) widgets.Row) []widgets.Row {
	var rows []widgets.Row
	for i, item := range items {
		if i == few && len(items) > few+1 && !state.View.Folds.Open(key, false) {
			return append(rows, w.foldRow(key, false, func() widgets.Object {
				return across(widgets.Text(fmt.Sprintf("Show %d more", len(items)-few)).In(theme.Accent))
			}))
		}
		rows = append(rows, row(i, item))
	}
	return rows
}

func (w *Window) questionRow(_ int, q analysis.Question) widgets.Row {
	answers := widgets.Flow(6)
	for _, answer := range q.Answers {
		answers.Add(widgets.Plain.Button("", viewmodel.Clipped(answer.Label), func() { w.session.Settle(answer) }))
	}
	place := widgets.Link(widgets.Note(viewmodel.Where(q.Findings[0].At)).Ends(), func() { w.session.ShowFinding(&q.Findings[0]) })
	return block(callout(theme.MarkUnknown, theme.Muted, theme.GreyTint, widgets.Text(viewmodel.Sentence(viewmodel.WithoutFolders(q.Text))).Wrapped(),
		widgets.Line(8, widgets.Note("settles "+viewmodel.Count(q.Jobs, "job")).Rigid(), place), only(len(q.Answers) > 0, answers)))
}

// coverageRows say what could not be read, what was assumed, what was left out, and where the jobs were found.
func (w *Window) coverageRows(state session.State) []widgets.Row {
	d := state.Digest
	var assumed, left []lineage.Problem
	for _, assumption := range d.Graph.Assumptions {
		assumed = append(assumed, lineage.Problem(assumption))
	}
	for _, entry := range d.LeftOut {
		left = append(left, lineage.Problem{At: span.Span{File: entry.File}, Message: entry.Reason})
	}
	return slices.Concat([]widgets.Row{gap(6)}, w.remarkRows(state, problemsFold, "Could not be read", d.Problems),
		w.remarkRows(state, "assumptions", "Assumptions", assumed), w.remarkRows(state, "left out", "Left out", left), w.folderRows(state))
}

func (w *Window) folderRows(state session.State) []widgets.Row {
	folders := slices.DeleteFunc(slices.Clone(state.Digest.Folders), func(f analysis.Folder) bool { return f.Path == "." })
	if len(state.Digest.Folders) < 2 {
		return nil
	}
	open := state.View.Folds.Open("folders", false)
	rows := []widgets.Row{w.foldRow("folders", open, func() widgets.Object {
		return across(widgets.Icon(theme.Folder, theme.Muted), widgets.Text("Folders with jobs"), widgets.Grow(widgets.Note(fmt.Sprint(len(folders)))), chevron(open))
	})}
	for _, folder := range either(open, folders, nil) {
		rows = append(rows, widgets.Row{Height: rowHeight, Build: func() widgets.Object {
			return widgets.Inset(0, margin, 0, indent, widgets.Line(8, widgets.Grow(widgets.Text(folder.Path).Tail()), widgets.Note(fmt.Sprint(folder.Jobs)).Rigid(),
				widgets.Clickable("Exclude "+folder.Path, widgets.Surface{Radius: 3}, widgets.Note("Exclude").In(theme.Accent).Rigid(), func() { w.session.Exclude(folder.Path) })))
		}})
	}
	return rows
}
