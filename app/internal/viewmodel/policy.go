package viewmodel

import (
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/scene"
)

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

// ViewOf returns the view that a thing is, or is the last step of, or nil.
func (d *Digest) ViewOf(ref scene.Ref) *lineage.Pipeline {
	for _, pipeline := range d.Graph.Pipelines {
		if pipeline.Kind != lineage.View || len(pipeline.Steps) == 0 {
			continue
		}
		if ref.Kind == scene.Pipeline && ref.ID == pipeline.ID || ref.Kind == scene.Step && ref.ID == pipeline.Steps[len(pipeline.Steps)-1].ID {
			return pipeline
		}
	}
	return nil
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
