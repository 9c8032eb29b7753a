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
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
	"faultline/canvas/scene"
)

const (
	// margin is the room between a panel's edge and its text.
	margin = 14
	// indent lines a row up with the title of its group.
	indent    = margin + 24
	rowHeight = 26
)

func gap(height float32) kit.Row {
	return kit.Row{Height: height, Build: func() kit.Object { return kit.Stack() }}
}

// heading is the small title over a group of rows.
func heading(title string) kit.Row {
	return kit.Row{Height: 34, Build: func() kit.Object { return kit.Inset(14, margin, 4, margin, caption(title)) }}
}

func caption(title string) *kit.Label {
	return kit.Note(strings.ToUpper(title)).Sized(look.Tiny).Bold()
}

// block is a row of things one under another, at whatever height they need.
func block(objects ...kit.Object) kit.Row {
	return kit.Static(kit.Pad(margin, 4, kit.Column(4, objects...)))
}

// across is the content of a row of one line.
func across(objects ...kit.Object) kit.Object { return kit.Pad(margin, 0, kit.Line(7, objects...)) }

// emptyState says why a panel has nothing to show, and what to do about it.
func emptyState(glyph look.Glyph, color look.Color, title, text string, actions ...kit.Object) kit.Object {
	parts := []kit.Object{
		kit.BigIcon(glyph, color, 32), kit.Text(title).Sized(look.Large).Bold().Centred(), kit.Text(text).In(look.Muted).Centred(),
		kit.Sized(0, 2),
	}
	for _, action := range actions {
		if action != nil {
			parts = append(parts, kit.Anchor(0.5, 0, action))
		}
	}
	return kit.Inset(56, 28, 20, 28, kit.Column(8, parts...))
}

// callout is a short message on a tinted card.
func callout(glyph look.Glyph, color, tint look.Color, content ...kit.Object) kit.Object {
	return kit.Surface{Fill: tint, Radius: 6}.Under(kit.Pad(10, 8,
		kit.TopLine(8, kit.Icon(glyph, color), kit.Grow(kit.Column(6, content...)))))
}

func note(text string) kit.Object {
	return callout(look.Info, look.Muted, look.GreyTint, kit.Note(digest.Sentence(text)).Wrapped())
}

func mark(status lineage.Status) kit.Object {
	return kit.Icon(look.Of(status).Mark, look.Of(status).Color)
}

func verdictTag(d *digest.Digest, status lineage.Status) kit.Object {
	return kit.Tag(d.Word(status), look.Of(status).Color, look.Of(status).Tint)
}

func chevron(open bool) kit.Object {
	return kit.Icon(either(open, look.Expanded, look.Collapsed), look.Muted)
}

func columnName(name string) *kit.Label { return kit.Mono(digest.Visible(name)).Ends() }

func typeName(t schema.Type) *kit.Label { return kit.Note(either(t.Known(), t.String(), "")) }

// thingRow is a row that stands for a part of the graph: it can be selected,
// opened in the editor, and asked what-if.
func (w *Window) thingRow(state session.State, ref scene.Ref, build func() kit.Object) kit.Row {
	return kit.Row{
		Key: keyOf(ref), Height: rowHeight, Build: build, Selected: state.Selection.Ref == ref,
		Select: func() { w.session.Reveal(ref) },
		Open:   func() { w.editThing(ref) },
		Menu:   func(at fyne.Position) { w.thingMenu(ref, at) },
	}
}

// linkRow is a row that leads to a part of the graph, on a click or on Enter.
func (w *Window) linkRow(ref scene.Ref, build func() kit.Object) kit.Row {
	return kit.Row{
		Key: keyOf(ref), Height: rowHeight, Build: build,
		Open: when(!ref.IsZero(), func() { w.session.Inspect(ref) }),
		Menu: func(at fyne.Position) { w.thingMenu(ref, at) },
	}
}

// foldRow opens and closes the rows after it.
func (w *Window) foldRow(key string, open bool, build func() kit.Object) kit.Row {
	return kit.Row{Key: key, Height: rowHeight, Build: build, Open: func() { w.session.Fold(key, !open) }}
}

func keyOf(ref scene.Ref) string { return string(ref.Kind) + "\x00" + ref.ID + "\x00" + ref.Column }

func pipelineRef(pipeline *lineage.Pipeline) scene.Ref {
	return scene.Ref{Kind: scene.Pipeline, ID: pipeline.ID}
}

func sourceRef(id, column string) scene.Ref {
	return scene.Ref{Kind: scene.Source, ID: id, Column: column}
}

func countBadge(n int, color, tint look.Color) kit.Object {
	return only(n > 0, kit.Tag(strconv.Itoa(n), color, tint))
}

// inspecting is a thingRow that also brings up the details.
func (w *Window) inspecting(state session.State, ref scene.Ref, build func() kit.Object) kit.Row {
	row := w.thingRow(state, ref, build)
	row.Select = func() { w.session.Inspect(ref) }
	return row
}

// remarkRows lists what qualifies the result, folded away at first.
func (w *Window) remarkRows(state session.State, key, title string, remarks []lineage.Problem) []kit.Row {
	if len(remarks) == 0 {
		return nil
	}
	open := state.View.Folds.Open(key, false)
	rows := []kit.Row{w.foldRow(key, open, func() kit.Object {
		return across(kit.Icon(look.Info, look.Muted), kit.Text(title), kit.Grow(kit.Note(fmt.Sprint(len(remarks)))), chevron(open))
	})}
	for i, remark := range either(open, remarks, nil) {
		rows = append(rows, w.placeRow(fmt.Sprint(key, i), remark.Message, remark.At))
	}
	return rows
}

func (w *Window) placeRow(key, message string, at span.Span) kit.Row {
	return kit.Row{Key: key, Select: func() { w.session.ShowCode(at) }, Open: func() { w.edit(at) }, Build: func() kit.Object {
		return kit.Inset(4, margin, 4, indent, kit.Column(2, kit.Text(digest.Sentence(message)).Wrapped(),
			only(!at.IsZero(), kit.Note(digest.Where(at)).In(look.Accent).Ends())))
	}}
}

func quietTag(wanted bool, text string) kit.Object {
	return only(wanted, kit.Tag(text, look.Muted, look.GreyTint))
}
