package engine_test

import (
	"encoding/json"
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
	paths, err := filepath.Glob("testdata/cases/*/truth.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var recorded truth
			if err := json.Unmarshal(text, &recorded); err != nil {
				t.Fatal(err)
			}
			project, err := analysis.Open(t.Context(), folder, analysis.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for variant, outcome := range recorded.Variants {
				var request analysis.Request
				if variant != "baseline" {
					request.Schemas = []analysis.Input{{Source: recorded.Data, Path: filepath.Join(folder, "variants", variant+".csv")}}
				}
				result, err := project.Check(t.Context(), request)
				if err != nil {
					t.Fatalf("%s: %v", variant, err)
				}
				if want := outcome.allowed(variant); !slices.Contains(want, result.Status) {
					t.Errorf("%s: got %s, want one of %v: %+v", variant, result.Status, want, result.Graph.Findings)
				}
			}
		})
	}
}
