//go:build sqlite

package analysis

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

// refusedBySQLite lists the statements that SQLite cannot prepare under a schema.
func refusedBySQLite(t *testing.T, ddl string, queries []string) (refused []int) {
	t.Helper()
	var script strings.Builder
	script.WriteString(".read " + filepath.ToSlash(ddl) + "\n")
	for i, query := range queries {
		fmt.Fprintf(&script, ".print @%d\nEXPLAIN %s\n;\n", i, query)
	}
	command := exec.CommandContext(t.Context(), "sqlite3", ":memory:")
	command.Stdin = strings.NewReader(script.String())
	output, _ := command.Output() // It fails if any statement does.
	plans := strings.Split("\n"+string(output), "\n@")[1:]
	if len(plans) != len(queries) {
		t.Fatalf("SQLite answered %d of %d statements", len(plans), len(queries))
	}
	for i, plan := range plans {
		if !strings.Contains(plan, "Init") {
			refused = append(refused, i)
		}
	}
	return refused
}

func TestDrupalsUpgradeBreaksWhatSQLiteRefuses(t *testing.T) {
	root, upgrade := workload(t, "drupal-4.1.0"), workload(t, "drupal-4.2.0/schema.ddl")
	project := openPath(t, root)
	var queries []string
	var broken []int
	for _, pipeline := range checked(t, project, Request{Schemas: []Input{{Path: upgrade}}}).Graph.Pipelines {
		if pipeline.Kind != lineage.Query {
			continue
		}
		text, err := project.Text(pipeline.At)
		must(t, err)
		query, _, _ := strings.Cut(text[pipeline.At.Start:], "\n")
		if pipeline.Status == lineage.Broken {
			broken = append(broken, len(queries))
		}
		queries = append(queries, query)
	}
	before, after := refusedBySQLite(t, filepath.Join(root, "schema.ddl"), queries), refusedBySQLite(t, upgrade, queries)
	t.Logf("%d queries; SQLite refuses %v before and %v after", len(queries), before, after)
	if len(broken) == 0 || len(before) > 0 || !slices.Equal(broken, after) {
		t.Errorf("we call %v broken", broken)
	}
}
