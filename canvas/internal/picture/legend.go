package picture

import (
	"cmp"
	"slices"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
	"faultline/canvas/internal/typeset"
)

// key is one entry of the legend: a sample, drawn from its left end, and what it means.
type key struct {
	width  float64
	sample func(at geom.Point) []paint.Shape
	text   string
}

func penKey(p pen, text string) key {
	const width = 22
	return key{width, func(at geom.Point) []paint.Shape {
		return []paint.Shape{p.stroke(geom.Polyline(at.Add(geom.Pt(1, 0)), at.Add(geom.Pt(width-1, 0))))}
	}, text}
}

func signKey(status lineage.Status, word string) key {
	const radius = 6
	return key{2 * radius, func(at geom.Point) []paint.Shape {
		return verdicts[status].draw(at.Add(geom.Pt(radius, 0)), radius)
	}, word}
}

func boxKey(box paint.Box, text string) key {
	return key{18, func(at geom.Point) []paint.Shape {
		box.Rect, box.Radius = geom.Rect{X: at.X, Y: at.Y - 6, W: 18, H: 12}, 3
		return []paint.Shape{box}
	}, text}
}

func (p *Picture) heatKey() key {
	const cell = 12
	low := typeset.OneLine(p.Options.Shading.Name) + "  " + diagram.Number(p.low)
	start := smallFont.Width(low) + 5
	return key{start + cell*paint.HeatLevels, func(at geom.Point) []paint.Shape {
		shapes := []paint.Shape{paint.Text{At: at, Text: low, Font: smallFont, Ink: paint.Muted}}
		for level := range paint.HeatLevels {
			fill, _ := paint.Heat(level)
			shapes = append(shapes, paint.Box{Rect: geom.Rect{X: at.X + start + cell*float64(level), Y: at.Y - 5, W: cell, H: 10}, Fill: fill})
		}
		return shapes
	}, diagram.Number(p.high)}
}

var statusMeanings = map[lineage.Status]string{lineage.NoSchema: "no fault found"}

var markMeanings = map[diagram.Mark]string{diagram.Blocks: "its policy refuses the change", diagram.KeepBoth: "needed in two versions"}

// chooseKeys explains what this picture has, and no more.
func (p *Picture) chooseKeys() []key {
	var keys []key
	for _, status := range diagram.Gravity {
		has := func(n *diagram.Node) bool { return !p.IsStory() && (n.Status == status || n.Fault == status) }
		if slices.ContainsFunc(p.Nodes, func(n *diagram.Node) bool { return has(n) || slices.ContainsFunc(n.Children, has) }) {
			keys = append(keys, signKey(status, cmp.Or(statusMeanings[status], p.Word(status))))
		}
	}
	hasBox := func(test func(*diagram.Node) bool) bool {
		return slices.ContainsFunc(p.Nodes, func(n *diagram.Node) bool { return slices.ContainsFunc(n.Children, test) })
	}
	hasEdge := func(test func(*edge) bool) bool { return slices.ContainsFunc(p.edges, test) }
	for _, entry := range []struct {
		present bool
		key     key
	}{
		{hasBox(func(n *diagram.Node) bool { return n.Fault == lineage.Broken }), boxKey(paint.Box{Fill: paint.Red.Solid()}, "failing step")},
		{hasEdge(func(e *edge) bool { return e.From.Form == diagram.Card }), penKey(sourcePen, "from a dataframe")},
		{hasEdge(func(e *edge) bool { return e.From.Form != diagram.Card }), penKey(stepPen, "from a step")},
		{hasEdge((*edge).Missing), penKey(missingPen, "missing column")},
		{hasEdge((*edge).rowsOnly), penKey(stepPen.dotted(), "whole rows")},
		{hasBox(func(n *diagram.Node) bool { return n.Blind }), boxKey(paint.Box{Border: paint.Grey.Solid(), Width: 1, Dashed: true}, "blind spot")},
	} {
		if entry.present {
			keys = append(keys, entry.key)
		}
	}
	if p.Detail == diagram.Folders {
		keys = append(keys, key{sample: func(geom.Point) []paint.Shape { return nil }, text: "main flows only"})
	}
	var marks []diagram.Mark
	for _, node := range p.Nodes {
		if node.Mark != "" && !slices.Contains(marks, node.Mark) {
			marks = append(marks, node.Mark)
			keys = append(keys, key{policyTag(node.Mark).width(), policyTag(node.Mark).draw, markMeanings[node.Mark]})
		}
	}
	if p.Options.Shading != nil {
		keys = append(keys, p.heatKey())
	}
	return keys
}

// legend sets the keys in rows below and to the right of a corner.
func (p *Picture) legend(corner geom.Point, width float64) (shapes []paint.Shape, height float64) {
	const lineHeight, keyGap, textGap = 20, 12, 5
	at := geom.Pt(0, lineHeight/2)
	for _, k := range p.keys {
		need := k.width + textGap + smallFont.Width(k.text)
		if at.X > 0 && at.X+need > width {
			at = geom.Pt(0, at.Y+lineHeight)
		}
		shapes = append(shapes, k.sample(corner.Add(at))...)
		shapes = append(shapes, paint.Text{At: corner.Add(at).Add(geom.Pt(k.width+textGap, 0)), Text: k.text, Font: smallFont, Ink: paint.Muted})
		at.X += need + keyGap
	}
	return shapes, at.Y + lineHeight/2
}
