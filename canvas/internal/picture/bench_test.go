package picture

import (
	"fmt"
	"image"
	"testing"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/fixture"
	"faultline/canvas/internal/geom"
)

// BenchmarkFrame draws a window of 1280x800 on 200 and on 10,000 steps, all
// unfolded: fitted whole, and at several zooms. The larger should cost at most
// three times the smaller.
func BenchmarkFrame(b *testing.B) {
	for _, steps := range []int{200, 10_000} {
		p := build(fixture.Wide(steps/5, 900), diagram.Options{Detail: diagram.Columns})
		for _, zoom := range []float64{0, 0.1, 0.17, 0.25, 0.5, 1} {
			f := Frame{View: View{Zoom: zoom, Size: geom.Pt(1280, 800)}, Legend: true, Minimap: true}
			name := fmt.Sprintf("zoom=%v/steps=%d", zoom, steps)
			if zoom == 0 {
				f.Zoom, name = min(f.Size.X/p.Bounds.W, f.Size.Y/p.Bounds.H), fmt.Sprintf("zoom=fit/steps=%d", steps)
			}
			b.Run(name, func(b *testing.B) {
				var screen Screen
				img, pan := image.NewRGBA(image.Rect(0, 0, 1280, 800)), 0
				for b.Loop() {
					pan = (pan + 7) % 100
					f.Origin = p.Bounds.Center().Sub(f.Size.Mul(0.5).Add(geom.Pt(float64(pan-50), 0)).Mul(1 / f.Zoom))
					screen.Draw(img, p, f)
				}
			})
		}
	}
}

// BenchmarkBuild lays out 300 pipelines on a source of 900 columns.
func BenchmarkBuild(b *testing.B) {
	result := fixture.Wide(300, 900)
	for _, detail := range []diagram.Detail{diagram.Overview, diagram.Modules, diagram.Columns} {
		b.Run(string(detail), func(b *testing.B) {
			for b.Loop() {
				build(result, diagram.Options{Detail: detail})
			}
		})
	}
}

// BenchmarkHighlight is the cost of hovering a column in that project.
func BenchmarkHighlight(b *testing.B) {
	p := build(fixture.Wide(300, 900), diagram.Options{Detail: diagram.Columns})
	for b.Loop() {
		p.Highlight(diagram.Ref{Kind: diagram.Source, ID: "wide.csv", Column: "c007"})
	}
}
