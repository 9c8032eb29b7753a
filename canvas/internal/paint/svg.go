package paint

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"math"
	"strconv"

	"faultline/canvas/internal/geom"
)

// SVG writes shapes as one SVG document, in which text stays text.
type SVG struct {
	out     *bufio.Writer
	palette *Palette
}

// NewSVG starts a document that shows an area of the scene.
func NewSVG(w io.Writer, area geom.Rect, palette *Palette, title string) *SVG {
	s := &SVG{bufio.NewWriter(w), palette}
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="%s %[1]s %[2]s"`,
		number(area.W), number(area.H), pair(area.Min()))
	s.printf(` font-family="Roboto, Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">`)
	s.printf("\n<title>%s</title>\n", html.EscapeString(title))
	s.Draw(Box{Rect: area, Fill: Paper})
	return s
}

// Draw adds shapes.
func (s *SVG) Draw(shapes ...Shape) {
	for _, shape := range shapes {
		shape.svg(s)
	}
}

// Tooltip adds an invisible area that shows a text under the pointer.
func (s *SVG) Tooltip(area geom.Rect, text string) {
	s.printf(`<rect x="%s" y="%s" width="%s" height="%s" fill-opacity="0"><title>%s</title></rect>`+"\n",
		number(area.X), number(area.Y), number(area.W), number(area.H), html.EscapeString(text))
}

// Close ends the document, and returns the first error in writing it.
func (s *SVG) Close() error {
	s.printf("</svg>\n")
	return s.out.Flush()
}

func (s *SVG) printf(format string, args ...any) { fmt.Fprintf(s.out, format, args...) }

// Hex spells an ink as CSS and Graphviz do.
func (p *Palette) Hex(ink Ink) string {
	if ink == None {
		return "none"
	}
	return fmt.Sprintf("#%02x%02x%02x", p[ink].R, p[ink].G, p[ink].B)
}

func number(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

func pair(p geom.Point) string { return number(p.X) + " " + number(p.Y) }

func (b Box) svg(s *SVG) {
	r := b.Rect.Grow(-b.Width / 2)
	s.printf(`<rect x="%s" y="%s" width="%s" height="%s" rx="%s" fill="%s"`,
		number(r.X), number(r.Y), number(r.W), number(r.H), number(b.Radius), s.palette.Hex(b.Fill))
	if b.Border != None && !b.Dashed {
		s.printf(` stroke="%s" stroke-width="%s"`, s.palette.Hex(b.Border), number(b.Width))
	}
	s.printf("/>\n")
	if b.Border != None && b.Dashed {
		b.outline().svg(s)
	}
}

func (k Stroke) svg(s *SVG) {
	s.printf(`<path d="M%s`, pair(k.Path[0].A))
	for _, c := range k.Path {
		if c.Straight() {
			s.printf("L%s", pair(c.B))
		} else {
			s.printf("C%s %s %s", pair(c.C1), pair(c.C2), pair(c.B))
		}
	}
	s.printf(`" fill="none" stroke="%s" stroke-width="%s"`, s.palette.Hex(k.Ink), number(k.Width))
	if k.Dash > 0 {
		on, off := k.dashes()
		s.printf(` stroke-dasharray="%s %s"`, number(on), number(off))
	}
	s.printf("/>\n")
}

func (p Polygon) svg(s *SVG) {
	s.printf(`<polygon points="%s`, pair(p.Corners[0]))
	for _, c := range p.Corners[1:] {
		s.printf(" %s", pair(c))
	}
	s.printf("\" fill=\"%s\"/>\n", s.palette.Hex(p.Fill))
}

// The length is given, so that a reader's own font stays inside the boxes.
func (t Text) svg(s *SVG) {
	s.printf(`<text x="%s" y="%s" font-size="%s" textLength="%s" lengthAdjust="spacingAndGlyphs" fill="%s"`,
		number(t.At.X), number(t.baseline()), number(t.Font.Size), number(t.Font.Width(t.Text)), s.palette.Hex(t.Ink))
	if t.Font.Bold {
		s.printf(` font-weight="500"`)
	}
	s.printf(">%s</text>\n", html.EscapeString(t.Text))
}

// A document has no zoom of its own, so it always holds the full detail instead.
func (Caption) svg(*SVG) {}
