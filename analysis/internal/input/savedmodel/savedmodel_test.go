package savedmodel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// outline spells a stage and all that is inside it.
func outline(s *Stage) string {
	var inner []string
	for _, stage := range append(slices.Clone(s.Stages), s.Best, s.Estimator, s.Evaluator) {
		if stage != nil {
			inner = append(inner, outline(stage))
		}
	}
	if inner == nil {
		return s.Class
	}
	return s.Class + "(" + strings.Join(inner, " ") + ")"
}

func read(t *testing.T, folder ...string) *Stage {
	t.Helper()
	stage, err := Read(filepath.Join(append([]string{"testdata"}, folder...)...))
	if err != nil {
		t.Fatal(err)
	}
	return stage
}

func TestFoldersWrittenBySpark(t *testing.T) {
	const pipeline = "Pipeline(StringIndexer VectorAssembler LogisticRegression)"
	for _, version := range []string{"spark3", "spark4"} {
		for name, want := range map[string]string{
			"long":     "PipelineModel(PipelineModel(StringIndexerModel) " + strings.Repeat("Binarizer ", 9) + "VectorAssembler LogisticRegressionModel)",
			"unfitted": pipeline,
			"tuned": "CrossValidatorModel(PipelineModel(StringIndexerModel VectorAssembler LogisticRegressionModel) " +
				pipeline + " BinaryClassificationEvaluator)",
			"split":     "TrainValidationSplit(LogisticRegression BinaryClassificationEvaluator)",
			"onevsrest": "OneVsRestModel(LogisticRegression)",
			"formula":   "RFormulaModel(StringIndexerModel OneHotEncoderModel VectorAssembler VectorAttributeRewriter ColumnPruner)",
		} {
			if got := outline(read(t, version, name)); got != want {
				t.Errorf("%s/%s:\n got %s\nwant %s", version, name, got, want)
			}
		}
	}
}

func TestParams(t *testing.T) {
	for _, version := range []string{"spark3", "spark4"} {
		stages := read(t, version, "long").Stages
		if got := stages[10].Params["inputCols"].Items; !slices.Equal(got, []string{"age", "plan_ix"}) {
			t.Errorf("%s: inputCols = %q", version, got)
		}
		for name, want := range map[string]string{"labelCol": "churned", "featuresCol": "features", "maxIter": "1"} {
			if got, _ := stages[11].Param(name); got.Text != want || got.Items != nil {
				t.Errorf("%s: %s = %+v, want %s", version, name, got, want)
			}
		}
		if !stages[11].Fitted() || stages[10].Fitted() {
			t.Errorf("%s: only the model is fitted", version)
		}
		split := read(t, version, "split")
		if grid := split.Grid; len(grid) != 1 || grid[0].UID != split.Estimator.UID || grid[0].Name != "regParam" || grid[0].Value.Text != "0.1" {
			t.Errorf("%s: grid = %+v", version, grid)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, damage := range map[string]func(stage string) error{
		"no such file": os.RemoveAll,
		"is not a stage's metadata": func(stage string) error {
			return os.WriteFile(filepath.Join(stage, "metadata", "part-00000"), []byte(`{"class":`), 0o600)
		},
		"nest more than": func(stage string) error {
			if err := os.RemoveAll(stage); err != nil {
				return err
			}
			return os.Symlink("..", stage)
		},
	} {
		folder := t.TempDir()
		if err := os.CopyFS(folder, os.DirFS("testdata/spark3/unfitted")); err != nil {
			t.Fatal(err)
		}
		stages, _ := filepath.Glob(filepath.Join(folder, "stages", "0_*"))
		if err := damage(stages[0]); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(folder); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "stages/0_StringIndexer") {
			t.Errorf("got %v, want an error about the first stage with %q", err, want)
		}
	}
	if Is("testdata") || !Is("testdata/spark4/tuned") {
		t.Error("Is does not tell a model from another folder")
	}
}
