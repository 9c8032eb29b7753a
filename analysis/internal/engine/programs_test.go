package engine

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"faultline/analysis/lineage"
)

// A file in testdata/programs is a project, as a txtar archive. A comment
// "want RULE COLUMN" marks each line with a finding, and the last section lists
// the pipelines.

var wanted = regexp.MustCompile(`(?://|#) want (.+)$`)

func sections(text string) map[string]string {
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func describe(p *lineage.Pipeline) string {
	var stages, needs []string
	for _, step := range p.Steps {
		if step.Stage && step.Inferred {
			stages = append(stages, step.Kind+"?")
		} else if step.Stage {
			stages = append(stages, step.Kind)
		}
	}
	for _, need := range p.Needs {
		needs = append(needs, need.Column)
	}
	slices.Sort(needs)
	return fmt.Sprintf("%s | %s | %s | %s\n", p.Name, p.Status, strings.Join(stages, " "), strings.Join(needs, " "))
}

func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("testdata/programs/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	supplied := Inputs{Supplied: Supplied{Values: map[string][]string{"target": {"grade"}}, Outputs: map[string][]string{"label": {"grade"}}}}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			files := sections(read(t, path))
			wantPipelines := files["pipelines"]
			delete(files, "pipelines")
			var want, got []string
			for name, text := range files {
				for i, line := range strings.Split(text, "\n") {
					if match := wanted.FindStringSubmatch(line); match != nil {
						want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, match[1]))
					}
				}
			}
			g := evaluate(t, files, supplied)
			for _, f := range g.Findings {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", f.At.File, f.At.Line, f.Rule, f.Column)))
				t.Log(f.At, f.Message)
			}
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
			pipelines := ""
			for _, p := range g.Pipelines {
				pipelines += describe(p)
			}
			if pipelines != wantPipelines {
				t.Errorf("pipelines:\n%s\nwant:\n%s", pipelines, wantPipelines)
			}
		})
	}
}
