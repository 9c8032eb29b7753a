package picture

import (
	"slices"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

// Highlight is the part of a picture that stays bright while the rest is dimmed.
type Highlight struct {
	wires, bodies, text paint.Layer
}

// Highlight lights a thing's whole path. It is nil if there is no path to show.
func (p *Picture) Highlight(ref diagram.Ref) *Highlight {
	if p.Trail != nil || p.Detail == diagram.Folders || p.Home(ref) == nil || ref.Kind == diagram.Source && ref.Column == "" {
		return nil
	}
	l := lighter{
		Picture: p, h: &Highlight{}, trace: p.Trace(ref), rows: map[*diagram.Node][]int{},
		drawn: inks{}, columns: ref.Column != "",
		path: ref.Kind == diagram.Source || ref.Kind == diagram.Step || ref.Kind == diagram.Run,
	}
	if home := p.Home(ref); home.Form == diagram.Card {
		l.rows[home] = []int{home.RowOf(ref.Column)}
	}
	for _, e := range p.edges {
		l.edge(e)
	}
	for _, it := range p.outer {
		l.item(it)
	}
	l.h.text.Add(l.labels...)
	return l.h
}

type lighter struct {
	*Picture
	h     *Highlight
	trace diagram.Trace
	// path says that the edges change colour, and columns that their labels do too.
	// A whole pipeline keeps its own colours.
	path, columns bool
	rows          map[*diagram.Node][]int
	drawn         inks
	labels        []paint.Shape
}

func (l *lighter) edge(e *edge) {
	if !l.trace.Nodes[e.From] || !l.trace.Nodes[e.To] {
		return
	}
	lit := slices.DeleteFunc(slices.Clone(e.Columns), func(c diagram.Column) bool { return !l.trace.Hops[c.Hop] })
	if len(lit) == 0 && len(e.Columns) > 0 {
		return
	}
	for _, s := range e.strands {
		if len(e.strands) > 1 && !slices.ContainsFunc(lit, func(c diagram.Column) bool { return c.Row == s.row }) {
			continue
		}
		pen := e.pen(s)
		if l.path && !s.missing {
			pen.ink, pen.width = paint.Blue.Solid(), 2
		}
		for _, path := range l.drawn.of(pen).fresh(shaft(s.path)) {
			l.h.wires.Add(pen.stroke(path))
		}
		l.labels = append(l.labels, pen.arrow(s.path.End()))
		if e.From.Form == diagram.Card {
			l.labels, l.rows[e.From] = append(l.labels, pen.port(s.path[0].A)), append(l.rows[e.From], s.row)
		}
	}
	l.labels = append(l.labels, e.labelShapes(func(line diagram.LabelLine) bool {
		return l.columns && slices.ContainsFunc(lit, func(c diagram.Column) bool { return c.From == line.Port })
	})...)
}

func (l *lighter) item(it *item) (lit bool) {
	lit = l.trace.Nodes[it.Node]
	for _, child := range it.Children {
		lit = l.item(l.items[child]) || lit
	}
	if !lit {
		return false
	}
	l.h.bodies.Add(it.body...)
	l.h.text.Add(it.text...)
	band := paint.Surface
	if l.path {
		band = paint.Blue.Tint()
	}
	for _, row := range slices.Compact(slices.Sorted(slices.Values(l.rows[it.Node]))) {
		if row >= 0 {
			l.h.text.Add(paint.Box{Rect: rowBand(it.rowRect(row)), Radius: 4, Fill: band})
			l.h.text.Add(it.rows[row]...)
		}
	}
	return true
}

// Outlines returns the rectangles to ring for some things: a step's column is
// ringed at its labels, and anything else where Locate finds it.
func (p *Picture) Outlines(refs ...diagram.Ref) []geom.Rect {
	var rects []geom.Rect
	labels := map[diagram.Ref][]geom.Rect{}
	if slices.ContainsFunc(refs, func(r diagram.Ref) bool { return r.Kind == diagram.Step && r.Column != "" }) {
		for _, e := range p.edges {
			for i, line := range e.label {
				ref := diagram.Ref{Kind: diagram.Step, ID: line.Port.Node, Column: line.Port.Column}
				labels[ref] = append(labels[ref], e.lineRect(i))
			}
		}
	}
	seen := map[geom.Rect]bool{}
	for _, ref := range refs {
		if at := labels[ref]; len(at) > 0 {
			rects = append(rects, at...)
		} else if ref.Kind == diagram.Job && p.IsOpen(ref) {
			rects = append(rects, p.lanesOf(ref)...)
		} else if rect, ok := p.Locate(ref); ok && !seen[rect] {
			if seen[rect] = true; rect.H == rowHeight {
				rect = rowBand(rect).Grow(-2)
			}
			rects = append(rects, rect)
		}
	}
	return rects
}

func (p *Picture) lanesOf(job diagram.Ref) (rects []geom.Rect) {
	for _, it := range p.outer {
		if it.Job == job {
			rects = append(rects, it.rect)
		}
	}
	return rects
}
