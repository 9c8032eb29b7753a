package analysis

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

const deleted = "\x00"

// branched commits some files to main, and edits them on a branch.
func branched(t *testing.T, base, edits folder) string {
	t.Helper()
	root := t.TempDir()
	base.writeTo(t, root)
	commit(t, root)
	runGit(t, root, "checkout", "-qb", "topic")
	edit(t, root, edits)
	return root
}

func edit(t *testing.T, root string, edits folder) {
	t.Helper()
	edits.writeTo(t, root)
	for name, text := range edits {
		if text == deleted {
			must(t, os.Remove(filepath.Join(root, name)))
		}
	}
}

// outline gives a result's causes, and the impact on each file that has one.
func outline(r *Result) string {
	var parts []string
	for _, cause := range r.Causes {
		parts = append(parts, fmt.Sprintf("%s:%d %s", cause.At.File, cause.At.Line, cause.Message))
	}
	worst := map[string]lineage.Status{}
	for _, pipeline := range r.Graph.Pipelines {
		if pipeline.Impact != lineage.ImpactNone {
			worst[pipeline.At.File] = lineage.Worst(worst[pipeline.At.File], pipeline.Impact.Status())
		}
	}
	for _, file := range slices.Sorted(maps.Keys(worst)) {
		parts = append(parts, file+" "+string(worst[file].Impact()))
	}
	return strings.Join(append([]string{string(r.Impact)}, parts...), "; ")
}

func TestWhatABranchDoes(t *testing.T) {
	const (
		head     = "from pyspark.sql import functions as F\n"
		save     = `.write.mode("overwrite").saveAsTable("gold")` + "\n"
		listed   = head + "spark.table(\"raw\").select(\n  \"id\",\n  \"mail\",\n  \"plan\",\n)" + save
		starred  = head + "df = spark.table(\"raw\")\ndf = df.withColumn(\"vat\", F.col(\"net\") * 0.2)\ndf" + save
		copied   = head + "df = spark.table(\"raw\")\ndf" + save
		guarded  = head + "df = spark.table(\"gold\")\nassert set(df.columns) == {\"id\", \"vat\"}\ndf.select(\"id\").show()\n"
		notebook = "# Databricks notebook source\n"
		fault    = `spark.range(3).select("gone").show()` + "\n"
	)
	reads := func(column string) string { return head + `spark.table("gold").select("` + column + `").show()` }
	without := func(text, part string) string { return strings.Replace(text, part, "", 1) }
	for name, c := range map[string]struct {
		base, edits folder
		want        string
	}{
		"a listed column goes": {folder{"w.py": listed, "r.py": reads("mail"), "other.py": reads("id")}, folder{"w.py": without(listed, "  \"mail\",\n")},
			"breaks; w.py:4 no longer writes mail to gold; r.py breaks; w.py changes"},
		"unread code comes before a write": {folder{"w.py": starred, "r.py": reads("mail")}, folder{"w.py": "import acme\n" + strings.Replace(starred, "\ndf.write", "\nacme.mask(df).write", 1)},
			"unknown; r.py unknown; w.py unknown"},
		"all the columns get a prefix": {folder{"w.py": copied, "r.py": reads("mail")}, folder{"w.py": strings.Replace(copied, "\ndf.", "\ndf.toDF(*['s_' + c for c in df.columns]).", 1)},
			"unknown; r.py unknown"},
		"a copy comes to list its columns": {folder{"w.py": copied}, folder{"w.py": listed}, "unknown; w.py unknown"},
		"a rename trips a guard": {folder{"w.py": starred, "r.py": guarded}, folder{"w.py": strings.Replace(starred, `"vat"`, `"tax"`, 1)},
			"breaks; w.py:3 now writes vat as tax to gold; r.py breaks; w.py changes"},
		"a view trips a guard": {folder{"v.sql": "CREATE VIEW gold AS SELECT id, vat FROM raw", "r.py": guarded}, folder{"v.sql": "CREATE VIEW gold AS SELECT id FROM raw"},
			"breaks; v.sql:1 no longer has vat in gold; r.py breaks; v.sql changes"},
		"one that nothing reads": {folder{"w.py": listed}, folder{"w.py": without(listed, "  \"plan\",\n")}, "changes; w.py:5 no longer writes plan to gold; w.py changes"},
		"a rename": {folder{"w.py": listed, "r.py": reads("mail")}, folder{"w.py": strings.Replace(listed, `"mail"`, `F.col("mail").alias("email")`, 1)},
			"breaks; w.py:4 now writes mail as email to gold; r.py breaks; w.py changes"},
		"a rename on both sides": {folder{"w.py": listed, "r.py": reads("mail")}, folder{"w.py": strings.Replace(listed, `"mail"`, `F.col("mail").alias("email")`, 1), "r.py": reads("email")},
			"changes; w.py:4 now writes mail as email to gold; w.py changes"},
		"another column in its place is no rename": {folder{"w.py": listed}, folder{"w.py": strings.Replace(listed, "mail", "phone", 1)},
			"changes; w.py:4 no longer writes mail to gold; w.py:4 now writes phone to gold; w.py changes"},
		"a notebook's column": {folder{"w.py": notebook + listed, "r.py": reads("mail")}, folder{"w.py": notebook + without(listed, "  \"mail\",\n")},
			"breaks; w.py:5 no longer writes mail to gold; r.py breaks; w.py changes"},
		"a list in the configuration": {
			folder{"w.py": "import yaml\n" + `spark.table("raw").select(yaml.safe_load(open("c.yml"))["keep"])` + save, "c.yml": "keep:\n- id\n- mail\n- plan\n", "r.py": reads("mail")},
			folder{"c.yml": "keep:\n- id\n- plan\n"}, "breaks; c.yml:3 no longer writes mail to gold; r.py breaks; w.py changes"},
		"a made column, with no schema": {folder{"w.py": starred, "r.py": reads("vat")}, folder{"w.py": head + "df = spark.table(\"raw\")\ndf" + save},
			"breaks; w.py:3 no longer writes vat to gold; r.py breaks; w.py changes"},
		"a drop, with no schema": {folder{"w.py": starred, "r.py": reads("city")}, folder{"w.py": strings.Replace(starred, "\ndf.write", "\ndf.drop(\"city\").write", 1)},
			"breaks; w.py:4 no longer writes city to gold; r.py breaks; w.py changes"},
		"a star becomes a list": {folder{"w.py": starred, "r.py": reads("city")}, folder{"w.py": strings.Replace(starred, "\ndf.write", "\ndf.select(\"net\", \"vat\").write", 1)},
			"breaks; w.py:4 no longer writes city to gold; r.py breaks; w.py changes"},
		"a cleaning goes, and its column stays": {
			folder{"w.py": head + `spark.table("raw").withColumn("city", F.trim("city"))` + save, "r.py": reads("city")}, folder{"w.py": head + `spark.table("raw")` + save}, "none"},
		"a filter on another column": {folder{"w.py": starred, "r.py": reads("city")}, folder{"w.py": strings.Replace(starred, "\ndf.write", "\ndf.filter(\"age > 3\").write", 1)}, "none"},
		"a scratch column":           {folder{"w.py": starred}, folder{"w.py": strings.Replace(starred, "\ndf.write", "\ndf.withColumn(\"n\", F.lit(1)).drop(\"n\").write", 1)}, "none"},
		"a made column is left to the source": {
			folder{"w.py": head + `spark.table("raw").withColumn("vat", F.lit(1)).select("vat")` + save}, folder{"w.py": head + `spark.table("raw").select("vat")` + save}, "unknown; w.py unknown"},
		"through a copy": {
			folder{"w.py": starred, "copy.py": `spark.table("gold").write.mode("overwrite").saveAsTable("mart")`, "r.py": `spark.table("mart").select("vat").show()`},
			folder{"w.py": head + "df = spark.table(\"raw\")\ndf" + save}, "breaks; w.py:3 no longer writes vat to gold; copy.py changes; r.py breaks; w.py changes"},
		"a new column becomes a feature": {
			folder{"w.py": listed, "r.py": "from pyspark.ml.feature import VectorAssembler\ndf = spark.table(\"gold\")\nVectorAssembler(inputCols=df.columns, outputCol=\"v\").transform(df).count()"},
			folder{"w.py": strings.Replace(listed, ")"+save, "  \"label\",\n)"+save, 1)}, "changes; w.py:6 now writes label to gold; r.py changes; w.py changes"},
		"an attribute fails in the pipeline that uses it": {
			folder{"w.py": listed, "r.py": "g = spark.table(\"gold\")\nspark.table(\"b\").join(g.filter(g.mail > 1), \"id\").write.saveAsTable(\"out\")", "last.py": `spark.table("out").count()`},
			folder{"w.py": without(listed, "  \"mail\",\n")}, "breaks; w.py:4 no longer writes mail to gold; last.py changes; r.py breaks; w.py changes"},
		"the producer goes":  {folder{"w.py": listed, "r.py": reads("id")}, folder{"w.py": deleted}, "changes; w.py:6 no longer writes gold; r.py changes"},
		"the producer moves": {folder{"w.py": listed, "r.py": reads("id")}, folder{"w.py": deleted, "jobs/gold.py": listed}, "none"},
		"a variable is renamed": {
			folder{"w.py": `spark.table("raw").select("id").write.parquet(root + "/gold")`}, folder{"w.py": `spark.table("raw").select("id").write.parquet(lake + "/gold")`}, "none"},
		"an old fault in a helper of another file": {
			folder{"old.py": fault}, folder{"old.py": deleted, "new.py": "def show(df):\n    df.select(\n        \"gone\").show()\n\nshow(spark.range(3))"}, "none"},
		"the same fault once more": {folder{"old.py": fault}, folder{"new.py": fault}, "breaks; new.py breaks"},
		"code that cannot be followed": {folder{"w.py": starred}, folder{"w.py": "import acme\n" + head + `acme.enrich(spark.table("raw"))` + save},
			"unknown; w.py:3 may no longer write vat to gold; w.py unknown"},
		"a migration": {folder{"V1__t.sql": "CREATE TABLE t (a INT, b INT);", "q.sql": "SELECT b FROM t;"}, folder{"V2__drop.sql": "-- no more\nALTER TABLE t DROP COLUMN b;"},
			"breaks; V2__drop.sql:2 no longer has b in t; q.sql breaks"},
		"a dropped table": {folder{"t.sql": "CREATE TABLE t (a INT);\nCREATE TABLE u (a INT);\n", "q.sql": "SELECT a FROM u;"}, folder{"t.sql": "CREATE TABLE t (a INT);\n"},
			"breaks; t.sql:1 no longer defines u; q.sql breaks"},
		"a deleted script":    {folder{"t.sql": "CREATE TABLE t (a INT);", "q.sql": "SELECT a FROM t;"}, folder{"t.sql": deleted}, "unknown; q.sql unknown"},
		"a deleted data file": {folder{"jobs/in.csv": "a\n1\n", "jobs/r.py": `spark.read.csv("in.csv", header=True).select("a").show()`}, folder{"jobs/in.csv": deleted}, "unknown; jobs/r.py unknown"},
		"a data file": {folder{"in.csv": "a,b\n1,2\n", "r.py": `spark.read.csv("in.csv", header=True).select("b").show()`}, folder{"in.csv": "a\n1\n"},
			"breaks; in.csv:1 no longer has b in in.csv; r.py breaks"},
		"a data file that moves": {folder{"in.csv": "a,b\n1,2\n", "r.py": `spark.read.csv("in.csv", header=True).select("b").show()`},
			folder{"in.csv": deleted, "new.csv": "a\n1\n", "r.py": `spark.read.csv("new.csv", header=True).select("b").show()`}, "breaks; r.py breaks"},
		"a view": {folder{"v.sql": "CREATE VIEW v AS SELECT *,\n a + 1 AS b FROM t;", "q.sql": "SELECT b FROM v;"}, folder{"v.sql": "CREATE VIEW v AS SELECT *\n FROM t;"},
			"breaks; v.sql:2 no longer has b in v; q.sql breaks; v.sql changes"},
		"an INSERT that lists its columns": {folder{"w.sql": "INSERT INTO t (a, b) SELECT a, b FROM s;", "q.sql": "SELECT b FROM t;"}, folder{"w.sql": "INSERT INTO t (a) SELECT a FROM s;"},
			"changes; w.sql:1 no longer writes b to t; q.sql changes; w.sql changes"},
		"one INSERT of two by position": {folder{"w.sql": "INSERT INTO t SELECT a, b FROM s;", "x.sql": "INSERT INTO t SELECT a, b FROM u;", "q.sql": "SELECT a FROM t;"},
			folder{"w.sql": "INSERT INTO t SELECT a FROM s;"}, "breaks; w.sql:1 no longer writes b to t; q.sql changes; w.sql breaks"},
		"a new exclusion": {folder{"w.py": listed, "r.py": reads("id")}, folder{"faultline.toml": "exclude = [\"w.py\"]"}, "none"},
		"line ends":       {folder{"w.py": listed, "old.py": fault}, folder{"w.py": strings.ReplaceAll(listed, "\n", "\r\n")}, "none"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(checked(t, openPath(t, branched(t, c.base, c.edits)), Request{Base: "main"})); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

const (
	producer = `spark.table("raw").select("id", "mail").write.mode("overwrite").saveAsTable("lake.gold")`
	slimmer  = `spark.table("raw").select("id").write.mode("overwrite").saveAsTable("lake.gold")`
	consumer = `spark.table("lake.gold").select("mail").show()`
)

func TestABranchIsComparedWithItsMergeBase(t *testing.T) {
	root := branched(t, folder{"w.py": slimmer}, nil)
	runGit(t, root, "checkout", "-q", "main")
	edit(t, root, folder{"w.py": producer})
	commit(t, root)
	runGit(t, root, "checkout", "-q", "topic")
	if got := outline(checked(t, openPath(t, root), Request{Base: "main"})); got != "none" {
		t.Errorf("what main has gained since counts as lost: %s", got)
	}
}

func TestAMendedFaultIsListed(t *testing.T) {
	result := checked(t, openPath(t, branched(t, folder{"w.py": slimmer, "r.py": consumer}, folder{"w.py": producer})), Request{Base: "main"})
	if !slices.ContainsFunc(result.Graph.Findings, func(f lineage.Finding) bool { return f.State == lineage.Resolved && f.Column == "mail" }) {
		t.Errorf("got %+v", result.Graph.Findings)
	}
}

func TestAComparisonFollowsSaves(t *testing.T) {
	project := openPath(t, branched(t, folder{"w.py": producer, "r.py": consumer}, nil))
	for _, step := range []struct {
		text string
		want lineage.Impact
	}{{slimmer, lineage.ImpactBreaks}, {producer + "\n", lineage.ImpactNone}} {
		edit(t, project.Root(), folder{"w.py": step.text})
		if project = reloaded(t, project); checked(t, project, Request{Base: "HEAD"}).Impact != step.want {
			t.Errorf("%s: want %s", step.text, step.want)
		}
	}
}

func TestAFixFollowsABranchsRename(t *testing.T) {
	root := branched(t, folder{"w.py": producer, "r.py": consumer}, folder{"w.py": strings.Replace(producer, `.write`, `.withColumnRenamed("mail", "email").write`, 1)})
	plan, err := openPath(t, root).PlanFixes(t.Context(), Request{Base: "main"}, FixOptions{})
	must(t, err)
	if diff := plan.Diff(); !strings.Contains(diff, `+spark.table("lake.gold").select("email")`) || strings.Contains(diff, "w.py") {
		t.Errorf("got\n%s", diff)
	}
}

func TestSeveralClonesAreOneProject(t *testing.T) {
	root := t.TempDir()
	for clone, text := range map[string]string{"etl": producer, "reports": consumer} {
		folder{clone + "/job.py": text}.writeTo(t, root)
		commit(t, filepath.Join(root, clone))
	}
	edit(t, root, folder{"etl/job.py": slimmer})
	const want = "breaks; etl/job.py:1 no longer writes mail to lake.gold; etl/job.py changes; reports/job.py breaks"
	if got := outline(checked(t, openPath(t, root), Request{Base: "main"})); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAHookInALinkedWorktree(t *testing.T) {
	root, linked := branched(t, folder{"jobs/w.py": producer, "jobs/r.py": consumer}, nil), filepath.Join(t.TempDir(), "linked")
	runGit(t, root, "worktree", "add", "-q", linked)
	edit(t, linked, folder{"jobs/w.py": slimmer})
	t.Setenv("GIT_DIR", filepath.Join(root, ".git", "worktrees", "linked"))
	if got := outline(checked(t, openPath(t, filepath.Join(linked, "jobs")), Request{Base: "HEAD"})); !strings.HasPrefix(got, "breaks; w.py:1 no longer") {
		t.Errorf("got %s", got)
	}
}

func TestDataThatGitDoesNotHoldAsItIsRead(t *testing.T) {
	const job, whole, short = `spark.read.csv("data/in.csv", header=True).select("age").show()`, "id,age\n1,2\n", "id\n1\n"
	for name, c := range map[string]struct {
		// lay makes the repository, and returns the file that holds the data.
		lay   func(t *testing.T, root string) string
		noted bool
	}{
		"ignored": {func(t *testing.T, root string) string {
			folder{".gitignore": "data/", "data/in.csv": whole}.writeTo(t, root)
			return "data/in.csv"
		}, true},
		"linked": {func(t *testing.T, root string) string {
			folder{"data/v1.csv": whole}.writeTo(t, root)
			must(t, os.Symlink("v1.csv", filepath.Join(root, "data/in.csv")))
			return "data/v1.csv"
		}, false},
		"in a linked folder": {func(t *testing.T, root string) string {
			folder{"v1/in.csv": whole}.writeTo(t, root)
			must(t, os.Symlink("v1", filepath.Join(root, "data")))
			return "v1/in.csv"
		}, false},
		"in a submodule": {func(t *testing.T, root string) string {
			folder{"data/in.csv": whole}.writeTo(t, root)
			commit(t, filepath.Join(root, "data"))
			return "data/in.csv"
		}, false},
		"in LFS": {func(t *testing.T, root string) string {
			folder{"data/in.csv": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 11\n"}.writeTo(t, root)
			return "data/in.csv"
		}, true},
		"in another letter case": {func(t *testing.T, root string) string {
			folder{"Data/In.csv": whole, "job.py": job}.writeTo(t, root)
			commit(t, root)
			// A disk that ignores letter case shows git's file under the name that the code has.
			must(t, os.RemoveAll(filepath.Join(root, "Data")))
			return ""
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			file := c.lay(t, root)
			if file == "" {
				file = "data/in.csv"
			} else {
				folder{"job.py": job}.writeTo(t, root)
				commit(t, root)
			}
			edit(t, root, folder{file: short})
			project := openPath(t, root)
			for _, request := range []Request{{Against: "main"}, {Base: "main"}} {
				result := checked(t, project, request)
				noted := slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, "git has no version of data/in.csv") })
				// Under Base the code is the same on both sides, and so is data that git does not hold.
				if noted != c.noted || result.Impact != lineage.ImpactBreaks && (!noted || request.Base == "") {
					t.Errorf("%+v: got %s, with the notes %q", request, outline(result), result.Notes)
				}
			}
		})
	}
}

func TestASchemaThatIsDeletedSinceARevisionIsUnknown(t *testing.T) {
	for file, files := range map[string]folder{
		"in.csv": {"in.csv": "a\n1\n", "r.py": `spark.read.csv("in.csv", header=True).select("a").show()`},
		"t.sql":  {"t.sql": "CREATE TABLE t (a INT);", "q.sql": "SELECT a FROM t;"},
	} {
		if result := checked(t, openPath(t, branched(t, files, folder{file: deleted})), Request{Against: "main"}); result.Impact != lineage.ImpactUnknown {
			t.Errorf("%s: got %s", file, outline(result))
		}
	}
}
