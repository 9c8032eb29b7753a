//go:build !nogui

package ui

import (
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

func (w *Window) fixAll() { w.session.PlanFix(analysis.FixOptions{}) }

// fixButton is nil for a finding that no change caused.
func (w *Window) fixButton(finding *lineage.Finding) kit.Object {
	return only(digest.Fixable(*finding), kit.Primary.Button(look.Wand, "Fix…", func() {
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
	list := kit.NewList()
	list.SetRows(previewRows(preview))
	title, about := "Review the fix", "These edits were checked in memory, and nothing gets worse. Everything else in the files stays as it is."
	first := kit.Primary.Button(look.Check, either(len(preview.Guesses) > 0, "Confirm and Apply", "Apply"), f.session.ApplyFix)
	buttons := []kit.Object{f.otherWay(preview), f.cancelButton(), first}
	if len(preview.Lines) == 0 {
		title, about, first = "There is no safe fix", "No edit mends this without making something else worse.", kit.Plain.Button("", "Close", f.dismissModal)
		buttons = []kit.Object{f.otherWay(preview), first}
	}
	height := min(340+float32(len(preview.Lines))*codeLine, 640)
	f.openModal(820, height, sheet(title, about, well(list), buttons...), first, f.session.DiscardFix)
}

// otherWay offers the choice between changing a renamed column's literals and renaming it back.
func (f *fixSheet) otherWay(preview *session.Preview) kit.Object {
	options := preview.Options
	renames := slices.ContainsFunc(preview.Fixes, func(fix analysis.Fix) bool { return fix.Change.Kind == schema.Rename })
	label := either(options.AtRead, "Change each mention instead", "Rename once at the read instead")
	button := kit.Quiet.Button("", label, func() {
		options.AtRead = !options.AtRead
		f.session.PlanFix(options)
	})
	return only(renames || options.AtRead, button)
}

func previewRows(preview *session.Preview) []kit.Row {
	var rows []kit.Row
	line := func(glyph look.Glyph, color look.Color, text string) {
		rows = append(rows, block(kit.TopLine(8, kit.Inset(1, 0, 0, 0, kit.Icon(glyph, color)), kit.Grow(kit.Text(digest.Sentence(text)).Wrapped()))))
	}
	for _, fix := range preview.Fixes {
		line(look.Check, look.Green, fix.Summary)
		if fix.Warning != "" {
			line(look.MarkChanged, look.Amber, fix.Warning)
		}
	}
	if len(preview.Guesses) > 0 {
		line(look.MarkChanged, look.Amber, "Applying confirms a guess: "+strings.Join(preview.Guesses, "; ")+".")
	}
	for _, left := range preview.Unfixed {
		line(look.Block, look.Muted, "Not fixed at "+digest.Where(left.Finding.At)+": "+left.Reason)
	}
	for i, text := range preview.Lines {
		next := preview.Lines[min(i+1, len(preview.Lines)-1)]
		switch {
		case strings.HasPrefix(text, "--- ") && strings.HasPrefix(next, "+++ "):
		case strings.HasPrefix(text, "+++ ") && i > 0 && strings.HasPrefix(preview.Lines[i-1], "--- "):
			name := strings.TrimPrefix(strings.TrimSpace(text[4:]), "b/")
			rows = append(rows, gap(8), block(kit.Rule(), kit.Sized(0, 2), kit.Line(7, kit.BigIcon(look.File, look.Muted, 14), kit.Text(name).Bold().Tail())))
		default:
			rows = append(rows, kit.Row{Height: either[float32](strings.ContainsAny(text[:1], "+-"), 0, codeLine), Build: func() kit.Object { return diffLine(preview.Lines, i) }})
		}
	}
	return rows
}

func diffLine(lines []string, i int) kit.Object {
	text := lines[i]
	sign, body := kit.Mono(text[:1]).Rigid(), kit.Object(diffText(text[1:]).In(look.Muted))
	var surface kit.Surface
	switch text[0] {
	case '+':
		surface.Fill, sign, body = look.GreenTint, sign.In(look.Green), changedLine(lines, i, look.Green)
	case '-':
		surface.Fill, sign, body = look.RedTint, sign.In(look.Red), changedLine(lines, i, look.Red)
	case '@':
		sign, body = kit.Mono(" "), diffText(text).In(look.Faint)
	}
	return surface.Under(kit.Pad(margin, 1, kit.TopLine(8, sign, kit.Grow(body))))
}

func diffText(text string) *kit.Label {
	return kit.Mono(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\t", "    "))
}

// changedLine marks the edited words. A long line wraps instead, so that no part of an edit is out of sight.
func changedLine(lines []string, i int, color look.Color) kit.Object {
	const fits = 96 // letters
	before, edited, after := digest.Edited(lines, i)
	if whole := diffText(lines[i][1:]); edited == "" || len(whole.Text) > fits {
		return whole.Wrapped()
	}
	return kit.Line(0, diffText(before), kit.Surface{Fill: color, Radius: 2}.Under(diffText(edited).In(look.OnAccent)), diffText(after))
}
