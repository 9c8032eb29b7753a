package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"faultline/canvas/internal/geom"
)

// shapes give the ends of the edges that enter node i of n.
var shapes = map[string]func(r *rand.Rand, i, n int) []int{
	"chain": func(_ *rand.Rand, i, _ int) []int { return []int{i - 1} },
	"fork":  func(*rand.Rand, int, int) []int { return []int{0} },
	"tree":  func(r *rand.Rand, i, _ int) []int { return []int{r.IntN(i)} },
	"wishbone": func(_ *rand.Rand, i, n int) []int {
		if i == n-1 && i > 1 {
			return []int{i - 1, i - 2}
		}
		return []int{max(0, i-2)}
	},
	"random": func(r *rand.Rand, i, _ int) []int { return []int{r.IntN(i), r.IntN(i), r.IntN(i)}[:r.IntN(4)] },
	"cyclic": func(r *rand.Rand, _, n int) []int { return []int{r.IntN(n), r.IntN(n)}[:r.IntN(3)] },
}

func generate(shape string, seed uint64) Graph {
	r := rand.New(rand.NewPCG(seed, 7))
	g := Graph{NodeGap: 12, LayerGap: 8, Buses: seed%3 != 1}
	n := 2 + r.IntN(40)
	for range n {
		g.Nodes = append(g.Nodes, Node{W: 30 + 120*r.Float64(), H: 24 + 90*r.Float64(), Stretch: 40})
	}
	for i := 1; i < n; i++ {
		for _, from := range shapes[shape](r, i, n) {
			e := Edge{From: from, To: i, FromY: float64(r.IntN(3)-1) * 8, ToY: Spread, Apart: seed%2 == 0 && r.IntN(9) == 0, Bundled: seed%2 == 0 && r.IntN(5) == 0}
			if r.IntN(4) == 0 {
				e.ToY = 20 * r.Float64()
			}
			if seed%4 != 0 && r.IntN(5) > 0 {
				e.Label = geom.Pt(20+80*r.Float64(), 16*float64(1+r.IntN(3)))
			}
			g.Edges = append(g.Edges, e)
		}
	}
	return g
}

func forEachGraph(t *testing.T, check func(*testing.T, Graph, Result)) {
	t.Helper()
	for shape := range shapes {
		t.Run(shape, func(t *testing.T) {
			for seed := range uint64(25) {
				g := generate(shape, seed)
				if check(t, g, Pack(g)); t.Failed() {
					t.Fatalf("with seed %d", seed)
				}
			}
		})
	}
}

const slack = 0.01

func TestNothingOverlaps(t *testing.T) {
	forEachGraph(t, func(t *testing.T, g Graph, r Result) {
		rects := slices.Clone(r.Nodes)
		for i, route := range r.Routes {
			if g.Edges[i].Label.X > 0 {
				rects = append(rects, route.Label)
			}
		}
		whole := geom.Span(geom.Point{}, r.Size).Grow(slack)
		for i, a := range rects {
			if !whole.Contains(a.Min()) || !whole.Contains(geom.Pt(a.Right(), a.Bottom())) {
				t.Errorf("%v lies outside %v", a, whole)
			}
			for _, b := range rects[:i] {
				if a.Overlaps(b) {
					t.Errorf("%v overlaps %v", a, b)
				}
			}
		}
	})
}

func TestNoEdgeRunsThroughANodeOrAnotherLabel(t *testing.T) {
	forEachGraph(t, func(t *testing.T, _ Graph, r Result) {
		for i, route := range r.Routes {
			obstacles := slices.Clone(r.Nodes)
			for k, other := range r.Routes {
				if k != i && other.Label.W > 0 {
					obstacles = append(obstacles, other.Label)
				}
			}
			points := route.Path.Flatten(nil, 0.2)
			for k := 1; k < len(points); k++ {
				piece := geom.Span(points[k-1], points[k])
				if hit := slices.IndexFunc(obstacles, func(o geom.Rect) bool { return o.Grow(-slack).Overlaps(piece) }); hit >= 0 {
					t.Errorf("edge %d runs through %v", i, obstacles[hit])
				}
			}
		}
	})
}

func TestEdgesJoinTheirPortsThroughTheirLabels(t *testing.T) {
	forEachGraph(t, func(t *testing.T, g Graph, r Result) {
		for i, e := range g.Edges {
			path, from, to := r.Routes[i].Path, r.Nodes[e.From], r.Nodes[e.To]
			if path[0].A.Sub(geom.Pt(from.Right(), from.Center().Y+e.FromY)).Len() > slack {
				t.Errorf("edge %d starts at %v, off its port on %v", i, path[0].A, from)
			}
			if end := path.End(); math.Abs(end.X-to.X) > slack || !to.Grow(slack).Contains(end) {
				t.Errorf("edge %d ends at %v, off the left side of %v", i, end, to)
			}
			for k := 1; k < len(path); k++ {
				if path[k].A.Sub(path[k-1].B).Len() > slack {
					t.Errorf("edge %d is torn at %v", i, path[k].A)
				}
			}
			through := func(c geom.Curve) bool { return c.Bounds().Grow(slack).Contains(r.Routes[i].Label.Center()) }
			if e.Label.X > 0 && !slices.ContainsFunc(path, through) {
				t.Errorf("edge %d misses its label", i)
			}
		}
	})
}

func TestSameGraphSameLayout(t *testing.T) {
	forEachGraph(t, func(t *testing.T, g Graph, r Result) {
		if !reflect.DeepEqual(r, Pack(g)) {
			t.Error("a second run differs")
		}
		for i := range g.Nodes {
			g.Nodes[i].Hint = &r.Hints[i]
		}
		if !reflect.DeepEqual(r, Pack(g)) {
			t.Error("its own hints change the layout")
		}
	})
}

func TestEdgesOfAnAcyclicGraphLeadRight(t *testing.T) {
	for seed := range uint64(25) {
		g := generate("random", seed)
		r := Arrange(g)
		for _, e := range g.Edges {
			if r.Nodes[e.From].Right() >= r.Nodes[e.To].X {
				t.Fatalf("seed %d: node %d is not left of %d", seed, e.From, e.To)
			}
		}
	}
}

func TestTreesHaveNoCrossings(t *testing.T) {
	for seed := uint64(1); seed < 40; seed += 2 {
		g := generate("tree", seed)
		g.Buses = false
		l := split(g, rank(g), true)
		if l.order(); l.crossings() != 0 {
			t.Errorf("seed %d: %d crossings", seed, l.crossings())
		}
	}
}

// fan is a tall node whose ports, from the top, lead to nodes 3, 2 and 1.
func fan() Graph {
	g := Graph{Nodes: []Node{{W: 50, H: 90}, {W: 50, H: 20}, {W: 50, H: 20}, {W: 50, H: 20}}, NodeGap: 10, LayerGap: 10}
	for i := 1; i <= 3; i++ {
		g.Edges = append(g.Edges, Edge{From: 0, To: i, FromY: float64(2-i) * 30, ToY: Spread})
	}
	return g
}

func TestPortsDecideTheOrderUnlessHintsDo(t *testing.T) {
	g := fan()
	if n := Arrange(g).Nodes; n[3].Y > n[2].Y || n[2].Y > n[1].Y {
		t.Errorf("the nodes do not follow their ports: %v", n)
	}
	for i := range g.Nodes {
		g.Nodes[i].Hint = &Hint{Y: float64(i)}
	}
	if n := Arrange(g).Nodes; n[1].Y > n[2].Y || n[2].Y > n[3].Y {
		t.Errorf("the nodes do not follow their hints: %v", n)
	}
}

func TestCrossingsCountsPairs(t *testing.T) {
	g := fan()
	if got := split(g, rank(g), true).crossings(); got != 3*edgeWeight*edgeWeight {
		t.Errorf("three edges in reverse order weigh %d, want that of 3 crossings", got)
	}
}

func TestEmptyGraph(t *testing.T) {
	if got := fmt.Sprint(Pack(Graph{}).Size, Arrange(Graph{}).Size); got != "{0 0} {0 0}" {
		t.Errorf("sizes are %s", got)
	}
}

func TestEdgesPartToPassABoxOnBothSides(t *testing.T) {
	g := Graph{Nodes: slices.Repeat([]Node{{W: 50, H: 20}}, 4), NodeGap: 10, LayerGap: 10}
	for _, ends := range [][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}} {
		g.Edges = append(g.Edges, Edge{From: ends[0], To: ends[1], ToY: Spread})
	}
	if _, together := ordered(g, true); together == 0 {
		t.Fatal("the graph needs no parting")
	}
	if got := Arrange(g).Crossings; got != 0 {
		t.Errorf("the crossings weigh %d", got)
	}
}

func TestALongChainIsWrapped(t *testing.T) {
	g := Graph{NodeGap: 14, LayerGap: 28}
	for i := range 8 {
		if g.Nodes = append(g.Nodes, Node{W: 200, H: 50}); i > 0 {
			g.Edges = append(g.Edges, Edge{From: i - 1, To: i, ToY: 25})
		}
	}
	r := Pack(g)
	if Wrap(g, &r, 720); r.Size.X > 900 {
		t.Errorf("it is %.0f wide", r.Size.X)
	}
	for i, e := range g.Edges {
		path := r.Routes[i].Path
		if path[0].A.X != r.Nodes[e.From].Right() || path.End() != r.Nodes[e.To].Min().Add(geom.Pt(0, 25)) {
			t.Errorf("edge %d leads from %v to %v", i, path[0].A, path.End())
		}
		for _, point := range path.Flatten(nil, 1) {
			for n, node := range r.Nodes {
				if node.Grow(-1).Contains(point) || n != e.To && node.Overlaps(r.Nodes[e.To]) {
					t.Errorf("node %d is in the way of edge %d", n, i)
				}
			}
		}
	}
}
