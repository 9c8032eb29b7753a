package sqlrewrite_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/internal/fix/sqlrewrite"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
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

const script = `CREATE TABLE orders (id INT, total DOUBLE);
CREATE VIEW big AS SELECT id, total FROM orders;
CREATE VIEW audit AS SELECT id, total FROM big;
CREATE VIEW sums AS SELECT total FROM big;
`

// rewritten gives the script after total is dropped from a table or a view, under some rules.
func rewritten(t *testing.T, from, rules string) (string, *sqlrewrite.Result) {
	t.Helper()
	g := graphOf(t, script)
	modules := deps.WithOutputs(g)
	parsed, err := policy.Parse("rules.plc", rules)
	if err != nil {
		t.Fatal(err)
	}
	change := schema.Change{Source: from, Kind: schema.Drop, Column: "total"}
	event := sqlrewrite.Event{Change: change, Decision: parsed.Bind(modules).Decide(change, policy.GainsBetween(g, g))}
	result, err := sqlrewrite.Rewrite(modules, []sqlrewrite.Event{event}, func(span.Span) (string, error) { return script, nil })
	if err != nil {
		t.Fatal(err)
	}
	text := script
	for _, edit := range slices.SortedFunc(slices.Values(result.Edits), func(a, b sqlrewrite.Edit) int { return b.At.Start - a.At.Start }) {
		text = text[:edit.At.Start] + edit.Text + text[edit.At.End:]
	}
	return text, result
}

func TestADropIsCarriedThroughViewsThatCanDoWithout(t *testing.T) {
	text, result := rewritten(t, "orders", "")
	if !strings.Contains(text, "big AS SELECT id FROM orders") || !strings.Contains(text, "audit AS SELECT id FROM big") {
		t.Errorf("got:\n%s", text)
	}
	if !strings.Contains(text, "sums AS SELECT total FROM big") || len(result.Refused) != 1 {
		t.Errorf("a view that would have no column is refused for %v", result.Refused)
	}
}

func TestAViewThatABlockerNeedsIsCloned(t *testing.T) {
	text, result := rewritten(t, "big", "sums: ON * THEN BLOCK;")
	for _, want := range []string{"big AS SELECT id, total FROM orders", "big_new AS SELECT id FROM orders", "audit AS SELECT id FROM big_new", "sums AS SELECT total FROM big;"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	if !slices.Equal(result.Cloned, []string{"big_new"}) {
		t.Errorf("cloned: %v", result.Cloned)
	}
}
