//go:build unix

package picture

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/fixture"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/layout"
)

// polyline is an edge as drawn, by either program.
type polyline struct {
	points []geom.Point
	bounds geom.Rect
}

func newPolyline(path geom.Path) polyline {
	return polyline{path.Flatten(nil, 0.3), path.Bounds().Grow(1)}
}

func (p *Picture) polylines() []polyline {
	var lines []polyline
	for _, e := range p.edges {
		for _, s := range e.strands {
			lines = append(lines, newPolyline(s.path))
		}
	}
	return lines
}

// crossings counts the places where one line passes over another. Lines from the
// same port are not counted, and where a shared line is crossed, that counts once.
func crossings(lines []polyline) int {
	places := map[[2]int]bool{}
	for i, a := range lines {
		for _, b := range lines[:i] {
			if !a.bounds.Overlaps(b.bounds) || a.points[0].Sub(b.points[0]).Len() < 2 {
				continue
			}
			for k := 1; k < len(a.points); k++ {
				if !geom.Span(a.points[k-1], a.points[k]).Grow(1).Overlaps(b.bounds) {
					continue
				}
				for m := 1; m < len(b.points); m++ {
					if at, ok := intersect(a.points[k-1], a.points[k], b.points[m-1], b.points[m]); ok {
						places[[2]int{int(at.X * 10), int(at.Y * 10)}] = true
					}
				}
			}
		}
	}
	return len(places)
}

func intersect(a, b, c, d geom.Point) (geom.Point, bool) {
	const clear = 1e-6
	side := func(p, q, r geom.Point) float64 { return (q.X-p.X)*(r.Y-p.Y) - (q.Y-p.Y)*(r.X-p.X) }
	fromA, fromB := side(c, d, a), side(c, d, b)
	if fromA*fromB > -clear || side(a, b, c)*side(a, b, d) > -clear {
		return geom.Point{}, false
	}
	return a.Add(b.Sub(a).Mul(fromA / (fromA - fromB))), true
}

// runDot lays out a graph with Graphviz, and returns its edges and the CPU time that it took.
func runDot(tb testing.TB, source []byte) ([]polyline, time.Duration) {
	tb.Helper()
	if _, err := exec.LookPath("dot"); err != nil {
		tb.Skip("Graphviz is not installed")
	}
	dot := exec.CommandContext(tb.Context(), "dot", "-Tplain")
	dot.Stdin = bytes.NewReader(source)
	out, err := dot.Output()
	if len(out) == 0 {
		tb.Fatal("dot:", err)
	}
	var lines []polyline
	for line := range strings.Lines(strings.ReplaceAll(string(out), "\\\n", "")) {
		if fields := strings.Fields(line); len(fields) > 4 && fields[0] == "edge" {
			lines = append(lines, newPolyline(plainPath(fields[3:])))
		}
	}
	return lines, dot.ProcessState.UserTime() + dot.ProcessState.SystemTime()
}

// plainPath reads a count, and so many control points in inches.
func plainPath(fields []string) geom.Path {
	number := func(i int) float64 {
		x, _ := strconv.ParseFloat(fields[i], 64)
		return x
	}
	point := func(i int) geom.Point { return geom.Pt(number(1+2*i), number(2+2*i)).Mul(72) }
	var path geom.Path
	for i := 0; i+3 < int(number(0)); i += 3 {
		path = append(path, geom.Curve{A: point(i), C1: point(i + 1), C2: point(i + 2), B: point(i + 3)})
	}
	return path
}

// asDOT gives Graphviz the graph that the picture has: the same lanes, rows, edges and labels.
func (p *Picture) asDOT() []byte {
	var b bytes.Buffer
	b.WriteString("digraph { rankdir=LR; node [shape=box, label=step];\n")
	for i, it := range p.outer {
		switch it.Form {
		case diagram.Card:
			fmt.Fprintf(&b, `"%p" [shape=record, label="<r%d> header`, it.Node, 3+diagram.Header)
			for row := range it.Rows {
				fmt.Fprintf(&b, "|<r%d> column", 3+row)
			}
			fmt.Fprintf(&b, "|<r%d> footer\"];\n", 3+diagram.Footer)
		case diagram.Lane:
			fmt.Fprintf(&b, "subgraph cluster%d {", i)
			for _, child := range it.Children {
				fmt.Fprintf(&b, `"%p";`, child)
			}
			b.WriteString("}\n")
		}
	}
	for _, e := range p.edges {
		for i, s := range e.strands {
			port, label := "", ""
			if e.From.Form == diagram.Card {
				port = fmt.Sprintf(":r%d:e", 3+s.row)
			}
			if len(e.label) > 0 && i == 0 {
				label = "column"
			}
			fmt.Fprintf(&b, "\"%p\"%s -> \"%p\" [label=%q];\n", e.From, port, e.To, label)
		}
	}
	return append(b.Bytes(), '}')
}

func TestCrossingsAreCountedInBothProgramsOutput(t *testing.T) {
	k33 := "digraph { rankdir=LR; {a b c} -> {x y z} }"
	if lines, _ := runDot(t, []byte(k33)); len(lines) != 9 || crossings(lines) < 7 {
		t.Errorf("three nodes joined to three have %d edges and %d crossings", len(lines), crossings(lines))
	}
}

func TestEdgesEnterALaneInTheOrderInWhichTheyCome(t *testing.T) {
	p := fixture.New("p")
	first := p.Pipeline("job", "first", p.Source("d.csv", "a", "b")).Step("Make", "a", "x")
	first.Fork("second").Step("Use", "b,x", "")
	result := p.Result()
	picture := build(result, diagram.Options{})
	again := New(diagram.New(result, diagram.Options{}, nil), picture)
	if now, later := crossings(picture.polylines()), crossings(again.polylines()); now+later > 0 {
		t.Errorf("%d crossings, and %d after a recheck", now, later)
	}
}

// BenchmarkCrossingsBesideDot compares crossings on the samples, and on the projects
// listed in FAULTLINE_PROJECTS. Ours should be at most 1.25 times dot's.
func BenchmarkCrossingsBesideDot(b *testing.B) {
	for _, result := range realProjects(b) {
		b.Run(result.Name, func(b *testing.B) {
			var p *Picture
			for b.Loop() {
				p = build(result, diagram.Options{Detail: diagram.Columns})
			}
			theirs, _ := runDot(b, p.asDOT())
			b.ReportMetric(float64(len(p.items)), "nodes")
			b.ReportMetric(float64(crossings(p.polylines())), "crossings")
			b.ReportMetric(float64(crossings(theirs)), "dot-crossings")
		})
	}
}

// BenchmarkTimeBesideDot lays out 2,000 nodes. We should be ten times as fast.
func BenchmarkTimeBesideDot(b *testing.B) {
	compare := func(b *testing.B, source []byte, ours func()) {
		_, theirs := runDot(b, source)
		spent := cpuTime(b, 5, ours)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(spent.Seconds(), "s")
		b.ReportMetric(theirs.Seconds(), "dot-s")
		b.ReportMetric(theirs.Seconds()/spent.Seconds(), "times-as-fast")
	}
	b.Run("pipelines", func(b *testing.B) {
		result, options := fixture.Independent(400), diagram.Options{Detail: diagram.Columns}
		compare(b, build(result, options).asDOT(), func() { build(result, options) })
	})
	b.Run("random", func(b *testing.B) {
		graph, source := randomDAG(2000)
		compare(b, source, func() { layout.Arrange(graph) })
	})
}

// randomDAG has one and a half edges for each node, each from one of the hundred nodes before.
func randomDAG(n int) (layout.Graph, []byte) {
	r := rand.New(rand.NewPCG(1, 2))
	graph := layout.Graph{Nodes: slices.Repeat([]layout.Node{{W: 54, H: 36}}, n), NodeGap: 18, LayerGap: 36}
	source := []byte("digraph { rankdir=LR; node [shape=box];\n")
	for to := 1; to < n; to++ {
		for range 1 + r.IntN(2) {
			from := to - 1 - r.IntN(min(to, 100))
			graph.Edges = append(graph.Edges, layout.Edge{From: from, To: to, ToY: layout.Spread})
			source = fmt.Appendf(source, "%d -> %d;\n", from, to)
		}
	}
	return graph, append(source, '}')
}
