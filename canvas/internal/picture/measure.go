package picture

import (
	"math"
	"unicode"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/typeset"
)

var (
	headingFont = typeset.Font{Size: 13.5, Bold: true}
	titleFont   = typeset.Font{Size: 13, Bold: true}
	nameFont    = typeset.Font{Size: 12}
	smallFont   = typeset.Font{Size: 11}
	usesFont    = typeset.Font{Size: 10}
	tagFont     = typeset.Font{Size: 11, Bold: true}
)

// Sizes, in the scene's units. No size depends on a verdict, so that a new schema moves nothing.
const (
	padding    = 10
	markRadius = 7

	cardHeader = 44
	rowHeight  = 22
	cardFoot   = 5

	laneHeader = 35
	laneFoot   = 13

	moduleHeight = 44
	// titleIndent leaves room for the mark before a lane's or a module's title.
	titleIndent = padding + 2*markRadius + 6
	chevronRoom = 24

	titleLine = 15
	smallLine = 13
	labelLine = 18

	longestName = 220
)

// measure adds a node's item, with its least size.
func (p *Picture) measure(node *diagram.Node) *item {
	it := &item{Node: node}
	p.items[node] = it
	switch node.Form {
	case diagram.Card:
		it.rect.W, it.rect.H = p.cardSize(node)
	case diagram.Lane:
		it.rect.W = titleIndent + headingWidth(node) + padding + widest(smallFont, node.Details, titleLimit(node)) +
			padding + p.tagsWidth(node) + tagFont.Width(lineage.ImpactNone.Phrase()) + chevronRoom
	case diagram.Module:
		text := max(headingWidth(node), widest(smallFont, node.Details, titleLimit(node)), 130)
		it.rect.W, it.rect.H = titleIndent+text+p.tagsWidth(node)+chevronRoom, moduleHeight
	case diagram.Box:
		const worthALine = 30 // of width saved
		it.title = breakTitle(node.Title, widest(smallFont, node.Details, longestName)+worthALine)
		it.rect.W = max(widest(titleFont, it.title, longestName), widest(smallFont, node.Details, longestName), 34) + 2*padding - 2
		it.rect.H = max(30, it.textHeight()+12)
	}
	it.rect.W = math.Ceil(it.rect.W)
	return it
}

// evenWidths makes all modules as wide as the widest, and in an overview all cards too. One very long name widens no other.
func (p *Picture) evenWidths() {
	widths, usual := map[diagram.Form]float64{}, map[diagram.Form]float64{diagram.Card: 200, diagram.Module: 240}
	even := func(it *item) bool {
		return p.Trail == nil && p.Detail != diagram.Folders && (it.Form == diagram.Module || it.Form == diagram.Card && p.Detail != diagram.Columns)
	}
	for _, it := range p.outer {
		widths[it.Form] = max(widths[it.Form], it.rect.W)
	}
	for _, it := range p.outer {
		if even(it) {
			it.rect.W = max(it.rect.W, min(widths[it.Form], usual[it.Form]))
		}
	}
}

// titleLimit is the most room for a node's title, and for its small print.
func titleLimit(node *diagram.Node) float64 {
	return map[diagram.Form]float64{diagram.Card: 270, diagram.Module: 290, diagram.Lane: 420}[node.Form]
}

func (it *item) textHeight() float64 {
	return float64(len(it.title))*titleLine + float64(len(it.Details))*smallLine
}

func headingWidth(node *diagram.Node) float64 {
	return min(headingFont.Width(node.Title), titleLimit(node))
}

func widest(font typeset.Font, lines []string, limit float64) float64 {
	width := 0.0
	for _, line := range lines {
		width = max(width, font.Width(line))
	}
	return min(width, limit)
}

func (p *Picture) cardSize(node *diagram.Node) (w, h float64) {
	w = max(headingWidth(node)+iconRoom, widest(smallFont, node.Details, titleLimit(node))+iconRoom) + p.tagsWidth(node)
	if node.Footer == "" && !node.Opens.IsZero() {
		w += chevronRoom - padding
	}
	for _, row := range node.Rows {
		w = max(w, min(nameFont.Width(row.Name), longestName)+padding+min(smallFont.Width(p.noteOf(node, row)), longestName)+rowMarkRoom(row))
	}
	h = cardHeader + float64(len(node.Rows))*rowHeight
	if node.Footer != "" {
		w, h = max(w, smallFont.Width(node.Footer)+chevronRoom), h+rowHeight
	}
	if h > cardHeader {
		h += 2 * cardFoot
	}
	return max(w+2*padding, 168), h
}

// rowRect is where a row of a card lies, or its header or footer.
func (it *item) rowRect(row int) geom.Rect {
	r := it.rect
	switch row {
	case diagram.Header:
		r.H = min(r.H, cardHeader)
		return r
	case diagram.Footer:
		row = len(it.Rows)
	}
	return geom.Rect{X: r.X, Y: r.Y + cardHeader + cardFoot + float64(row)*rowHeight, W: r.W, H: rowHeight}
}

// breakTitle sets a long class name on two lines, parted at the capital nearest its
// middle, unless there is room anyway. Width is what a left-to-right picture is short of.
func breakTitle(title string, room float64) []string {
	const fitsOneLine = 70
	best, narrowest := []string{title}, titleFont.Width(title)
	runes := []rune(title)
	if narrowest <= max(room, fitsOneLine) || !unicode.IsUpper(runes[0]) || len(runes) > 80 {
		return best
	}
	for i := 2; i < len(runes)-2; i++ {
		if unicode.IsUpper(runes[i]) && unicode.IsLower(runes[i+1]) {
			lines := []string{string(runes[:i]), string(runes[i:])}
			if width := widest(titleFont, lines, math.Inf(1)); width < narrowest {
				best, narrowest = lines, width
			}
		}
	}
	return best
}

const labelPadding = 5

// usesRoom is the width that a label's small print adds after its name.
func usesRoom(line diagram.LabelLine) float64 {
	if line.Uses == "" {
		return 0
	}
	return labelPadding + usesFont.Width(line.Uses)
}

func (e *edge) labelSize() geom.Point {
	var size geom.Point
	for _, line := range e.label {
		size.X = max(size.X, math.Ceil(min(nameFont.Width(line.Text), longestName)+usesRoom(line))+2*labelPadding)
		size.Y += labelLine
	}
	return size
}

func (e *edge) lineRect(i int) geom.Rect {
	return geom.Rect{X: e.labelRect.X, Y: e.labelRect.Y + float64(i)*labelLine, W: e.labelRect.W, H: labelLine}
}
