package picture

import (
	"cmp"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

const (
	outerRadius = 8
	boxRadius   = 6
)

func (p *Picture) drawItems() {
	for _, it := range p.outer {
		switch it.Form {
		case diagram.Card:
			p.drawCard(it)
		case diagram.Module:
			p.drawModule(it)
		default:
			p.drawLane(it)
		}
		p.text.Add(it.text...)
		if it.Status == lineage.Broken || it.Status == lineage.Changed {
			p.alerts.Add(paint.Box{Rect: it.rect, Radius: outerRadius, Fill: ToneOf(it.Status).Line()})
			p.alertCaptions.Add(p.caption(it))
		} else {
			p.captions.Add(p.caption(it))
		}
	}
}

func (p *Picture) caption(it *item) paint.Caption {
	tone := ToneOf(it.Status)
	c := paint.Caption{Rect: it.rect, Text: it.Title, Ink: tone.Text(), Sign: verdicts[it.Status].draw}
	switch value, shaded := p.Value(it.Ref); {
	case it.Form == diagram.Card && shaded:
		c.Plate, c.Ink = p.heat(value)
		c.Sign = nil
	case it.Form == diagram.Card && len(it.Rows) == 0:
		c.Ink, c.Sign = paint.Strong, nil
	case it.Form == diagram.Card:
		c.Ink, c.Plate, c.Sign = paint.Strong, paint.Band, nil
	case it.Form == diagram.Lane:
		c.Plate = tone.Tint()
	case shaded:
		_, c.Ink = p.heat(value)
	}
	return c
}

func (p *Picture) drawLane(it *item) {
	tone, r := ToneOf(it.Status), it.rect
	p.lanes.Add(paint.Box{Rect: r, Radius: outerRadius, Fill: tone.Wash(), Border: tone.Tint(), Width: 1})
	p.blocks.Add(paint.Box{Rect: r, Radius: outerRadius, Fill: tone.Tint(), Border: tone.Line(), Width: 1})
	it.body = []paint.Shape{paint.Box{Rect: r, Radius: outerRadius, Border: tone.Tint(), Width: 1}}
	y := r.Y + laneHeader/2
	it.text = verdicts[it.Status].draw(geom.Pt(r.X+padding+markRadius, y), markRadius)
	title := textAt(geom.Pt(r.X+titleIndent, y), it.Title, headingFont, paint.Strong, titleLimit(it.Node))
	verdict := flushRight(textAt(geom.Pt(r.Right()-chevronRoom, y), p.Word(it.Status), tagFont, tone.Text(), longestName))
	if it.Status == lineage.NoSchema {
		verdict.Text = ""
	}
	it.text = append(it.text, title, verdict)
	it.addDetail(geom.Pt(title.Bounds().Right()+padding-2, y+0.8), paint.Muted)
	p.addTags(it, geom.Pt(verdict.At.X, y))
	p.addChevron(it, chevronDown, y, paint.Muted)
	for _, box := range it.Children {
		p.drawBox(p.items[box])
	}
}

func (p *Picture) drawModule(it *item) {
	tone, r := ToneOf(it.Status), it.rect
	fill, ink := tone.Tint(), tone.Text()
	if value, ok := p.Value(it.Ref); ok {
		fill, ink = p.heat(value)
	}
	it.body = []paint.Shape{paint.Box{Rect: r, Radius: outerRadius, Fill: fill, Border: tone.Line(), Width: 1}}
	p.modules.Add(it.body...)
	y := r.Center().Y
	it.text = verdicts[it.Status].draw(geom.Pt(r.X+padding+markRadius, y), markRadius)
	it.text = append(it.text, textAt(geom.Pt(r.X+titleIndent, y-7.5), it.Title, headingFont, ink, titleLimit(it.Node)))
	it.addDetail(geom.Pt(r.X+titleIndent, y+9), ink)
	p.addTags(it, geom.Pt(r.Right()-chevronRoom+tagGap, y))
	if !it.Opens.IsZero() {
		p.addChevron(it, chevronRight, y, ink)
	}
}

// addDetail adds a node's line of small print. The name of an open job is a link that closes it.
func (it *item) addDetail(at geom.Point, ink paint.Ink) {
	text := textAt(at, it.Details[0], smallFont, ink, titleLimit(it.Node))
	if !it.Job.IsZero() {
		text.Ink = paint.Blue.Solid()
		it.controls = append(it.controls, control{text.Bounds().Grow(2), it.Job})
	}
	it.text = append(it.text, text)
}

func (p *Picture) addChevron(it *item, f figure, y float64, ink paint.Ink) {
	center := geom.Pt(it.rect.Right()-chevronRoom/2-1, y)
	p.chevrons.Add(f.draw(center, 7, 1.4, ink)...)
	it.controls = append(it.controls, control{geom.Span(center, center).Grow(chevronRoom/2 + 1), it.Opens})
}

func (p *Picture) drawBox(it *item) {
	tone, r := ToneOf(it.Status), it.rect
	frame := paint.Box{Rect: r, Radius: boxRadius, Fill: tone.Tint(), Border: tone.Line(), Width: 1, Dashed: it.Blind}
	ink := tone.Text()
	if value, ok := p.boxValue(it); ok {
		frame.Fill, ink = p.heat(value)
	}
	switch fault := ToneOf(it.Fault); {
	case it.Blind && fault == paint.Grey:
		frame.Fill, frame.Border, frame.Width, ink = paint.Surface, paint.Grey.Solid(), 1.3, paint.Grey.Text()
	case it.Fault != "":
		frame.Fill, frame.Border, ink = fault.Solid(), fault.Solid(), fault.On()
	}
	if it.Ref.Kind == diagram.Run {
		under := frame
		under.Rect = r.Move(geom.Pt(3, 3))
		it.body, it.controls = append(it.body, under), []control{{r, it.Opens}}
	}
	it.body = append(it.body, frame)
	at := r.Center().Sub(geom.Pt(0, it.textHeight()/2))
	for _, line := range it.title {
		it.text = append(it.text, centred(textAt(at.Add(geom.Pt(0, titleLine/2.0)), line, titleFont, ink, longestName)))
		at.Y += titleLine
	}
	for _, line := range it.Details {
		it.text = append(it.text, centred(textAt(at.Add(geom.Pt(0, smallLine/2.0)), line, smallFont, ink, longestName)))
		at.Y += smallLine
	}
	if it.Fault != "" {
		it.text = append(it.text, verdicts[it.Fault].badge(geom.Pt(r.Right()-1, r.Y+1), markRadius)...)
	}
	p.boxes.Add(it.body...)
	p.text.Add(it.text...)
}

// boxValue is a step's own metric, or else its lane's.
func (p *Picture) boxValue(it *item) (float64, bool) {
	if value, ok := p.Value(it.Ref); ok {
		return value, true
	}
	return p.Value(it.Lane.Ref)
}

func (p *Picture) heat(value float64) (fill, text paint.Ink) {
	share := (value - p.low) / cmp.Or(p.high-p.low, 1)
	return paint.Heat(min(paint.HeatLevels-1, int(share*paint.HeatLevels)))
}

// tag is a pill that shows a policy's mark or a metric's value.
type tag struct {
	text      string
	fill, ink paint.Ink
}

const tagGap, tagPadding = 6, 7

func policyTag(mark diagram.Mark) tag { return tag{string(mark), paint.Blue.Solid(), paint.Blue.On()} }

func (p *Picture) tags(node *diagram.Node) []tag {
	var tags []tag
	if value, ok := p.Value(node.Ref); ok {
		fill, ink := p.heat(value)
		tags = append(tags, tag{diagram.Number(value), fill, ink})
	}
	if node.Mark != "" {
		tags = append(tags, policyTag(node.Mark))
	}
	return tags
}

func (t tag) width() float64 { return tagFont.Width(t.text) + 2*tagPadding }

// draw puts the tag's left end at a point.
func (t tag) draw(at geom.Point) []paint.Shape {
	return []paint.Shape{
		paint.Box{Rect: geom.Rect{X: at.X, Y: at.Y - 8.5, W: t.width(), H: 17}, Radius: 8.5, Fill: t.fill},
		paint.Text{At: at.Add(geom.Pt(tagPadding, 0)), Text: t.text, Font: tagFont, Ink: t.ink},
	}
}

func (p *Picture) tagsWidth(node *diagram.Node) float64 {
	width := 0.0
	for _, t := range p.tags(node) {
		width += t.width() + tagGap
	}
	return width
}

// addTags sets a node's tags leftwards from a point.
func (p *Picture) addTags(it *item, end geom.Point) {
	for _, t := range p.tags(it.Node) {
		end.X -= t.width() + tagGap
		it.text = append(it.text, t.draw(end)...)
	}
}
