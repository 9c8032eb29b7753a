package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"faultline/analysis/lineage"
)

// folder is a project's files, by their paths.
type folder map[string]string

const (
	churnCSV = "id,age,plan,spend,churned\n1,31,gold,9.5,0\n2,40,free,0.0,1\n3,22,gold,7.25,0\n"

	trainJob = `from pyspark.sql import SparkSession
from pyspark.ml import Pipeline
from pyspark.ml.feature import StringIndexer, VectorAssembler
from pyspark.ml.classification import LogisticRegression

spark = SparkSession.builder.getOrCreate()
df = spark.read.csv("data/churn.csv", header=True, inferSchema=True)
Pipeline(stages=[
    StringIndexer(inputCol="plan", outputCol="plan_ix"),
    VectorAssembler(inputCols=["age", "plan_ix"], outputCol="features"),
    LogisticRegression(labelCol="churned"),
]).fit(df)
`
)

// job is a Python program with a session and these lines.
func job(lines ...string) string {
	return "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n" + strings.Join(lines, "\n") + "\n"
}

func churn() folder { return folder{"train.py": trainJob, "data/churn.csv": churnCSV} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeTo writes the files. One that is there already gets a later time, as it
// would if a person saved it.
func (f folder) writeTo(t testing.TB, root string) string {
	t.Helper()
	for name, text := range f {
		path := filepath.Join(root, name)
		old, _ := os.Stat(path)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
		if old != nil {
			must(t, os.Chtimes(path, time.Time{}, old.ModTime().Add(time.Second)))
		}
	}
	return root
}

func (f folder) open(t testing.TB) *Project {
	t.Helper()
	return openPath(t, f.writeTo(t, t.TempDir()))
}

func openPath(t testing.TB, path string) *Project {
	t.Helper()
	project, err := Open(t.Context(), path, Options{})
	must(t, err)
	return project
}

func checked(t testing.TB, project *Project, request Request) *Result {
	t.Helper()
	result, err := project.Check(t.Context(), request)
	must(t, err)
	return result
}

func pasted(text string) Request { return Request{Schemas: []Input{{Data: []byte(text)}}} }

func whatIf(changes ...string) Request { return Request{Changes: changes} }

// verdict spells a result as "status; changes; findings". Of a comparison it
// gives the new findings alone.
func verdict(r *Result) string {
	var changes, findings []string
	for _, change := range r.Changes {
		if change.Column != "" {
			change.Source = ""
		}
		text := ChangeText(change)
		if change.Guessed {
			text += "?"
		}
		changes = append(changes, text)
	}
	for _, finding := range r.Graph.Findings {
		if finding.Open() && (finding.State == lineage.New || r.Before == r.Graph) {
			findings = append(findings, strings.TrimSpace(finding.Rule+" "+finding.Column))
		}
	}
	slices.Sort(findings)
	return strings.TrimRight(fmt.Sprintf("%s; %s; %s", r.Status, strings.Join(changes, ", "), strings.Join(slices.Compact(findings), ", ")), "; ")
}

func expect(t *testing.T, project *Project, request Request, want string) *Result {
	t.Helper()
	result := checked(t, project, request)
	if got := verdict(result); got != want {
		t.Errorf("%s\n got %s\nwant %s", describeRequest(request), got, want)
		for _, finding := range result.Graph.Findings {
			t.Logf("  %s %s: %s", finding.State, finding.At, finding.Message)
		}
	}
	return result
}

func describeRequest(request Request) string {
	parts := slices.Clone(request.Changes)
	for _, input := range slices.Concat(request.Baselines, request.Schemas) {
		parts = append(parts, input.Path+string(input.Data))
	}
	return fmt.Sprintf("%.100q", parts)
}

func expectError(t *testing.T, project *Project, request Request, want string) {
	t.Helper()
	_ = refusal(t, project, request, want) // It has been checked.
}

func refusal(t *testing.T, project *Project, request Request, want string) error {
	t.Helper()
	_, err := project.Check(t.Context(), request)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got the error %v, want %q", describeRequest(request), err, want)
	}
	return err
}

func expectNote(t *testing.T, result *Result, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(result.Notes, "\n"), want) {
		t.Errorf("the notes %q lack %q", result.Notes, want)
	}
}
