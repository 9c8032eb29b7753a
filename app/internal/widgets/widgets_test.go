//go:build !nogui

package widgets

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"faultline/app/internal/theme"
)

func show(t *testing.T, content Object) fyne.Window {
	t.Helper()
	window := test.NewTempWindow(t, content)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(600, 200))
	return window
}

func TestLayingOutAgainDrawsNothingNew(t *testing.T) {
	test.NewTempApp(t)
	renderer, size := test.TempWidgetRenderer(t, Text("at rest")), fyne.NewSize(90, 20)
	renderer.Layout(size)
	before := renderer.Objects()[0]
	if renderer.Layout(size); renderer.Objects()[0] != before {
		t.Error("new objects make Fyne lay out again, and so repaint for ever")
	}
}

func TestTipsSpellOutIconsAndCutText(t *testing.T) {
	app, tips := test.NewTempApp(t), NewTips()
	const long = "a name that is far too long for its button"
	icon, cut, whole := Quiet.IconButton(theme.Fit, "Fit", func() {}), Clickable("", Surface{}, Text(long), func() {}), Plain.Button("", "OK", func() {})
	window := app.NewWindow("")
	window.SetContent(Stack(Line(0, icon, Sized(60, 0, cut), whole), tips.Container))
	window.Resize(fyne.NewSize(500, 200))
	shown := func() (text string) {
		for o := range All(tips.Container) {
			if label, ok := o.(*Label); ok {
				text += label.Text
			}
		}
		return text
	}
	for button, want := range map[*Button]string{icon: "Fit", cut: long, whole: ""} {
		if button.MouseIn(nil); shown() != want {
			t.Errorf("the tip is %q, not %q", shown(), want)
		}
		if button.MouseOut(); shown() != "" {
			t.Errorf("%q stays", shown())
		}
	}
}

func TestMain(m *testing.M) {
	test.NewApp().Settings().SetTheme(theme.Theme{})
	m.Run()
}

func TestWrappingLosesNothingAndFits(t *testing.T) {
	for _, text := range []string{"VectorAssembler reads a column which the file no longer has", strings.Repeat("long_name.", 12), strings.Repeat("年齢", 30)} {
		label := Text(text).Wrapped()
		lines := label.broken(120)
		if got := strings.ReplaceAll(strings.Join(lines, ""), " ", ""); got != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%q became %q", text, lines)
		}
		if slices.ContainsFunc(lines, func(line string) bool { return label.width(line) > 120 }) {
			t.Errorf("too wide: %q", lines)
		}
	}
}

func TestTheWidestTextGivesWay(t *testing.T) {
	short, long := Text("age"), Text(strings.Repeat("folder/", 40)+"data.csv").Tail()
	show(t, Line(4, short, long))
	if got := short.broken(short.Size().Width)[0]; got != "age" {
		t.Errorf("the short text became %q", got)
	}
	if got := long.broken(long.Size().Width)[0]; !strings.HasPrefix(got, "…") || !strings.HasSuffix(got, "data.csv") {
		t.Errorf("the path became %q", got)
	}
}

func TestListBuildsOnlyWhatIsInView(t *testing.T) {
	built, selected := 0, -1
	rows := make([]Row, 50_000)
	for i := range rows {
		rows[i] = Row{Key: strconv.Itoa(i), Height: 20, Select: func() { selected = i }, Build: func() Object {
			built++
			return Text(strconv.Itoa(i))
		}}
	}
	list := NewList()
	show(t, list).Canvas().Focus(list)
	list.SetRows(rows)
	list.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	list.TypedKey(&fyne.KeyEvent{Name: fyne.KeyUp})
	var texts []string
	for o := range All(list) {
		if label, ok := o.(*Label); ok {
			texts = append(texts, label.Text)
		}
	}
	if selected != 49_998 || !slices.Contains(texts, "49998") || built > 30 {
		t.Errorf("row %d is selected, %d were built, and %v are shown", selected, built, texts)
	}
}

func TestDockFollowsItsGripWithinBounds(t *testing.T) {
	pane, told := Stack(), float32(0)
	dock := NewDock(Right, pane, Sized(100, 0))
	dock.OnDragged = func(extent float32) { told = extent }
	show(t, dock.Container)
	dock.SetExtent(200)
	for _, c := range []struct{ by, want float32 }{{-50, 250}, {-900, 500}, {900, leastPane}} {
		dock.grip.Dragged(&fyne.DragEvent{Dragged: fyne.Delta{DX: c.by}})
		dock.grip.DragEnd()
		if told != c.want || pane.Size().Width != c.want {
			t.Errorf("dragged by %v: the pane is %v wide, and %v was reported", c.by, pane.Size().Width, told)
		}
	}
}

func TestFocusPassesToARedrawnButton(t *testing.T) {
	old, heir := Plain.Button("", "Undo", func() {}), Plain.Button("", "Undo", func() {})
	slot := Stack(old)
	c := show(t, slot).Canvas()
	c.Focus(old)
	KeepFocus(c, func() { Fill(slot, heir) })
	if c.Focused() != fyne.Focusable(heir) {
		t.Errorf("the focus is on %v", c.Focused())
	}
}
