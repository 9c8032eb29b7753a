//go:build unix

package picture

import (
	"fmt"
	"image"
	"runtime"
	"syscall"
	"testing"
	"time"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/fixture"
	"faultline/canvas/internal/geom"
)

// cpuTime runs work so many times, and returns the processor time that one run
// took. Unlike the clock's, it changes little on a busy machine.
func cpuTime(tb testing.TB, runs int, work func()) time.Duration {
	tb.Helper()
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			tb.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	before := used()
	for range runs {
		work()
	}
	return (used() - before) / time.Duration(runs)
}

// BenchmarkFrame pans a window of 1280x800 over 200 and over 10,000 steps, all
// unfolded: fitted whole (zoom=0), and at several zooms. The larger should cost at most
// three times the smaller.
func BenchmarkFrame(b *testing.B) {
	columns := diagram.Options{Detail: diagram.Columns}
	small, large := build(fixture.Wide(40, 900), columns), build(fixture.Wide(2000, 900), columns)
	for _, zoom := range []float64{0, 0.05, 0.1, 0.13, 0.16, 0.2, 0.23, 0.26, 0.3, 0.35, 0.42, 0.6, 1} {
		b.Run(fmt.Sprint("zoom=", zoom), func(b *testing.B) {
			few, many := cpuTime(b, b.N, panning(small, zoom)), cpuTime(b, b.N, panning(large, zoom))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(few.Seconds()*1000, "ms@200")
			b.ReportMetric(many.Seconds()*1000, "ms@10000")
			b.ReportMetric(many.Seconds()/few.Seconds(), "ratio")
		})
	}
}

// panning returns a function that draws the next frame of a pan. A zoom of zero fits the picture.
func panning(p *Picture, zoom float64) func() {
	f := Frame{View: View{Zoom: zoom, Size: geom.Pt(1280, 800)}, Legend: true, Minimap: true}
	if zoom == 0 {
		f.Zoom = min(f.Size.X/p.Bounds.W, f.Size.Y/p.Bounds.H)
	}
	var screen Screen
	img, pan := image.NewRGBA(image.Rect(0, 0, 1280, 800)), 0
	return func() {
		pan = (pan + 7) % 100
		f.Origin = p.Bounds.Center().Sub(f.Size.Mul(0.5).Add(geom.Pt(float64(pan-50), 0)).Mul(1 / f.Zoom))
		screen.Draw(img, p, f)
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
