package picture

import (
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
	"faultline/canvas/internal/typeset"
)

// Marks are drawn as shapes, since few fonts have them. Each is a list of
// polylines within a circle of radius 1.
type figure [][]geom.Point

var (
	tick     = figure{{{X: -.44, Y: .03}, {X: -.13, Y: .34}, {X: .44, Y: -.3}}}
	cross    = figure{{{X: -.35, Y: -.35}, {X: .35, Y: .35}}, {{X: -.35, Y: .35}, {X: .35, Y: -.35}}}
	bang     = figure{{{Y: -.5}, {Y: .1}}, {{Y: .48}, {Y: .5}}}
	plus     = figure{{{X: -.45}, {X: .45}}, {{Y: -.45}, {Y: .45}}}
	play     = figure{{{X: -.16, Y: -.36}, {X: .22}, {X: -.16, Y: .36}}}
	minus    = figure{{{X: -.45}, {X: .45}}}
	question = figure{
		{{X: -.28, Y: -.27}, {X: -.2, Y: -.45}, {Y: -.53}, {X: .2, Y: -.46}, {X: .28, Y: -.28}, {X: .2, Y: -.11}, {X: .03, Y: .02}, {Y: .15}},
		{{Y: .52}, {Y: .54}},
	}
	chevronRight = figure{{{X: -.25, Y: -.5}, {X: .25}, {X: -.25, Y: .5}}}
	chevronDown  = figure{{{X: -.5, Y: -.25}, {Y: .25}, {X: .5, Y: -.25}}}
	chevronUp    = figure{{{X: -.5, Y: .25}, {Y: -.25}, {X: .5, Y: .25}}}
	table        = figure{
		{{X: -.9, Y: -.8}, {X: .9, Y: -.8}, {X: .9, Y: .8}, {X: -.9, Y: .8}, {X: -.9, Y: -.8}},
		{{X: -.9, Y: -.25}, {X: .9, Y: -.25}},
		{{X: -.25, Y: -.25}, {X: -.25, Y: .8}},
	}
)

func (f figure) draw(center geom.Point, radius, width float64, ink paint.Ink) []paint.Shape {
	var shapes []paint.Shape
	for _, line := range f {
		points := make([]geom.Point, len(line))
		for i, p := range line {
			points[i] = center.Add(p.Mul(radius))
		}
		shapes = append(shapes, paint.Stroke{Path: geom.Polyline(points...), Ink: ink, Width: width})
	}
	return shapes
}

// sign is a figure on a disc of some tone. No state rests on its colour alone.
type sign struct {
	figure figure
	tone   paint.Tone
}

var verdicts = map[lineage.Status]sign{
	lineage.OK:       {tick, paint.Green},
	lineage.NoSchema: {play, paint.Blue},
	lineage.Unknown:  {question, paint.Grey},
	lineage.Changed:  {bang, paint.Amber},
	lineage.Broken:   {cross, paint.Red},
}

var changes = map[schema.ChangeKind]sign{
	schema.Add:        {plus, paint.Blue},
	schema.Drop:       {minus, paint.Grey},
	schema.Rename:     {chevronRight, paint.Blue},
	schema.Retype:     {bang, paint.Amber},
	schema.Reorder:    {chevronDown, paint.Grey},
	schema.Conditions: {bang, paint.Amber},
}

// ToneOf returns the hue of a verdict.
func ToneOf(status lineage.Status) paint.Tone { return verdicts[status].tone }

func (s sign) draw(center geom.Point, radius float64) []paint.Shape {
	return append([]paint.Shape{paint.Disc(center, radius, s.tone.Solid())}, s.figure.draw(center, radius, 0.22*radius, s.tone.On())...)
}

// badge is a sign with a rim, to stand on the border of something else.
func (s sign) badge(center geom.Point, radius float64) []paint.Shape {
	return append([]paint.Shape{paint.Disc(center, radius+1.3, paint.Paper)}, s.draw(center, radius)...)
}

// textAt is text that starts at a point and is cut to a width.
func textAt(at geom.Point, text string, font typeset.Font, ink paint.Ink, width float64) paint.Text {
	return paint.Text{At: at, Text: font.Elide(text, width+0.01), Font: font, Ink: ink}
}

// centred moves text back by half its width, and flushRight by all of it.
func centred(t paint.Text) paint.Text {
	t.At.X -= t.Bounds().W / 2
	return t
}

func flushRight(t paint.Text) paint.Text {
	t.At.X -= t.Bounds().W
	return t
}
