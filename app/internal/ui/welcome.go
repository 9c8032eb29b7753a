//go:build !nogui

package ui

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/sample"
	"faultline/app/internal/session"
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
	return &welcome{Window: w, slot: kit.Stack(), progress: kit.Stack()}
}

func (p *welcome) draw(state session.State) {
	busy := state.Work.Label != ""
	if busy {
		kit.Fill(p.progress, kit.Column(10, kit.Text(state.Work.Label+"…").Centred(), meter(state.Work), kit.Note(state.Work.Phase).Centred()))
	}
	if !p.drawn.changed(welcomeKey{busy, strings.Join(state.Prefs.Recent, "\n")}) {
		return
	}
	content := kit.Sized(420, 0, kit.Column(18, logo(56), p.progress,
		kit.Anchor(0.5, 0, kit.Plain.Button("", "Cancel", p.session.Cancel))))
	if !busy {
		content = kit.Sized(980, 0, kit.Column(24, p.banner(),
			kit.TopLine(24, kit.Grow(p.samples()), kit.Sized(260, 0, p.recent(state.Prefs.Recent)))))
	}
	kit.Fill(p.slot, panelSurface.Under(kit.Pad(24, 16, kit.Anchor(0.5, 0.4, content))))
}

func meter(work session.Work) kit.Object {
	return kit.Meter(float64(work.Done)/float64(max(work.Total, 1)), look.Accent)
}

func logo(side float32) kit.Object {
	image := &canvas.Image{Resource: Icon, FillMode: canvas.ImageFillContain}
	image.SetMinSize(fyne.NewSquareSize(side))
	return image
}

func (p *welcome) banner() kit.Object {
	name := kit.Line(16, logo(64), kit.Column(0, kit.Text("Faultline").Sized(look.Display).Bold(),
		kit.Text("See what a schema change breaks in your Spark project, before it runs.").Sized(look.Large).In(look.Muted)))
	ways := kit.Line(8, kit.Icon(look.Drop, look.Muted),
		kit.Text("Drop a project here: Java, Scala, Python, notebooks, SQL or a saved model").In(look.Muted), kit.Grow(),
		kit.Plain.Button("", "Try a sample", func() { p.session.OpenSample(sample.First) }),
		kit.Primary.Button(look.Folder, "Open Folder…", p.openFolder))
	return kit.Column(26, name, kit.Card.Under(kit.Pad(18, 18, ways)))
}

func (p *welcome) samples() kit.Object {
	list := kit.Column(2, kit.Pad(10, 4, caption("Samples")))
	for examples := range slices.Chunk(sample.All(), 2) {
		pair := []kit.Object{kit.Stack(), kit.Stack()}
		for i, example := range examples {
			pair[i] = entry(look.Flask, example.Title, kit.Note(example.Summary).Wrapped(), func() { p.session.OpenSample(example.Name) })
		}
		list.Add(kit.Even(4, pair...))
	}
	return list
}

func (p *welcome) recent(folders []string) kit.Object {
	const shown = 5
	list := kit.Column(2, kit.Pad(10, 4, caption("Recent projects")))
	for _, folder := range folders[:min(len(folders), shown)] {
		list.Add(entry(look.Folder, filepath.Base(folder), kit.Note(filepath.Dir(folder)).Tail(), func() { p.session.Open(folder) }))
	}
	if len(folders) == 0 {
		list.Add(kit.Pad(10, 7, kit.Text("Projects that you open are listed here. Their code is only read: "+
			"it is never run, and nothing leaves this computer.").In(look.Muted).Wrapped()))
	}
	return list
}

// entry is a large button with a title and a line about it.
func entry(glyph look.Glyph, title string, about kit.Object, act func()) *kit.Button {
	face := kit.TopLine(10, kit.Inset(1, 0, 0, 0, kit.Icon(glyph, look.Accent)), kit.Grow(kit.Column(1, kit.Text(title), about)))
	return kit.Clickable(title, kit.Surface{Radius: 6}, kit.Pad(10, 7, face), act)
}
