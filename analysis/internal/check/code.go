package check

import (
	"context"

	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// code is a project's Java, Scala, Python and SQL.
type code struct{ *engine.Program }

func loadCode(ctx context.Context, set *files.Set, progress engine.Progress, previous program) (code, error) {
	earlier, _ := previous.(code)
	loaded, err := engine.Load(ctx, set, progress, earlier.Program)
	return code{loaded}, err
}

func (c code) evaluate(ctx context.Context, in inputs) (*evaluation, error) {
	given := engine.Inputs{Catalog: in.sources, Spark: in.spark, Values: map[string][]string{}, Outputs: in.settings.Outputs, Evidence: in.evidence}
	for name, value := range in.settings.Values {
		given.Values[name] = value
	}
	if in.before != nil {
		given.Before = in.before.run
	}
	if in.earlier != nil {
		given.Earlier = in.earlier.run
	}
	run, err := c.Evaluate(ctx, given)
	if err != nil {
		return nil, err
	}
	return &evaluation{graph: run.Graph, catalog: in.sources, run: run}, nil
}

func (c code) problems() []lineage.Problem { return c.Problems }

func (c code) text(at span.Span) (string, error) { return c.Text(at) }
