package paint

import (
	"image"
	"image/color"
	"math"
	"testing"

	"faultline/canvas/internal/geom"
)

// inkedArea draws a shape in black at a scale, and returns how many units it covers.
func inkedArea(shape Shape, scale float64) float64 {
	palette := Palette{Paper: {255, 255, 255, 255}, Strong: {0, 0, 0, 255}}
	r := Raster{Image: image.NewRGBA(image.Rect(0, 0, int(100*scale), int(100*scale))), Palette: &palette, Scale: scale, Density: 1}
	r.Clear()
	var layer Layer
	layer.Add(shape)
	r.DrawLayer(&layer)
	sum := 0.0
	for i := 0; i < len(r.Image.Pix); i += 4 {
		sum += 1 - float64(r.Image.Pix[i])/255
	}
	return sum / scale / scale
}

func TestAHairlineHasTheThinnestWidthAndStaysInTheImage(t *testing.T) {
	corner := geom.Polyline(geom.Pt(-1e5, 20), geom.Pt(60.2, 20.3), geom.Pt(60.2, 1e5))
	if got, want := inkedArea(Stroke{Path: corner, Ink: Strong, Width: 0.1}, 1), 0.6*(60+80); math.Abs(got-want) > 0.03*want {
		t.Errorf("it covers %.1f, want %.1f", got, want)
	}
}

func TestShapesCoverTheirArea(t *testing.T) {
	box := geom.Rect{X: 10, Y: 10, W: 60, H: 40}
	slant := geom.Polyline(geom.Pt(10, 10), geom.Pt(25, 30), geom.Pt(40, 50))
	for name, c := range map[string]struct {
		shape Shape
		area  float64
	}{
		"round box":    {Box{Rect: box, Radius: 10, Fill: Strong}, 2400 - 400 + 100*math.Pi},
		"border":       {Box{Rect: box, Border: Strong, Width: 2}, 2400 - 56*36},
		"disc":         {Disc(geom.Pt(50.3, 50.6), 20, Strong), 400 * math.Pi},
		"half outside": {Box{Rect: geom.Rect{X: -30, Y: 80, W: 60, H: 1e6}, Fill: Strong}, 30 * 20},
		"joined line":  {Stroke{Path: slant, Ink: Strong, Width: 2}, 100 + math.Pi},
		"long line":    {Stroke{Path: geom.Polyline(geom.Pt(50, -1e5), geom.Pt(50, 1e5)), Ink: Strong, Width: 2}, 200},
		"dashes":       {Stroke{Path: geom.Polyline(geom.Pt(5, 50), geom.Pt(94, 50)), Ink: Strong, Width: 2, Dash: 8}, 6 * (16 + math.Pi)},
		"triangle":     {Polygon{Corners: []geom.Point{{X: 10, Y: 10}, {X: 50, Y: 10}, {X: 10, Y: 60}}, Fill: Strong}, 1000},
	} {
		for _, scale := range []float64{1, 2} {
			if got := inkedArea(c.shape, scale); math.Abs(got-c.area) > 0.03*c.area {
				t.Errorf("%s at %vx covers %.1f, want %.1f", name, scale, got, c.area)
			}
		}
	}
}

// contrast is the ratio that the Web Content Accessibility Guidelines define.
func contrast(a, b color.RGBA) float64 {
	luminance := func(c color.RGBA) float64 {
		linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
		return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
	}
	return max(luminance(a), luminance(b)) / min(luminance(a), luminance(b))
}

func TestTextCanBeReadOnItsBackgroundInBothThemes(t *testing.T) {
	pairs := [][2]Ink{{Strong, Surface}, {Muted, Surface}, {Muted, Band}, {Muted, Paper}}
	for tone := range tones {
		pairs = append(pairs, [2]Ink{tone.Text(), tone.Tint()}, [2]Ink{tone.On(), tone.Solid()}, [2]Ink{Muted, tone.Wash()})
	}
	for level := range HeatLevels {
		fill, text := Heat(level)
		pairs = append(pairs, [2]Ink{text, fill})
	}
	for _, dark := range []bool{false, true} {
		for _, pair := range pairs {
			p := Theme(dark)
			if ratio := contrast(p[pair[0]], p[pair[1]]); ratio < 4.5 {
				t.Errorf("%s on %s has a contrast of %.2f", p.Hex(pair[0]), p.Hex(pair[1]), ratio)
			}
		}
	}
}
