package cli

import (
	"bytes"
	"fmt"
	"image/png"
	"strings"
	"testing"
)

// relay is three jobs with no schema: one copies, one renames, and one reads the new name.
func relay() files {
	return files{
		"ingest.py": `spark.table("raw.orders").write.saveAsTable("bronze.orders_copy")`,
		"silver.py": "df = spark.table(\"bronze.orders_copy\")\n" + `df.selectExpr("id", "total AS amount").write.saveAsTable("silver.sales")`,
		"report.py": `spark.table("silver.sales").filter("amount > 0").select("id").show()`,
	}
}

func TestTraceFollowsAColumnAcrossJobs(t *testing.T) {
	enter(t, relay())
	type hop struct {
		Dataset, Column, File string
		Distance, Line        int
		Read                  bool
	}
	for column, want := range map[string]string{
		"sales.amount": "[{raw.orders total ingest.py -2 1 false} {bronze.orders_copy total ingest.py -1 1 false} " +
			"{silver.sales amount silver.py 0 2 false} {silver.sales amount report.py 0 1 true}]",
		"raw.orders:total": "[{raw.orders total ingest.py 0 1 false} {bronze.orders_copy total ingest.py 1 1 false} {bronze.orders_copy total silver.py 1 2 true} " +
			"{silver.sales amount silver.py 2 2 false} {silver.sales amount report.py 2 1 true}]",
	} {
		if got := decode[struct{ Hops []hop }](t, faultline("trace", ".", column, "--format", "json").stdout).Hops; fmt.Sprint(got) != want {
			t.Errorf("%s: got %v", column, got)
		}
	}
	says(t, faultline("trace", ".", "sales.amount", "-o", "story.mmd"), 0, "Comes from", "orders.total", "silver.py:2")
	if graph := read(t, "story.mmd"); !strings.Contains(graph, "amount") || strings.Contains(graph, `"id"`) {
		t.Errorf("the graph is not that of the one column:\n%s", graph)
	}
	says(t, faultline("trace", ".", "amuont"), 2, "no job names a column")
	says(t, faultline("trace", "."), 2, "a FOLDER and a COLUMN")
}

func TestAWideImpactFitsAChat(t *testing.T) {
	for _, readers := range []int{1, 19, 150} {
		project := relay()
		for i := range readers {
			project[fmt.Sprintf("area%d/a_job_with_a_long_name_%d.py", i%5, i)] = strings.Repeat(`spark.table("bronze.orders_copy").filter("total > 1").show()`+"\n", 4)
			project[fmt.Sprintf("other/spared%d.py", i)] = `spark.table("hr.staff").select("name").show()`
		}
		enter(t, project)
		const change = "--change=drop raw.orders:total"
		report := faultline("check", ".", change)
		if lines := strings.Count(report.stdout, "\n"); lines > 80 || !strings.Contains(report.stdout, fmt.Sprintf("breaks %d jobs", readers+1)) {
			t.Errorf("the report has %d lines:\n%s", lines, report.stdout)
		}
		says(t, faultline("graph", ".", change, "--affected", "-o", "impact.png"), 0)
		size, err := png.DecodeConfig(bytes.NewReader([]byte(read(t, "impact.png"))))
		if must(t, err); size.Width > 3200 || size.Height > 2400 {
			t.Errorf("%d readers give %d by %d pixels", readers, size.Width, size.Height)
		}
		faultline("graph", ".", change, "--affected", "-o", "impact.mmd")
		if graph := read(t, "impact.mmd"); strings.Contains(graph, "spared") || strings.Contains(graph, "more jobs") != (readers > 1) {
			t.Errorf("%d readers give:\n%s", readers, graph)
		}
	}
}

func TestALargePlatformIsDrawnByItsFolders(t *testing.T) {
	project := files{}
	for i := range 15 {
		for layer, folder := range []string{"bronze", "silver", "gold"} {
			project[fmt.Sprintf("jobs/%s/job%d.py", folder, i)] = fmt.Sprintf(`spark.table("db%d.t%d").write.saveAsTable("db%d.t%d")`, layer, i, layer+1, i)
		}
	}
	enter(t, project)
	says(t, faultline("graph", ".", "-o", "map.mmd"), 0, "by its folders")
	if graph := read(t, "map.mmd"); strings.Count(graph, "15 jobs") != 3 || strings.Count(graph, "15 datasets") != 3 || strings.Contains(graph, "job7") {
		t.Errorf("the map is:\n%s", graph)
	}
}

func TestADroppedColumnIsRemovedOrSupplied(t *testing.T) {
	const job = `spark.table("raw.people").select("id", "age", "city").write.saveAsTable("lake.people")`
	for option, want := range map[string]string{
		"--remove": strings.Replace(job, `"age", `, "", 1),
		"--fill=0": strings.Replace(job, ").select", `).selectExpr("*", "0 AS age").select`, 1),
	} {
		enter(t, files{"job.py": job})
		says(t, faultline("fix", ".", "--change=drop raw.people:age", option, "--write"), 0)
		if got := read(t, "job.py"); got != want {
			t.Errorf("%s gives %s", option, got)
		}
	}
	enter(t, files{"job.py": `spark.table("raw.people").filter("age > 1").select("age").show()`})
	says(t, faultline("fix", ".", "--change=drop raw.people:age", "--remove"), 1, "does not only carry it")
}
