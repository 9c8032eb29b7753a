package paint

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/typeset"
)

// expectInStrips writes a PNG in strips, and holds it to the same drawn all at once.
func expectInStrips(t *testing.T, size image.Point, draw func(*image.RGBA)) {
	t.Helper()
	var file bytes.Buffer
	if err := WritePNG(&file, size, draw); err != nil {
		t.Fatal(err)
	}
	read, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	whole := image.NewRGBA(image.Rectangle{Max: size})
	draw(whole)
	if got, ok := read.(*image.RGBA); !ok || got.Rect != whole.Rect || !bytes.Equal(got.Pix, whole.Pix) {
		t.Errorf("the PNG of %v differs from what was drawn", size)
	}
}

func TestAPNGOfAnySizeKeepsEveryPixel(t *testing.T) {
	for _, width := range []int{1, 3, 4, 5, 8, 203} {
		for _, height := range []int{1, stripHeight - 1, stripHeight, stripHeight + 1, 5*stripHeight + 7} {
			expectInStrips(t, image.Pt(width, height), func(part *image.RGBA) {
				for y := part.Rect.Min.Y; y < part.Rect.Max.Y; y++ {
					noise := rand.New(rand.NewPCG(uint64(y), 1))
					for x := range width {
						n := noise.Uint32()
						copy(part.Pix[part.PixOffset(x, y):], []byte{byte(n), byte(n >> 8), byte(n >> 16), 0xff})
					}
				}
			})
		}
	}
}

func TestShapesShowNoSeamBetweenStrips(t *testing.T) {
	wave := geom.Path{geom.Ease(geom.Pt(5, 5), geom.Pt(95, 195))}
	var layer Layer
	layer.Add(
		Box{Rect: geom.Rect{X: 10, Y: 29, W: 60, H: 102}, Radius: 8, Fill: Band, Border: Border, Width: 1},
		Box{Rect: geom.Rect{X: 20, Y: 60, W: 70, H: 70}, Radius: 6, Border: Strong, Width: 1, Dashed: true},
		Disc(geom.Pt(80, 64), 7, Wire),
		Stroke{Path: wave, Ink: Wire, Width: 2.6, Dash: 4},
		Stroke{Path: wave.Move(geom.Pt(9, 0)), Ink: Strong, Width: 0.1},
		Stroke{Path: geom.Polyline(geom.Pt(0, 62), geom.Pt(100, 66)), Ink: Strong, Width: 0.1},
		Polygon{Corners: []geom.Point{{X: 10, Y: 120}, {X: 50, Y: 125}, {X: 10, Y: 140}}, Fill: Strong},
		Text{At: geom.Pt(4, 57), Text: "Ågypsy_q", Font: typeset.Font{Size: 13}, Ink: Strong},
	)
	for _, scale := range []float64{0.6, 1, 2} {
		r := Raster{Palette: Theme(false), Scale: scale, Density: 1}
		expectInStrips(t, image.Pt(int(100*scale), int(200*scale)), func(part *image.RGBA) {
			r.Image = part
			r.Clear()
			r.DrawLayer(&layer)
		})
	}
}
