package picture

import (
	"cmp"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

const (
	iconRoom      = 22
	rowMarkRadius = 5.5
)

func (p *Picture) drawCard(it *item) {
	r, header := it.rect, it.rowRect(diagram.Header)
	band, ink, faint := paint.Band, paint.Strong, paint.Muted
	value, shaded := p.Value(it.Ref)
	if shaded {
		band, ink = p.heat(value)
		faint = ink
	}
	if shaded || r.H > header.H {
		it.body = []paint.Shape{paint.Box{Rect: header, Radius: outerRadius, Fill: band}}
	}
	if r.H > header.H {
		it.body = append(it.body, paint.Box{Rect: geom.Rect{X: r.X, Y: header.Bottom() - outerRadius, W: r.W, H: outerRadius}, Fill: band})
	}
	it.body = append(it.body, paint.Box{Rect: r, Radius: outerRadius, Border: paint.Border, Width: 1})
	p.modules.Add(paint.Box{Rect: r, Radius: outerRadius, Fill: paint.Surface})
	p.modules.Add(it.body...)

	x, y := r.X+padding+iconRoom, header.Center().Y
	it.text = table.draw(geom.Pt(r.X+padding+7.5, y), 7.5, 1.2, faint)
	it.text = append(it.text, textAt(geom.Pt(x, y-7.5), it.Title, headingFont, ink, titleLimit(it.Node)))
	it.addDetail(geom.Pt(x, y+9), faint)
	end := r.Right() - padding
	if it.Footer != "" {
		p.addFooter(it)
	} else if !it.Opens.IsZero() {
		p.addChevron(it, chevronRight, y, faint)
		end = r.Right() - chevronRoom
	}
	p.addTags(it, geom.Pt(end+tagGap, y))
	for i := range it.Rows {
		it.rows = append(it.rows, p.rowShapes(it, i))
		p.text.Add(it.rows[i]...)
	}
}

func (p *Picture) addFooter(it *item) {
	r, arrow := it.rowRect(diagram.Footer), chevronDown
	if p.IsOpen(it.Opens) {
		arrow = chevronUp
	}
	text := textAt(geom.Pt(r.X+padding, r.Center().Y), it.Footer, smallFont, paint.Blue.Solid(), r.W)
	it.text = append(it.text, text)
	p.chevrons.Add(arrow.draw(geom.Pt(text.Bounds().Right()+9, text.At.Y), 6, 1.2, text.Ink)...)
	it.controls = append(it.controls, control{r, it.Opens})
}

func rowRef(card *diagram.Node, row diagram.Row) diagram.Ref {
	return cmp.Or(row.Dataset, diagram.Ref{Kind: diagram.Source, ID: card.Ref.ID, Column: row.Column})
}

// noteOf is the text at the right of a row. A metric takes the place of the type.
func (p *Picture) noteOf(card *diagram.Node, row diagram.Row) string {
	if value, ok := p.Value(rowRef(card, row)); ok && !row.Gone {
		return diagram.Number(value)
	}
	return row.Note
}

func rowSign(row diagram.Row) (s sign, marked bool) {
	switch {
	case row.Missed:
		return verdicts[lineage.Broken], true
	case row.Gone:
		return sign{minus, paint.Grey}, true
	}
	s, marked = changes[row.Change]
	return s, marked
}

func rowMarkRoom(row diagram.Row) float64 {
	if _, marked := rowSign(row); marked {
		return 2*rowMarkRadius + 4
	}
	return 0
}

func (p *Picture) rowShapes(it *item, i int) []paint.Shape {
	var shapes []paint.Shape
	row, r := it.Rows[i], it.rowRect(i)
	y := r.Center().Y
	fill, ink, noteInk := paint.None, paint.Strong, paint.Muted
	s, marked := rowSign(row)
	switch value, shaded := p.Value(rowRef(it.Node, row)); {
	case row.Missed:
		fill, ink, noteInk = paint.Red.Tint(), paint.Red.Text(), paint.Red.Text()
	case shaded:
		fill, ink = p.heat(value)
		noteInk = ink
	case marked:
		ink, noteInk = s.tone.Text(), s.tone.Text()
	case !row.Used:
		ink = paint.Muted
	}
	if fill != paint.None {
		shapes = append(shapes, paint.Box{Rect: rowBand(r), Radius: 4, Fill: fill})
	}
	name := textAt(geom.Pt(r.X+padding, y), row.Name, nameFont, ink, longestName)
	shapes = append(shapes, name)
	if row.Gone {
		strike := geom.Polyline(geom.Pt(name.At.X-1, y+1), geom.Pt(name.Bounds().Right()+1, y+1))
		shapes = append(shapes, paint.Stroke{Path: strike, Ink: ink, Width: 1})
	}
	if note := p.noteOf(it.Node, row); note != "" {
		shapes = append(shapes, flushRight(textAt(geom.Pt(r.Right()-padding-rowMarkRoom(row), y), note, smallFont, noteInk, longestName)))
	}
	if marked {
		shapes = append(shapes, s.draw(geom.Pt(r.Right()-padding-rowMarkRadius+1, y), rowMarkRadius)...)
	}
	return shapes
}

func rowBand(r geom.Rect) geom.Rect { return geom.Rect{X: r.X + 4, Y: r.Y + 1, W: r.W - 8, H: r.H - 2} }
