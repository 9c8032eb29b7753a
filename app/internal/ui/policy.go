//go:build !nogui

package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

func policyBadge(d *viewmodel.Digest) widgets.Object {
	return only(d.Vetoed(), widgets.BigIcon(theme.Block, theme.Red, 14))
}

func policyRows(w *Window, state session.State) []widgets.Row {
	result := state.Digest.Policy
	if state.Scenario.Policy == nil || result == nil {
		return []widgets.Row{widgets.Static(emptyState(theme.Block, theme.Faint, "No policy",
			"A policy says which tables, views and jobs must not change. Load a .plc file, or right-click a node and choose Policy.",
			widgets.Plain.Button("", "Load Policy…", w.loadPolicy)))}
	}
	rows := []widgets.Row{gap(8), block(w.policyHeader(state))}
	if len(result.Decisions) == 0 {
		rows = append(rows, block(note("Try a change to see how far it spreads, and who blocks it.")))
	}
	for i, decision := range result.Decisions {
		rows = append(rows, w.decisionRows(state, fmt.Sprint("decision", i), decision, i < 4)...)
	}
	if len(result.Settings) > 0 {
		rows = append(rows, heading("Set on single nodes"))
	}
	for _, setting := range result.Settings {
		ref := state.Digest.RefOf(lineage.Port{Node: setting.ID, Column: setting.Column})
		row := w.thingRow(state, ref, func() widgets.Object {
			thing, _ := state.Digest.Thing(ref)
			return across(widgets.Icon(glyphOf(ref), theme.Muted), widgets.Grow(widgets.Text(cmp.Or(thing.Name, setting.ID)).Tail()), quietTag(true, strings.ToLower(string(setting.Action))))
		})
		row.Key = "setting" + row.Key
		rows = append(rows, row)
	}
	return append(append(rows, gap(8)), w.remarkRows(state, "policy warnings", "Rules that name nothing", result.Warnings)...)
}

func (w *Window) policyHeader(state session.State) widgets.Object {
	name := either(state.PolicyFile.Path == "", "New policy", filepath.Base(state.PolicyFile.Path))
	return widgets.Line(6, widgets.Icon(theme.File, theme.Muted), widgets.Text(name).Bold(), widgets.Grow(),
		only(state.PolicyUnsaved(), widgets.Primary.Button("", "Save…", w.savePolicy)),
		widgets.Quiet.IconButton(theme.Close, "Remove Policy", w.session.RemovePolicy))
}

func (w *Window) decisionRows(state session.State, key string, decision analysis.Decision, atFirst bool) []widgets.Row {
	open := state.View.Folds.Open(key, atFirst || decision.Vetoed)
	title := w.foldRow(key, open, func() widgets.Object {
		icon, outcome := widgets.Icon(theme.Check, theme.Green), "Goes ahead"
		if decision.Vetoed {
			icon, outcome = widgets.Icon(theme.Block, theme.Red), "Vetoed"
		}
		reach := fmt.Sprintf("%s  ·  reaches %s", outcome, viewmodel.Count(len(decision.Modules)-1, "other module"))
		words := widgets.Column(0, widgets.Text(viewmodel.Sentence(viewmodel.Brief(analysis.ChangeText(decision.Change)))).Bold().Wrapped(),
			widgets.Note(reach).In(either(decision.Vetoed, theme.Red, theme.Muted)))
		return widgets.Pad(margin, 6, widgets.TopLine(8, widgets.Inset(1, 0, 0, 0, icon), widgets.Grow(words), chevron(open)))
	})
	title.Height = 0
	rows := []widgets.Row{title}
	for _, module := range either(open, decision.Modules, nil) {
		row := w.thingRow(state, viewmodel.RefOfModule(module.Module), func() widgets.Object { return outcomeView(module) })
		row.Key, row.Height = key+module.Name, either[float32](module.Refuses != "", 0, rowHeight)
		rows = append(rows, row)
	}
	return append(rows, gap(6))
}

func outcomeView(module analysis.ModuleOutcome) widgets.Object {
	var tag widgets.Object
	switch {
	case module.Status == analysis.Block:
		tag = widgets.Tag("blocks", theme.Red, theme.RedTint)
	case module.Status == analysis.Prompt:
		tag = widgets.Tag("needs a decision", theme.Amber, theme.AmberTint)
	case module.Mark == analysis.KeepBoth:
		tag = widgets.Tag("keep both versions", theme.Accent, theme.AccentTint)
	default:
		tag = widgets.Note(either(module.Mark == analysis.InPlace, "changes in place", "propagates")).Rigid()
	}
	return widgets.Inset(4, margin, 4, indent, widgets.Column(1, widgets.Line(7, widgets.Grow(widgets.Text(module.Name).Tail()), tag),
		only(module.Refuses != "", widgets.Note(fmt.Sprintf("The rule on line %d refuses %s", module.Rule.Line, module.Refuses)).Wrapped())))
}

func (w *Window) loadPolicy() {
	w.dialogs.Open("Load Policy", w.state().Digest.Root, w.chosen(w.session.LoadPolicy))
}

func (w *Window) savePolicy() {
	path := cmp.Or(w.state().PolicyFile.Path, filepath.Join(w.state().Digest.Root, "policy.plc"))
	w.dialogs.Save("Save Policy", filepath.Dir(path), filepath.Base(path), w.chosen(w.session.SavePolicy))
}

// policyCommands sets how a source, a column or a pipeline answers a change.
func (w *Window) policyCommands(ref scene.Ref) []command {
	if ref = w.state().Digest.ModuleOf(ref); ref.IsZero() {
		return nil
	}
	set := func(label string, action analysis.PolicyAction) command {
		return command{label: label, checked: w.state().Digest.Setting(ref) == action, run: func() {
			w.session.SetPolicy(analysis.PolicySetting{ID: ref.ID, Column: ref.Column, Action: action})
		}}
	}
	return []command{{label: "Policy", sub: []command{
		set("Block Changes", analysis.Block), set("Propagate Changes", analysis.Propagate), set("No Rule of Its Own", ""),
	}}}
}
