package engine

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

// probeProject builds the files of one probe, as record.py does.
func probeProject(t *testing.T, lines []string) map[string]string {
	rows := strings.Fields(read(t, "testdata/probes/data.csv"))
	if header, ok := strings.CutPrefix(lines[0], "header: "); ok {
		rows[0], lines = header, lines[1:]
	}
	if extra, ok := strings.CutPrefix(lines[0], "extra: "); ok {
		name, value, _ := strings.Cut(extra, "=")
		for i := range rows[1:] {
			rows[i+1] += "," + value
		}
		rows[0], lines = rows[0]+","+name, lines[1:]
	}
	code := strings.Join(lines, "\n")
	if strings.Contains(code, "out = ") {
		code += "\nout.write.format('noop').save('out')"
	}
	return map[string]string{
		"data.csv":  strings.Join(rows, "\n") + "\n",
		"other.csv": read(t, "testdata/probes/other.csv"),
		"job.py":    read(t, "testdata/probes/prelude.py") + code + "\n",
	}
}

// outcomeOf words a graph as record.py words a run.
func outcomeOf(g *lineage.Graph) string {
	if slices.ContainsFunc(g.Findings, func(f lineage.Finding) bool { return f.Status == lineage.Broken }) {
		return "fails"
	}
	// The prelude's functions that a probe does not call are checked on an open source.
	if slices.ContainsFunc(g.Findings, func(f lineage.Finding) bool { return !strings.HasSuffix(f.Source, "${frame}") }) {
		return "unsure"
	}
	for _, step := range g.Steps {
		if step.Target == "out" {
			var columns []string
			for _, column := range step.Result.Columns() {
				columns = append(columns, column.Name+" "+column.Type.String())
			}
			return strings.Join(columns, ", ")
		}
	}
	return "runs"
}

// untyped are the probes whose types depend on the values, so that only names can be known.
var untyped = []string{"memory: through an RDD"}

// unread are the probes that fail on a syntax error, which is never told from
// SQL that the parser lacks.
var unread = []string{"space: filter"}

func TestProbesAgreeWithSpark(t *testing.T) {
	for _, major := range []string{"4", "3"} {
		var recorded struct{ Outcomes map[string]string }
		if err := json.Unmarshal([]byte(read(t, "testdata/probes/spark-"+major+".json")), &recorded); err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split(read(t, "testdata/probes/probes.txt"), "\n## ")[1:] {
			lines := strings.Split(strings.TrimSpace(block), "\n")
			t.Run(major+"/"+lines[0], func(t *testing.T) {
				want := recorded.Outcomes[lines[0]]
				if slices.Contains(untyped, lines[0]) {
					want = regexp.MustCompile(`(\w+) \w+`).ReplaceAllString(want, "$1 unknown")
				}
				if slices.Contains(unread, lines[0]) {
					want = "unsure"
				}
				g := evaluate(t, probeProject(t, lines[1:]), Inputs{Spark: major})
				if got := outcomeOf(g); got != want {
					t.Errorf("got  %s\nwant %s", got, want)
					for _, finding := range g.Findings {
						t.Log(finding.Message)
					}
				}
			})
		}
	}
}
