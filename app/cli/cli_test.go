package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

type files map[string]string

// enter makes a project, and moves into its folder.
func enter(t *testing.T, project files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range project {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

type outcome struct {
	status         int
	stdout, stderr string
}

func faultline(args ...string) outcome {
	var stdout, stderr strings.Builder
	status := Run(args, Env{Stdin: strings.NewReader("id,years,plan,churned\n"), Stdout: &stdout, Stderr: &stderr, Metadata: "[Details]\nVersion = '1.2.3'"})
	return outcome{status, stdout.String(), stderr.String()}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

const (
	people = "id,age,plan,churned\n1,30,basic,0\n"
	// prelude is three lines long.
	prelude = `from pyspark.ml.feature import *
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
`
	load = `df = spark.read.csv("people.csv", header=True, inferSchema=True)` + "\n"
)

func churn() files {
	return files{"people.csv": people, "job.py": prelude + load +
		`features = VectorAssembler(inputCols=["age", "churned"], outputCol="features").transform(df)
features.filter("churned = 0").drop("plan").write.parquet("out")
`}
}

func TestExitStatus(t *testing.T) {
	project := churn()
	project["old/job.py"] = prelude + `spark.read.csv("own.csv", header=True).select("gone", "kept").show()`
	project["old/own.csv"] = "kept,other\n"
	project["empty/README"] = ""
	enter(t, project)
	for _, test := range []struct {
		args    string
		status  int
		message string
	}{
		{"check|job.py", 0, ""},
		{"check|job.py|--change|drop age", 1, ""},
		{"check|job.py|--schema|-", 1, ""},
		{"check|job.py|--change|add city string", 0, ""},
		{"check|job.py|--change|add city string|--strict", 1, ""},
		{"check|old", 1, ""},
		{"check|old|--change|drop other", 0, ""},
		{"check|old|--change|drop other|--all", 1, ""},
		{"graph|job.py|--change|drop age|-o|stages.txt", 0, "applied to people.csv"},
		{"check|empty", 2, "empty: no pipeline was found"},
		{"check|nowhere", 2, "nowhere"},
		{"check", 2, "check takes one FOLDER"},
		{"check|job.py|--format|xml", 2, "choose one of text, json"},
		{"check|job.py|--schema|people.csv=absent.csv", 2, "absent.csv"},
		{"check|job.py|--change|shuffle age", 2, "shuffle"},
		{"graph|job.py|-o|x.gif", 2, ".png"},
		{"graph|job.py|-o|x.svg|--pipeline|nameless", 2, "no pipeline is named nameless"},
		{"chek", 2, "did you mean `faultline check`"},
	} {
		got := faultline(strings.Split(test.args, "|")...)
		if got.status != test.status || !strings.Contains(got.stderr, test.message) || test.status == 2 && got.stdout != "" {
			t.Errorf("%s: want status %d and %q, got %+v", test.args, test.status, test.message, got)
		}
	}
}

func TestTextReportQuotesTheCode(t *testing.T) {
	enter(t, churn())
	const want = `job.py:5:40: broken: VectorAssembler reads "age", which people.csv no longer has (renamed to "years") [missing-column]
    5 | features = VectorAssembler(inputCols=["age", "churned"], outputCol="features").transform(df)
      |                                        ^^^
`
	got := faultline("check", ".", "--change", "rename age to years")
	if !strings.Contains(got.stdout, want) || !strings.Contains(got.stdout, "  rename age to years\n") || got != faultline("check", ".", "--change", "rename age to years") {
		t.Error(got.stdout)
	}
}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	project := churn()
	project["job.py"] += "df.select('age') # \x1b[2J\n"
	enter(t, project)
	change := "rename age to `a\x1b[2J\u009b`"
	for _, args := range [][]string{
		{"check", ".", "--format=text"}, {"check", ".", "--format=json"}, {"check", ".", "--format=markdown"}, {"check", "\x1b[2J"},
	} {
		got := faultline(append(args, "--change", change)...)
		if all := got.stdout + got.stderr; strings.ContainsAny(all, "\x1b\u009b") || !strings.Contains(all, "[2J") {
			t.Errorf("%q: %q", args, all)
		}
	}
}

func TestJSONReport(t *testing.T) {
	enter(t, churn())
	type report struct {
		Version  int
		Status   string
		Changes  []struct{ Source, Kind, Column, To string }
		Findings []struct {
			Rule, Status, State, Source, Column, File string
			Line, Col                                 int
		}
	}
	got := decode[report](t, faultline("check", ".", "--format", "json", "--change", "rename age to years").stdout)
	const want = "{1 broken [{people.csv rename age years}] [{missing-column broken new people.csv age job.py 5 40}]}"
	if diff := cmp.Diff(want, fmt.Sprint(got)); diff != "" {
		t.Error(diff)
	}
	if text := faultline("check", ".", "--format", "json").stdout; strings.Contains(text, "null") {
		t.Errorf("an empty list is null:\n%s", text)
	}
}

func TestSuppression(t *testing.T) {
	const faulty = `df.select("gone")`
	for name, test := range map[string]struct {
		code, settings string
		status         int
		shown          string
	}{
		"on the line":    {faulty + "  # faultline:ignore missing-column comes in June", "", 0, "(comes in June)"},
		"above":          {"# faultline: ignore wrong-type,missing-column -- soon\n" + faulty, "", 0, "(soon)"},
		"another line's": {"x = 1  # faultline:ignore missing-column soon\n" + faulty, "", 1, ""},
		"another rule":   {faulty + "  # faultline:ignore wrong-type soon", "", 1, ""},
		"no reason":      {faulty + "  # faultline:ignore missing-column", "", 1, "gives a reason"},
		"no such rule":   {faulty + "  # faultline:ignore missing soon", "", 1, `the rule "missing"`},
		"settings":       {faulty, "[[suppress]]\nfile = '*.py'\ncolumn = 'gone'\nreason = 'retired'", 0, "(retired)"},
		"another column": {faulty, "[[suppress]]\nfile = '*.py'\ncolumn = 'age'\nreason = 'retired'", 1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, files{"people.csv": people, "job.py": prelude + load + test.code, "faultline.toml": test.settings})
			if got := faultline("check", "."); got.status != test.status || !strings.Contains(got.stdout, test.shown) {
				t.Errorf("%+v", got)
			}
		})
	}
}

func TestNeeds(t *testing.T) {
	for name, test := range map[string]struct{ code, want string }{
		"named, passed on and dropped": {churn()["job.py"],
			"[{id passed 0} {age needed 0} {plan safe 0} {churned needed 0}] [{features}] [{changed}]"},
		"by position": {prelude + `spark.read.schema("a INT, b INT").csv("people.csv", header=True).select("b").show()`,
			"[{id needed 0} {age needed 2} {plan safe 0} {churned safe 0}] [] []"},
		"by count": {prelude + load + `df.toDF("a", "b", "c", "d").select("a").show()`,
			"[{id needed 1} {age needed 0} {plan needed 0} {churned needed 0}] [] [{broken}]"},
		"by a test of the columns": {prelude + load + "if 'plan' not in df.columns:\n    raise ValueError('no plan')\ndf.select('id').show()",
			"[{id needed 0} {age safe 0} {plan needed 0} {churned safe 0}] [] []"},
		"a blind spot": {prelude + "import sys\n" + load + `df.select("id", sys.argv[1]).show()`,
			"[{id needed 0} {age unknown 0} {plan unknown 0} {churned unknown 0}] [] [{unknown}]"},
		"an escape": {prelude + load + `df.drop("plan").toArrow()`,
			"[{id unknown 0} {age unknown 0} {plan safe 0} {churned unknown 0}] [] [{unknown}]"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, files{"people.csv": people, "job.py": test.code})
			got := decode[struct {
				Sources []struct {
					Columns []struct {
						Name, Standing string
						Position       int
					}
					Reserved  []struct{ Name string }
					Additions []struct{ Status string }
				}
			}](t, faultline("needs", ".", "--format", "json").stdout)
			if diff := cmp.Diff("[{"+test.want+"}]", fmt.Sprint(got.Sources)); diff != "" {
				t.Errorf("%s\n%s", diff, faultline("needs", ".").stdout)
			}
			for _, format := range []string{"text", "markdown"} {
				if text := faultline("needs", ".", "--format", format).stdout; strings.Count(text, "safe to remove") != strings.Count(test.want, "safe") {
					t.Error(text)
				}
			}
		})
	}
}

func TestNeedsOfTables(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT a FROM t":                  "[{needed 0} {safe 0}]",
		"INSERT INTO t SELECT 1, 2":        "[{needed 0} {needed 0}]",
		"INSERT INTO u SELECT b, a FROM t": "[{needed 0} {needed 0}]",
		"INSERT INTO u SELECT * FROM t":    "[{needed 1} {needed 2}]",
		"SELECT ?! FROM t":                 "[{unknown 0} {unknown 0}]",
		"SELECT b FROM ${table}":           "[{safe 0} {unknown 0}]",
		"EXECUTE IMMEDIATE text":           "[{unknown 0} {unknown 0}]",
	} {
		t.Run(query, func(t *testing.T) {
			enter(t, files{"a.sql": "CREATE TABLE t (a INT, b INT); CREATE TABLE u (c INT, d INT);" + query})
			sources := decode[struct {
				Sources []struct {
					ID      string
					Columns []struct {
						Standing string
						Position int
					}
				}
			}](t, faultline("needs", ".", "--format", "json").stdout).Sources
			if got := sources[len(sources)-2]; got.ID != "t" || fmt.Sprint(got.Columns) != want {
				t.Errorf("got %v, want %s", got, want)
			}
		})
	}
}

func TestAWrittenStagesFileGivesTheSameVerdicts(t *testing.T) {
	enter(t, files{"people.csv": people, "job.py": prelude + load + `from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
df = df.withColumn("decades", F.col("age") / 10).drop("id")
Pipeline(stages=[StringIndexer(inputCol="plan", outputCol="id"), VectorAssembler(inputCols=["id", "decades"], outputCol="features"),
                 LogisticRegression(labelCol="churned")]).fit(df)
`})
	if got := faultline("graph", ".", "-o", "stages.txt"); got.status != 0 {
		t.Fatalf("%+v", got)
	}
	for column, want := range map[string]int{"id": 0, "age": 1, "plan": 1, "churned": 1} {
		if got := faultline("check", "stages.txt", "--all", "--change", "drop "+column); got.status != want {
			t.Errorf("drop %s: %+v\n%s", column, got, read(t, "stages.txt"))
		}
	}
}

func TestSmallCommands(t *testing.T) {
	enter(t, churn())
	for args, want := range map[string]string{
		"--version":                       "faultline 1.2.3\n",
		"schema people.csv":               "id       int\nage      int\nplan     string\n",
		"schema people.csv --format json": `"name": "age",`,
		"snapshot .":                      "recorded people.csv",
		"completion bash":                 "__start_faultline",
		"__complete check . --format j":   "json\n",
	} {
		if got := faultline(strings.Fields(args)...); got.status != 0 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}
