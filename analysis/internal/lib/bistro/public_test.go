//go:build public

package bistro_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// TestBistrosOwnExamples needs github.com/asavinov/bistro at 0fc854dd8e39 in $BISTRO.
func TestBistrosOwnExamples(t *testing.T) {
	project, err := analysis.Open(t.Context(), os.Getenv("BISTRO"), analysis.Options{})
	must(t, err)
	result, examples := check(t, project), 0
	if messages(result) != "" || len(result.Problems) > 0 {
		t.Error(messages(result), result.Problems)
	}
	must(t, fs.WalkDir(os.DirFS(project.Root()), "examples", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasPrefix(filepath.Base(path), "Example") && strings.HasSuffix(path, ".java") {
			examples++
			if !slices.ContainsFunc(result.Graph.Pipelines, func(p *lineage.Pipeline) bool { return p.At.File == path }) {
				t.Errorf("%s has no pipeline", path)
			}
		}
		return err
	}))
	want := []string{
		"OrderItems.Amount -> Orders.Total Amount [value]",
		"OrderItems.Order -> Orders.Total Amount [group]",
		"OrderItems.Order ID -> OrderItems.Order [join]",
		"OrderItems.Order ID -> Orders.ID [group]",
		"OrderItems.Quantity -> OrderItems.Amount [value]",
		"OrderItems.Unit Price -> OrderItems.Amount [value]",
		"Orders.ID -> OrderItems.Order [join]",
	}
	if diff := cmp.Diff(want, edges(result.Graph, "core/Example3.java")); diff != "" || examples != 13 {
		t.Errorf("%d examples; %s", examples, diff)
	}
}
