//go:build !nogui

package theme

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

// Glyph is an icon: SVG shapes on a 16 by 16 grid, stroked in one colour. In
// it, INK stands for that colour, and PAPER and YELLOW for the theme's.
type Glyph string

const ring = `<circle cx="8" cy="8" r="6.2"/>`

const disc = `<circle cx="8" cy="8" r="7" fill="INK" stroke="none"/>`

// The marks of the verdicts, as the graph draws them.
const (
	MarkPlain   Glyph = disc + `<path stroke="PAPER" d="M6.9 5.4L9.6 8l-2.7 2.6"/>`
	MarkOK      Glyph = disc + `<path stroke="PAPER" d="M5 8.2l2.1 2.1 3.9-4.4"/>`
	MarkBroken  Glyph = disc + `<path stroke="PAPER" d="M5.5 5.5l5 5M10.5 5.5l-5 5"/>`
	MarkChanged Glyph = `<circle cx="8" cy="8" r="7" fill="YELLOW" stroke="none"/><path stroke="#2b1d00" d="M8 4.4v4.2M8 11.4v.2"/>`
	MarkUnknown Glyph = disc + `<path stroke="PAPER" d="M6 6.2c.1-2.5 4-2.5 4 0c0 1.5-2 1.3-2 2.8M8 11.5v.2"/>`
)

// The icons.
const (
	Arrow     Glyph = `<path d="M3 8h10M9.5 4.5L13 8l-3.5 3.5"/>`
	Block     Glyph = ring + `<path d="M3.7 3.7l8.6 8.6"/>`
	Check     Glyph = `<path d="M3.5 8.5l3 3 6-7"/>`
	Close     Glyph = `<path d="M4.5 4.5l7 7M11.5 4.5l-7 7"/>`
	Collapsed Glyph = `<path d="M6.5 4.5L10 8l-3.5 3.5"/>`
	Column    Glyph = `<path d="M5 2.5h6v11H5zM5 6h6"/>`
	Copy      Glyph = `<path d="M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3"/>`
	Drop      Glyph = `<path d="M8 2.5v7.5M5 7l3 3 3-3M2.5 10.5v3h11v-3"/>`
	Expanded  Glyph = `<path d="M4.5 6.5L8 10l3.5-3.5"/>`
	Export    Glyph = `<path d="M8 10V2.5M5 5.5l3-3 3 3M2.5 10.5v3h11v-3"/>`
	External  Glyph = `<path d="M7 3.5H2.5v10h10V9M9.5 2.5h4v4M13.5 2.5l-6 6"/>`
	Branch    Glyph = `<path d="M4.5 5.2v5.6M11.5 7.2c0 2.4-7 1.2-7 3.6"/><circle cx="4.5" cy="3.6" r="1.6"/><circle cx="4.5" cy="12.4" r="1.6"/><circle cx="11.5" cy="5.6" r="1.6"/>`
	File      Glyph = `<path d="M3.5 2h5.5l3.5 3.5V14h-9zM9 2v3.5h3.5"/>`
	Fit       Glyph = `<path d="M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10"/>`
	Flask     Glyph = `<path d="M5.5 2h5M6.5 2v4.5L2.8 13.5h10.4L9.5 6.5V2M4.8 10h6.4"/>`
	Folder    Glyph = `<path d="M1.8 3.2h4.4l1.5 1.8h6.5v8H1.8z"/>`
	Info      Glyph = ring + `<path d="M8 7.5V11M8 5.1v.1"/>`
	Minus     Glyph = `<path d="M3.5 8h9"/>`
	Paste     Glyph = `<path d="M5.5 3.5H3V14h10V3.5h-2.5M5.5 2h5v3h-5z"/>`
	Pipeline  Glyph = `<path d="M1.8 5.5h4.5v5H1.8zM9.7 5.5h4.5v5H9.7zM6.3 8h3.4"/>`
	Plus      Glyph = `<path d="M3.5 8h9M8 3.5v9"/>`
	Redo      Glyph = `<path d="M10.5 3l3 3-3 3M13.5 6H6c-4.6 0-4.6 7 0 7h3"/>`
	Rising    Glyph = `<path d="M4.5 9.5L8 6l3.5 3.5"/>`
	Search    Glyph = `<circle cx="7" cy="7" r="4.5"/><path d="M10.5 10.5l3.2 3.2"/>`
	Step      Glyph = `<rect x="2.5" y="4.5" width="11" height="7" rx="2" ry="2"/>`
	Table     Glyph = `<path d="M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13"/>`
	Undo      Glyph = `<path d="M5.5 3l-3 3 3 3M2.5 6H10c4.6 0 4.6 7 0 7H7"/>`
	Wand      Glyph = `<path d="M2.5 13.5l7-7M11.5 2v2M14 4.5h-2M13.5 8.5l-1-1M7.5 2.5l1 1"/>`
)

// Painter returns a function that draws the glyph at any size in pixels, in one
// of the current theme's colours. Fyne would draw the SVG too, but with strokes
// that stay as thin on a dense screen as on a coarse one.
func (g Glyph) Painter(name Color) func(width, height int) image.Image {
	const grid, stroke = 16, 1.4
	colours := strings.NewReplacer("INK", hex(name), "PAPER", hex(Paper), "YELLOW", hex(Yellow))
	return func(width, height int) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, width, height))
		side := float64(min(width, height))
		svg := fmt.Sprintf(`<svg viewBox="0 0 %[1]d %[1]d"><g fill="none" stroke="INK" stroke-width="%.2f" `+
			`stroke-linecap="round" stroke-linejoin="round">%s</g></svg>`, grid, stroke*side/grid, g)
		if icon, err := oksvg.ReadIconStream(strings.NewReader(colours.Replace(svg))); err == nil {
			icon.SetTarget(0, 0, side, side)
			icon.Draw(rasterx.NewDasher(width, height, rasterx.NewScannerGV(width, height, picture, picture.Rect)), 1)
		}
		return picture
	}
}

func hex(name Color) string {
	c, _ := color.NRGBAModel.Convert(Value(name)).(color.NRGBA)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}
