package risk_test

import (
	"os"
	"path/filepath"
	"testing"

	"faultline/analysis"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/risk"
	"faultline/analysis/lineage"
)

// graphOf evaluates one SQL script.
func graphOf(t *testing.T, script string) *lineage.Graph {
	t.Helper()
	name := filepath.Join(t.TempDir(), "shop.sql")
	if err := os.WriteFile(name, []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	project, err := analysis.Open(t.Context(), name, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := project.Check(t.Context(), analysis.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Graph
}

const diamond = `CREATE TABLE orders (id INT, total DOUBLE, note STRING);
CREATE VIEW big AS SELECT id, total FROM orders WHERE total > 100;
CREATE VIEW ids AS SELECT id FROM orders;
CREATE VIEW report AS SELECT big.total FROM big JOIN ids ON big.id = ids.id;`

func TestTransitiveMetricsCountEachPath(t *testing.T) {
	metrics := map[string]risk.Metrics{}
	for _, m := range risk.Measure(deps.Of(graphOf(t, diamond))) {
		metrics[m.Module.Name] = m
	}
	orders, report := metrics["orders"], metrics["report"]
	if orders.Degree != (risk.Pair{In: 2}) || orders.TransitiveDegree != (risk.Pair{In: 4}) || orders.Entropy != 0 {
		t.Errorf("orders: %+v", orders)
	}
	// Of the four paths from report, two end at orders, and one at each view.
	if report.TransitiveDegree.Out != 4 || report.Strength.Out != 3 || report.Entropy != 1.5 {
		t.Errorf("report: %+v", report)
	}
}

func TestALossListsThePipelinesThatNameTheColumn(t *testing.T) {
	losses := risk.Losses(graphOf(t, diamond))
	for column, want := range map[string]int{"id": 3, "total": 2, "note": 0} {
		if loss := losses[lineage.Port{Node: "orders", Column: column}]; len(loss.Breaks) != want || loss.Silent != nil {
			t.Errorf("%s: %+v", column, loss)
		}
	}
}
