//go:build !nogui

package ui

import (
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

func (w *Window) fixAll() { w.session.PlanFix(analysis.FixOptions{}) }

// fixButton is nil for a finding that no change caused.
func (w *Window) fixButton(finding *lineage.Finding) widgets.Object {
	return only(viewmodel.Fixable(*finding), widgets.Primary.Button(theme.Wand, "Fix…", func() {
		w.session.PlanFix(analysis.FixOptions{Source: finding.Source, Cause: finding.Cause})
	}))
}

// fixSheet previews a fix as a diff.
type fixSheet struct {
	*Window
	prompt[session.Preview]
}

func (f *fixSheet) draw(state session.State) { f.follow(f.Window, state.Preview, f.open) }

func (f *fixSheet) open(preview *session.Preview) {
	list := widgets.NewList()
	list.SetRows(previewRows(preview))
	title, about := "Review the fix", "These edits were checked in memory, and nothing gets worse. Everything else in the files stays as it is."
	first := widgets.Primary.Button(theme.Check, either(len(preview.Guesses) > 0, "Confirm and Apply", "Apply"), f.session.ApplyFix)
	buttons := []widgets.Object{f.otherWay(preview), f.cancelButton(), first}
	choices := f.dropChoices(preview)
	if len(preview.Lines) == 0 {
		title, about, first = "There is no safe fix", "No edit mends this without making something else worse.", widgets.Plain.Button("", "Close", f.dismissModal)
		buttons = []widgets.Object{f.otherWay(preview), first}
		if choices != nil {
			title, about = "Choose what becomes of the dropped column", "There is no one right repair. Each way is shown as a diff before anything is written."
		}
	}
	height := min(340+float32(len(preview.Lines))*codeLine, 640)
	f.openModal(820, height, sheet(title, about, widgets.Column(10, choices, widgets.Grow(well(list))), buttons...), first, f.session.DiscardFix)
}

// dropChoices offers the ways to live without a dropped column, if one is left unfixed or a way has been chosen.
func (f *fixSheet) dropChoices(preview *session.Preview) widgets.Object {
	now := preview.Options
	if !now.Remove && now.Fill == "" && !slices.ContainsFunc(preview.Unfixed, func(left analysis.Unfixed) bool {
		return left.Finding.Change != nil && left.Finding.Change.Kind == schema.Drop && left.Finding.Change.Column != ""
	}) {
		return nil
	}
	plan := func(remove bool, fill string) {
		next := now
		next.Remove, next.Fill = remove, fill
		f.session.PlanFix(next)
	}
	style := func(chosen bool) widgets.Style { return either(chosen, widgets.Chosen, widgets.Plain) }
	return widgets.Flow(6,
		style(now.Remove).Button("", "Remove It Where It Is Only Carried", func() { plan(true, "") }),
		style(now.Fill == "NULL").Button("", "Supply a Null at the Read", func() { plan(false, "NULL") }),
		style(now.Fill != "" && now.Fill != "NULL").Button("", "Supply a Default…", func() {
			f.ask("Supply a default at the read", "Every row gets this value.", "Preview", func(answers []string) { plan(false, answers[0]) },
				question{label: "An SQL value", example: "0, or 'unknown'"})
		}))
}

// otherWay offers the choice between changing a renamed column's literals and renaming it back.
func (f *fixSheet) otherWay(preview *session.Preview) widgets.Object {
	options := preview.Options
	renames := slices.ContainsFunc(preview.Fixes, func(fix analysis.Fix) bool { return fix.Change.Kind == schema.Rename })
	label := either(options.AtRead, "Change each mention instead", "Rename once at the read instead")
	button := widgets.Quiet.Button("", label, func() {
		options.AtRead = !options.AtRead
		f.session.PlanFix(options)
	})
	return only(renames || options.AtRead, button)
}

// previewRows show the diff, then what it does, and then what it leaves, by reason.
func previewRows(preview *session.Preview) []widgets.Row {
	rows := append(diffRows(preview), gap(8))
	line := func(glyph theme.Glyph, color theme.Color, text string) {
		rows = append(rows, block(widgets.TopLine(8, widgets.Inset(1, 0, 0, 0, widgets.Icon(glyph, color)), widgets.Grow(widgets.Text(viewmodel.Sentence(text)).Wrapped()))))
	}
	for _, fix := range preview.Fixes {
		line(theme.Check, theme.Green, fix.Summary)
		if fix.Warning != "" {
			line(theme.MarkChanged, theme.Amber, fix.Warning)
		}
	}
	if len(preview.Guesses) > 0 {
		line(theme.MarkChanged, theme.Amber, "Applying confirms a guess: "+strings.Join(preview.Guesses, "; ")+".")
	}
	for _, left := range viewmodel.LeftUnfixed(preview.Unfixed) {
		line(theme.Block, theme.Muted, left)
	}
	return rows
}

func diffRows(preview *session.Preview) []widgets.Row {
	var rows []widgets.Row
	for i, text := range preview.Lines {
		next := preview.Lines[min(i+1, len(preview.Lines)-1)]
		switch {
		case strings.HasPrefix(text, "--- ") && strings.HasPrefix(next, "+++ "):
		case strings.HasPrefix(text, "+++ ") && i > 0 && strings.HasPrefix(preview.Lines[i-1], "--- "):
			name := strings.TrimPrefix(strings.TrimSpace(text[4:]), "b/")
			rows = append(rows, gap(either[float32](len(rows) > 0, 8, 1)), block(only(len(rows) > 0, widgets.Rule()), widgets.Sized(0, 2), widgets.Line(7, widgets.BigIcon(theme.File, theme.Muted, 14), widgets.Text(name).Bold().Tail())))
		default:
			rows = append(rows, widgets.Row{Height: either[float32](strings.ContainsAny(text[:1], "+-"), 0, codeLine), Build: func() widgets.Object { return diffLine(preview.Lines, i) }})
		}
	}
	return rows
}

func diffLine(lines []string, i int) widgets.Object {
	text := lines[i]
	sign, body := widgets.Mono(text[:1]).Rigid(), widgets.Object(diffText(text[1:]).In(theme.Muted))
	var surface widgets.Surface
	switch text[0] {
	case '+':
		surface.Fill, sign, body = theme.GreenTint, sign.In(theme.Green), changedLine(lines, i, theme.Green)
	case '-':
		surface.Fill, sign, body = theme.RedTint, sign.In(theme.Red), changedLine(lines, i, theme.Red)
	case '@':
		sign, body = widgets.Mono(" "), diffText(text).In(theme.Faint)
	}
	return surface.Under(widgets.Pad(margin, 1, widgets.TopLine(8, sign, widgets.Grow(body))))
}

func diffText(text string) *widgets.Label {
	return widgets.Mono(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\t", "    "))
}

// changedLine marks the edited words. A long line wraps instead, so that no part of an edit is out of sight.
func changedLine(lines []string, i int, color theme.Color) widgets.Object {
	const fits = 96 // letters
	before, edited, after := viewmodel.Edited(lines, i)
	if whole := diffText(lines[i][1:]); edited == "" || len(whole.Text) > fits {
		return whole.Wrapped()
	}
	return widgets.Line(0, diffText(before), widgets.Surface{Fill: color, Radius: 2}.Under(diffText(edited).In(theme.OnAccent)), diffText(after))
}
