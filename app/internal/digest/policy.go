package digest

import (
	"strings"

	"faultline/analysis"
	"faultline/canvas/scene"
)

// Marks returns what the policy has decided, for the picture.
func (d *Digest) Marks() map[string]scene.Mark {
	if d.Policy == nil {
		return nil
	}
	marks := map[string]scene.Mark{}
	for _, decision := range d.Policy.Decisions {
		for _, module := range decision.Modules {
			if module.Status != analysis.Propagate {
				marks[module.ID] = scene.Blocks
			} else if module.Mark == analysis.KeepBoth && marks[module.ID] == "" {
				marks[module.ID] = scene.KeepBoth
			}
		}
	}
	return marks
}

// Vetoed reports whether the policy forbids one of the changes.
func (d *Digest) Vetoed() bool { return d.Policy != nil && d.Policy.Vetoed }

// Setting returns the answer that the policy gives for a whole module or column, if any.
func (d *Digest) Setting(ref scene.Ref) analysis.PolicyAction {
	if d.Policy != nil {
		for _, setting := range d.Policy.Settings {
			if setting.ID == ref.ID && strings.EqualFold(setting.Column, ref.Column) {
				return setting.Action
			}
		}
	}
	return ""
}

// ModuleOf returns what a policy knows a thing as. A step stands for its
// pipeline, if it has only one.
func (d *Digest) ModuleOf(ref scene.Ref) scene.Ref {
	switch pipelines := d.Graph.PipelinesOf(ref.ID); {
	case ref.Kind == scene.Source || ref.Kind == scene.Pipeline:
		return ref
	case ref.Kind == scene.Step && len(pipelines) == 1:
		return scene.Ref{Kind: scene.Pipeline, ID: pipelines[0].ID}
	}
	return scene.Ref{}
}
