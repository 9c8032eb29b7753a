//go:build !nogui

package widgets

import (
	"math"
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"faultline/app/internal/theme"
)

// longestText bounds the characters that are measured and drawn: a pasted line
// or a generated query can have millions.
const longestText = 2000

// Label is text in one style, with no padding. It ends in an ellipsis when it
// does not fit, unless it wraps.
type Label struct {
	widget.BaseWidget
	Text string

	color                 theme.Color
	size                  float32
	style                 fyne.TextStyle
	wraps, rigid, centred bool
	// tail is the share of a cut text that is taken from its end.
	tail float32

	measured float32
	// lines are the text as last broken, at the width linesAt.
	lines   []string
	linesAt float32
}

// Text returns a label in the body style.
func Text(text string) *Label {
	l := &Label{Text: oneLine(text), color: theme.Ink, size: theme.Body}
	l.ExtendBaseWidget(l)
	return l
}

// Note returns a small, muted label.
func Note(text string) *Label { return Text(text).Sized(theme.Small).In(theme.Muted) }

// Mono returns a label for code and for the names of columns.
func Mono(text string) *Label {
	l := Text(text).Sized(theme.Code)
	l.style.Monospace = true
	return l
}

// In sets the colour.
func (l *Label) In(color theme.Color) *Label { l.color = color; return l }

// Sized sets the size of the letters.
func (l *Label) Sized(size float32) *Label { l.size = size; return l }

// Bold makes the label bold.
func (l *Label) Bold() *Label { l.style.Bold = true; return l }

// Wrapped lets the label take as many lines as it needs.
func (l *Label) Wrapped() *Label { l.wraps = true; return l }

// Centred wraps the label and centres each line.
func (l *Label) Centred() *Label { l.centred = true; return l.Wrapped() }

// Tail cuts the start and not the end, which suits a path.
func (l *Label) Tail() *Label { l.tail = 1; return l }

// Ends cuts the middle, which suits names that differ only in their last letters.
func (l *Label) Ends() *Label { l.tail = 0.6; return l }

// Rigid keeps the label from being cut at all.
func (l *Label) Rigid() *Label { l.rigid = true; return l }

func oneLine(text string) string {
	if len(text) > longestText {
		text = strings.ToValidUTF8(text[:longestText], "") + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func (l *Label) width(text string) float32 {
	return float32(math.Ceil(float64(fyne.MeasureText(text, l.size, l.style).Width)))
}

func (l *Label) lineHeight() float32 { return round(l.size * 1.42) }

func (l *Label) naturalWidth() float32 {
	if l.measured == 0 {
		l.measured = l.width(l.Text)
	}
	return l.measured
}

func (l *Label) heightAt(width float32) float32 {
	if !l.wraps {
		return l.lineHeight()
	}
	return l.lineHeight() * float32(len(l.broken(width)))
}

func (l *Label) broken(width float32) []string {
	if l.lines != nil && l.linesAt == width {
		return l.lines
	}
	l.linesAt = width
	switch {
	case width <= 0 || l.naturalWidth() <= width+0.5:
		l.lines = []string{l.Text}
	case l.wraps:
		l.lines = l.wrap(width)
	default:
		l.lines = []string{l.cut(width)}
	}
	return l.lines
}

func (l *Label) cut(width float32) string {
	runes := []rune(l.Text)
	keep := func(n int) string {
		end := int(float32(n) * l.tail)
		return strings.TrimRight(string(runes[:n-end]), " ") + "…" + string(runes[len(runes)-end:])
	}
	return keep(l.fitting(len(runes), width, keep))
}

// fitting returns the largest n, up to limit, for which text(n) fits.
func (l *Label) fitting(limit int, width float32, text func(n int) string) int {
	limit = min(limit, int(width/2)) // no letter is narrower
	return sort.Search(limit, func(n int) bool { return l.width(text(n+1)) > width })
}

func (l *Label) wrap(width float32) []string {
	var lines []string
	for rest := []rune(l.Text); len(rest) > 0; {
		end := max(l.fitting(len(rest), width, func(n int) string { return string(rest[:n]) }), 1)
		if end < len(rest) {
			end = breakBefore(rest, end)
		}
		lines = append(lines, string(rest[:end]))
		rest = []rune(strings.TrimLeft(string(rest[end:]), " "))
	}
	return lines
}

// breakBefore finds the last space up to end or, in a long name, the last joint.
func breakBefore(text []rune, end int) int {
	for i := end; i > 0; i-- {
		if text[i] == ' ' {
			return i
		}
	}
	for i := end; i > end/2; i-- {
		if strings.ContainsRune("/._,", text[i-1]) {
			return i
		}
	}
	return end
}

// CreateRenderer implements fyne.Widget.
func (l *Label) CreateRenderer() fyne.WidgetRenderer {
	return &renderer{widget: l, minSize: l.minSize, draw: l.draw}
}

func (l *Label) minSize() fyne.Size {
	width := l.naturalWidth()
	if !l.rigid {
		width = min(width, 2*l.size)
	}
	return fyne.NewSize(width, l.lineHeight())
}

func (l *Label) draw(size fyne.Size) []Object {
	var objects []Object
	lines := l.broken(size.Width)
	top := max(size.Height-l.lineHeight()*float32(len(lines)), 0) / 2
	for i, line := range lines {
		text := &canvas.Text{Text: line, Color: theme.Value(l.color), TextSize: l.size, TextStyle: l.style}
		var x float32
		if l.centred {
			x = (size.Width - l.width(line)) / 2
		}
		place(text, x, top+float32(i)*l.lineHeight(), l.width(line), l.lineHeight())
		objects = append(objects, text)
	}
	return objects
}
