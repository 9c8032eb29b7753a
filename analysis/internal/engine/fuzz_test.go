package engine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/lineage"
)

// fuzz runs any text as a project's one file, through its front end, the evaluator
// and Spark. The seeds are the test programs in that language.
func fuzz(f *testing.F, ending string) {
	paths, _ := filepath.Glob("testdata/*/*.txt*")
	for _, path := range paths {
		for name, text := range sections(read(f, path)) {
			if strings.HasSuffix(name, ending) && len(text) < 3000 {
				f.Add(text)
			}
		}
	}
	root, name := write(f, map[string]string{"people.csv": "id,name,age,city,income\n1,Ada,36,Oslo,1.5\n"}), "Job"+ending
	f.Fuzz(func(t *testing.T, text string) {
		files := (&files.Set{Root: root, Files: []files.File{{Path: name}, {Path: "people.csv"}}}).Overlay(map[string]string{name: text})
		h := &history{T: t}
		var err error
		h.program, err = Load(t.Context(), files, Options{Plugins: plugins}, nil)
		h.check(err)
		g := h.evaluate(Inputs{Catalog: catalog.Before(catalog.NewFiles(files, catalog.Memory{}, nil), nil, nil)}).Graph
		if said := fmt.Sprint(h.program.Problems, g.Findings); strings.Contains(said, panicMessage) && !strings.Contains(text, panicMessage) {
			t.Fatal(said)
		}
		for _, step := range g.Steps {
			if step.At.Start > step.At.End || step.At.End > len(text) {
				t.Errorf("%s stands outside the text, at %+v", step.ID, step.At)
			}
		}
	})
}

func FuzzJava(f *testing.F)   { fuzz(f, ".java") }
func FuzzScala(f *testing.F)  { fuzz(f, ".scala") }
func FuzzPython(f *testing.F) { fuzz(f, ".py") }

// FuzzOrchestrators feeds the readers of tasks, with their shell commands, templates and Terraform. The seeds are the fixtures' files.
func FuzzOrchestrators(f *testing.F) {
	paths, _ := filepath.Glob("../../testdata/changes/*.txtar")
	for _, path := range paths {
		for name, text := range sections(read(f, path)) {
			if !strings.HasPrefix(name, "change") && (lang.Of(name).Name == "" || strings.Contains(text, "airflow")) && len(text) < 3000 {
				f.Add(filepath.Base(name), text)
			}
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, name, text string) {
		if !filepath.IsLocal(name) || name <= "Job.py" {
			return
		}
		set := (&files.Set{Root: root, Files: []files.File{{Path: "Job.py"}, {Path: name}}}).Overlay(map[string]string{name: text, "Job.py": "spark.table('t').show()"})
		program, err := Load(t.Context(), set, Options{Plugins: plugins}, nil)
		if err != nil {
			return // Only a stages.txt stops a load.
		}
		if said := fmt.Sprint(program.Problems); strings.Contains(said, "Faultline failed") && !strings.Contains(text, "Faultline failed") {
			t.Fatal(said)
		}
	})
}

func TestAPanicCostsOneFile(t *testing.T) {
	for phase, parse := range map[string]func(path, text string) *ir.File{
		"parsing": func(string, string) *ir.File { panic("a fault") },
		"evaluating": func(path, _ string) *ir.File {
			return &ir.File{Path: path, Language: "a language with no library", Script: true, Body: []ir.Node{&ir.Name{Name: "x"}}}
		},
	} {
		t.Run(phase, func(t *testing.T) {
			defer func(all []lang.Language) { lang.All = all }(lang.All)
			lang.All = append(slices.Clip(lang.All), lang.Language{Name: "faulty", Endings: []string{".faulty"}, Parse: parse})
			g := evaluate(t, map[string]string{
				"a.faulty": "spark.read", "b.py": `spark.read.csv("people.csv", header=True).select("name").show()`, "people.csv": "name,age\nAda,36\n",
			}, Inputs{})
			verdicts := map[string]lineage.Status{}
			for _, pipeline := range g.Pipelines {
				verdicts[pipeline.Job] = pipeline.Status
			}
			if verdicts["a"] != lineage.Unknown || verdicts["b"] != lineage.OK {
				t.Errorf("the verdicts are %v", verdicts)
			}
			if len(g.Findings) != 1 || g.Findings[0].At.File != "a.faulty" || !strings.Contains(g.Findings[0].Message, panicMessage) {
				t.Errorf("the findings are %v", g.Findings)
			}
		})
	}
}
