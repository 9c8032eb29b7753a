package engine_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// truth is what record_truth.py saw real Spark do with a program and each of its changed files.
type truth struct {
	Data     string
	Variants map[string]run
}

type run struct{ Outcome, Output string }

// allowed lists the verdicts that agree with a run. Where the output was not
// compared, the job may or may not have changed.
func (r run) allowed(variant string) []lineage.Status {
	switch {
	case r.Outcome == "fails":
		return []lineage.Status{lineage.Broken}
	case variant == "baseline" || r.Output == "same":
		return []lineage.Status{lineage.OK}
	case r.Output == "differs":
		return []lineage.Status{lineage.Changed}
	}
	return []lineage.Status{lineage.OK, lineage.Changed}
}

func TestCasesAgreeWithSpark(t *testing.T) {
	for _, cases := range []string{"testdata/cases", "../../../../shared/spark/field", "../../../../shared/pandas/cases"} {
		t.Run(filepath.Base(cases), func(t *testing.T) {
			paths, _ := filepath.Glob(cases + "/*/truth.json")
			if len(paths) == 0 {
				t.Skipf("the recorded cases are not in %s", cases)
			}
			for _, path := range paths {
				t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { agreesWithRecording(t, path) })
			}
		})
	}
}

func agreesWithRecording(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var recorded truth
	if err := json.Unmarshal(text, &recorded); err != nil {
		t.Fatal(err)
	}
	folder, copied := filepath.Dir(path), t.TempDir()
	if err := errors.Join(os.CopyFS(copied, os.DirFS(folder)), os.RemoveAll(filepath.Join(copied, "variants"))); err != nil {
		t.Fatal(err)
	}
	project, err := analysis.Open(t.Context(), copied, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for variant, outcome := range recorded.Variants {
		var request analysis.Request
		if variant != "baseline" {
			request.Schemas = []analysis.Input{{Source: recorded.Data, Path: filepath.Join(folder, "variants", variant+filepath.Ext(recorded.Data))}}
		}
		result, err := project.Check(t.Context(), request)
		if err != nil {
			t.Fatalf("%s: %v", variant, err)
		}
		want := outcome.allowed(variant)
		if !slices.Contains(want, result.Status) {
			t.Errorf("%s: got %s, want one of %v: %+v", variant, result.Status, want, result.Graph.Findings)
		}
	}
}
