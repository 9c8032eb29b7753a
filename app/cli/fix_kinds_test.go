package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// dialect spells one program in one language, for every kind of fix.
type dialect struct {
	file string
	// program takes a reader's options, what is added to the read, and the features.
	program string
	cast    string
	wrap    func(code string) string
}

func notebookOf(language string) func(string) string {
	return func(code string) string {
		source, _ := json.Marshal(strings.SplitAfter(code, "\n"))
		return fmt.Sprintf(`{"metadata": {"language_info": {"name": %q}}, "nbformat": 4,
 "cells": [{"cell_type": "code", "outputs": [{"text": ["age\n"]}], "source": %s}]}`, language, source)
	}
}

const (
	pythonProgram = prelude + `df = spark.read.option("header", True)%s.csv("people.csv")%s
VectorAssembler(inputCols=[%s], outputCol="v").transform(df)
`
	scalaProgram = "import org.apache.spark.ml.feature._\nimport org.apache.spark.sql.functions._\n" + scalaJob +
		`val df = spark.read.option("header", true)%s.csv("people.csv")%s
new VectorAssembler().setInputCols(Array(%s)).setOutputCol("v").transform(df)
`
	javaProgram = "import static org.apache.spark.sql.functions.*;\n" + javaJob + `Dataset<Row> df = reader%s.csv("people.csv")%s;
    new VectorAssembler().setInputCols(new String[] {%s}).setOutputCol("v").transform(df);
}}`
)

func TestEveryKindOfFixInEveryLanguage(t *testing.T) {
	plain := func(code string) string { return code }
	for _, d := range []dialect{
		{"job.py", pythonProgram, "F.col", plain},
		{"job.scala", scalaProgram, "col", plain},
		{"Job.java", javaProgram, "col", plain},
		{"python.ipynb", pythonProgram, "F.col", notebookOf("python")},
		{"scala.ipynb", scalaProgram, "col", notebookOf("scala")},
		{"export.py", pythonProgram, "F.col", func(code string) string { return "# Databricks notebook source\n" + code }},
	} {
		const inferred, both = `.option("inferSchema", "true")`, `"age", "id"`
		for option, parts := range map[string][3]string{
			"--change=rename age to years":           {inferred, "", `"‹age›«years»", "id"`},
			"--change=rename age to years|--at-read": {inferred, `‹›«.withColumnRenamed("years", "age")»`, both},
			"--change=retype age string":             {inferred, `‹›«.withColumn("age", ` + d.cast + `("age").cast("int"))»`, both},
			"--change=drop age":                      {inferred, "", `‹"age", ›«»"id"`},
			"--change=add v int":                     {inferred, `‹›«.drop("v")»`, both},
			"--schema=new.csv":                       {`.schema("‹id INT, age INT›«age INT, id INT»")`, "", both},
		} {
			t.Run(d.file+" "+option, func(t *testing.T) {
				code := fmt.Sprintf(d.program, parts[0], parts[1], parts[2])
				expectFix(t, files{"p/people.csv": people, "new.csv": "age,id,plan,churned\n"}, d.file, option,
					d.wrap(marked.ReplaceAllString(code, "$1")), d.wrap(marked.ReplaceAllString(code, "$2")))
			})
		}
	}
}

// expectFix fixes a file of the project p twice, and holds it to its text after the first time.
func expectFix(t *testing.T, project files, file, options, before, after string) {
	t.Helper()
	project["p/"+file] = before
	enter(t, project)
	for range 2 {
		got := faultline(append([]string{"fix", "p", "--write"}, strings.Split(options, "|")...)...)
		if diff := cmp.Diff(after, read(t, "p/"+file)); diff != "" || got.status != 0 {
			t.Fatalf("status %d\n%s\n%s", got.status, got.stderr, diff)
		}
	}
}

func TestFixesInSQL(t *testing.T) {
	const (
		tables = "CREATE TABLE db.t (id INT, age INT, plan STRING) USING parquet; CREATE TABLE u (id INT, band STRING) USING parquet;" +
			"CREATE TABLE old (id INT, age INT, plan STRING) USING parquet"
		renamed = "--change=rename t.age to years"
	)
	for name, test := range map[string]struct{ file, options, code string }{
		"an alias by choice": {"a.sql", renamed + "|--at-read",
			"CREATE VIEW v AS SELECT id, t.‹age›«years AS age», greatest(‹age›«years», 1) m FROM t ORDER BY ‹age›«years»; SELECT age FROM v"},
		"an alias in a program": {"a.py", renamed + "|--at-read",
			prelude + "spark.sql('SELECT ‹age›«years AS age» FROM db.t WHERE ‹age›«years» > 1').groupBy('age').count().show()"},
		"a string in pieces": {"Job.java", renamed + "|--at-read",
			javaJob + `spark.sql("SELECT id, " + "‹age›«years AS age» " + "FROM db.t").select("age").show(); }}`},
		"a key of USING": {"a.sql", "--change=rename t.id to key",
			"SELECT band, plan FROM ‹db.t›«(SELECT key AS id, plan FROM db.t)» x JOIN u USING (id)"},
		"MERGE with a star": {"a.sql", renamed,
			"MERGE INTO old USING ‹t›«(SELECT id, years AS age, plan FROM t) t» ON t.id = old.id WHEN NOT MATCHED THEN INSERT *"},
		"a cast": {"a.sql", "--change=retype t.age string",
			"INSERT INTO u SELECT age, plan FROM ‹t›«(SELECT CAST(age AS int) AS age, plan FROM t) t»"},
		"a new column under a star": {"a.sql", "--change=add t.city string",
			"INSERT INTO old SELECT * FROM ‹t›«(SELECT id, age, plan FROM t) t»"},
		"a new column that collides": {"a.sql", "--change=add t.band string",
			"SELECT band FROM ‹t›«(SELECT id FROM t) t» JOIN u ON t.id = u.id"},
		"a cell of a notebook":  {"a.sql", renamed, "-- Databricks notebook source\nSELECT max(‹age›«years») AS m FROM db.t"},
		"a magic cell":          {"a.py", renamed, "# Databricks notebook source\n# MAGIC %sql\n# MAGIC SELECT id\n# MAGIC FROM db.t WHERE ‹age›«years» > 1"},
		"a Jupyter cell":        {"a.ipynb", renamed, notebookOf("python")("%%sql\nSELECT id\nFROM db.t WHERE ‹age›«years» > 1")},
		"a string with escapes": {"Job.java", renamed, javaJob + `spark.sql("SELECT\n‹age›«years» AS n\nFROM db.t WHERE plan = \"x\" AND ‹age›«years» > 1").show(); }}`},
		"a text block":          {"Job.java", renamed, javaJob + "spark.sql(\"\"\"\n    SELECT ‹age›«years» AS n\n    FROM db.t WHERE ‹age›«years» > 1\"\"\").show(); }}"},
		"a margin":              {"a.scala", renamed, scalaJob + "spark.sql(\"\"\"SELECT ‹age›«years» AS n\n  |FROM db.t WHERE ‹age›«years» > 1\"\"\".stripMargin).show()"},
		"a renamed table":       {"a.py", "--change=rename table t to s", prelude + "spark.table('db.‹t›«s»').join(spark.sql('SELECT id FROM db.‹t›«s»'), 'id').show()"},
	} {
		t.Run(name, func(t *testing.T) {
			expectFix(t, files{"p/tables.sql": tables}, test.file, test.options, marked.ReplaceAllString(test.code, "$1"), marked.ReplaceAllString(test.code, "$2"))
		})
	}
}

func TestFixesThatCouldDoHarm(t *testing.T) {
	const helper = prelude + "def read(path):\n    return spark.read.parquet(path)\n"
	const atRead = `‹›«.withColumnRenamed("years", "age")»`
	for name, test := range map[string]struct{ file, options, code string }{
		"a keyword":        {"a.py", "--change=rename people.csv:age to class", reading + "\ndf.select(df‹.age›«[\"class\"]», 'id').show()"},
		"a keyword in SQL": {"a.py", "--change=rename people.csv:age to `from`", reading + "\ndf.filter('‹age›«`from`» > 1').select('id').show()"},
		"a symbol": {"a.scala", "--change=rename people.csv:age to `Age Years`",
			scalaJob + `spark.read.option("header", true).csv("people.csv").filter(‹'age›«$"Age Years"» > 1).select("id").show()`},
		"a UDF that reads a field": {"a.py", "--change=rename people.csv:age to years",
			reading + `‹›«.withColumnRenamed("years", "age")»` + "\ndf.select(F.udf(lambda r: r['age'])(F.struct('age', 'id')).alias('n')).show()"},
		"a name that another is made of": {"a.py", "--change=rename people.csv:age to years",
			reading + `‹›«.withColumnRenamed("years", "age")»` + "\nc = 'age'\ndf.select(F.col(c).alias(c + '_clean')).write.parquet('out')"},
		"a record's field that is used elsewhere": {"a.py", "--change=rename people.csv:age to years",
			reading + atRead + "\nimport dataclasses\n@dataclasses.dataclass\nclass R:\n    age: int\n" +
				"df.select([f.name for f in dataclasses.fields(R)]).show()\nprint(R(1).age)"},
		"an enum's member that is used elsewhere": {"a.py", "--change=rename people.csv:age to years",
			reading + atRead + "\nimport enum\nclass C(enum.Enum):\n    age = 1\ndf.select(C.age.name).show()"},
		"a case class's field that is used elsewhere": {"a.scala", "--change=rename people.csv:age to years",
			scalaJob + "case class R(age: String)\n" + `spark.read.option("header", true).csv("people.csv")` + atRead + ".as[R].show()\n" + `println(R("1").age)`},
		"a field that is used nowhere else": {"a.py", "--change=rename people.csv:age to years",
			reading + "\nimport typing\nclass R(typing.NamedTuple):\n    ‹age›«years»: int\ndf.select(*R._fields).show()"},
		"a shared reader": {"a.py", "--change=rename s3://b/a:id to key|--at-read",
			helper + `read("s3://b/a")‹›«.withColumnRenamed("key", "id")».select("id").show()` + "\n" + `read("s3://b/b").write.parquet("out")`},
		"a tuple": {"a.py", "--change=drop people.csv:age", reading + "\nVectorAssembler(inputCols=(‹'age', ›«»'id'‹›«,»), outputCol='v').transform(df)"},
		"a list with comments": {"a.py", "--change=drop people.csv:age",
			reading + "\nVectorAssembler(inputCols=[\n  'id'‹,›«»  # key, unique\n  ‹'age'›«»  # years\n], outputCol='v').transform(df)"},
		"line ends of CR": {"a.py", "--change=rename people.csv:age to years", strings.ReplaceAll("# old\n"+reading+"\ndf.select('‹age›«years»').show()\n", "\n", "\r")},
		"comments in SQL": {"a.sql", "--change=drop t.age",
			"SELECT id‹,›«» -- key\n  ‹age›«» -- years\nFROM t WHERE id > 1 -- real ones‹\n  AND age > 3›«»\nORDER BY id"},
		"a struct's field in SQL": {"a.sql", "--change=rename t:home.city to town", "SELECT home.‹city›«town AS city» FROM t WHERE t.home.‹city›«town» > ''"},
	} {
		t.Run(name, func(t *testing.T) {
			project := files{"p/people.csv": people, "p/tables.sql": "CREATE TABLE t (id INT, age INT, home STRUCT<city: STRING, zip: INT>) USING parquet"}
			expectFix(t, project, test.file, test.options, marked.ReplaceAllString(test.code, "$1"), marked.ReplaceAllString(test.code, "$2"))
		})
	}
}

func TestALinkedFileIsWrittenOnce(t *testing.T) {
	enter(t, files{"people.csv": people, "lib/real.py": reading + "\ndf.select('age').show()"})
	must(t, os.Symlink("lib/real.py", "job.py"))
	if got := faultline("fix", ".", rename, "--write"); !strings.HasSuffix(got.stderr, "wrote lib/real.py\n") || !strings.Contains(read(t, "job.py"), "years") {
		t.Errorf("%+v", got)
	}
}
