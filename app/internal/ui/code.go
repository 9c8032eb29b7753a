//go:build !nogui

package ui

import (
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"faultline/analysis/lineage"
	"faultline/analysis/span"
	"faultline/app/internal/listing"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
)

const (
	codeLine = 19
	gutter   = 58
)

var (
	monospace   = fyne.TextStyle{Monospace: true}
	tokenColors = map[listing.Class]theme.Color{
		listing.Plain: theme.Ink, listing.Keyword: theme.Keyword, listing.String: theme.Literal,
		listing.Number: theme.Number, listing.Comment: theme.Muted,
	}
)

// codePane shows the source of the selection, with its literal marked.
type codePane struct {
	*Window
	root, header *fyne.Container
	list         *widgets.List
	drawn        memo[*session.Code]
}

func newCodePane(w *Window) *codePane {
	c := &codePane{Window: w, header: widgets.Stack(), list: widgets.NewList()}
	c.root = widgets.Column(0, panelSurface.Under(c.header), widgets.Rule(), widgets.Grow(c.list))
	return c
}

func (c *codePane) draw(state session.State) {
	code := state.Code
	if !c.drawn.changed(code) || code == nil {
		return
	}
	place := fmt.Sprintf("line %d", code.At.Line)
	if code.At.InCell {
		place = fmt.Sprintf("cell %d, %s", code.At.Cell, place)
	}
	hide := func() { c.session.ShowCode(span.Span{}) }
	widgets.Fill(c.header, widgets.Inset(1, 6, 1, margin, widgets.Line(7,
		widgets.BigIcon(theme.File, theme.Muted, 14), widgets.Text(code.At.File).Tail(), only(code.At.Line > 0, widgets.Note(place).Rigid()), widgets.Grow(),
		widgets.Quiet.Button(theme.External, "Open in Editor", func() { c.edit(code.At) }),
		widgets.Quiet.IconButton(theme.Close, "Hide Source", hide))))
	widgets.Arrange(c.root)

	accent := theme.Verdict{Color: theme.Accent, Tint: theme.AccentTint}
	if finding := state.Digest.Finding(state.Selection.Finding); finding != nil && finding.At == code.At && finding.Status != lineage.Unknown {
		accent = theme.Of(finding.Status)
	}
	c.list.Wide = gutter + float32(code.Widest+2)*fyne.MeasureText("m", theme.Code, monospace).Width
	c.list.SetRows(codeRows(code, accent))
	c.list.Reveal(code.At.Line - 1)
	c.list.RevealAcross(endOfMark(code))
}

// endOfMark is how far from the left the marked text ends, or zero.
func endOfMark(code *session.Code) (end float32) {
	if code.At.Line < 1 || code.At.Line > len(code.Lines) {
		return 0
	}
	x := float32(gutter)
	for _, token := range code.Lines[code.At.Line-1].Shown(code.At.Line, code.At) {
		if x += fyne.MeasureText(token.Text, theme.Code, monospace).Width; token.Marked {
			end = x
		}
	}
	return end
}

func codeRows(code *session.Code, accent theme.Verdict) []widgets.Row {
	if code.Failure != "" {
		return []widgets.Row{gap(8), block(note(code.Failure))}
	}
	rows := make([]widgets.Row, len(code.Lines))
	for i, line := range code.Lines {
		rows[i] = widgets.Row{Height: codeLine, Build: func() widgets.Object {
			return sourceLine(i+1, line.Shown(i+1, code.At), either(i+1 == code.At.Line, accent, theme.Verdict{}))
		}}
	}
	return rows
}

// sourceLine draws a numbered line. The accent is zero except on the line in question.
func sourceLine(number int, line listing.Line, accent theme.Verdict) widgets.Object {
	return widgets.Draw(fyne.Size{}, func(size fyne.Size) []widgets.Object {
		digits := codeText(strconv.Itoa(number), either(accent.Color == theme.None, theme.Faint, accent.Color))
		digits.Move(fyne.NewPos(gutter-16-digits.Size().Width, 0))
		objects := []widgets.Object{widgets.Surface{Fill: accent.Tint}.Rectangle(size), digits}
		x := float32(gutter)
		for _, token := range line {
			text := codeText(token.Text, either(token.Marked, theme.OnAccent, tokenColors[token.Class]))
			text.Move(fyne.NewPos(x, 0))
			if token.Marked {
				box := widgets.Surface{Fill: accent.Color, Radius: 2}.Rectangle(text.Size().AddWidthHeight(1, -2))
				box.Move(fyne.NewPos(x-0.5, 1))
				objects = append(objects, box)
			}
			objects, x = append(objects, text), x+text.Size().Width
		}
		return objects
	})
}

func codeText(content string, color theme.Color) widgets.Object {
	text := &canvas.Text{Text: content, Color: theme.Value(color), TextSize: theme.Code, TextStyle: monospace}
	text.Resize(fyne.NewSize(text.MinSize().Width, codeLine))
	return text
}
