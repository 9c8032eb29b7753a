//go:build !nogui

package ui

import (
	"cmp"

	"faultline/analysis/lineage"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

// extent is how much of the graph goes into a picture.
type extent int

const (
	everything extent = iota
	affected
	selection
	story
)

// picture is what to export.
type picture struct {
	part   extent
	format scene.Format
	detail scene.Detail
	dark   bool
}

func (w *Window) export(p picture) {
	d := w.state().Digest
	w.dialogs.Save("Export", d.Root, d.Name+string(p.format), w.chosen(func(path string) {
		state := w.state()
		if state.Digest == nil {
			return // the project was closed while the dialog was open
		}
		if p.part != story {
			state.View.Story = nil
		}
		_, options := drawn(state)
		options.AffectedOnly, options.Detail, options.Only = p.part == affected, p.detail, scene.Ref{}
		if p.part == selection {
			options.Only = cmp.Or(state.View.Around, state.Selection.Ref)
		}
		w.session.Export(path, p.format, options, p.dark)
	}))
}

func (w *Window) exportStages() {
	w.dialogs.Save("Export", w.state().Digest.Root, "stages.txt", w.chosen(func(path string) {
		if w.state().Digest != nil {
			w.session.ExportStages(path)
		}
	}))
}

// onShow is a PNG of the part that the window shows.
func (w *Window) onShow() picture {
	view := w.state().View
	if _, options := drawn(w.state()); !options.Only.IsZero() {
		return picture{format: scene.PNG, detail: options.Detail, part: selection}
	}
	return picture{format: scene.PNG, detail: view.Detail, part: either(view.Story != nil, story, either(view.AffectedOnly, affected, everything))}
}

func (w *Window) exportSheet() { w.exportSheetFor(w.onShow()) }

func (w *Window) exportSheetFor(p picture) {
	state, form := w.state(), widgets.Column(12)
	p.detail = cmp.Or(p.detail, state.View.Detail)
	var details []option[scene.Detail]
	for _, detail := range allDetails {
		details = append(details, option[scene.Detail]{detail, detailNames[detail], true})
	}
	form.Objects = []widgets.Object{
		choice(w, "What", &p.part, option[extent]{everything, "Whole graph", true},
			option[extent]{affected, "Affected part", state.View.AffectedOnly || state.Digest.Tally[lineage.OK] < state.Digest.Total},
			option[extent]{selection, "Selection", !state.Selection.Ref.IsZero()}, option[extent]{story, "One column", state.View.Story != nil}),
		choice(w, "Detail", &p.detail, details...),
		choice(w, "Format", &p.format, formatOptions()...),
		choice(w, "Colours", &p.dark, option[bool]{false, "Light", true}, option[bool]{true, "Dark", true}),
	}
	save := widgets.Primary.Button(theme.Export, "Export…", func() { w.closeModal(); w.export(p) })
	const about = "A picture has a title, a legend and the schema's difference. It holds no rows of data."
	w.openModal(560, 0, sheet("Export the graph", about, form, w.cancelButton(), save), save, nil)
}

func formatOptions() []option[scene.Format] {
	names := map[scene.Format]string{scene.PNG: "PNG", scene.SVG: "SVG", scene.DOT: "DOT", scene.Mermaid: "Mermaid"}
	var options []option[scene.Format]
	for _, format := range session.Formats {
		options = append(options, option[scene.Format]{format, names[format], true})
	}
	return options
}

type option[T comparable] struct {
	value    T
	label    string
	possible bool
}

// choice is a row of buttons of which one is on. It keeps the answer in chosen.
func choice[T comparable](w *Window, label string, chosen *T, options ...option[T]) widgets.Object {
	buttons := widgets.Even(6)
	var draw func(focus bool)
	draw = func(focus bool) {
		var current *widgets.Button
		buttons.Objects = nil
		for _, o := range options {
			button := either(o.value == *chosen, widgets.Chosen, widgets.Plain).Button("", o.label, when(o.possible, func() { *chosen = o.value; draw(true) }))
			buttons.Add(button)
			current = either(o.value == *chosen, button, current)
		}
		buttons.Refresh()
		if focus {
			w.focus(current)
		}
	}
	draw(false)
	return widgets.Line(8, widgets.Sized(64, 0, widgets.Text(label).In(theme.Muted)), widgets.Grow(buttons))
}
