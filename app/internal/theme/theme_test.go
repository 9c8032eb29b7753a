//go:build !nogui

package theme

import (
	"image"
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"
)

func luminance(c color.Color) float64 {
	linear := func(v uint32) float64 {
		if x := float64(v) / 0xffff; x > 0.04045 {
			return math.Pow((x+0.055)/1.055, 2.4)
		}
		return float64(v) / 0xffff / 12.92
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

// WCAG asks for 4.5 to 1 between small text and its background.
func TestTextHasContrast(t *testing.T) {
	pairs := [][2]Color{{OnAccent, Accent}, {OnAccent, Red}, {OnAccent, Amber}, {Accent, AccentTint}, {Muted, AccentTint}}
	for _, verdict := range verdicts {
		pairs = append(pairs, [2]Color{verdict.Color, verdict.Tint})
	}
	for _, ink := range []Color{Ink, Muted, Accent, Red, Amber, Green, Keyword, Literal, Number} {
		pairs = append(pairs, [2]Color{ink, Paper}, [2]Color{ink, Panel}, [2]Color{ink, Card})
	}
	for _, theme := range []Theme{{Light: true}, {Dark: true}} {
		for _, pair := range pairs {
			a, b := luminance(theme.Color(pair[0], 0))+0.05, luminance(theme.Color(pair[1], 0))+0.05
			if ratio := max(a, b) / min(a, b); ratio < 4.5 {
				t.Errorf("%+v: %s on %s has %.1f", theme, pair[0], pair[1], ratio)
			}
		}
	}
}

func inked(picture image.Image) (pixels int) {
	bounds := picture.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			if _, _, _, alpha := picture.At(x, y).RGBA(); alpha > 0x4000 && luminance(picture.At(x, y)) < 0.7 {
				pixels++
			}
		}
	}
	return pixels
}

func TestUnderscoreIsDrawn(t *testing.T) {
	test.NewTempApp(t)
	text := &canvas.Text{Text: "____", Color: color.Black, TextSize: Code, TextStyle: fyne.TextStyle{Monospace: true}}
	if inked(software.Render(text, Theme{Light: true})) == 0 {
		t.Error("the underscores are clipped away")
	}
}

func TestStrokesGrowWithTheScreen(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Theme{Light: true})
	paint := Table.Painter(Ink)
	if coarse, dense := inked(paint(32, 32)), inked(paint(64, 64)); coarse == 0 || dense < 3*coarse {
		t.Errorf("%d pixels at one size, and %d at twice that", coarse, dense)
	}
}
