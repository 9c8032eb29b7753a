//go:build !nogui

package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
	"faultline/canvas/scene"
)

func policyBadge(d *digest.Digest) kit.Object {
	return only(d.Vetoed(), kit.BigIcon(look.Block, look.Red, 14))
}

func policyRows(w *Window, state session.State) []kit.Row {
	result := state.Digest.Policy
	if state.Scenario.Policy == nil || result == nil {
		return []kit.Row{kit.Static(emptyState(look.Block, look.Faint, "No policy",
			"A policy says which tables, views and jobs must not change. Load a .plc file, or right-click a node and choose Policy.",
			kit.Plain.Button("", "Load Policy…", w.loadPolicy)))}
	}
	rows := []kit.Row{gap(8), block(w.policyHeader(state))}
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
		row := w.thingRow(state, ref, func() kit.Object {
			thing, _ := state.Digest.Thing(ref)
			return across(kit.Icon(glyphOf(ref), look.Muted), kit.Grow(kit.Text(cmp.Or(thing.Name, setting.ID)).Tail()), quietTag(true, strings.ToLower(string(setting.Action))))
		})
		row.Key = "setting" + row.Key
		rows = append(rows, row)
	}
	return append(append(rows, gap(8)), w.remarkRows(state, "policy warnings", "Rules that name nothing", result.Warnings)...)
}

func (w *Window) policyHeader(state session.State) kit.Object {
	name := either(state.PolicyFile.Path == "", "New policy", filepath.Base(state.PolicyFile.Path))
	return kit.Line(6, kit.Icon(look.File, look.Muted), kit.Text(name).Bold(), kit.Grow(),
		only(state.PolicyUnsaved(), kit.Primary.Button("", "Save…", w.savePolicy)),
		kit.Quiet.IconButton(look.Close, "Remove Policy", w.session.RemovePolicy))
}

func (w *Window) decisionRows(state session.State, key string, decision analysis.Decision, atFirst bool) []kit.Row {
	open := state.View.Folds.Open(key, atFirst || decision.Vetoed)
	title := w.foldRow(key, open, func() kit.Object {
		icon, outcome := kit.Icon(look.Check, look.Green), "Goes ahead"
		if decision.Vetoed {
			icon, outcome = kit.Icon(look.Block, look.Red), "Vetoed"
		}
		reach := fmt.Sprintf("%s  ·  reaches %s", outcome, digest.Count(len(decision.Modules)-1, "other module"))
		words := kit.Column(0, kit.Text(digest.Sentence(digest.Brief(analysis.ChangeText(decision.Change)))).Bold().Wrapped(),
			kit.Note(reach).In(either(decision.Vetoed, look.Red, look.Muted)))
		return kit.Pad(margin, 6, kit.TopLine(8, kit.Inset(1, 0, 0, 0, icon), kit.Grow(words), chevron(open)))
	})
	title.Height = 0
	rows := []kit.Row{title}
	for _, module := range either(open, decision.Modules, nil) {
		row := w.thingRow(state, digest.RefOfModule(module.Module), func() kit.Object { return outcomeView(module) })
		row.Key, row.Height = key+module.Name, either[float32](module.Refuses != "", 0, rowHeight)
		rows = append(rows, row)
	}
	return append(rows, gap(6))
}

func outcomeView(module analysis.ModuleOutcome) kit.Object {
	var tag kit.Object
	switch {
	case module.Status == analysis.Block:
		tag = kit.Tag("blocks", look.Red, look.RedTint)
	case module.Status == analysis.Prompt:
		tag = kit.Tag("needs a decision", look.Amber, look.AmberTint)
	case module.Mark == analysis.KeepBoth:
		tag = kit.Tag("keep both versions", look.Accent, look.AccentTint)
	default:
		tag = kit.Note(either(module.Mark == analysis.InPlace, "changes in place", "propagates")).Rigid()
	}
	return kit.Inset(4, margin, 4, indent, kit.Column(1, kit.Line(7, kit.Grow(kit.Text(module.Name).Tail()), tag),
		only(module.Refuses != "", kit.Note(fmt.Sprintf("The rule on line %d refuses %s", module.Rule.Line, module.Refuses)).Wrapped())))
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
