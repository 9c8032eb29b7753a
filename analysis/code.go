package analysis

import (
	"context"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/settings"
	"faultline/analysis/internal/tree"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// code is a project's Java, Scala, Python and SQL.
type code struct{ *engine.Program }

func loadCode(ctx context.Context, files *tree.Tree, options Options, previous program) (program, error) {
	earlier, _ := previous.(code)
	var progress engine.Progress
	if options.Progress != nil {
		progress = func(done, total int, _ string) { options.Progress(Progress{Phase: "Reading the code", Done: done, Total: total}) }
	}
	loaded, err := engine.Load(ctx, files, progress, earlier.Program)
	if err != nil {
		return nil, err
	}
	return code{loaded}, nil
}

func (c code) evaluate(ctx context.Context, sources *catalog.Catalog, spark string, given *settings.Settings) (*lineage.Graph, error) {
	values := map[string][]string{}
	for name, value := range given.Values {
		values[name] = []string{string(value)}
	}
	evaluation, err := c.Evaluate(ctx, engine.Inputs{Catalog: sources, Spark: spark, Values: values, Outputs: given.Outputs})
	if err != nil {
		return nil, err
	}
	return evaluation.Graph, nil
}

func (c code) problems() []lineage.Problem { return c.Problems }

func (c code) text(at span.Span) (string, error) { return c.Text(at) }
