package cli

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

// marked is an expected edit in a fixture: ‹before›«after».
var marked = regexp.MustCompile(`(?s)‹(.*?)›«(.*?)»`)

const (
	javaJob = `import org.apache.spark.ml.feature.*;
import org.apache.spark.sql.*;
import org.apache.spark.sql.types.*;
class Job {
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    DataFrameReader reader = spark.read().option("header", true).option("inferSchema", true);
`
	scalaJob = "import org.apache.spark.sql.SparkSession\nval spark = SparkSession.builder().getOrCreate()\nimport spark.implicits._\n"
	reading  = prelude + `df = spark.read.csv("people.csv", header=True, inferSchema=True)`
	assemble = `VectorAssembler(inputCols=["age", "id"], outputCol="v").transform(df)`
	rename   = "--change=rename age to years"
)

func TestFix(t *testing.T) {
	for name, test := range map[string]struct {
		file, code, options, header string
		status                      int
		message                     string
	}{
		"only the literals of the column": {options: rename, code: reading + `
print("age")  # age
df.filter("‹age›«years» > 1").select(df.‹age›«years», F.col('‹age›«years»').alias("x")).show()
spark.read.csv("other.csv", header=True).select("age").show()`},
		"a shared literal": {options: rename, code: reading + `‹›«.withColumnRenamed("years", "age")»
df.join(spark.read.csv("other.csv", header=True), "age").show()`},
		"a computed name": {options: rename, code: reading + `‹›«.withColumnRenamed("years", "age")»` + "\ndf.select('a' + 'ge').show()"},
		"a name in a list to leave out": {options: "--change=rename plan to tier", code: reading + `‹›«.withColumnRenamed("tier", "plan")»
VectorAssembler(inputCols=[c for c in df.columns if c != "plan"], outputCol="v").transform(df)`},
		"a column that is written over": {options: rename, code: reading + `‹›«.withColumnRenamed("years", "age")»
df.withColumn("age", F.col("age") / 10).write.csv("out")`},
		"at the read by choice":  {options: rename + "|--at-read", code: reading + `‹›«.withColumnRenamed("years", "age")»` + "\n" + assemble},
		"a name to quote in SQL": {options: "--change=rename age to `my age`", code: reading + "\ndf.filter('‹age›«`my age`» > 1').select('‹age›«my age»').show()"},
		"a name to escape": {options: "--change=rename age to `it's`", code: reading + `
df.select('‹age›«it\'s»', "id").sort("‹age›«it's»").show()`},
		"a written name": {options: rename, message: "out will have the new name", code: reading + "\ndf.select('‹age›«years»').write.csv('out')"},
		"a name that another job reads": {options: rename, code: reading + `‹›«.withColumnRenamed("years", "age")»
df.select('age').write.parquet('out')
spark.read.parquet('out').select('a' + 'ge').show()`},
		"a name that is only passed on": {options: rename, code: reading + `‹›«.withColumnRenamed("years", "age")»` + "\ndf.write.parquet('out')"},
		"a source with no schema": {options: "--change=rename far.csv:age to years", code: prelude +
			`spark.read.csv("far.csv", header=True)‹›«.withColumnRenamed("years", "age")».filter(F.col('a' + 'ge') > 1).toPandas()`},
		"a file with no header": {header: "basic,1,30,0\n", file: "raw.py", status: 1, message: "may have moved",
			code: prelude + `VectorAssembler(inputCols=["_c0"], outputCol="v").transform(spark.read.csv("raw.csv", inferSchema=True))`},
		"a name that escapes": {options: rename, code: reading + `‹›«.withColumnRenamed("years", "age")»` + "\ndf.select('age').toArrow()['age']"},
		"a guess":             {header: "id,years,plan,churned", status: 1, message: "--change 'rename people.csv:age to years'", code: reading + "\n" + assemble},
		"a confirmed guess":   {header: "id,years,plan,churned", options: rename, code: reading + "\ndf.select('‹age›«years»').show()"},
		"a rename in a header with no types": {header: "id,age,tier,churned", options: "--change=rename plan to tier",
			code: reading + "\nStringIndexer(inputCol='‹plan›«tier»', outputCol='v').fit(df)"},
		"a cast": {options: "--change=retype age string", message: "will raise an error",
			code: reading + `‹›«.withColumn("age", F.col("age").cast("int"))»` + "\n" + assemble},
		"a cast before a sort": {options: "--change=retype people.csv:age string",
			code: reading + `‹›«.withColumn("age", F.col("age").cast("int"))»` + "\ndf.sort('age').select('id').show()"},
		"a cast with no old type": {options: "--change=retype far.csv:age string", status: 1, message: "--baseline",
			code: prelude + `df = spark.read.csv("far.csv", header=True, inferSchema=True)` + "\n" + assemble},
		"a dropped feature": {options: "--change=drop age", message: "must be retrained", code: reading + `
VectorAssembler(outputCol="v", inputCols=[
‹    "age",
›«»    "id",
]).transform(df)
RFormula(formula="churned ~ id‹ + age›«»").fit(df)`},
		"a dropped column that is computed with": {options: "--change=drop age", status: 1, message: "add --remove", code: reading + "\ndf.filter('age > 1').show()"},
		"a dropped feature under a schema": {options: "--change=drop people.csv:age", code: prelude +
			`df = spark.read.csv("people.csv", header=True, schema="id INT, ‹age INT, ›«»plan STRING, churned INT")
VectorAssembler(inputCols=[‹"age", ›«»"churned"], outputCol="v").transform(df)`},
		"a feature that the test data keeps": {options: "--change=drop people.csv:age", code: reading + `
assembler = VectorAssembler(inputCols=[‹"age", ›«»"one"], outputCol="v")
for rows in df, spark.read.csv("other.csv", header=True, inferSchema=True):
    assembler.transform(rows.withColumn("one", F.lit(1)))`},
		"the last feature": {options: "--change=drop age", status: 1, message: "only item",
			code: reading + "\nVectorAssembler(inputCols=['age'], outputCol='v').transform(df)"},
		"a collision": {options: "--change=add v int", code: reading + `‹›«.drop("v")»` + "\n" + assemble},
		"a collision after a join": {options: "--change=add people.csv:band string", code: reading + `‹›«.drop("band")»
spark.read.csv("other.csv", header=True).join(df, "age").select("band").show()`},
		"another separator": {header: "id;age;plan;churned\n1;30;basic;0\n", status: 1, message: "not fixed", code: reading + "\n" + assemble},
		"a column appended under a verified schema": {header: "id,age,plan,churned,city", code: prelude +
			`spark.read.csv("people.csv", header=True, enforceSchema=False, schema="id INT, age INT, plan STRING, churned INT‹›«, city STRING»").cache().select("id").show()`},
		"two changes": {options: "--change=add v int|" + rename, code: reading + `‹›«.drop("v")»` + "\n" + strings.Replace(assemble, "age", "‹age›«years»", 1)},
		"a reordered DDL schema": {header: "id,plan,age,churned",
			code: prelude + `spark.read.schema("id INT, ‹age DECIMAL(4,1), plan STRING›«plan STRING, age DECIMAL(4,1)»").csv("people.csv", header=True).select("age").show()`},
		"a column inserted under a schema": {header: "id,city,age,plan,churned",
			code: prelude + `spark.read.schema("id INT, ‹›«city STRING, »age INT, plan STRING").csv("people.csv", header=True).select("age").show()`},
		"Java, with CRLF and a byte order mark": {file: "Job.java", options: rename, code: "\ufeff" + strings.ReplaceAll(javaJob+`    String größe = "‹age›«years»";
    reader.csv("people.csv").select(größe).show();
}}`, "\n", "\r\n")},
		"Java in Latin-1, cast": {file: "Job.java", options: "--change=retype age string", code: "// caf\xe9\n" + javaJob +
			`Dataset<Row> df = reader.csv("people.csv")‹›«.withColumn("age", org.apache.spark.sql.functions.col("age").cast("int"))»;
    new VectorAssembler().setInputCols(new String[] {"age"}).setOutputCol("v").transform(df);
}}`},
		"Java, a reordered schema": {file: "Job.java", header: "age,id,plan,churned", code: javaJob + `StructType type = new StructType()
      ‹.add("id", "int")
      .add("age", DataTypes.IntegerType, true)›«.add("age", DataTypes.IntegerType, true)
      .add("id", "int")»;
    reader.schema(type).csv("people.csv").select("age").show();
}}`},
		"Scala": {file: "job.scala", options: rename, code: scalaJob + `spark.read.option("header", true).csv("people.csv").filter($"‹age›«years»" > 1).select('‹age›«years»).show()`},
		"a case class on a source with no schema": {file: "job.scala", options: "--change=rename far.json:age to years", code: scalaJob + `case class M(age: Long)
spark.read.json("far.json")‹›«.withColumnRenamed("years", "age")».as[M].map(m => m.age).show()`},
		"SQL, through a view": {file: "job.sql", options: "--change=rename staff:age to years", code: `CREATE TABLE staff (id INT, age INT);
CREATE VIEW grown AS SELECT id, ‹age›«years» FROM staff WHERE staff.‹age›«years» > 17;
SELECT max(‹age›«years») FROM grown;`},
		"a notebook": {file: "job.ipynb", options: rename, code: `{"cells": [
 {"cell_type": "markdown", "source": ["age"]},
 {"outputs": [{"text": ["age\n"]}], "cell_type": "code", "source": [
   "# \u00e9 \ud83d\ude00\n", "df = spark.read.csv(\"people.csv\", header=True)\n",
   "df.select(\"‹age›«years»\").show()"]}], "nbformat": 4}`},
		"a notebook, at the read": {file: "job.ipynb", options: rename + "|--at-read", code: `{"cells": [{"cell_type": "code",
 "source": "spark.read.csv('people.csv', header=True)‹›«.withColumnRenamed(\"years\", \"age\")».select('age').show()"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			file, before, after := "p/"+cmp.Or(test.file, "job.py"), marked.ReplaceAllString(test.code, "$1"), marked.ReplaceAllString(test.code, "$2")
			enter(t, files{file: before, "p/people.csv": people, "p/other.csv": "age,band\n30,a\n", "p/raw.csv": "1,basic,30,0\n", "new.csv": test.header})
			args := []string{"fix", "p"}
			if test.file == "raw.py" {
				args = append(args, "--schema=raw.csv=new.csv")
			} else if test.header != "" {
				args = append(args, "--schema=people.csv=new.csv")
			}
			if test.options != "" {
				args = append(args, strings.Split(strings.Replace(test.options, "rename age", "rename people.csv:age", 1), "|")...)
			}
			if preview := faultline(args...); read(t, file) != before || (preview.stdout == "") != (before == after) {
				t.Errorf("the preview wrote, or its diff is wrong: %+v", preview)
			}
			got := faultline(append(args, "--write")...)
			if diff := gocmp.Diff(after, read(t, file)); diff != "" || got.status != test.status || !strings.Contains(got.stderr, test.message) {
				t.Fatalf("status %d\n%s\n%s", got.status, got.stderr, diff)
			}
			if again := faultline(append(args, "--write")...); again.stdout != "" || read(t, file) != after {
				t.Errorf("fixing twice changed something: %+v", again)
			}
		})
	}
}

func TestAGuessIsPointedOutBesideItsRepairedNamesake(t *testing.T) {
	job := func(file string) string {
		return prelude + `spark.read.csv("` + file + `", header=True).select("years_old").show()`
	}
	enter(t, files{
		"p/a.csv": "id,years_old\n", "p/a.py": job("a.csv"), "p/b.csv": "key,years_old\n", "p/b.py": job("b.csv"),
		"new.csv": "key,yearsOld\n",
	})
	got := faultline("fix", "p", "--change", "rename a.csv:years_old to age", "--schema", "b.csv=new.csv")
	if !strings.Contains(got.stderr, "fix for a.csv") || !strings.Contains(got.stderr, "To confirm a guess") {
		t.Errorf("%+v", got)
	}
}
