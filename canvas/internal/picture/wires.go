package picture

import (
	"slices"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

// pen is the look of an edge.
type pen struct {
	ink         paint.Ink
	width, dash float64
}

var (
	stepPen    = pen{paint.Wire, 1.2, 0}
	sourcePen  = pen{paint.SourceWire, 1.1, 0}
	missingPen = pen{paint.Red.Solid(), 2.6, 4}
)

// dotted is the pen for an edge that carries rows and no known column.
func (p pen) dotted() pen { return pen{p.ink, p.width + 0.3, 0.6} }

func (p pen) stroke(path geom.Path) paint.Stroke {
	return paint.Stroke{Path: path, Ink: p.ink, Width: p.width, Dash: p.dash}
}

// arrow is the head of an edge. Every edge ends level, pointing right.
func (p pen) arrow(tip geom.Point) paint.Polygon {
	length, half := 5+p.width, 2.1+0.8*p.width
	return paint.Polygon{Fill: p.ink, Corners: []geom.Point{tip, {X: tip.X - length, Y: tip.Y + half}, {X: tip.X - length, Y: tip.Y - half}}}
}

// shaft is a path without the end that its arrow covers.
func shaft(path geom.Path) geom.Path {
	last := path[len(path)-1]
	return append(slices.Clone(path[:len(path)-1]), geom.Line(last.A, last.B.Sub(geom.Pt(5, 0))))
}

func (e *edge) pen(s strand) pen {
	p := stepPen
	switch {
	case s.missing:
		return missingPen
	case e.From.Form == diagram.Card:
		p = sourcePen
	}
	if e.rowsOnly() {
		return p.dotted()
	}
	return p
}

func (e *edge) rowsOnly() bool { return len(e.Columns) == 0 && e.To.Form == diagram.Box }

func (p *Picture) drawEdges() {
	drawn, ends := inks{}, map[geom.Point]pen{}
	for _, missing := range []bool{false, true} { // the missing ones go on top
		for _, e := range p.edges {
			for _, s := range e.strands {
				if s.missing == missing {
					p.drawStrand(e, s, drawn, ends)
				}
			}
		}
	}
	for _, e := range p.edges {
		p.text.Add(e.labelShapes(func(diagram.LabelLine) bool { return false })...)
	}
}

// drawStrand adds what is new of a strand's line, its dot and its arrow.
func (p *Picture) drawStrand(e *edge, s strand, drawn inks, ends map[geom.Point]pen) {
	pen, layer := e.pen(s), &p.outerWires
	if e.From.Outermost() == e.To.Outermost() {
		layer = &p.innerWires
	}
	for _, path := range drawn.of(pen).fresh(shaft(s.path)) {
		layer.Add(pen.stroke(path))
	}
	if start := s.path[0].A; e.From.Form == diagram.Card && ends[start] != pen {
		ends[start] = pen
		p.trim.Add(pen.port(start))
	}
	if tip := s.path.End(); ends[tip] != pen {
		ends[tip] = pen
		p.trim.Add(pen.arrow(tip))
	}
}

// port is the dot where an edge leaves a card.
func (p pen) port(at geom.Point) paint.Shape { return paint.Disc(at, 1.8+p.width/2, p.ink) }

func (e *edge) labelShapes(lit func(diagram.LabelLine) bool) []paint.Shape {
	if len(e.label) == 0 {
		return nil
	}
	shapes := []paint.Shape{paint.Box{Rect: e.labelRect, Radius: 4, Fill: paint.Surface, Border: paint.Hairline, Width: 1}}
	for i, line := range e.label {
		r, ink := e.lineRect(i), paint.Strong
		switch {
		case line.Missing:
			ink = paint.Red.Solid()
			shapes = append(shapes, paint.Box{Rect: r, Radius: 4, Fill: paint.Surface, Border: ink, Width: 1})
			shapes = append(shapes, sign{cross, paint.Red}.badge(geom.Pt(r.X-4, r.Center().Y), rowMarkRadius)...)
		case lit(line):
			ink = paint.Blue.Text()
			shapes = append(shapes, paint.Box{Rect: r, Radius: 4, Fill: paint.Blue.Tint(), Border: paint.Blue.Line(), Width: 1})
		case line.Port.Node == "":
			ink = paint.Muted
		}
		name := centred(textAt(r.Center().Sub(geom.Pt(usesRoom(line)/2, 0)), line.Text, nameFont, ink, longestName))
		if shapes = append(shapes, name); line.Uses != "" {
			shapes = append(shapes, textAt(geom.Pt(name.Bounds().Right()+labelPadding, name.At.Y+0.7), line.Uses, usesFont, paint.Muted, longestName))
		}
	}
	return shapes
}
