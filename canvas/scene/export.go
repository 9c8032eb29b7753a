package scene

import (
	"fmt"
	"io"
	"math"
	"strings"

	"faultline/analysis"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/graphtext"
	"faultline/canvas/internal/picture"
)

// Format is a kind of picture file, named by its extension.
type Format string

// The formats.
const (
	PNG     Format = ".png"
	SVG     Format = ".svg"
	DOT     Format = ".dot"
	Mermaid Format = ".mmd"
)

// Export lays a result out and writes all of it, on a light or a dark background.
// PNG and SVG have a title, the schema's difference and a legend, and a PNG is at 2x.
// The note, usually empty, tells the user that the picture is coarser or smaller
// than they might expect.
func Export(w io.Writer, format Format, result *analysis.Result, options Options, dark bool) (note string, err error) {
	d := diagram.New(result, diagram.Options(options), nil)
	if d.TooLarge {
		return "", fmt.Errorf("the picture is too large to draw with every step, since its edges would pass more than %d steps in all: "+
			"ask for the detail %q, or for fewer pipelines", diagram.MostSpan, Modules)
	}
	p := picture.New(d, nil)
	var notes []string
	if p.Trail != nil && options.Detail == Auto && chatScale(p.Sheet()) < 1 {
		options.Trail, options.Detail = p.Trail, Modules
		p = picture.New(diagram.New(result, diagram.Options(options), nil), nil)
	}
	if p.Options.Detail == Auto && p.Detail != Columns {
		notes = append(notes, fmt.Sprintf("the project is large, so it is drawn at the detail %q; ask for %q to see every step", p.Detail, Columns))
		if p.Detail == diagram.Folders {
			notes[0] = fmt.Sprintf("the project is large, so it is drawn by its folders; ask for the detail %q to see every job", Overview)
		}
	}
	switch format {
	case PNG:
		if p.Trail != nil {
			err = p.Sheet().WritePNG(w, min(2, chatScale(p.Sheet())), dark)
		} else if note, err = writePNG(w, p.Sheet(), dark); note != "" {
			notes = append(notes, note)
		}
	case SVG:
		err = p.Sheet().WriteSVG(w, dark)
	case DOT:
		err = graphtext.WriteDOT(w, p.Diagram)
	case Mermaid:
		err = graphtext.WriteMermaid(w, p.Diagram)
	default:
		err = fmt.Errorf("cannot draw a picture as %q: use %s, %s, %s or %s", format, PNG, SVG, DOT, Mermaid)
	}
	if err != nil {
		return "", err
	}
	return strings.Join(notes, "; "), nil
}

// chatScale is the largest at which a sheet is no more than 3200 by 2400 pixels, which chats show whole.
func chatScale(sheet picture.Sheet) float64 {
	return min(3199/sheet.Bounds.W, 2399/sheet.Bounds.H)
}

// Common viewers open no PNG beyond these limits, and below smallestScale text cannot be read.
const (
	longestSide   = 32_000
	mostPixels    = 48e6
	smallestScale = 0.6
)

func writePNG(w io.Writer, sheet picture.Sheet, dark bool) (note string, err error) {
	scale, size := 2.0, sheet.Bounds
	if largest := min(longestSide/max(size.W, size.H), math.Sqrt(mostPixels/(size.W*size.H))); scale > largest {
		if largest < smallestScale {
			return "", fmt.Errorf("the picture is too large for PNG (%.0f by %.0f points): "+
				"export it as SVG, or export the overview, the affected pipelines or one pipeline", size.W, size.H)
		}
		scale = largest
		note = fmt.Sprintf("the PNG is scaled down to %.2fx so that viewers can open it; SVG keeps every detail", scale)
	}
	return note, sheet.WritePNG(w, scale, dark)
}
