package bistro_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// program wraps statements in a main that has read sales.csv and items.csv.
func program(body string) string {
	return `import org.conceptoriented.bistro.core.*;
import org.conceptoriented.bistro.formula.*;
import org.conceptoriented.bistro.examples.*;
import org.conceptoriented.bistro.server.connectors.*;
import java.util.*;
public class Shop { public static void main(String[] args) throws Exception {
Schema s = new Schema("shop");
Table sales = ExUtils.readFromCsv(s, "data", "sales.csv"), items = ExUtils.readFromCsv(s, "data", "items.csv");
` + body + "\n}}\n"
}

func open(t *testing.T, code string) *analysis.Project {
	t.Helper()
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "data"), 0o755))
	for name, text := range map[string]string{"Shop.java": code, "data/sales.csv": "sku,qty,note\n1,2,a\n", "data/items.csv": "sku,price,brand\n1,2.5,b\n"} {
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	project, err := analysis.Open(t.Context(), root, analysis.Options{})
	must(t, err)
	return project
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func check(t *testing.T, project *analysis.Project, changes ...string) *analysis.Result {
	t.Helper()
	result, err := project.Check(t.Context(), analysis.Request{Changes: changes})
	must(t, err)
	return result
}

// edges spells each column edge as "table.column -> table.column (use)", for the steps in one file.
func edges(g *lineage.Graph, file string) []string {
	tableOf := func(node string) string {
		if step := g.Step(node); step != nil {
			node = step.Params[0].Value
		}
		return strings.TrimSuffix(filepath.Base(node), ".csv")
	}
	var all []string
	for _, edge := range g.Edges {
		step := g.Step(edge.To)
		if !strings.HasSuffix(step.At.File, file) {
			continue
		}
		to := step.Kind
		if len(step.Writes) > 0 {
			to = step.Writes[0].Name
		}
		for _, column := range edge.Columns {
			all = append(all, fmt.Sprintf("%s.%s -> %s.%s %s", tableOf(edge.From), column.Name, tableOf(edge.To), to, column.Uses))
		}
	}
	slices.Sort(all)
	return all
}

// unsound lists the pipelines that are not ok.
func unsound(result *analysis.Result) string {
	var all []string
	for _, pipeline := range result.Graph.Pipelines {
		if pipeline.Status != lineage.OK {
			all = append(all, pipeline.Name+" "+string(pipeline.Status))
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func messages(result *analysis.Result) string {
	var all []string
	for _, finding := range result.Graph.Findings {
		all = append(all, finding.Rule+": "+finding.Message+"; "+finding.Hint)
	}
	return strings.Join(all, "\n")
}
