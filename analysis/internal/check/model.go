package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// model is the folder of a saved Spark model, with no code. It is evaluated as
// the shortest program that uses it, so it behaves as it does in any other.
type model struct {
	code
	saved *savedmodel.Stage
	files *files.Set
}

const (
	modelJob    = "model.py"
	modelScript = `from pyspark.sql import SparkSession
from pyspark.ml import PipelineModel
PipelineModel.load(%q).%s(SparkSession.builder.getOrCreate().table("input"))
`
)

func loadModel(ctx context.Context, set *files.Set) (program, error) {
	saved, err := savedmodel.Read(set.Root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", set.Root, err)
	}
	method := "transform"
	if spec := stages.Find(saved.Class); spec != nil && spec.Kind == stages.Evaluator {
		method = "evaluate"
	} else if spec != nil && !saved.Fitted() && spec.Kind != stages.Transformer {
		method = "fit"
	}
	script := &files.Set{Root: set.Root, Files: []files.File{{Path: modelJob}}}
	loaded, err := engine.Load(ctx, script.Overlay(map[string]string{modelJob: fmt.Sprintf(modelScript, set.Root, method)}), nil, nil)
	return model{code{loaded}, saved, set}, err
}

func (m model) evaluate(ctx context.Context, in inputs) (*evaluation, error) {
	if major, _, _ := strings.Cut(m.saved.SparkVersion, "."); in.spark == "" && sparkVersion().MatchString(major) {
		in.spark = major
	}
	e, err := m.code.evaluate(ctx, in)
	if err != nil {
		return nil, err
	}
	e.graph = m.relocate(e.graph)
	return e, nil
}

// relocate moves every place from the stand-in program to the stages' metadata.
func (m model) relocate(g *lineage.Graph) *lineage.Graph {
	g = g.Clone()
	top := span.Span{File: m.saved.File, Line: 1, Col: 1, EndLine: 1, EndCol: 1}
	metadata := map[string]*ir.Source{}
	// place finds a column's name among a stage's parameters.
	place := func(stage span.Span, column string) span.Span {
		if metadata[stage.File] == nil {
			text, _ := m.files.Read(stage.File) // With no text, the stage's own place will do.
			metadata[stage.File] = ir.NewSource(stage.File, text)
		}
		src := metadata[stage.File]
		from := max(0, strings.Index(src.Text, `"paramMap"`))
		if at := strings.Index(src.Text[from:], `"`+column+`"`); at >= 0 && column != "" {
			return src.Pos(from+at+1, from+at+1+len(column)).Span()
		}
		return stage
	}
	for _, step := range g.Steps {
		step.At, step.Expr, step.Reads = top, span.Span{}, slices.Clone(step.Reads)
		if i := slices.IndexFunc(step.Params, func(p lineage.Param) bool { return p.Name == spark.SavedIn }); i >= 0 {
			step.At.File = step.Params[i].Value
		}
		for i := range step.Reads {
			step.Reads[i].At, step.Reads[i].Literal = place(step.At, step.Reads[i].Name), false
		}
	}
	for i := range g.Findings {
		if g.Findings[i].At = top; g.Step(g.Findings[i].Step) != nil {
			g.Findings[i].At = place(g.Step(g.Findings[i].Step).At, g.Findings[i].Column)
		}
	}
	for _, source := range g.Sources {
		source.At = top
	}
	for _, pipeline := range g.Pipelines {
		pipeline.At, pipeline.Name, pipeline.Job = top, m.saved.Class, m.saved.Class
	}
	g.Assumptions = nil
	lineage.Link(g)
	return g
}

func (m model) text(at span.Span) (string, error) { return m.files.Read(at.File) }
