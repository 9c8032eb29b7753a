//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// shape is the size of a generated project. Its jobs read a CSV file, clean it,
// fit pipelines and write what those predict; every fourth also joins what the job
// before it writes.
type shape struct {
	jobs, sources, columns int
	// pipelines are those of one job, and stages those of one pipeline.
	pipelines, stages int
	// lines is the least length of a job, which is made up with functions that it calls.
	lines int
	// languages take turns.
	languages []language
}

// usual is a project of one job.
var usual = shape{jobs: 1, sources: 1, columns: 20, pipelines: 1, stages: 5, languages: []language{python, scala, java}}

// language holds the templates of a job. Their fields are in braces.
type language struct {
	ending                                       string
	head, helper, start, call, join, tail        string
	open, indexer, assembler, learner, fitAndUse string
}

var python = language{
	ending: ".py",
	head: `from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import StringIndexer, VectorAssembler
from pyspark.sql import SparkSession
from pyspark.sql.functions import col, when

`,
	helper: `def clip{n}(df, limit):
    # Values above the limit are errors of measurement.
    value = col("{column}")
    return df.withColumn("{column}", when(value > limit, limit).otherwise(value))

`,
	start: `spark = SparkSession.builder.appName("{job}").getOrCreate()
df = spark.read.option("header", True).option("inferSchema", True).csv("{source}")
df = df.filter(col("label").isNotNull()).dropDuplicates(["id"])
df = df.withColumn("ratio", col("c1") / (col("c2") + 1))
`,
	call: "df = clip{n}(df, {n})\n",
	join: `df = df.join(spark.read.parquet("{upstream}").select("id", col("prediction").alias("prior")), "id")` + "\n",
	open: "\nstages{p} = []\nfeatures{p} = [c for c in df.columns if c.startswith(\"c\")]\n",
	indexer: `indexer{p}_{n} = StringIndexer(inputCol="{column}", outputCol="index{n}", handleInvalid="keep")
stages{p}.append(indexer{p}_{n})
features{p}.append("index{n}")
`,
	assembler: `stages{p}.append(VectorAssembler(inputCols=features{p}, outputCol="features"))` + "\n",
	learner:   `stages{p}.append(LogisticRegression(labelCol="label", maxIter=10))` + "\n",
	fitAndUse: `model{p} = Pipeline(stages=stages{p}).fit(df)
model{p}.transform(df).select("id", "prediction").write.mode("overwrite").parquet("{target}")
`,
}

var scala = language{
	ending: ".scala",
	head: `import org.apache.spark.ml.{Pipeline, PipelineStage}
import org.apache.spark.ml.classification.LogisticRegression
import org.apache.spark.ml.feature.{StringIndexer, VectorAssembler}
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.functions._
import scala.collection.mutable.ArrayBuffer

object {job} {
`,
	helper: `  // Values above the limit are errors of measurement.
  def clip{n}(df: DataFrame, limit: Int): DataFrame = {
    val value = col("{column}")
    df.withColumn("{column}", when(value > limit, limit).otherwise(value))
  }
`,
	start: `  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder().appName("{job}").getOrCreate()
    var df = spark.read.option("header", true).option("inferSchema", true).csv("{source}")
    df = df.filter(col("label").isNotNull).dropDuplicates("id")
    df = df.withColumn("ratio", col("c1") / (col("c2") + 1))
`,
	call: "    df = clip{n}(df, {n})\n",
	join: `    df = df.join(spark.read.parquet("{upstream}").select(col("id"), col("prediction").as("prior")), "id")` + "\n",
	open: "\n    val stages{p} = ArrayBuffer[PipelineStage]()\n    val features{p} = df.columns.filter(_.startsWith(\"c\")).toBuffer\n",
	indexer: `    val indexer{p}_{n} = new StringIndexer().setInputCol("{column}").setOutputCol("index{n}").setHandleInvalid("keep")
    stages{p} += indexer{p}_{n}
    features{p} += "index{n}"
`,
	assembler: `    stages{p} += new VectorAssembler().setInputCols(features{p}.toArray).setOutputCol("features")` + "\n",
	learner:   `    stages{p} += new LogisticRegression().setLabelCol("label").setMaxIter(10)` + "\n",
	fitAndUse: `    val model{p} = new Pipeline().setStages(stages{p}.toArray).fit(df)
    model{p}.transform(df).select("id", "prediction").write.mode("overwrite").parquet("{target}")
`,
	tail: "  }\n}\n",
}

var java = language{
	ending: ".java",
	head: `import java.util.*;
import org.apache.spark.ml.*;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.feature.*;
import org.apache.spark.sql.*;
import static org.apache.spark.sql.functions.*;

public class {job} {
`,
	helper: `  // Values above the limit are errors of measurement.
  static Dataset<Row> clip{n}(Dataset<Row> df, int limit) {
    Column value = col("{column}");
    return df.withColumn("{column}", when(value.gt(limit), limit).otherwise(value));
  }
`,
	start: `  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().appName("{job}").getOrCreate();
    Dataset<Row> df = spark.read().option("header", true).option("inferSchema", true).csv("{source}");
    df = df.filter(col("label").isNotNull()).dropDuplicates("id");
    df = df.withColumn("ratio", col("c1").divide(col("c2").plus(1)));
`,
	call: "    df = clip{n}(df, {n});\n",
	join: `    df = df.join(spark.read().parquet("{upstream}").select(col("id"), col("prediction").as("prior")), "id");` + "\n",
	open: `
    List<PipelineStage> stages{p} = new ArrayList<>();
    List<String> features{p} = new ArrayList<>();
    for (String c : df.columns()) if (c.startsWith("c")) features{p}.add(c);
`,
	indexer: `    StringIndexer indexer{p}_{n} = new StringIndexer().setInputCol("{column}").setOutputCol("index{n}").setHandleInvalid("keep");
    stages{p}.add(indexer{p}_{n});
    features{p}.add("index{n}");
`,
	assembler: `    stages{p}.add(new VectorAssembler().setInputCols(features{p}.toArray(new String[0])).setOutputCol("features"));` + "\n",
	learner:   `    stages{p}.add(new LogisticRegression().setLabelCol("label").setMaxIter(10));` + "\n",
	fitAndUse: `    PipelineModel model{p} = new Pipeline().setStages(stages{p}.toArray(new PipelineStage[0])).fit(df);
    model{p}.transform(df).select("id", "prediction").write().mode("overwrite").parquet("{target}");
`,
	tail: "  }\n}\n",
}

func sourcePath(number int) string { return fmt.Sprintf("data/source%d.csv", number) }

func (s shape) jobPath(number int) string {
	return fmt.Sprintf("jobs/team%d/Job%d%s", number/50, number, s.languages[number%len(s.languages)].ending)
}

// source is the text of each CSV file.
func (s shape) source() string {
	var text strings.Builder
	text.WriteString("id,label")
	for c := range s.columns {
		fmt.Fprintf(&text, ",c%d", c)
	}
	for row := range 8 {
		fmt.Fprintf(&text, "\n%d,%d", row, row%2)
		for c := range s.columns {
			fmt.Fprintf(&text, ",%d", (row*7+c*3)%5)
		}
	}
	return text.String() + "\n"
}

func (s shape) job(number int) string {
	l := s.languages[number%len(s.languages)]
	fill := func(template string, pipeline, n int) string {
		return strings.NewReplacer(
			"{job}", fmt.Sprint("Job", number), "{source}", sourcePath(number%s.sources), "{upstream}", fmt.Sprintf("out/job%d/0", number-1),
			"{target}", fmt.Sprintf("out/job%d/%d", number, pipeline), "{p}", fmt.Sprint(pipeline), "{n}", fmt.Sprint(n), "{column}", fmt.Sprint("c", n%s.columns),
		).Replace(template)
	}
	var helpers, calls, pipelines strings.Builder
	for p := range s.pipelines {
		pipelines.WriteString(fill(l.open, p, 0))
		for n := range s.stages - 2 {
			pipelines.WriteString(fill(l.indexer, p, n))
		}
		pipelines.WriteString(fill(l.assembler+l.learner+l.fitAndUse, p, 0))
	}
	lines := strings.Count(l.head+l.start+pipelines.String()+l.tail, "\n")
	for n := 1; n == 1 || lines < s.lines; n++ {
		helpers.WriteString(fill(l.helper, 0, n))
		calls.WriteString(fill(l.call, 0, n))
		lines += strings.Count(l.helper+l.call, "\n")
	}
	if number%4 == 3 {
		calls.WriteString(fill(l.join, 0, 0))
	}
	return fill(l.head, 0, 0) + helpers.String() + fill(l.start, 0, 0) + calls.String() + pipelines.String() + l.tail
}

// generate writes a project into a new folder, and counts its lines of code.
func (b *bench) generate(s shape) (root string, lines int) {
	root = must(os.MkdirTemp(b.scratch, "project"))
	for number := range s.sources {
		write(root, sourcePath(number), s.source())
	}
	for number := range s.jobs {
		text := s.job(number)
		write(root, s.jobPath(number), text)
		lines += strings.Count(text, "\n")
	}
	return root, lines
}

func write(root, name, text string) {
	path := filepath.Join(root, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}
