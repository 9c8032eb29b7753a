//go:build !nogui

package ui

import (
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"faultline/analysis/lineage"
	"faultline/analysis/span"
	"faultline/app/internal/kit"
	"faultline/app/internal/listing"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
)

const (
	codeLine = 19
	gutter   = 58
)

var (
	monospace   = fyne.TextStyle{Monospace: true}
	tokenColors = map[listing.Class]look.Color{
		listing.Plain: look.Ink, listing.Keyword: look.Keyword, listing.String: look.Literal,
		listing.Number: look.Number, listing.Comment: look.Muted,
	}
)

// codePane shows the source of the selection, with its literal marked.
type codePane struct {
	*Window
	root, header *fyne.Container
	list         *kit.List
	drawn        memo[*session.Code]
}

func newCodePane(w *Window) *codePane {
	c := &codePane{Window: w, header: kit.Stack(), list: kit.NewList()}
	c.root = kit.Column(0, panelSurface.Under(c.header), kit.Rule(), kit.Grow(c.list))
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
	kit.Fill(c.header, kit.Inset(1, 6, 1, margin, kit.Line(7,
		kit.BigIcon(look.File, look.Muted, 14), kit.Text(code.At.File).Tail(), only(code.At.Line > 0, kit.Note(place).Rigid()), kit.Grow(),
		kit.Quiet.Button(look.External, "Open in Editor", func() { c.edit(code.At) }),
		kit.Quiet.IconButton(look.Close, "Hide Source", hide))))
	kit.Arrange(c.root)

	accent := look.Verdict{Color: look.Accent, Tint: look.AccentTint}
	if finding := state.Digest.Finding(state.Selection.Finding); finding != nil && finding.At == code.At && finding.Status != lineage.Unknown {
		accent = look.Of(finding.Status)
	}
	c.list.Wide = gutter + float32(code.Widest+2)*fyne.MeasureText("m", look.Code, monospace).Width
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
		if x += fyne.MeasureText(token.Text, look.Code, monospace).Width; token.Marked {
			end = x
		}
	}
	return end
}

func codeRows(code *session.Code, accent look.Verdict) []kit.Row {
	if code.Failure != "" {
		return []kit.Row{gap(8), block(note(code.Failure))}
	}
	rows := make([]kit.Row, len(code.Lines))
	for i, line := range code.Lines {
		rows[i] = kit.Row{Height: codeLine, Build: func() kit.Object {
			return sourceLine(i+1, line.Shown(i+1, code.At), either(i+1 == code.At.Line, accent, look.Verdict{}))
		}}
	}
	return rows
}

// sourceLine draws a numbered line. The accent is zero except on the line in question.
func sourceLine(number int, line listing.Line, accent look.Verdict) kit.Object {
	return kit.Draw(fyne.Size{}, func(size fyne.Size) []kit.Object {
		digits := codeText(strconv.Itoa(number), either(accent.Color == look.None, look.Faint, accent.Color))
		digits.Move(fyne.NewPos(gutter-16-digits.Size().Width, 0))
		objects := []kit.Object{kit.Surface{Fill: accent.Tint}.Rectangle(size), digits}
		x := float32(gutter)
		for _, token := range line {
			text := codeText(token.Text, either(token.Marked, look.OnAccent, tokenColors[token.Class]))
			text.Move(fyne.NewPos(x, 0))
			if token.Marked {
				box := kit.Surface{Fill: accent.Color, Radius: 2}.Rectangle(text.Size().AddWidthHeight(1, -2))
				box.Move(fyne.NewPos(x-0.5, 1))
				objects = append(objects, box)
			}
			objects, x = append(objects, text), x+text.Size().Width
		}
		return objects
	})
}

func codeText(content string, color look.Color) kit.Object {
	text := &canvas.Text{Text: content, Color: look.Value(color), TextSize: look.Code, TextStyle: monospace}
	text.Resize(fyne.NewSize(text.MinSize().Width, codeLine))
	return text
}
