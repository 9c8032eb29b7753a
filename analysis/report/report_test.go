package report_test

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/report"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// dropped is a result in which two jobs fail at one line of a function that they share.
func dropped(column string) *analysis.Result {
	g := &lineage.Graph{Sources: []*lineage.Source{{ID: "orders"}}}
	for _, job := range []string{"daily", "weekly"} {
		step := &lineage.Step{ID: job + "/select", Kind: "select", Parents: []string{"orders"}}
		g.Steps = append(g.Steps, step)
		g.Pipelines = append(g.Pipelines, &lineage.Pipeline{
			ID: job, Name: job, Steps: []*lineage.Step{step}, Impact: lineage.ImpactBreaks, At: span.Span{File: job + ".py", Line: 1},
		})
		g.Findings = append(g.Findings, lineage.Finding{
			Rule: "missing-column", Status: lineage.Broken, State: lineage.New, Step: step.ID,
			At: span.Span{File: "shared.py", Line: 3, Col: 9}, Message: "select reads " + column,
		})
	}
	lineage.Link(g)
	changes := []schema.Change{{Source: "orders", Kind: schema.Drop, Column: column}}
	return &analysis.Result{Status: lineage.Broken, Impact: lineage.ImpactBreaks, Graph: g, Before: g, Changes: changes}
}

func ExampleText() {
	if err := report.Text(os.Stdout, dropped("total"), report.TextOptions{}); err != nil {
		panic(err)
	}
	// Output:
	// Dropping total from orders breaks 2 pipelines.
	//
	// Changes to orders
	//   drop total
	//
	// shared.py:3:9: broken: select reads total [missing-column]
	//    affects daily, weekly
	//
	// ✕ breaks  daily  daily.py:1
	// ✕ breaks  weekly  weekly.py:1
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAUsersTextStaysText(t *testing.T) {
	const name = "a|b <img src=x> \x1b[31m"
	result := dropped(name)
	if text := written(t, func(w io.Writer) error { return report.Text(w, result, report.TextOptions{}) }); strings.Contains(text, "\x1b") {
		t.Errorf("an escape reaches the terminal: %q", text)
	}
	if text := written(t, func(w io.Writer) error { return report.Markdown(w, result) }); strings.Contains(text, "reads a|b") || strings.Contains(text, "reads a\\|b <img") {
		t.Errorf("a name is taken for Markdown:\n%s", text)
	}
	var decoded struct{ Changes []struct{ Column string } }
	text := written(t, func(w io.Writer) error { return report.JSON(w, result) })
	if err := json.Unmarshal([]byte(text), &decoded); err != nil || decoded.Changes[0].Column != name {
		t.Errorf("JSON gives %+v, %v", decoded, err)
	}
}

func TestJSONKeepsAFindingForEachJob(t *testing.T) {
	var decoded struct {
		Impact   string
		Findings []struct{ Pipelines []string }
	}
	text := written(t, func(w io.Writer) error { return report.JSON(w, dropped("total")) })
	if err := json.Unmarshal([]byte(text), &decoded); err != nil || decoded.Impact != "breaks" || len(decoded.Findings) != 2 {
		t.Errorf("got %+v, %v", decoded, err)
	}
}
