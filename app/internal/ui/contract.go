//go:build !nogui

package ui

import (
	"fmt"
	"strconv"
	"strings"

	"faultline/analysis"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

var standings = map[analysis.Standing]struct {
	words       string
	color, tint theme.Color
}{
	analysis.Needed: {"needed", theme.Accent, theme.AccentTint},
	analysis.Passed: {"passed on", theme.Amber, theme.AmberTint},
	analysis.Unsure: {"may be used", theme.Muted, theme.GreyTint},
	analysis.Safe:   {"safe to remove", theme.Green, theme.GreenTint},
}

func contractRows(w *Window, state session.State) []widgets.Row {
	contracts := state.Contracts
	switch {
	case contracts == nil || contracts.For != state.Digest:
		return []widgets.Row{widgets.Static(emptyState(theme.Flask, theme.Faint, "Working out the contract…", "Each column that looks unused is removed in a trial."))}
	case contracts.Failure != "":
		return []widgets.Row{gap(8), block(note(contracts.Failure))}
	case len(contracts.All) == 0:
		return []widgets.Row{widgets.Static(emptyState(theme.Table, theme.Faint, "No sources", "The project reads no file or table."))}
	}
	rows := []widgets.Row{gap(6), block(widgets.Text("What this project relies on in each source: the note to send to its owner.").In(theme.Muted).Wrapped())}
	if contracts.Source != "" {
		rows = append(rows, block(widgets.Flow(6, widgets.Link(widgets.Note("This is the selected source's. Show all"), func() { w.session.Reveal(scene.Ref{}) }))))
	}
	if contracts.Baseline {
		rows = append(rows, block(note("The change that you are trying breaks this contract, so it is shown under the baseline.")))
	}
	for i, contract := range contracts.All {
		key := "contract/" + contract.Source
		open := state.View.Folds.Open(key, i == 0 || len(contracts.All) <= 4)
		rows = append(rows, gap(6), w.foldRow(key, open, func() widgets.Object {
			return across(chevron(open), widgets.Grow(widgets.Text(state.Digest.Short(contract.Source)).Bold().Tail()), widgets.Note(tallyTerms(contract)))
		}))
		if open {
			rows = append(rows, w.termRows(state, contract)...)
		}
	}
	return rows
}

func (w *Window) contractTools(session.State) widgets.Object {
	return widgets.Quiet.Button(theme.Copy, "Copy as Markdown", func() { w.session.CopyContracts(w.app.Clipboard().SetContent) })
}

func tallyTerms(contract analysis.Contract) string {
	counts := map[analysis.Standing]int{}
	for _, term := range contract.Columns {
		counts[term.Standing]++
	}
	var parts []string
	for _, standing := range []analysis.Standing{analysis.Needed, analysis.Passed, analysis.Unsure, analysis.Safe} {
		if counts[standing] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[standing], standings[standing].words))
		}
	}
	return strings.Join(parts, "  ·  ")
}

func termLine(name, kind, position, standing, users widgets.Object) widgets.Object {
	return across(widgets.Sized(150, 0, name), widgets.Sized(70, 0, kind), widgets.Sized(58, 0, position), widgets.Sized(104, 0, standing), widgets.Grow(users))
}

func (w *Window) termRows(state session.State, contract analysis.Contract) []widgets.Row {
	var rows []widgets.Row
	if contract.Open {
		rows = append(rows, block(note("No schema is known for this source, so only the columns that the code names are listed.")))
	}
	rows = append(rows, widgets.Row{Height: rowHeight, Build: func() widgets.Object {
		return termLine(caption("Column"), caption("Type"), caption("Position"), caption("Standing"), caption("Relied on by"))
	}})
	for _, term := range contract.Columns {
		rows = append(rows, w.inspecting(state, sourceRef(contract.Source, term.Name), func() widgets.Object {
			standing := standings[term.Standing]
			return termLine(columnName(term.Name), typeName(term.Type), widgets.Note(either(term.Position > 0, strconv.Itoa(term.Position), "any")),
				widgets.Anchor(0, 0.5, widgets.Tag(standing.words, standing.color, standing.tint)), widgets.Note(usersOf(term)))
		}))
	}
	objections := func(title string, all []analysis.Objection) {
		if len(all) > 0 {
			rows = append(rows, heading(title))
		}
		for i, objection := range all {
			rows = append(rows, w.objectionRow(fmt.Sprint(contract.Source, title, i), objection))
		}
	}
	objections("Names that must not be added", contract.Reserved)
	objections("What any new column would do", contract.Additions)
	return rows
}

func usersOf(term analysis.Term) string {
	if len(term.Users) == 1 {
		return term.Users[0].Name + ": " + term.Users[0].How
	}
	var names []string
	for _, user := range term.Users {
		names = append(names, user.Name)
	}
	return either(len(names) > 0, viewmodel.Count(len(names), "pipeline")+": "+strings.Join(names, ", "), "")
}

func (w *Window) objectionRow(key string, objection analysis.Objection) widgets.Row {
	row := w.placeRow(key, objection.Message, objection.At)
	row.Build = func() widgets.Object {
		return widgets.Pad(margin, 5, widgets.TopLine(7, only(objection.Column != "", widgets.Sized(150, 0, columnName(objection.Column))),
			widgets.Grow(widgets.Note(viewmodel.Sentence(objection.Message)).Wrapped()), widgets.Note(viewmodel.Where(objection.At)).In(theme.Accent).Rigid()))
	}
	return row
}
