package analysis

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// erased marks what a fix is to delete from a program: ‹this›.
var erased = regexp.MustCompile(`(?s)‹(.*?)›`)

const (
	peopleCSV = "id,age,plan,city,churned\n1,31,gold,Oslo,0\n2,40,free,Rome,1\n3,22,gold,Rome,0\n"

	pythonEncoding = `from pyspark.sql import SparkSession
from pyspark.ml import Pipeline
from pyspark.ml.feature import *
from pyspark.ml.classification import LogisticRegression
df = SparkSession.builder.getOrCreate().read.csv("people.csv", header=True, inferSchema=True)
learner = LogisticRegression(labelCol="churned")
`
	scalaEncoding = `import org.apache.spark.sql.SparkSession
import org.apache.spark.ml._
import org.apache.spark.ml.feature._
object Job { def main(args: Array[String]): Unit = {
val df = SparkSession.builder().getOrCreate().read.option("header", true).option("inferSchema", true).csv("people.csv")
`
	javaEncoding = `import org.apache.spark.sql.*;
import org.apache.spark.ml.*;
import org.apache.spark.ml.feature.*;
class Job { public static void main(String[] args) {
Dataset<Row> df = SparkSession.builder().getOrCreate().read().option("header", true).option("inferSchema", true).csv("people.csv");
`
	planIndexer   = `indexer = StringIndexer(inputCol="plan", outputCol="plan_ix")` + "\n"
	planAssembler = `assembler = VectorAssembler(inputCols=["age", "plan_ix"], outputCol="features")` + "\n"
)

// encodings are programs that lose the column plan. With a refusal they stay as they are.
var encodings = map[string]struct{ file, code, refusal string }{
	"stages in a list": {"job.py", pythonEncoding + `Pipeline(stages=[
‹    StringIndexer(inputCol="plan", outputCol="plan_ix"),
    OneHotEncoder(inputCol="plan_ix", outputCol="plan_vec"),
›    VectorAssembler(inputCols=["age"‹, "plan_vec"›], outputCol="features"),
    learner,
]).fit(df)`, ""},
	"stages in variables": {"job.py", pythonEncoding + `‹indexer = StringIndexer(inputCol="plan",
                        outputCol="plan_ix")  # by frequency
encoder = OneHotEncoder(inputCols=["plan_ix"], outputCols=["plan_vec"])
encoder.setDropLast(False)
›# The indexer comes first.
assembler = VectorAssembler(inputCols=[‹"plan_vec", ›"age"], outputCol="features")
Pipeline(stages=[‹indexer, encoder, ›assembler, learner]).fit(df)`, ""},
	"several columns in a stage": {"job.py", pythonEncoding + `Pipeline(stages=[
    StringIndexer(inputCols=[‹"plan", ›"city"], outputCols=[‹"plan_ix", ›"city_ix"]),
    OneHotEncoder(inputCols=[‹"plan_ix", ›"city_ix"], outputCols=[‹"plan_vec", ›"city_vec"]),
    VectorAssembler(inputCols=["age", ‹"plan_vec", ›"city_vec"], outputCol="features"), learner]).fit(df)`, ""},
	"a loop, and features that are spelt out": {"job.py", pythonEncoding + `stages = [StringIndexer(inputCol=c, outputCol=c + "_ix") for c in [‹"plan", ›"city"]]
Pipeline(stages=stages + [VectorAssembler(inputCols=[‹"plan_ix", ›"city_ix"], outputCol="features"), learner]).fit(df)`, ""},
	"stages that are appended": {"job.py", pythonEncoding + `stages = []
‹stages.append(StringIndexer(inputCol="plan", outputCol="plan_ix"))
›stages += [VectorAssembler(inputCols=["age"‹, "plan_ix"›], outputCol="features"), learner]
Pipeline(stages=stages).fit(df)`, ""},
	"stages that are applied in turn": {"job.py", pythonEncoding + `‹indexer = StringIndexer(inputCol="plan", outputCol="plan_ix")
model = indexer.fit(df)
df = model.transform(df)
›indexer = StringIndexer(inputCol="city", outputCol="city_ix")
df = indexer.fit(df).transform(df)
encoded = ‹OneHotEncoder(inputCol="plan_ix", outputCol="plan_vec").fit(df).transform(›df‹)›
learner.fit(VectorAssembler(inputCols=["city_ix"‹, "plan_vec"›], outputCol="features").transform(encoded))`, ""},
	"Scala": {"Job.scala", scalaEncoding + `‹val indexer = new StringIndexer()
  .setInputCol("plan")
  .setOutputCol("plan_ix")
›val assembler = new VectorAssembler().setInputCols(Array("age"‹, "plan_ix"›)).setOutputCol("features")
new Pipeline().setStages(Array(‹indexer, ›assembler)).fit(df)
}}`, ""},
	"Java": {"Job.java", javaEncoding + `‹StringIndexerModel indexer = new StringIndexer().setInputCol("plan").setOutputCol("plan_ix").fit(df);
›VectorAssembler assembler = new VectorAssembler().setInputCols(new String[] {"age"‹, "plan_ix"›}).setOutputCol("features");
new Pipeline().setStages(new PipelineStage[] {‹indexer, ›assembler}).fit(df);
}}`, ""},
	"a notebook": {"job.ipynb", `{"nbformat": 4, "cells": [
{"cell_type": "code", "source": ["from pyspark.ml import Pipeline\n", "from pyspark.ml.feature import *\n",
 "‹indexer = StringIndexer(inputCol='plan', outputCol='plan_ix')\n›", "df = spark.read.csv('people.csv', header=True, inferSchema=True)"]},
{"cell_type": "markdown", "source": ["The indexer comes first."]},
{"cell_type": "code", "source": ["Pipeline(stages=[‹indexer, ›VectorAssembler(inputCols=['age'‹, 'plan_ix'›], outputCol='v')]).fit(df)"]}]}`, ""},

	"a stage that is looked into": {"job.py", pythonEncoding + planIndexer + planAssembler +
		"Pipeline(stages=[indexer, assembler]).fit(df)\nprint(indexer.fit(df).labels, 1)", "job.py:10:7: this use of the stage"},
	"a stage that is taken by its number": {"job.py", pythonEncoding + planIndexer + planAssembler +
		"print(Pipeline(stages=[indexer, assembler, learner]).fit(df).stages[2])", "by its number"},
	"a stage that is all of a block": {"job.py", pythonEncoding + "stages = []\nif True:\n    " +
		`stages.append(StringIndexer(inputCol="plan", outputCol="plan_ix"))` + "\n" + planAssembler + "Pipeline(stages=stages + [assembler]).fit(df)", "left empty"},
	"outputs that are listed apart": {"job.py", pythonEncoding + `outputs = ["plan_ix", "city_ix"]
Pipeline(stages=[StringIndexer(inputCols=["plan", "city"], outputCols=outputs),
    VectorAssembler(inputCols=["age", "plan_ix", "city_ix"], outputCol="features")]).fit(df)`, "one output for each input"},
	"the only feature": {"job.py", pythonEncoding + planIndexer +
		`Pipeline(stages=[indexer, VectorAssembler(inputCols=["plan_ix"], outputCol="features")]).fit(df)`, "only item"},
	"a label": {"job.py", pythonEncoding + `Pipeline(stages=[StringIndexer(inputCol="plan", outputCol="label"),
    VectorAssembler(inputCols=["age"], outputCol="features"), LogisticRegression()]).fit(df)`, "not an item of a list"},
	"a variable that is declared once": {"Job.java", javaEncoding + `StringIndexer indexer = new StringIndexer().setInputCol("plan").setOutputCol("plan_ix");
df = indexer.fit(df).transform(df);
indexer = new StringIndexer().setInputCol("city").setOutputCol("city_ix");
new VectorAssembler().setInputCols(new String[] {"city_ix", "plan_ix"}).setOutputCol("v").transform(indexer.fit(df).transform(df));
}}`, "would lose its declaration"},
}

// expectErased applies the fixes for some changes to a program, and returns why any finding stands.
func expectErased(t *testing.T, file, code string, changes ...string) (reasons string) {
	t.Helper()
	project := folder{"people.csv": peopleCSV, file: erased.ReplaceAllString(code, "$1")}.open(t)
	expect(t, project, Request{}, "ok")
	plan, err := project.PlanFixes(t.Context(), whatIf(changes...), FixOptions{})
	must(t, err)
	must(t, plan.Apply())
	text, err := os.ReadFile(filepath.Join(project.Root(), file))
	must(t, err)
	for _, left := range plan.Unfixed {
		reasons += left.Reason + "\n"
	}
	if diff := cmp.Diff(erased.ReplaceAllString(code, ""), string(text)); diff != "" {
		t.Errorf("%s%s", reasons, diff)
	}
	return reasons
}

func TestADroppedFeatureTakesItsEncodersAlong(t *testing.T) {
	for name, test := range encodings {
		t.Run(name, func(t *testing.T) {
			reasons := expectErased(t, test.file, test.code, "drop plan")
			if !strings.Contains(reasons, test.refusal) || (reasons == "") != (test.refusal == "") {
				t.Errorf("got the reasons %q, want %q", reasons, test.refusal)
			}
		})
	}
}

func TestNeighboursLeaveAListTogether(t *testing.T) {
	code := pythonEncoding + `VectorAssembler(inputCols=["churned"‹, "id", "age"›], outputCol="v").transform(df)`
	if reasons := expectErased(t, "job.py", code, "drop id", "drop age"); reasons != "" {
		t.Error(reasons)
	}
}

const sklearnJob = `import pandas as pd
from sklearn.linear_model import LogisticRegression
df = pd.read_csv("people.csv")`

func TestADroppedColumnLeavesTheListsOfPandas(t *testing.T) {
	for change, code := range map[string]string{
		"drop age":  `LogisticRegression().fit(df[[‹"age", ›"id"]], df["churned"])`,
		"drop city": `LogisticRegression().fit(df.drop(columns=["plan", ‹"city", ›"churned"]), df["churned"])`,
	} {
		if reasons := expectErased(t, "job.py", sklearnJob+"\n"+code, change); reasons != "" {
			t.Errorf("%s: %s", change, reasons)
		}
	}
}

func TestAReadOfPandasIsRepairedInItsOwnWords(t *testing.T) {
	const training = "\n" + `LogisticRegression().fit(df.drop(columns=["plan", "city"]), df["age"] > 30)`
	for change, want := range map[string]struct{ fill, call string }{
		"add note string":   {"", `.drop(columns="note")`},
		"move id after age": {"", `[["id", "age", "plan", "city", "churned"]]`},
		"drop age":          {"0", `.assign(**{"age": 0})`},
	} {
		project := folder{"people.csv": peopleCSV, "job.py": sklearnJob + training}.open(t)
		plan, err := project.PlanFixes(t.Context(), whatIf(change), FixOptions{Fill: want.fill})
		must(t, err)
		if !strings.Contains(plan.Diff(), `+df = pd.read_csv("people.csv")`+want.call+"\n") {
			t.Errorf("%s: want %s, got %s%v", change, want.call, plan.Diff(), plan.Unfixed)
		}
	}
}
