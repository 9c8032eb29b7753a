//go:build !nogui

package ui

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

const (
	// margin is the room between a panel's edge and its text.
	margin = 14
	// indent lines a row up with the title of its group.
	indent    = margin + 24
	rowHeight = 26
)

func gap(height float32) widgets.Row {
	return widgets.Row{Height: height, Build: func() widgets.Object { return widgets.Stack() }}
}

// heading is the small title over a group of rows.
func heading(title string) widgets.Row {
	return widgets.Row{Height: 34, Build: func() widgets.Object { return widgets.Inset(14, margin, 4, margin, caption(title)) }}
}

func caption(title string) *widgets.Label {
	return widgets.Note(strings.ToUpper(title)).Sized(theme.Tiny).Bold()
}

// block is a row of things one under another, at whatever height they need.
func block(objects ...widgets.Object) widgets.Row {
	return widgets.Static(widgets.Pad(margin, 4, widgets.Column(4, objects...)))
}

// across is the content of a row of one line.
func across(objects ...widgets.Object) widgets.Object {
	return widgets.Pad(margin, 0, widgets.Line(7, objects...))
}

// emptyState says why a panel has nothing to show, and what to do about it.
func emptyState(glyph theme.Glyph, color theme.Color, title, text string, actions ...widgets.Object) widgets.Object {
	parts := []widgets.Object{
		widgets.BigIcon(glyph, color, 32), widgets.Text(title).Sized(theme.Large).Bold().Centred(), widgets.Text(text).In(theme.Muted).Centred(),
		widgets.Sized(0, 2),
	}
	for _, action := range actions {
		if action != nil {
			parts = append(parts, widgets.Anchor(0.5, 0, action))
		}
	}
	return widgets.Inset(56, 28, 20, 28, widgets.Column(8, parts...))
}

// callout is a short message on a tinted card.
func callout(glyph theme.Glyph, color, tint theme.Color, content ...widgets.Object) widgets.Object {
	return widgets.Surface{Fill: tint, Radius: 6}.Under(widgets.Pad(10, 8,
		widgets.TopLine(8, widgets.Icon(glyph, color), widgets.Grow(widgets.Column(6, content...)))))
}

func note(text string) widgets.Object {
	return callout(theme.Info, theme.Muted, theme.GreyTint, widgets.Note(viewmodel.Sentence(text)).Wrapped())
}

func mark(status lineage.Status) widgets.Object {
	return widgets.Icon(theme.Of(status).Mark, theme.Of(status).Color)
}

func verdictTag(d *viewmodel.Digest, status lineage.Status) widgets.Object {
	return widgets.Tag(d.Word(status), theme.Of(status).Color, theme.Of(status).Tint)
}

func chevron(open bool) widgets.Object {
	return widgets.Icon(either(open, theme.Expanded, theme.Collapsed), theme.Muted)
}

func columnName(name string) *widgets.Label { return widgets.Mono(viewmodel.Visible(name)).Ends() }

func typeName(t schema.Type) *widgets.Label { return widgets.Note(either(t.Known(), t.String(), "")) }

// thingRow is a row that stands for a part of the graph: it can be selected,
// opened in the editor, and asked what-if.
func (w *Window) thingRow(state session.State, ref scene.Ref, build func() widgets.Object) widgets.Row {
	return widgets.Row{
		Key: keyOf(ref), Height: rowHeight, Build: build, Selected: state.Selection.Ref == ref,
		Select: func() { w.session.Reveal(ref) },
		Open:   func() { w.editThing(ref) },
		Menu:   func(at fyne.Position) { w.thingMenu(ref, at) },
	}
}

// linkRow is a row that leads to a part of the graph, on a click or on Enter.
func (w *Window) linkRow(ref scene.Ref, build func() widgets.Object) widgets.Row {
	return widgets.Row{
		Key: keyOf(ref), Height: rowHeight, Build: build,
		Open: when(!ref.IsZero(), func() { w.session.Inspect(ref) }),
		Menu: func(at fyne.Position) { w.thingMenu(ref, at) },
	}
}

// foldRow opens and closes the rows after it.
func (w *Window) foldRow(key string, open bool, build func() widgets.Object) widgets.Row {
	return widgets.Row{Key: key, Height: rowHeight, Build: build, Open: func() { w.session.Fold(key, !open) }}
}

func keyOf(ref scene.Ref) string { return string(ref.Kind) + "\x00" + ref.ID + "\x00" + ref.Column }

func pipelineRef(pipeline *lineage.Pipeline) scene.Ref {
	return scene.Ref{Kind: scene.Pipeline, ID: pipeline.ID}
}

func sourceRef(id, column string) scene.Ref {
	return scene.Ref{Kind: scene.Source, ID: id, Column: column}
}

func countBadge(n int, color, tint theme.Color) widgets.Object {
	return only(n > 0, widgets.Tag(strconv.Itoa(n), color, tint))
}

// inspecting is a thingRow that also brings up the details.
func (w *Window) inspecting(state session.State, ref scene.Ref, build func() widgets.Object) widgets.Row {
	row := w.thingRow(state, ref, build)
	row.Select = func() { w.session.Inspect(ref) }
	return row
}

// remarkRows lists what qualifies the result, folded away at first.
func (w *Window) remarkRows(state session.State, key, title string, remarks []lineage.Problem) []widgets.Row {
	if len(remarks) == 0 {
		return nil
	}
	open := state.View.Folds.Open(key, false)
	rows := []widgets.Row{w.foldRow(key, open, func() widgets.Object {
		return across(widgets.Icon(theme.Info, theme.Muted), widgets.Text(title), widgets.Grow(widgets.Note(fmt.Sprint(len(remarks)))), chevron(open))
	})}
	for i, remark := range either(open, remarks, nil) {
		rows = append(rows, w.placeRow(fmt.Sprint(key, i), remark.Message, remark.At))
	}
	return rows
}

func (w *Window) placeRow(key, message string, at span.Span) widgets.Row {
	return widgets.Row{Key: key, Select: func() { w.session.ShowCode(at) }, Open: func() { w.edit(at) }, Build: func() widgets.Object {
		return widgets.Inset(4, margin, 4, indent, widgets.Column(2, widgets.Text(viewmodel.Sentence(message)).Wrapped(),
			only(!at.IsZero(), widgets.Note(viewmodel.Where(at)).In(theme.Accent).Ends())))
	}}
}

func quietTag(wanted bool, text string) widgets.Object {
	return only(wanted, widgets.Tag(text, theme.Muted, theme.GreyTint))
}
