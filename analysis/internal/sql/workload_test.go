package sql

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/lineage"
)

func tpcds(t testing.TB) []Text {
	return sharedFiles(t, "spark/tpcds/schema.sql", "spark/tpcds/queries/*.sql")
}

func TestTPCDSNeedsAgreeWithSpark(t *testing.T) {
	g := evaluate(Parse(tpcds(t)))
	recorded, err := os.ReadFile(shared + "/spark/tpcds/needs.json")
	if err != nil {
		t.Fatal(err)
	}
	var want map[string][]string
	if err := json.Unmarshal(recorded, &want); err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, pipeline := range g.Pipelines {
		for _, need := range pipeline.Needs {
			got[pipeline.Job] = append(got[pipeline.Job], strings.ToLower(need.Node+"."+need.Column))
		}
		slices.Sort(got[pipeline.Job])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("needs (-Spark +ours):\n%s", diff)
	}
	for _, finding := range g.Findings {
		t.Errorf("%s: %s", finding.At, finding.Message)
	}
}

func TestHecataeusWorkloadsLoad(t *testing.T) {
	for _, test := range []struct {
		folder                 string
		tables, views, queries int
		unread                 int
	}{
		{"university", 5, 3, 3, 0},
		{"tpcds", 15, 5, 21, 0},
		{"tpcds-full", 25, 155, 0, 0},
		{"etl", 8, 13, 3, 0},
		{"drupal", 74, 0, 293, 2},
		{"drupal-4.1.0", 38, 1, 240, 0},
	} {
		t.Run(test.folder, func(t *testing.T) {
			folder := "systems/hecataeus/" + test.folder
			project := Parse(sharedFiles(t, folder+"/*.sql", folder+"/*.ddl"))
			g := evaluate(project)
			kinds := map[lineage.PipelineKind]int{}
			for _, pipeline := range g.Pipelines {
				kinds[pipeline.Kind]++
			}
			unread := len(project.Errors())
			got := []int{len(g.Sources), kinds[lineage.View], kinds[lineage.Query] - unread, unread}
			if want := []int{test.tables, test.views, test.queries, test.unread}; !slices.Equal(got, want) {
				t.Errorf("tables, views, queries, unread = %v, want %v", got, want)
			}
			t.Logf("%d of %d statements read", len(project.units)-unread, len(project.units))
			if len(g.Findings) != unread {
				t.Errorf("findings: %v", g.Findings)
			}
		})
	}
}

func BenchmarkTPCDS(b *testing.B) {
	files := tpcds(b)
	b.ReportAllocs()
	for b.Loop() {
		evaluate(Parse(files))
	}
}
