package canvas

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/internal/fixture"
	"faultline/canvas/internal/geom"
	"faultline/canvas/internal/paint"
	"faultline/canvas/scene"
)

// rig is a graph in a test window. Layouts that finish in the background wait in a queue.
type rig struct {
	*Graph
	t      *testing.T
	queue  chan func()
	picked []scene.Ref
}

func newRig(t *testing.T, result *analysis.Result) *rig {
	t.Helper()
	test.NewTempApp(t)
	r := &rig{Graph: New(), t: t, queue: make(chan func(), 8)}
	r.onUIThread = func(f func()) { r.queue <- f }
	r.OnSelected = func(ref scene.Ref) { r.picked = append(r.picked, ref) }
	window := test.NewTempWindow(t, r.Graph)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(760, 620))
	r.SetResult(result, scene.Options{})
	r.settle()
	return r
}

func (r *rig) settle() {
	for r.building {
		(<-r.queue)()
	}
}

// where returns the middle of a thing on screen.
func (r *rig) where(ref scene.Ref) fyne.Position {
	r.t.Helper()
	rect, ok := r.picture.Locate(ref)
	if !ok {
		r.t.Fatalf("%v is not in the picture", ref)
	}
	return r.onScreen(rect.Center())
}

func (r *rig) key(name fyne.KeyName) {
	r.TypedKey(&fyne.KeyEvent{Name: name})
	r.settle()
}

func (r *rig) expectAt(ref scene.Ref, want fyne.Position) {
	r.t.Helper()
	if got := r.where(ref); point(got.Subtract(want)).Len() > 0.5 {
		r.t.Errorf("%v is at %v, want %v", ref, got, want)
	}
}

func step(id string) scene.Ref { return scene.Ref{Kind: scene.Step, ID: id} }

func column(name string) scene.Ref {
	return scene.Ref{Kind: scene.Source, ID: fixture.ThesisData, Column: name}
}

func TestItStartsFittedAndStaysSoUntilMoved(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	if r.Resize(fyne.NewSize(600, 500)); !r.inView(r.picture.Bounds) {
		t.Error("the picture is not whole after a resize")
	}
	r.Zoom(2)
	zoom := r.frame.Zoom
	if r.Resize(fyne.NewSize(700, 500)); r.frame.Zoom != zoom || r.inView(r.picture.Bounds) {
		t.Error("a resize undid the user's zoom")
	}
	if r.TypedRune('0'); !r.inView(r.picture.Bounds) {
		t.Error("0 does not fit")
	}
}

func TestAPaneOpeningDoesNotMoveTheSelectionUnlessItWouldHideIt(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	r.Select(step("classify.1"))
	at := r.where(step("classify.1"))
	r.Resize(fyne.NewSize(760, 430))
	r.expectAt(step("classify.1"), at)
	r.Resize(fyne.NewSize(760, 620))
	r.Select(step("encodeCategories.1"))
	if r.Resize(fyne.NewSize(760, 430)); !r.inView(r.frame.Selected[0]) {
		t.Error("the selection is out of view")
	}
}

func TestTheWheelZoomsAtThePointerAndADragPans(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	at, zoom := r.where(step("growTree.3")), r.frame.Zoom
	r.Scrolled(&fyne.ScrollEvent{PointEvent: fyne.PointEvent{Position: at}, Scrolled: fyne.Delta{DY: 25}})
	if r.expectAt(step("growTree.3"), at); r.frame.Zoom <= zoom {
		t.Error("the wheel did not zoom in")
	}
	r.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: at}, Dragged: fyne.Delta{DX: 30, DY: -20}})
	r.expectAt(step("growTree.3"), at.AddXY(30, -20))
	if r.Dragged(&fyne.DragEvent{Dragged: fyne.Delta{DX: 1e6}}); !r.picture.Bounds.Overlaps(r.frame.Visible()) {
		t.Error("the picture can be dragged out of sight")
	}
}

func TestClicksSelectActivateAndAskForAMenu(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	var activated, menu scene.Ref
	r.OnActivated, r.OnMenu = func(ref scene.Ref) { activated = ref }, func(ref scene.Ref, _ fyne.Position) { menu = ref }
	test.TapAt(r.Graph, r.where(step("classify.3")))
	test.TapAt(r.Graph, r.where(step("classify.3")))
	test.TapAt(r.Graph, fyne.NewPos(2, 2))
	test.TapSecondaryAt(r.Graph, r.where(column("text")))
	if len(r.picked) != 2 || r.picked[0] != step("classify.3") || !r.picked[1].IsZero() {
		t.Errorf("picked %v", r.picked)
	}
	if activated != step("classify.3") || menu != column("text") {
		t.Errorf("activated %v, and asked for a menu on %v", activated, menu)
	}
	if got := r.At(r.where(column("id"))); got != column("id") {
		t.Errorf("a drop on the card lands on %v", got)
	}
}

func TestHoveringAColumnShowsItsPathForAsLongAsItLasts(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	r.MouseMoved(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: r.where(column("label"))}})
	if r.frame.Highlight == nil || len(r.picked) > 0 {
		t.Errorf("highlight %v, picked %v", r.frame.Highlight, r.picked)
	}
	if r.MouseOut(); r.frame.Highlight != nil {
		t.Error("the path stays lit")
	}
}

func TestARecheckKeepsViewAndSelection(t *testing.T) {
	for _, zoom := range []float64{1, 1.7} {
		r := newRig(t, fixture.Thesis(false))
		if zoom != 1 {
			r.Zoom(zoom)
		}
		r.Select(step("classifyText.2"))
		at := r.where(step("growTree.2"))
		r.SetResult(fixture.Thesis(true), scene.Options{})
		if r.expectAt(step("growTree.2"), at); r.Selected() != step("classifyText.2") || r.frame.Highlight == nil {
			t.Errorf("the selection is %v", r.Selected())
		}
	}
}

func TestKeysFollowEdgesAndFold(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	var passedOn fyne.KeyName
	r.OnKey = func(event *fyne.KeyEvent) { passedOn = event.Name }
	r.Select(column("label"))
	r.key(fyne.KeyDown)
	r.key(fyne.KeyRight)
	if r.key(fyne.KeyRight); r.Selected() != step("classifyText.2") {
		t.Errorf("down, right, right leads to %v", r.Selected())
	}
	lane := scene.Ref{Kind: scene.Pipeline, ID: "classifyText"}
	if r.key(fyne.KeyBackspace); r.picture.IsOpen(lane) {
		t.Error("Backspace does not close the lane")
	}
	if r.key(fyne.KeySpace); !r.picture.IsOpen(lane) {
		t.Error("Space does not open it again")
	}
	at := r.where(lane)
	r.KeyDown(&fyne.KeyEvent{Name: desktop.KeyShiftLeft})
	r.key(fyne.KeyUp)
	r.expectAt(lane, at.AddXY(0, 80))
	r.key(fyne.KeyEscape)
	if r.key(fyne.KeyF5); !r.Selected().IsZero() || passedOn != fyne.KeyF5 {
		t.Errorf("selected %v, passed on %q", r.Selected(), passedOn)
	}
}

func TestRevealingAFindingOpensItsJobAndCentresOnIt(t *testing.T) {
	result := fixture.Wide(300, 900)
	r := newRig(t, result)
	finding := result.Graph.Findings[len(result.Graph.Findings)-1]
	r.Reveal(step(finding.Step))
	r.settle()
	middle := r.room().Center()
	at := fyne.NewPos(float32(middle.X), float32(middle.Y))
	if r.expectAt(step(finding.Step), at); r.At(at) != step(finding.Step) || len(r.picked) > 0 {
		t.Errorf("in the middle is %v; picked %v", r.At(at), r.picked)
	}
}

func TestAStaleLayoutNeverReplacesANewerOne(t *testing.T) {
	r := newRig(t, nil)
	r.SetResult(fixture.Wide(300, 900), scene.Options{})
	r.SetResult(fixture.Thesis(false), scene.Options{})
	if (<-r.queue)(); r.picture.Result.Name != "thesis" {
		t.Errorf("%s is on show", r.picture.Result.Name)
	}
}

func TestAClickOnTheMinimapMovesThere(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	if _, shown := r.picture.Minimap(r.frame); shown {
		t.Error("a whole picture has a minimap")
	}
	r.Zoom(4)
	minimap, _ := r.picture.Minimap(r.frame)
	at := minimap.Panel.Min().Add(geom.Pt(30, 30))
	test.TapAt(r.Graph, fyne.NewPos(float32(at.X), float32(at.Y)))
	if got, want := r.frame.ToPicture(r.room().Center()), minimap.ToPicture(at); math.Abs(got.X-want.X)+math.Abs(got.Y-want.Y) > 0.1 {
		t.Errorf("the view is on %v, want %v", got, want)
	}
}

type variant struct {
	fyne.Theme
	variant fyne.ThemeVariant
}

func (v variant) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return v.Theme.Color(name, v.variant)
}

func TestItFollowsTheTheme(t *testing.T) {
	r := newRig(t, fixture.Thesis(false))
	for v, dark := range map[fyne.ThemeVariant]bool{theme.VariantLight: false, theme.VariantDark: true} {
		test.ApplyTheme(t, variant{theme.DefaultTheme(), v})
		if got := r.draw(1520, 1240).At(4, 4); got != paint.Theme(dark)[paint.Paper] {
			t.Errorf("dark %v: the paper is %v", dark, got)
		}
	}
}

func TestAnEmptyGraphIgnoresTheUser(t *testing.T) {
	for _, result := range []*analysis.Result{nil, fixture.New("empty").Result()} {
		r := newRig(t, result)
		test.TapAt(r.Graph, fyne.NewPos(50, 50))
		test.TapAt(r.Graph, fyne.NewPos(50, 50))
		r.key(fyne.KeyDown)
		r.Zoom(2)
		r.Reveal(step("none"))
		if r.draw(760, 620); len(r.picked) > 0 || (r.picture == nil) != (result == nil) {
			t.Errorf("picked %v", r.picked)
		}
	}
}

func TestAViewThatWasNotMovedGoesToWhatAChangeBreaks(t *testing.T) {
	project := func(broken bool) *analysis.Result {
		p := fixture.New("many")
		for i := range 120 {
			name := fmt.Sprint("job", i)
			if flow := p.Pipeline(name, name, p.Source(name+".csv", "a")).Step("select", "a", "b"); broken && i == 119 {
				flow.Find(lineage.Broken, "a is gone")
			}
		}
		return p.Result()
	}
	for _, moved := range []bool{false, true} {
		r := newRig(t, project(false))
		if moved {
			r.Zoom(1.2)
		}
		r.SetResult(project(true), scene.Options{})
		if r.settle(); r.picture.Start().Overlaps(r.frame.Visible()) == moved {
			t.Errorf("moved by the user: %v, and the fault is in view: %v", moved, moved)
		}
	}
}
