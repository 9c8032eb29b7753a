//go:build public

package streams_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// TestFactTools needs github.com/fact-project/fact-tools at da7d193e0e37 in $FACT_TOOLS.
func TestFactTools(t *testing.T) {
	project, err := analysis.Open(t.Context(), os.Getenv("FACT_TOOLS"), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := project.Check(t.Context(), analysis.Request{})
	if err != nil {
		t.Fatal(err)
	}
	g, examples := result.Graph, map[string]*lineage.Pipeline{}
	for _, pipeline := range g.Pipelines {
		if strings.HasPrefix(pipeline.At.File, "examples/") {
			examples[pipeline.At.File] = pipeline
		}
	}
	if len(examples) != 29 || len(result.Problems) > 0 {
		t.Fatalf("found %d examples, with the problems %v", len(examples), result.Problems)
	}
	var chain []string
	for _, step := range examples["examples/stdAnalysis.xml"].Steps {
		for _, read := range step.Reads {
			if step.Kind == "Skip" && read.Name == "num_pixel_in_shower" {
				for _, hop := range g.Upstream(read.From) {
					chain = append(chain, hop.From.Column+" in "+g.Step(hop.To).At.File)
				}
			}
		}
	}
	for _, column := range []string{"photoncharge", "shower"} {
		if !slices.Contains(chain, column+" in src/main/resources/analysis/cleaning.xml") {
			t.Errorf("the Skip does not depend on %s: %q", column, chain)
		}
	}
}
