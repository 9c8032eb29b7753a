package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

const savedModels = "internal/input/savedmodel/testdata"

func TestASavedModelOpensWithNoCode(t *testing.T) {
	for _, version := range []string{"spark3", "spark4"} {
		for name, needsLabel := range map[string]bool{"long": false, "tuned": false, "formula": false, "unfitted": true} {
			t.Run(version+"/"+name, func(t *testing.T) {
				project := openPath(t, filepath.Join(savedModels, version, name))
				expect(t, project, pasted("plan,age,churned\na,1.5,0\n"), "ok")
				if result := checked(t, project, pasted("plan,age\na,1.5\n")); (result.Status == "broken") != needsLabel {
					t.Errorf("with no label: %s", verdict(result))
				}
				if result := checked(t, project, pasted("age,churned\n1.5,0\n")); result.Status != "broken" {
					t.Errorf("with no plan: %s", verdict(result))
				}
			})
		}
	}
}

func TestASavedModelSaysWhetherARenameWillDo(t *testing.T) {
	project := openPath(t, filepath.Join(savedModels, "spark4", "long"))
	if steps := checked(t, project, Request{}).Graph.Pipelines[0].Steps; len(steps) != 13 {
		t.Errorf("got %d steps, want the read and twelve stages", len(steps))
	}
	for header, want := range map[string]string{"age,plan_name": `withColumnRenamed("plan_name", "plan")`, "age": "retrain the model"} {
		findings := checked(t, project, pasted(header)).Graph.Findings
		finding := findings[max(0, slices.IndexFunc(findings, lineage.Finding.Open))]
		text, err := project.Text(finding.At)
		if !strings.Contains(finding.Hint, want) || err != nil || text[finding.At.Start:finding.At.End] != "plan" {
			t.Errorf("%s: got %+v, %v", header, finding, err)
		}
	}
}

func TestAFittedFormulaTakesNoTextForANumber(t *testing.T) {
	project := openPath(t, filepath.Join(savedModels, "spark4", "formula"))
	expect(t, project, pasted("age STRING, plan STRING, churned INT"), "broken; ; wrong-type age")
	expect(t, project, pasted("age INT, plan STRING, churned INT"), "ok")
}

func TestAModelOfAnUnknownClassIsNeverSound(t *testing.T) {
	project := folder{"metadata/part-00000": `{"class":"com.acme.DeepModel","uid":"d","paramMap":{}}`}.open(t)
	expect(t, project, pasted("a,b"), "unknown; ; no-baseline")
	root := folder{"metadata/part-00000": `{"class":"org.apache.spark.mllib.tree.DecisionTreeModel"}`}.writeTo(t, t.TempDir())
	if _, err := Open(t.Context(), root, Options{}); err == nil || !strings.Contains(err.Error(), "names no columns") {
		t.Errorf("a model of the RDD API: got %v", err)
	}
}

func TestCodeThatLoadsAModelUsesItsStages(t *testing.T) {
	root := folder{"today.csv": churnCSV, "score.py": job(
		"from pyspark.ml.tuning import CrossValidatorModel",
		`model = CrossValidatorModel.load("s3://models/best")`,
		`model.transform(spark.read.csv("today.csv", header=True, inferSchema=True)).select("id", "prediction").show()`,
	)}.writeTo(t, t.TempDir())
	must(t, os.CopyFS(filepath.Join(root, "models", "best"), os.DirFS(filepath.Join(savedModels, "spark4", "tuned"))))
	project := openPath(t, root)
	expect(t, project, whatIf("drop churned"), "ok; drop churned")
	expect(t, project, whatIf("drop age"), "broken; drop age; missing-column age")
	edges := expect(t, project, whatIf("drop plan"), "broken; drop plan; missing-column plan").Graph.Edges
	if !slices.ContainsFunc(edges, func(e lineage.Edge) bool { return e.Columns[0].Name == "plan" && e.Columns[0].Missing }) {
		t.Errorf("no edge shows the missing column: %v", edges)
	}
	plan, err := project.PlanFixes(t.Context(), whatIf("rename plan to tariff"), FixOptions{})
	must(t, err)
	if !strings.Contains(plan.Diff(), `.withColumnRenamed("tariff", "plan")`) || len(plan.Unfixed) > 0 {
		t.Errorf("%v is left by\n%s", plan.Unfixed, plan.Diff())
	}
}

func TestALoadedModelKeepsTheInputsThatItWasTrainedWith(t *testing.T) {
	const read = `df = spark.read.csv("a.csv", header=True, inferSchema=True)`
	project := folder{
		"a.csv": "x,y\n1,2\n",
		"train.py": job("from pyspark.ml import Pipeline", "from pyspark.ml.feature import VectorAssembler", read,
			`Pipeline(stages=[VectorAssembler(inputCols=df.columns, outputCol="v")]).fit(df).save("model")`),
		"score.py": job("from pyspark.ml import PipelineModel", read, `PipelineModel.load("model").transform(df).count()`),
	}.open(t)
	expect(t, project, whatIf("drop y"), "broken; drop y; features-changed y, missing-column y")
}
