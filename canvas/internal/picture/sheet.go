package picture

import (
	"fmt"
	"image"
	"io"
	"math"
	"strings"

	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
	"faultline/canvas/internal/typeset"
)

// Sheet is a picture that stands by itself: under a title and the schema's
// difference, and over its legend.
type Sheet struct {
	Bounds  geom.Rect
	picture *Picture
	around  []paint.Shape
}

var sheetFont = typeset.Font{Size: 20, Bold: true}

// Sheet frames the picture for export.
func (p *Picture) Sheet() Sheet {
	const margin, narrowest, widestTitle, titleHeight, gap = 24, 740, 1500, 50, 16
	title, subtitle := typeset.OneLine(p.Result.Name), p.Summary()
	width := max(p.Bounds.W, narrowest)
	if p.Trail != nil {
		title, subtitle, width = subtitle, title, max(width, min(sheetFont.Width(subtitle), widestTitle))
	}
	_, height := p.differences(0, width)
	top := -titleHeight - height - gap
	differences, _ := p.differences(top+titleHeight, width)
	legend, legendHeight := p.legend(geom.Pt(0, p.Bounds.H+gap+6), width)
	s := Sheet{picture: p, around: []paint.Shape{
		textAt(geom.Pt(0, top+10), title, sheetFont, paint.Strong, width),
		textAt(geom.Pt(0, top+34), subtitle, typeset.Font{Size: 13}, paint.Muted, width),
		paint.Box{Rect: geom.Rect{Y: p.Bounds.H + gap, W: width, H: 1}, Fill: paint.Hairline},
	}}
	s.around = append(append(s.around, differences...), legend...)
	s.Bounds = geom.Rect{Y: top, W: math.Ceil(width), H: math.Ceil(p.Bounds.H + gap + legendHeight - top)}.Grow(margin)
	return s
}

// differences lists the schema's changes in as many columns as fit, from top down.
func (p *Picture) differences(top, width float64) (shapes []paint.Shape, height float64) {
	const lineHeight, mostLines, indent = 19, 8, 18
	list, columnWidth := p.Differences(), 0.0
	for _, d := range list {
		columnWidth = min(width, max(columnWidth, indent+nameFont.Width(d.Text)+2*padding))
	}
	if len(list) == 0 {
		return nil, 0
	}
	columns := int(width / columnWidth)
	lines := min(mostLines, max(min(len(list), 3), (len(list)+columns-1)/columns))
	for i, d := range list {
		at := geom.Pt(float64(i/lines)*columnWidth, top+(float64(i%lines)+0.5)*lineHeight)
		if i == lines*columns-1 && len(list) > i+1 {
			shapes = append(shapes, textAt(at, fmt.Sprintf("and %d more changes", len(list)-i), nameFont, paint.Muted, columnWidth))
			break
		}
		shapes = append(shapes, changes[d.Kind].draw(at.Add(geom.Pt(rowMarkRadius, 0)), rowMarkRadius)...)
		shapes = append(shapes, textAt(at.Add(geom.Pt(indent, 0)), d.Text, nameFont, paint.Strong, columnWidth-indent))
	}
	return shapes, float64(lines) * lineHeight
}

// WritePNG draws the sheet with so many pixels for each unit.
func (s Sheet) WritePNG(w io.Writer, scale float64, dark bool) error {
	size := image.Pt(int(math.Ceil(s.Bounds.W*scale)), int(math.Ceil(s.Bounds.H*scale)))
	r := paint.Raster{Palette: paint.Theme(dark), Origin: s.Bounds.Min(), Scale: scale, Density: 1}
	return paint.WritePNG(w, size, func(strip *image.RGBA) {
		r.Image = strip
		r.Clear()
		for _, layer := range s.picture.fullDetail() {
			r.DrawLayer(layer)
		}
		r.Draw(s.around...)
	})
}

// WriteSVG writes the sheet with a tooltip on each node, which gives its names in full.
func (s Sheet) WriteSVG(w io.Writer, dark bool) error {
	p := s.picture
	svg := paint.NewSVG(w, s.Bounds, paint.Theme(dark), p.Title())
	for _, layer := range p.fullDetail() {
		svg.Draw(layer.Shapes()...)
	}
	for _, stop := range p.stops() {
		if stop.ref.Column == "" {
			svg.Tooltip(stop.rect, strings.Join(p.Describe(stop.ref), "\n"))
		}
	}
	svg.Draw(s.around...)
	return svg.Close()
}
