package analysis

import (
	"os"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

// TestStatementsAgreeWithSpark replays what internal/sql/testdata/record_queries.py
// recorded: each statement is broken exactly where Spark fails, and is not ok
// where Spark gives other columns.
func TestStatementsAgreeWithSpark(t *testing.T) {
	lines := func(name string) []string {
		text, err := os.ReadFile("internal/sql/testdata/" + name)
		must(t, err)
		return strings.Split(strings.TrimSpace(string(text)), "\n")
	}
	const columns = "(id int, cust int, amount double, status string, day date, tags array<string>, ship struct<city:string,zip:int>) USING parquet;"
	const tables = "CREATE TABLE orders " + columns + "CREATE TABLE archive " + columns + "CREATE TABLE customers (cust int, name string) USING parquet"
	changes, recorded := lines("changes.txt"), lines("queries.tsv")
	for i, statement := range lines("queries.sql") {
		project := folder{"schema.sql": tables, "work.sql": statement}.open(t)
		for j, spark := range strings.Split(recorded[i], "\t") {
			var request Request
			if j > 0 {
				request = whatIf(strings.Replace(changes[j], " ", " orders:", 1))
			}
			result := checked(t, project, request)
			if branchNotTaken := strings.HasPrefix(statement, "BEGIN") && changes[j] == "drop status"; branchNotTaken {
				continue
			}
			fails := spark != "." && spark != "~"
			if fails != (result.Status == lineage.Broken) || spark == "~" && result.Status == lineage.OK || j == 0 && !fails && result.Status != lineage.OK {
				t.Errorf("%s\n\t%s: Spark gives %s, and we say %s", statement, changes[j], spark, verdict(result))
			}
		}
	}
}

func TestALostTableHasAHint(t *testing.T) {
	project := folder{"a.sql": "CREATE TABLE orders (id int); CREATE VIEW v AS SELECT id FROM orders; TABLE v"}.open(t)
	for change, want := range map[string]string{
		"drop table orders":            "restore it, or take what reads it out of the code",
		"rename table orders to sales": "read sales in its place",
		"rename table v to w":          "read w in its place",
	} {
		if findings := checked(t, project, whatIf(change)).Graph.Findings; len(findings) != 1 || findings[0].Hint != want {
			t.Errorf("%s: %+v", change, findings)
		}
	}
}

func TestAssignedTypesDecideAMerge(t *testing.T) {
	project := folder{"a.sql": `CREATE TABLE stock (id int, n int) USING delta; CREATE TABLE news (id int, count int) USING delta;
		MERGE INTO stock USING news ON stock.id = news.id WHEN MATCHED THEN UPDATE SET n = count`}.open(t)
	for to, want := range map[string]lineage.Status{"bigint": lineage.OK, "string": lineage.Changed, "date": lineage.Broken} {
		if result := checked(t, project, whatIf("retype count "+to)); result.Status != want {
			t.Errorf("%s: %s, want %s", to, verdict(result), want)
		}
	}
}
