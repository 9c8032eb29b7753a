package analysis

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"faultline/analysis/lineage"
)

// hostile is a piece of code in each language. It has the frame df, and the string s.
type hostile struct{ python, scala, java string }

func everywhere(code string) hostile { return hostile{code, code, code + ";"} }

// looped does a statement so many times.
func looped(times int, h hostile) hostile {
	return hostile{
		fmt.Sprintf("for i in range(%d):\n    %s", times, h.python),
		fmt.Sprintf("for (i <- 0 until %d) { %s }", times, h.scala),
		fmt.Sprintf("for (int i = 0; i < %d; i++) { %s }", times, h.java),
	}
}

// written spells a statement out so many times, each with its number for #.
func written(times int, h hostile) hostile {
	all := func(code string) string {
		var text strings.Builder
		for i := range times {
			text.WriteString(strings.ReplaceAll(code, "#", fmt.Sprint(i)) + "\n")
		}
		return text.String()
	}
	return hostile{all(h.python), all(h.scala), all(h.java)}
}

func inTurn(parts ...hostile) (all hostile) {
	for _, h := range parts {
		all = hostile{all.python + h.python + "\n", all.scala + h.scala + "\n", all.java + h.java + "\n"}
	}
	return all
}

var (
	aColumn = hostile{`c = col("age")`, `var c = col("age")`, `Column c = col("age");`}
	aList   = hostile{`xs = ["age"]`, `var xs: Seq[Any] = Seq("age")`, `List<Object> xs = new ArrayList<>(List.of("age"));`}
	aLoop   = hostile{"while True:\n    s += 'x'", `while (true) { s += "x" }`, `while (true) { s += "x"; }`}
)

var hostileCode = map[string]hostile{
	"an endless loop":      aLoop,
	"endless nested loops": looped(1e9, hostile{"[[df.filter('age > 1') for k in range(999)] for j in range(999)]", `while (true) { while (true) df.filter("age > 1") }`, `for (;;) { for (;;) df.filter("age > 1"); }`}),
	"an endless recursion": everywhere("deeper(1)"),
	"a forking recursion":  everywhere("wider(1)"),
	"a doubling string":    inTurn(looped(200, everywhere("s = s + s")), everywhere("df.select(s)"), everywhere("df.filter(s)")),
	"a doubling list":      inTurn(aList, looped(200, hostile{"xs = xs + xs", "xs = xs ++ xs", "xs.addAll(xs);"}), hostile{"df.select(*xs)", "df.select(xs: _*)", "df.select(xs.toArray());"}),
	"a doubling nest":      inTurn(aList, looped(200, hostile{"xs = [xs, xs]", "xs = Seq(xs, xs)", "xs = List.of(xs, xs);"}), everywhere("df.select(xs)"), hostile{"df.select(str(xs))", "df.select(xs.toString)", "df.select(xs.toString());"}),
	"a doubling column":    inTurn(aColumn, looped(200, everywhere("c = coalesce(c, c)")), everywhere("df.select(c)")),
	"a doubling type":      inTurn(looped(200, everywhere(`df = df.withColumn("age", struct(col("age").alias("a"), col("age").alias("b")))`)), everywhere(`df.union(df).select(sum("age"))`)),
	"a doubling join":      looped(200, everywhere("df = df.crossJoin(df)")),
	"a doubling union":     looped(200, everywhere(`df = df.union(df.join(df.select("id"), "id"))`)),
	"doubling stars":       looped(200, everywhere(`df = df.select("*", "*")`)),
	"a huge range":         looped(2e9, everywhere(`df = df.withColumn("c" + s, col("age"))`)),
	"many columns":         looped(20_000, hostile{`df = df.withColumn(f"c{i}", col("age"))`, `df = df.withColumn("c" + i, col("age"))`, `df = df.withColumn("c" + i, col("age"));`}),
	"many side branches":   looped(20_000, hostile{`df = df.filter("age > 1"); df.select("id")`, `df = df.filter("age > 1"); df.select("id")`, `df = df.filter("age > 1"); df.select("id");`}),
	"many long pipelines": looped(5_000, hostile{
		`df = df.filter("age > 1"); Pipeline(stages=[]).fit(df)`, `df = df.filter("age > 1"); new Pipeline().setStages(Array()).fit(df)`,
		`df = df.filter("age > 1"); new Pipeline().setStages(new PipelineStage[] {}).fit(df);`,
	}),
	"many failures":     looped(20_000, hostile{`df = df.filter(f"c{i} > 1")`, `df = df.filter("c" + i + " > 1")`, `df = df.filter("c" + i + " > 1");`}),
	"a huge repetition": {"s = s * 10**12 + str([0] * 10**12) + str(10**10**10)", `s = s * 2000000000 + Array.fill(2000000000)(s).mkString`, `s = s.repeat(2000000000) + new String[2000000000].length;`},
	"eighty branches": written(80, hostile{
		"if unknown(#):\n    df = df.withColumn('c#', col('age')); s += '#'",
		`if (unknown(#)) { df = df.withColumn("c#", col("age")); s += "#" }`,
		`if (unknown(#)) { df = df.withColumn("c#", col("age")); s += "#"; }`,
	}),
	"nested brackets":   everywhere("s = " + strings.Repeat("(", 50_000) + "s" + strings.Repeat(")", 50_000)),
	"unclosed brackets": everywhere("s = " + strings.Repeat("f([", 25_000)),
	"nested SQL":        everywhere(`df.filter("` + strings.Repeat("(", 50_000) + `")`),
	"a long chain":      everywhere("df = df" + strings.Repeat(".cache()", 20_000)),
	"a long sum":        everywhere("s = s" + strings.Repeat(" + s", 20_000)),
}

// programs puts the code between a sound query and one that fails.
func (h hostile) programs() folder {
	return folder{
		"job.py": job(`from pyspark.sql.functions import *`, `from pyspark.ml import Pipeline`,
			"def deeper(n): return deeper(n + 1)", "def wider(n): return wider(n + 1) + wider(n + 2) if unknown(n) else wider(n + 3)",
			`df = spark.read.csv("data/churn.csv", header=True, inferSchema=True)`, `first = df.select("id")`, `s = "age"`, h.python, `first.select("gone")`),
		"Job.scala": `import org.apache.spark.ml._
import org.apache.spark.sql._
import org.apache.spark.sql.functions._
object Job {
  def deeper(n: Int): Int = deeper(n + 1)
  def wider(n: Int): Int = if (unknown(n)) wider(n + 1) + wider(n + 2) else wider(n + 3)
  def main(args: Array[String]): Unit = {
    var df = SparkSession.builder().getOrCreate().read.option("header", true).option("inferSchema", true).csv("data/churn.csv")
    val first = df.select("id")
    var s = "age"
` + h.scala + "\n    first.select(\"gone\")\n  }\n}\n",
		"Job.java": `import java.util.*;
import org.apache.spark.ml.*;
import org.apache.spark.sql.*;
import static org.apache.spark.sql.functions.*;
class Job {
  static int deeper(int n) { return deeper(n + 1); }
  static int wider(int n) { return unknown(n) ? wider(n + 1) + wider(n + 2) : wider(n + 3); }
  public static void main(String[] args) {
    Dataset<Row> df = SparkSession.builder().getOrCreate().read().option("header", true).option("inferSchema", true).csv("data/churn.csv");
    Dataset<Row> first = df.select("id");
    String s = "age";
` + h.java + "\n    first.select(\"gone\");\n  }\n}\n",
	}
}

// survive checks a project that must not come out green.
// What it allocates stands for its cost, since that does not depend on the machine.
func survive(t *testing.T, files folder) {
	t.Helper()
	files["data/churn.csv"] = churnCSV
	root := files.writeTo(t, t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	project, err := Open(ctx, root, Options{})
	must(t, err)
	result, err := project.Check(ctx, Request{})
	must(t, err)
	runtime.ReadMemStats(&end)
	if allocated := (end.TotalAlloc - start.TotalAlloc) >> 20; allocated > 1000 {
		t.Errorf("it allocated %d MB", allocated)
	}
	if result.Status == lineage.OK {
		t.Errorf("%d pipelines are green, with the problems %.300s", len(result.Graph.Pipelines), fmt.Sprint(result.Problems))
	}
	if said := fmt.Sprint(result.Problems, result.Graph.Findings[:min(len(result.Graph.Findings), 100)]); strings.Contains(said, "Faultline failed") {
		t.Errorf("it panicked: %.600s", said)
	}
	t.Logf("%d MB, %s, %d steps, %d findings", (end.TotalAlloc-start.TotalAlloc)>>20, result.Status, len(result.Graph.Steps), len(result.Graph.Findings))
}

func TestHostileCodeIsNeverGreen(t *testing.T) {
	for name, code := range hostileCode {
		for file, text := range code.programs() {
			t.Run(name+" in "+file, func(t *testing.T) { survive(t, folder{file: text}) })
		}
	}
}

func TestHostileProjectsAreNeverGreen(t *testing.T) {
	const read = `spark.read.csv("data/churn.csv", header=True)`
	doubling := "WITH t0 AS (SELECT 1 AS x)"
	for i := range 100 {
		doubling += fmt.Sprintf(", t%d AS (SELECT * FROM t%d a, t%[2]d b)", i+1, i)
	}
	for name, files := range map[string]folder{
		"cyclic imports in Python": {
			"a.py": job("from b import *", "from b import name", read+".select(name)"),
			"b.py": "from a import *\nfrom a import name\n",
		},
		"cyclic imports in Scala": {
			"A.scala": "import B._\nobject A extends App { val name = B.name; org.apache.spark.sql.SparkSession.builder().getOrCreate().read.option(\"header\", true).csv(\"data/churn.csv\").select(name) }",
			"B.scala": "import A._\nclass C extends D\nclass D extends C\nobject B extends C { val name = A.name }",
		},
		"cyclic imports in Java": {
			"A.java": "import static B.*;\nclass A extends B { static String name = B.other; public static void main(String[] args) { org.apache.spark.sql.SparkSession.builder().getOrCreate().read().option(\"header\", true).csv(\"data/churn.csv\").select(name); } }",
			"B.java": "import static A.*;\nclass B extends A { static String other = A.name; }",
		},
		"notebooks that run each other": {
			"a.py": "# Databricks notebook source\n# MAGIC %run ./b\n\n# COMMAND ----------\n\n" + read + ".select(name)\n",
			"b.py": "# Databricks notebook source\n# MAGIC %run ./a\n",
		},
		"cyclic views":          {"views.sql": "CREATE VIEW a AS SELECT x FROM b; CREATE VIEW b AS SELECT x FROM a; CREATE VIEW c AS SELECT * FROM c;"},
		"a job on cyclic views": {"views.sql": "CREATE VIEW a AS SELECT x FROM b; CREATE VIEW b AS SELECT x FROM a;", "job.py": job(`spark.table("a").select("x")`)},
		"a doubling query":      {"query.sql": doubling + " SELECT gone FROM t100"},
		"jobs in a circle": {
			"a.py": job(`spark.read.parquet("b").select("x").write.parquet("a")`),
			"b.py": job(`spark.read.parquet("a").select("x").write.parquet("b")`),
		},
		"a pipeline that holds itself": {"job.py": job("from pyspark.ml import Pipeline", "p = Pipeline()", "p.setStages([p, p, p])", "p.fit("+read+").transform("+read+").select('gone')")},
		"a truncated notebook":         {"n.ipynb": `{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["spark.read.csv(`},
		"a notebook of nonsense":       {"n.ipynb": `{"nbformat": 4, "cells": [7, {"cell_type": "code", "source": {"spark": 1}}]}`},
		"a notebook of brackets":       {"n.ipynb": `{"spark": ` + strings.Repeat("[", 50_000)},
		"binary code":                  {"a.py": "spark\x00\x00\x07\x00\x00\x00", "B.scala": "spark\x00\x00\x07\x00\x00\x00", "C.java": "spark\x00\x00\x07\x00\x00\x00"},
		"giant code":                   {"a.py": job(strings.Repeat("#", 9<<20))},
		"one long line":                {"a.py": job("df = " + read + "; é = '" + strings.Repeat("x", 4<<20) + "'" + strings.Repeat("; df.select('gone')", 5000))},
	} {
		t.Run(name, func(t *testing.T) { survive(t, files) })
	}
}
