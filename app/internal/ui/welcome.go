//go:build !nogui

package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"faultline/app/internal/sample"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
	"faultline/assets"
)

// Icon is the program's icon.
var Icon = fyne.NewStaticResource("faultline.png", assets.Icon)

// welcome is the window with no project: the ways in, or the progress of opening.
type welcome struct {
	*Window
	slot     *fyne.Container
	progress *fyne.Container
	drawn    memo[welcomeKey]
}

type welcomeKey struct {
	busy   bool
	recent string
}

func newWelcome(w *Window) *welcome {
	return &welcome{Window: w, slot: widgets.Stack(), progress: widgets.Stack()}
}

func (p *welcome) draw(state session.State) {
	busy := state.Work.Label != ""
	if busy {
		widgets.Fill(p.progress, widgets.Column(10, widgets.Text(state.Work.Label+"…").Centred(), meter(state.Work), widgets.Note(state.Work.Phase).Centred()))
	}
	if !p.drawn.changed(welcomeKey{busy, strings.Join(state.Prefs.Recent, "\n")}) {
		return
	}
	content := widgets.Sized(420, 0, widgets.Column(18, logo(56), p.progress,
		widgets.Anchor(0.5, 0, widgets.Plain.Button("", "Cancel", p.session.Cancel))))
	if !busy {
		content = widgets.Sized(980, 0, widgets.Column(24, p.banner(),
			widgets.TopLine(24, widgets.Grow(p.samples()), widgets.Sized(260, 0, p.recent(state.Prefs.Recent)))))
	}
	widgets.Fill(p.slot, panelSurface.Under(widgets.Pad(24, 16, widgets.Anchor(0.5, 0.4, content))))
}

func meter(work session.Work) widgets.Object {
	return widgets.Meter(float64(work.Done)/float64(max(work.Total, 1)), theme.Accent)
}

func logo(side float32) widgets.Object {
	image := &canvas.Image{Resource: Icon, FillMode: canvas.ImageFillContain}
	image.SetMinSize(fyne.NewSquareSize(side))
	return image
}

func (p *welcome) banner() widgets.Object {
	name := widgets.Line(16, logo(64), widgets.Column(0, widgets.Text("Faultline").Sized(theme.Display).Bold(),
		widgets.Text("See what a schema change breaks in your Spark project, before it runs.").Sized(theme.Large).In(theme.Muted)))
	ways := widgets.Line(8, widgets.Icon(theme.Drop, theme.Muted),
		widgets.Text("Drop a project here: Java, Scala, Python, notebooks, SQL or a saved model").In(theme.Muted), widgets.Grow(),
		widgets.Plain.Button("", "Try a sample", func() { p.session.OpenSample(sample.First) }),
		widgets.Primary.Button(theme.Folder, "Open Folder…", p.openFolder))
	return widgets.Column(26, name, widgets.Card.Under(widgets.Pad(18, 18, ways)))
}

func (p *welcome) samples() widgets.Object {
	list := widgets.Column(2, widgets.Pad(10, 4, caption("Samples")))
	for examples := range slices.Chunk(sample.All(), 2) {
		pair := []widgets.Object{widgets.Stack(), widgets.Stack()}
		for i, example := range examples {
			pair[i] = entry(theme.Flask, example.Title, widgets.Note(example.Summary).Wrapped(), func() { p.session.OpenSample(example.Name) })
		}
		list.Add(widgets.Even(4, pair...))
	}
	return list
}

func (p *welcome) recent(folders []string) widgets.Object {
	const shown = 5
	list := widgets.Column(2, widgets.Pad(10, 4, caption("Recent projects")))
	for _, folder := range folders[:min(len(folders), shown)] {
		list.Add(entry(theme.Folder, filepath.Base(folder), widgets.Note(filepath.Dir(folder)).Tail(), func() { p.session.Open(folder) }))
	}
	if len(folders) == 0 {
		list.Add(widgets.Pad(10, 7, widgets.Text("Projects that you open are listed here. Their code is only read: "+
			"it is never run, and nothing leaves this computer.").In(theme.Muted).Wrapped()))
	}
	return list
}

// entry is a large button with a title and a line about it.
func entry(glyph theme.Glyph, title string, about widgets.Object, act func()) *widgets.Button {
	face := widgets.TopLine(10, widgets.Inset(1, 0, 0, 0, widgets.Icon(glyph, theme.Accent)), widgets.Grow(widgets.Column(1, widgets.Text(title), about)))
	return widgets.Clickable(title, widgets.Surface{Radius: 6}, widgets.Pad(10, 7, face), act)
}
