package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

const countJob = `import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--source")
spark.read.parquet(parser.parse_args().source).select("id").count()
`

func glueJob(name, source string) string {
	return fmt.Sprintf(`resource "aws_glue_job" %q {
  name = %[1]q
  command { script_location = "s3://code/count.py" }
  default_arguments = { "--source" = %q }
}
`, name, source)
}

func expectSources(t *testing.T, r *Result, want ...string) {
	t.Helper()
	var got []string
	for _, source := range r.Graph.Sources {
		got = append(got, source.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the sources are %q, want %q", got, want)
	}
}

func TestTheEnvironmentCanBeChosen(t *testing.T) {
	files := folder{
		"count.py": countJob, "main.tf": "variable \"bucket\" {}\n" + glueJob("count", "s3://${var.bucket}/orders"),
		"prod.tfvars": `bucket = "live"`, "dev.tfvars": `bucket = "scratch"`,
	}
	result := checked(t, files.open(t), Request{})
	if expectSources(t, result, "s3://live/orders"); len(result.Graph.Assumptions) != 1 {
		t.Errorf("the assumptions are %v, want the environment", result.Graph.Assumptions)
	}
	files["faultline.toml"] = `environment = "dev"`
	result = checked(t, files.open(t), Request{})
	if expectSources(t, result, "s3://scratch/orders"); len(result.Graph.Assumptions) != 0 {
		t.Errorf("a choice is no assumption: %v", result.Graph.Assumptions)
	}
	project, err := Open(t.Context(), files.writeTo(t, t.TempDir()), Options{Environment: "qa"})
	must(t, err)
	expectNote(t, checked(t, project, Request{}), `the project has no environment "qa": it has dev, prod`)
}

func TestAReloadFollowsTheOrchestrator(t *testing.T) {
	root := folder{"count.py": countJob, "main.tf": glueJob("count", "s3://lake/orders")}.writeTo(t, t.TempDir())
	project := openPath(t, root)
	folder{"main.tf": glueJob("count", "s3://lake/refunds") + glueJob("again", "s3://lake/visits")}.writeTo(t, root)
	project, err := project.Reload(t.Context())
	must(t, err)
	expectSources(t, checked(t, project, Request{}), "s3://lake/refunds", "s3://lake/visits")
}

func TestWhatIsStoredUnderAnArgumentsNameStillHolds(t *testing.T) {
	project := folder{
		"count.py": countJob, "other.py": `spark.table("t").count()`, "main.tf": glueJob("count", "s3://lake/orders"),
		"faultline.toml": "[sources.\"count.py:${args.source}\"]\ncolumns = [{ name = \"key\" }]\n",
	}.open(t)
	expect(t, project, Request{}, "broken; ; missing-column id, open-source")
}

func TestValuesForOneJob(t *testing.T) {
	result := checked(t, folder{
		"count.py": countJob, "main.tf": glueJob("first", "s3://lake/orders") + glueJob("second", "s3://lake/refunds"),
		"faultline.toml": "[jobs.second.values]\n\"args.source\" = \"s3://lake/visits\"\n",
	}.open(t), Request{})
	if expectSources(t, result, "s3://lake/orders", "s3://lake/visits"); len(result.Notes) > 0 {
		t.Errorf("got the notes %q", result.Notes)
	}
}

func TestAPathIsLinkedToItsTable(t *testing.T) {
	const reader = `spark.table("mart.sums").select("total").count()`
	for name, files := range map[string]folder{
		"faultline.toml": {"faultline.toml": "[tables]\n\"mart.sums\" = \"s3://lake/out\"\n"},
		"a SQL file":     {"tables.sql": "CREATE TABLE mart.sums (total DOUBLE) USING parquet LOCATION 's3://lake/out/'"},
		"a program":      {"create.py": `spark.sql("CREATE TABLE mart.sums USING parquet LOCATION 's3://lake/out'")`},
		"Terraform": {"main.tf": `resource "aws_glue_catalog_table" "sums" {
  database_name = "mart"
  name          = "sums"
  storage_descriptor { location = "s3://lake/out" }
}`},
	} {
		t.Run(name, func(t *testing.T) {
			files["write.py"], files["read.py"] = `spark.table("orders").select("total").write.parquet("s3a://lake/out")`, reader
			if got := verdict(checked(t, files.open(t), whatIf("drop orders:total"))); !strings.Contains(got, "stale-input") {
				t.Errorf("the reader is not reached: %s", got)
			}
		})
	}
}

func TestATableInAnUnknownDatabaseIsTheFolderOfItsName(t *testing.T) {
	files := folder{
		"write.py": "import sys\n" + `spark.table("orders").select("total").write.parquet(sys.argv[1] + "/sums")`,
		"read.py":  "import sys\n" + `spark.table(sys.argv[1] + ".sums").select("total").count()`,
	}
	expect(t, files.open(t), whatIf("drop orders:total"), "broken; drop total; missing-column total, stale-input")
	files["write.py"] = "import sys\n" + `spark.table(sys.argv[2] + ".sums").select("id").write.parquet(sys.argv[1] + "/sums")`
	for _, source := range checked(t, files.open(t), Request{}).Graph.Sources {
		if len(source.Writers) > 0 {
			t.Errorf("%s is taken for the folder that is made from it", source.ID)
		}
	}
}

func TestWhatIsExcludedOrNotSparksIsLeftOut(t *testing.T) {
	root := folder{
		"job.py": `spark.table("orders").count()`, "old/job.py": `spark.table("legacy").count()`, "scratch_1.py": `spark.table("scratch").count()`,
		"tests/helpers.py": `spark.table("fixture").count()`, "fast.py": "import polars as pl\ndef f(df: pl.DataFrame): return df.select('id')",
		"faultline.toml": `exclude = ["old"]`,
	}.writeTo(t, t.TempDir())
	project, err := Open(t.Context(), root, Options{Exclude: []string{"scratch_*.py"}})
	must(t, err)
	result := checked(t, project, Request{})
	expectSources(t, result, "orders")
	for file, reason := range map[string]string{"old/job.py": "excluded by old", "scratch_1.py": "excluded", "tests/helpers.py": "a test", "fast.py": "Polars"} {
		if !slices.ContainsFunc(result.LeftOut, func(l lineage.LeftOut) bool { return l.File == file && strings.Contains(l.Reason, reason) }) {
			t.Errorf("%s is not left out as %s: %v", file, reason, result.LeftOut)
		}
	}
	if _, err := Open(t.Context(), root, Options{Exclude: []string{"[a"}}); err == nil || !strings.Contains(err.Error(), "no valid glob") {
		t.Errorf("got the error %v for a bad glob", err)
	}
}

func TestAKeyThatMatchesNothingIsReported(t *testing.T) {
	result := checked(t, folder{"count.py": countJob, "faultline.toml": `exclude = ["gone"]
[values]
"args.sorce" = "x"
[outputs]
enrich = ["a"]
[jobs.cuont.values]
a = 1
[jobs.count.values]
b = 1
[tables]
"mart.sums" = "s3://lake/out"
[sources.orders]
columns = [{ name = "id" }]
`}.open(t), Request{})
	for _, key := range []string{`"gone"`, `"args.sorce"`, `"enrich"`, `job "cuont"`, `value "b"`, `"mart.sums"`, `"s3://lake/out"`, `source "orders"`} {
		expectNote(t, result, key)
	}
}

func TestAnOrchestratorsFileThatCannotBeReadIsReported(t *testing.T) {
	for file, text := range map[string]string{
		"main.tf": `resource "aws_glue_job" "a" {`, "databricks.yml": "a: [", "run.sh": `spark-submit "count.py`, "workflow.xml": "<workflow-app><action>",
	} {
		result := checked(t, folder{"count.py": countJob, file: text}.open(t), Request{})
		if len(result.Problems) != 1 || result.Problems[0].At.File != file || len(result.Graph.Pipelines) != 1 {
			t.Errorf("%s: got the problems %v and %d pipelines", file, result.Problems, len(result.Graph.Pipelines))
		}
	}
}

func TestAFailureThatRestsOnAGuessIsUnknown(t *testing.T) {
	const (
		notebook = "# Databricks notebook source\n"
		needsB   = `.select("b").count()`
		makesA   = `spark.range(1).toDF("a").write.mode("overwrite")`
	)
	for name, c := range map[string]struct {
		files folder
		want  lineage.Status
	}{
		"one literal writer":     {folder{"w.py": makesA + `.saveAsTable("t")`, "r.py": `spark.table("t")` + needsB}, lineage.Broken},
		"a notebook's table":     {folder{"w.py": notebook + makesA + `.saveAsTable("t")`, "r.py": `spark.table("t")` + needsB}, lineage.Unknown},
		"an append":              {folder{"w.py": makesA + `.mode("append").saveAsTable("t")`, "r.py": `spark.table("t")` + needsB}, lineage.Unknown},
		"a path with a variable": {folder{"w.py": makesA + `.parquet(root + "/t")`, "r.py": `spark.read.parquet(root + "/t")` + needsB}, lineage.Unknown},
		"a declared file":        {folder{"r.py": `spark.read.schema("a int").csv("s3://lake/t.csv")` + needsB}, lineage.Broken},
		"a declared folder":      {folder{"r.py": `spark.read.schema("a int").parquet("s3://lake/t")` + needsB}, lineage.Unknown},
		"a test's fixture":       {folder{"tests/data/t.csv": "a\n1\n", "r.py": `spark.read.csv("/mnt/t.csv", header=True)` + needsB}, lineage.Unknown},
		"IF NOT EXISTS":          {folder{"r.py": `spark.sql("CREATE TABLE IF NOT EXISTS t (a INT)")` + "\n" + `spark.table("t")` + needsB}, lineage.Unknown},
		"SQLite's script":        {folder{"q.sql": "CREATE TEMP TABLE t AS SELECT split_pairs(a) AS a FROM s; SELECT a1 FROM t;"}, lineage.Unknown},
		"BigQuery's interval":    {folder{"q.sql": "SELECT date_sub(day, INTERVAL @days DAY) FROM t"}, lineage.Unknown},
		"its own select":         {folder{"r.py": `spark.table("t").select("a", "b").select("a")` + needsB}, lineage.Broken},
	} {
		t.Run(name, func(t *testing.T) {
			if result := checked(t, c.files.open(t), Request{}); result.Status != c.want {
				t.Errorf("got %s, want %s", verdict(result), c.want)
			}
		})
	}
	notebooks := folder{"w.py": notebook + `spark.table("s").write.saveAsTable("t")`, "r.py": `spark.table("t")` + needsB}
	expect(t, notebooks.open(t), whatIf("drop s:b"), "broken; drop b; missing-column b, output-changed b")
}

func TestAMigrationMayBeAFolder(t *testing.T) {
	files := folder{
		"migrations/0001/tables.sql": "CREATE TABLE units (name STRING) USING iceberg;",
		"migrations/0002/rows.sql":   "INSERT INTO units VALUES ('K');",
		"migrations/0003/stamps.sql": "ALTER TABLE units ADD COLUMN created TIMESTAMP;",
		"report.py":                  `spark.table("units").select("created").show()`,
	}
	if result := checked(t, files.open(t), Request{}); result.Status != lineage.OK {
		t.Errorf("got %s", verdict(result))
	}
}

func TestAKafkaTopicIsASource(t *testing.T) {
	files := folder{"job.py": `spark.readStream.format("kafka").option("subscribe", "clicks").load().select("value").writeStream.start("/out")`}
	result := checked(t, files.open(t), Request{})
	if expectSources(t, result, "kafka:clicks"); result.Status != lineage.OK {
		t.Errorf("got %s", verdict(result))
	}
}

func TestASchemaThatIsNotKnownMayPassOnWhatTheCodeNames(t *testing.T) {
	files := folder{"job.py": "import acme\n" + `spark.read.schema(acme.schema()).parquet("s3://lake/t").select("a").write.parquet("/out")`}
	result := checked(t, files.open(t), whatIf("drop a"))
	if result.Impact != lineage.ImpactUnknown {
		t.Errorf("got %s", result.Impact)
	}
}

func TestFilesThatALibraryListsAreNamedForTheirFolder(t *testing.T) {
	files := folder{"job.py": "import acme\n" + `spark.read.json(acme.daily_files(start, base="/archive/jobs")).select("id").show()`}
	expectSources(t, checked(t, files.open(t), Request{}), "/archive/jobs")
}
