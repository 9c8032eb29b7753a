package picture

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/internal/diagram"
	"faultline/canvas/internal/fixture"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
)

func build(result *analysis.Result, options diagram.Options) *Picture {
	return New(diagram.New(result, options, nil), nil)
}

func step(id string) diagram.Ref { return diagram.Ref{Kind: diagram.Step, ID: id} }

func column(name string) diagram.Ref {
	return diagram.Ref{Kind: diagram.Source, ID: fixture.ThesisData, Column: name}
}

// randomProject has forks, missing columns, and writes that join its jobs and close cycles.
func randomProject(seed uint64) *analysis.Result {
	r, p := rand.New(rand.NewPCG(seed, 3)), fixture.New("random")
	var sources []*lineage.Source
	for i := range 1 + r.IntN(3) {
		sources = append(sources, p.Source(fmt.Sprint("table", i), strings.Fields("a b c d e a_rather_long_name_for_a_column")...))
	}
	names := strings.Fields("a b c d e a_rather_long_name_for_a_column x y")
	some := func(most int) string {
		r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		return strings.Join(names[:r.IntN(most+1)], ",")
	}
	var flow *fixture.Flow
	for i := range 1 + r.IntN(int(4+seed%4*10)) {
		if name := fmt.Sprint("p", i); i > 0 && r.IntN(4) == 0 {
			flow = flow.Fork(name)
		} else {
			flow = p.Pipeline(fmt.Sprint("job", r.IntN(6)), name, sources[r.IntN(len(sources))])
		}
		for range r.IntN(6) {
			flow.Step([]string{"filter", "withColumn", "VectorAssembler"}[r.IntN(3)], some([]int{2, 2, 8}[r.IntN(3)]), some(2))
		}
		if r.IntN(8) == 0 {
			flow.Write(some(2), fmt.Sprint("table", r.IntN(5)))
		}
	}
	return p.Result()
}

// realProjects are the samples, and the folders listed in FAULTLINE_PROJECTS.
func realProjects(tb testing.TB) []*analysis.Result {
	tb.Helper()
	results, err := checkProjects()
	if err != nil {
		tb.Fatal(err)
	}
	return results
}

var checkProjects = sync.OnceValues(func() (results []*analysis.Result, err error) {
	samples, _ := filepath.Glob("../../../assets/samples/*")
	for _, folder := range append(samples, filepath.SplitList(os.Getenv("FAULTLINE_PROJECTS"))...) {
		project, err := analysis.Open(context.Background(), folder, analysis.Options{})
		if err != nil {
			return nil, err
		}
		result, err := project.Check(context.Background(), analysis.Request{})
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
})

func forEachPicture(t *testing.T, check func(*testing.T, *Picture)) {
	t.Helper()
	results := []*analysis.Result{fixture.Thesis(true), fixture.Shop(), fixture.Wide(25, 60)}
	for seed := range uint64(24) {
		results = append(results, randomProject(seed))
	}
	results = append(results, realProjects(t)...)
	for i, result := range results {
		for _, detail := range []diagram.Detail{diagram.Columns, diagram.Modules, diagram.Overview} {
			if check(t, build(result, diagram.Options{Detail: detail})); t.Failed() {
				t.Fatalf("in project %d, %s, at the detail %s", i, result.Name, detail)
			}
		}
	}
}

// solids are what nothing may overlap or run through: all but the lanes' backgrounds.
func solids(p *Picture) []geom.Rect {
	var rects []geom.Rect
	for _, it := range p.items {
		if rect := it.rect; it.Form != diagram.Lane {
			rects = append(rects, rect)
		} else {
			rect.H = laneHeader - 1
			rects = append(rects, rect)
		}
	}
	return rects
}

func overlapping(rects []geom.Rect) (a, b geom.Rect, found bool) {
	for i, a := range rects {
		if k := slices.IndexFunc(rects[:i], a.Overlaps); k >= 0 {
			return a, rects[k], true
		}
	}
	return a, b, false
}

func TestNoNodeLabelOrTextOverlapsAnother(t *testing.T) {
	forEachPicture(t, func(t *testing.T, p *Picture) {
		rects := solids(p)
		for _, e := range p.edges {
			if len(e.label) > 0 {
				rects = append(rects, e.labelRect)
			}
		}
		if a, b, found := overlapping(rects); found {
			t.Errorf("%v overlaps %v", a, b)
		}
		var texts []geom.Rect
		for _, shape := range p.text.Shapes() {
			if text, ok := shape.(paint.Text); ok {
				texts = append(texts, text.Bounds())
			}
		}
		if a, b, found := overlapping(texts); found {
			t.Errorf("text at %v overlaps text at %v", a, b)
		}
	})
}

func TestEdgesJoinTheirNodesAndRunThroughNone(t *testing.T) {
	forEachPicture(t, func(t *testing.T, p *Picture) {
		rects := solids(p)
		for _, e := range p.edges {
			for _, s := range e.strands {
				from := p.items[e.From].rect
				if e.From.Form == diagram.Card {
					from = p.items[e.From].rowRect(s.row)
				}
				if !from.Grow(0.01).Contains(s.path[0].A) || !p.items[e.To].rect.Grow(0.01).Contains(s.path.End()) {
					t.Errorf("the edge from %v to %v misses one of them", e.From.Ref, e.To.Ref)
				}
				for _, c := range s.path {
					if slices.ContainsFunc(rects, func(r geom.Rect) bool { return r.Grow(-0.01).Overlaps(c.Bounds()) }) {
						t.Errorf("the edge from %v to %v runs through a node at %v", e.From.Ref, e.To.Ref, c.Bounds())
					}
				}
			}
		}
	})
}

func TestNoStepFloats(t *testing.T) {
	forEachPicture(t, func(t *testing.T, p *Picture) {
		for node := range p.items {
			touches := func(l *diagram.Link) bool { return l.From == node || l.To == node }
			// Only a step that is all alone in its pipeline, such as a frame of literals, has nothing to join.
			if node.Form == diagram.Box && len(node.Lane.Children) > 1 && !slices.ContainsFunc(p.Links, touches) {
				t.Errorf("%v has no edge", node.Ref)
			}
		}
	})
}

func TestEverythingIsFoundWhereItIsLocated(t *testing.T) {
	forEachPicture(t, func(t *testing.T, p *Picture) {
		for _, stop := range p.stops() {
			if got := p.At(stop.rect.Center()).Ref; got != stop.ref {
				t.Errorf("at the middle of %v is %v", stop.ref, got)
			}
		}
		for _, s := range p.Result.Graph.Steps {
			if _, found := p.Locate(step(s.ID)); !found {
				t.Errorf("step %s is nowhere", s.ID)
			}
		}
	})
}

func TestTheThesisFitsASmallWindowWithoutCrossings(t *testing.T) {
	p := build(fixture.Thesis(false), diagram.Options{})
	if zoom := min(730/p.Bounds.W, 560/p.Bounds.H); zoom < 0.75 {
		t.Errorf("it fits only at a zoom of %.2f", zoom)
	}
	if n := crossings(p.polylines()); n != 0 {
		t.Errorf("%d crossings", n)
	}
}

func TestANewSchemaMovesNoStep(t *testing.T) {
	before := build(fixture.Thesis(false), diagram.Options{})
	after := New(diagram.New(fixture.Thesis(true), diagram.Options{}, nil), before)
	shift := after.Shift(before, before.Bounds.Center())
	for _, s := range before.Result.Graph.Steps {
		was, _ := before.Locate(step(s.ID))
		if is, _ := after.Locate(step(s.ID)); is.Min().Sub(was.Min()).Sub(shift).Len() > 0.01 {
			t.Errorf("%s moved from %v to %v, and the view by %v", s.ID, was, is, shift)
		}
	}
}

func TestOpeningAJobKeepsTheOthersOnTheirShelves(t *testing.T) {
	result := fixture.Wide(300, 90)
	closed := build(result, diagram.Options{})
	opened := New(diagram.New(result, diagram.Options{}, map[diagram.Ref]bool{{Kind: diagram.Job, ID: "job20.py"}: true}), closed)
	for _, it := range opened.outer {
		if was := closed.items[closed.Home(it.Ref)]; was.hint.Shelf != it.hint.Shelf {
			t.Errorf("%v went from shelf %d to %d", it.Ref, was.hint.Shelf, it.hint.Shelf)
		}
	}
}

func TestEdgesAreRedFromASourceAndDashedWhenMissing(t *testing.T) {
	p := build(fixture.Thesis(true), diagram.Options{})
	pens := map[string]pen{}
	for _, e := range p.edges {
		pens[e.label[0].Text] = e.pen(e.strands[0])
	}
	for name, want := range map[string]pen{"featurecol1": sourcePen, "featurecol2": missingPen, "words": stepPen} {
		if pens[name] != want {
			t.Errorf("%s is drawn with %v, want %v", name, pens[name], want)
		}
	}
}

// inside is the colour of a step, clear of its border and text.
func inside(p *Picture, f Frame, id string) color.RGBA {
	f.View = View{Zoom: 1, Size: geom.Pt(p.Bounds.W, p.Bounds.H)}
	img := image.NewRGBA(image.Rect(0, 0, int(f.Size.X), int(f.Size.Y)))
	new(Screen).Draw(img, p, f)
	rect, _ := p.Locate(step(id))
	return img.RGBAAt(int(rect.X+4), int(rect.Center().Y))
}

func TestStepsTakeTheirPipelinesColourAndTheFailingOneIsSolid(t *testing.T) {
	p := build(fixture.Thesis(true), diagram.Options{})
	inks := map[string]paint.Ink{"scaleFeatures.1": paint.Red.Solid(), "scaleFeatures.2": paint.Red.Tint(), "classify.1": paint.Green.Tint()}
	for _, dark := range []bool{false, true} {
		for id, ink := range inks {
			if got, want := inside(p, Frame{Dark: dark}, id), paint.Theme(dark)[ink]; got != want {
				t.Errorf("dark %v: %s is %v, want %v", dark, id, got, want)
			}
		}
	}
}

func TestAColumnsPathStaysBrightAndTheRestIsDimmed(t *testing.T) {
	p := build(fixture.Thesis(false), diagram.Options{})
	f, bright := Frame{Highlight: p.Highlight(column("feature_1"))}, paint.Theme(false)[paint.Green.Tint()]
	for id, lit := range map[string]bool{"classify.3": true, "classify.4": true, "classify.1": false, "growTree.2": false} {
		if got := inside(p, f, id) == bright; got != lit {
			t.Errorf("%s: lit is %v", id, got)
		}
	}
}

func TestShadingColoursByValue(t *testing.T) {
	p := build(fixture.Thesis(false), diagram.Options{Shading: &diagram.Shading{Name: "degree", Values: map[diagram.Ref]float64{
		{Kind: diagram.Pipeline, ID: "classify"}: 9, {Kind: diagram.Pipeline, ID: "growTree"}: 0,
	}}})
	for id, level := range map[string]int{"classify.1": paint.HeatLevels - 1, "growTree.1": 0} {
		if fill, _ := paint.Heat(level); inside(p, Frame{}, id) != paint.Theme(false)[fill] {
			t.Errorf("%s is not at level %d", id, level)
		}
	}
}

func TestArrowKeysReachEverything(t *testing.T) {
	p := build(fixture.Shop(), diagram.Options{})
	reached := []diagram.Ref{p.Next(diagram.Ref{}, geom.Pt(0, 1))}
	for i := 0; i < len(reached); i++ {
		for _, direction := range []geom.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			if next := p.Next(reached[i], direction); !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	for _, stop := range p.stops() {
		if !slices.Contains(reached, stop.ref) {
			t.Errorf("no key leads to %v", stop.ref)
		}
	}
}

func TestSharedLinesAreDrawnOnce(t *testing.T) {
	k := inks{}.of(stepPen)
	k.fresh(geom.Polyline(geom.Pt(0, 10), geom.Pt(0, 20)))
	got := fmt.Sprint(k.fresh(geom.Polyline(geom.Pt(0, 0), geom.Pt(0, 30))))
	want := fmt.Sprint([]geom.Path{geom.Polyline(geom.Pt(0, 0), geom.Pt(0, 10)), geom.Polyline(geom.Pt(0, 20), geom.Pt(0, 30))})
	if got != want {
		t.Errorf("fresh = %s, want %s", got, want)
	}
}
