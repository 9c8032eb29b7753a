//go:build !nogui

package ui

import (
	"fmt"
	"strconv"
	"strings"

	"faultline/analysis"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

var standings = map[analysis.Standing]struct {
	words       string
	color, tint look.Color
}{
	analysis.Needed: {"needed", look.Accent, look.AccentTint},
	analysis.Passed: {"passed on", look.Amber, look.AmberTint},
	analysis.Unsure: {"may be used", look.Muted, look.GreyTint},
	analysis.Safe:   {"safe to remove", look.Green, look.GreenTint},
}

func contractRows(w *Window, state session.State) []kit.Row {
	contracts := state.Contracts
	switch {
	case contracts == nil || contracts.For != state.Digest:
		return []kit.Row{kit.Static(emptyState(look.Flask, look.Faint, "Working out the contract…", "Each column that looks unused is removed in a trial."))}
	case contracts.Failure != "":
		return []kit.Row{gap(8), block(note(contracts.Failure))}
	case len(contracts.All) == 0:
		return []kit.Row{kit.Static(emptyState(look.Table, look.Faint, "No sources", "The project reads no file or table."))}
	}
	rows := []kit.Row{gap(6), block(kit.Text("What this project relies on in each source: the note to send to its owner.").In(look.Muted).Wrapped())}
	if contracts.Baseline {
		rows = append(rows, block(note("The change that you are trying breaks this contract, so it is shown under the baseline.")))
	}
	for i, contract := range contracts.All {
		key := "contract/" + contract.Source
		open := state.View.Folds.Open(key, i == 0 || len(contracts.All) <= 4)
		rows = append(rows, gap(6), w.foldRow(key, open, func() kit.Object {
			return across(chevron(open), kit.Grow(kit.Text(contract.Source).Bold().Tail()), kit.Note(tallyTerms(contract)))
		}))
		if open {
			rows = append(rows, w.termRows(state, contract)...)
		}
	}
	return rows
}

func (w *Window) contractTools(session.State) kit.Object {
	return kit.Quiet.Button(look.Copy, "Copy as Markdown", func() { w.session.CopyContracts(w.app.Clipboard().SetContent) })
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

func termLine(name, kind, position, standing, users kit.Object) kit.Object {
	return across(kit.Sized(150, 0, name), kit.Sized(70, 0, kind), kit.Sized(58, 0, position), kit.Sized(104, 0, standing), kit.Grow(users))
}

func (w *Window) termRows(state session.State, contract analysis.Contract) []kit.Row {
	var rows []kit.Row
	if contract.Open {
		rows = append(rows, block(note("No schema is known for this source, so only the columns that the code names are listed.")))
	}
	rows = append(rows, kit.Row{Height: rowHeight, Build: func() kit.Object {
		return termLine(caption("Column"), caption("Type"), caption("Position"), caption("Standing"), caption("Relied on by"))
	}})
	for _, term := range contract.Columns {
		rows = append(rows, w.inspecting(state, sourceRef(contract.Source, term.Name), func() kit.Object {
			standing := standings[term.Standing]
			return termLine(columnName(term.Name), typeName(term.Type), kit.Note(either(term.Position > 0, strconv.Itoa(term.Position), "any")),
				kit.Anchor(0, 0.5, kit.Tag(standing.words, standing.color, standing.tint)), kit.Note(usersOf(term)))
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
	return either(len(names) > 0, digest.Count(len(names), "pipeline")+": "+strings.Join(names, ", "), "")
}

func (w *Window) objectionRow(key string, objection analysis.Objection) kit.Row {
	row := w.placeRow(key, objection.Message, objection.At)
	row.Build = func() kit.Object {
		return kit.Pad(margin, 5, kit.TopLine(7, only(objection.Column != "", kit.Sized(150, 0, columnName(objection.Column))),
			kit.Grow(kit.Note(digest.Sentence(objection.Message)).Wrapped()), kit.Note(digest.Where(objection.At)).In(look.Accent).Rigid()))
	}
	return row
}
