package pandas_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

const prelude = "import numpy as np\nimport pandas as pd\ndf = pd.read_csv('trees.csv')\n"

var data = map[string]string{
	"trees.csv": "plot,kind,height,age\n1,oak,4.5,7\n2,elm,NA,3\n",
	"plots.csv": "plot,slope\n1,4\n2,9\n",
}

func check(t *testing.T, files map[string]string, changes ...string) *analysis.Result {
	t.Helper()
	root := t.TempDir()
	for _, some := range []map[string]string{data, files} {
		for name, text := range some {
			if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	project, err := analysis.Open(t.Context(), root, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := project.Check(t.Context(), analysis.Request{Changes: changes})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// ofTrees names the source in a change such as "drop age".
func ofTrees(change string) string { return strings.Replace(change, " ", " trees.csv:", 1) }

func TestChangesHaveTheImpactThatTheLibrariesShow(t *testing.T) {
	text, err := os.ReadFile("testdata/changes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, block := range strings.Split(string(text), "\n## ")[1:] {
		head, code, _ := strings.Cut(block, "\n")
		change, want, _ := strings.Cut(head, ": ")
		t.Run(fmt.Sprint(i+1, " ", change), func(t *testing.T) {
			files := map[string]string{"job.py": prelude + code + "\n", "trees.csv": strings.ReplaceAll(data["trees.csv"], "NA", "2.5")}
			if before := check(t, files); before.Status == lineage.Broken {
				t.Errorf("broken with no change: %v", before.Graph.Findings)
			}
			if result := check(t, files, ofTrees(change)); string(result.Impact) != want {
				t.Errorf("%s\ngot %s, want %s: %v", code, result.Impact, want, result.Graph.Findings)
			}
		})
	}
}

func TestAMissingValueLeavesAColumnOfNumbers(t *testing.T) {
	if result := check(t, map[string]string{"job.py": prelude + "print(df['height'] / 2)\n"}); result.Status != lineage.OK {
		t.Errorf("got %s: %v", result.Status, result.Graph.Findings)
	}
}

func TestAFrameThatIsBuiltToBePrintedIsNoPipeline(t *testing.T) {
	code := "import pandas as pd\nfrom pyspark.sql import DataFrame\nprint(pd.DataFrame({'a': [1]}).stack())\n"
	if g := check(t, map[string]string{"job.py": code}).Graph; len(g.Pipelines)+len(g.Findings) > 0 {
		t.Errorf("got %d pipelines and %v", len(g.Pipelines), g.Findings)
	}
}

func TestCallsThatLeaveNoColumnAreFollowed(t *testing.T) {
	for _, code := range []string{"df[[]].append([])", "df.groupby('kind')['age'].agg({})", "x = df.columns.str\nx[0] = x", "np.sum(axis=df.age)"} {
		if result := check(t, map[string]string{"job.py": prelude + code + "\n"}); result.Status != lineage.OK {
			t.Errorf("%s: got %s: %v", code, result.Status, result.Graph.Findings)
		}
	}
}

func TestPathsThatLeadToOneFileAreOneRead(t *testing.T) {
	code := `import os
import pandas as pd
df = pd.read_csv(next(path for path in ["trees.csv", "../trees.csv", "/content/trees.csv"] if os.path.exists(path)))
for name in df.select_dtypes("number").columns:
    df[name] = df[name] * 2
print(df)
`
	if result := check(t, map[string]string{"job.py": code}); result.Status != lineage.OK {
		t.Errorf("got %s: %v", result.Status, result.Graph.Findings)
	}
}

func TestAMethodThatIsGivenByNameHasItsOwnStep(t *testing.T) {
	code := "print(df.groupby('kind').mean())\nprint(df.groupby('plot').agg('mean'))\n"
	findings := check(t, map[string]string{"job.py": prelude + code}).Graph.Findings
	if len(findings) != 1 || findings[0].At.Line != 5 {
		t.Errorf("got %v, want one finding at agg", findings)
	}
}

func TestASavedListOfFeaturesIsNeededByTheJobThatLoadsIt(t *testing.T) {
	const train = "import joblib\nfrom sklearn.linear_model import Ridge\nX = df.drop(columns=['kind', 'plot'])\n" +
		"joblib.dump({'model': Ridge().fit(X, df['plot']), 'features': list(X.columns)}, 'bundle.pkl')\n"
	for _, names := range []string{"bundle['features']", "bundle['model'].feature_names_in_"} {
		score := "import joblib\nimport pandas as pd\nbundle = joblib.load('bundle.pkl')\nbundle['model'].predict(pd.read_csv('new.csv')[" + names + "])\n"
		files := map[string]string{"train.py": prelude + train, "score.py": score, "new.csv": "age,note,height\n1,x,2.5\n"}
		for change, want := range map[string]lineage.Impact{"drop new.csv:age": lineage.ImpactBreaks, "drop new.csv:note": lineage.ImpactNone} {
			if result := check(t, files, change); result.Impact != want {
				t.Errorf("%s, %s: got %s, want %s: %v", names, change, result.Impact, want, result.Graph.Findings)
			}
		}
	}
}

func TestAChainedChangeInPlaceFollowsTheVersion(t *testing.T) {
	code := prelude + "df['kind'].replace({'oak': 1, 'elm': 2}, inplace=True)\nprint(df['kind'] / 2)\n"
	for pin, want := range map[string]lineage.Status{"pandas==2.3.3": lineage.OK, "pandas>=3.0": lineage.Broken} {
		if result := check(t, map[string]string{"job.py": code, "requirements.txt": pin}); result.Status != want {
			t.Errorf("%s: got %s, want %s", pin, result.Status, want)
		}
	}
}

func TestAFileThatPandasWritesLinksItToSpark(t *testing.T) {
	result := check(t, map[string]string{
		"export.py": prelude + "df.to_parquet('out/trees.parquet')\n",
		"report.py": "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\nspark.read.parquet('out/trees.parquet').select('AGE').show()\n",
	}, ofTrees("drop age"))
	if result.Impact != lineage.ImpactBreaks {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestASourceWithNoSchemaIsAskedForItsColumns(t *testing.T) {
	files := map[string]string{"job.py": "import pandas as pd\ndf = pd.read_csv('far.csv')\ndf[['a', 'b']].to_csv('out.csv')\n"}
	for change, want := range map[string]lineage.Impact{"drop far.csv:a": lineage.ImpactBreaks, "drop far.csv:c": lineage.ImpactNone} {
		if result := check(t, files, change); result.Impact != want {
			t.Errorf("%s: got %s, want %s", change, result.Impact, want)
		}
	}
}

func TestAFrameThatManyBranchesChangeIsStillFollowed(t *testing.T) {
	var code strings.Builder
	for i := range 12 {
		fmt.Fprintf(&code, "if df['age'].max() > %d:\n    df['over%d'] = 1\n", i, i)
	}
	result := check(t, map[string]string{"job.py": prelude + code.String() + "print(df['kind'])\n"}, ofTrees("drop kind"))
	if result.Impact != lineage.ImpactBreaks {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestTheMeanOfTextGoesByTheVersion(t *testing.T) {
	const code = prelude + "print(df.mean(), df.nunique()['kind'])\n"
	notebook := fmt.Sprintf(`{"cells": [{"cell_type": "code", "source": %q}], "metadata": {"language_info": {"version": "3.6.1"}}, "nbformat": 4}`, code)
	for want, files := range map[lineage.Status]map[string]string{
		lineage.Broken:  {"job.py": code, "requirements.txt": "pandas==2.2\n"},
		lineage.Unknown: {"job.py": code},
		lineage.OK:      {"job.ipynb": notebook},
	} {
		if result := check(t, files); result.Status != want {
			t.Errorf("got %s, want %s: %v", result.Status, want, result.Graph.Findings)
		}
	}
	if result := check(t, map[string]string{"job.py": prelude + "print(df.drop(columns='kind').mean())\n"}, ofTrees("add note string")); result.Status != lineage.Broken {
		t.Errorf("text that a change brings: got %s", result.Status)
	}
}

func TestFeatureEngineChangesOnlyTheColumnsThatItIsToldTo(t *testing.T) {
	const code = prelude + `from feature_engine.imputation import AddMissingIndicator
from feature_engine.selection import DropFeatures
flagged = AddMissingIndicator(variables=["height"]).fit_transform(df)
print(DropFeatures(["age"]).fit_transform(flagged)[["height_na", "plot"]])
`
	for change, want := range map[string]string{"drop height": "breaks", "drop age": "breaks", "drop kind": "none"} {
		if result := check(t, map[string]string{"job.py": code}, ofTrees(change)); string(result.Impact) != want {
			t.Errorf("%s: got %s, want %s: %v", change, result.Impact, want, result.Graph.Findings)
		}
	}
}

func TestAFileThatPandasReadsAsNumbersHasNoText(t *testing.T) {
	for name, files := range map[string][2]string{
		"infinities":     {"a,b\n-inf,x\n1.5,y\n", "pd.read_csv('own.csv')['a'] / 2"},
		"labels from R":  {"a,b\nfirst,1,x\nsecond,2,y\n", "pd.read_csv('own.csv')['a'] / 2"},
		"a footer":       {"a,b\n1,x\n2,y\nend,\n", "pd.read_csv('own.csv')[:-1]['a'].astype(int)"},
		"a row of units": {"a,b\nkg,\n1,x\n2,y\n", "pd.read_csv('own.csv').iloc[1:]['a'].astype(int)"},
	} {
		if result := check(t, map[string]string{"own.csv": files[0], "job.py": prelude + "print(" + files[1] + ")\n"}); result.Status != lineage.OK {
			t.Errorf("%s: got %s: %v", name, result.Status, result.Graph.Findings)
		}
	}
}

func TestASavedModelKeepsWhatTheProjectsOwnTransformerNeeds(t *testing.T) {
	const train = `import joblib, pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
class Growth:
    def fit(self, X, y=None):
        return self
    def transform(self, X):
        return X.assign(rate=X["height"] / X["age"]).drop(columns="kind")
rows = pd.read_csv("old.csv")
joblib.dump(make_pipeline(Growth(), Ridge()).fit(rows, rows["plot"]), "model.pkl")
`
	files := map[string]string{"old.csv": data["trees.csv"], "train.py": train, "score.py": prelude + "import joblib\nprint(joblib.load('model.pkl').predict(df))\n"}
	if result := check(t, files); result.Status != lineage.OK {
		t.Errorf("got %s: %v", result.Status, result.Graph.Findings)
	}
	for _, change := range []string{"drop age", "drop kind", "drop plot", "add girth double"} {
		if result := check(t, files, ofTrees(change)); result.Impact != "breaks" {
			t.Errorf("%s: got %s: %v", change, result.Impact, result.Graph.Findings)
		}
	}
}

func TestAFileWhoseWholeNameIsNotKnownMayBeAnother(t *testing.T) {
	files := map[string]string{"data/holidays.csv": "day,feast\n1,x\n", "job.py": prelude + "import names\nprint(pd.read_csv(f'data/{names.ROUTES}.csv')['route'])\n"}
	if result := check(t, files); result.Status != lineage.Unknown || result.Graph.Source("data/${names.ROUTES}.csv").Open {
		t.Errorf("got %s: %v", result.Status, result.Graph.Findings)
	}
}

func TestAValidationOfASourceWithNoSchemaMeetsANewColumn(t *testing.T) {
	code := "import pandas as pd\nfor name in pd.read_csv('elsewhere.csv').columns:\n" +
		"    if name in ('a', 'b'):\n        open('status', 'w').write('good')\n    else:\n        open('status', 'w').write('bad')\n"
	if result := check(t, map[string]string{"job.py": code}, "add elsewhere.csv:c int"); string(result.Impact) != "changes" {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestAGuardOnASourceWithNoSchemaMeetsAChange(t *testing.T) {
	const drop = "drop elsewhere.csv:age"
	for _, test := range []struct{ guard, change, want string }{
		{"assert 'age' in d.columns", drop, "breaks"},
		{"assert 'age' in d.columns", "drop elsewhere.csv:kind", "none"},
		{"missing = [c for c in ['kind', 'age'] if c not in d.columns]\nif missing:\n    raise ValueError(missing)", drop, "breaks"},
		{"assert len([c for c in ['kind', 'age', 'x'] if c not in d.columns]) == 0", drop, "breaks"},
		{"assert len([c for c in ['kind', 'age'] if c not in d.columns]) < 2", "drop elsewhere.csv:x", "none"},
		{"assert len(d.columns) > 0", drop, "none"},
		{"assert {'kind', 'age'}.issubset(d.columns)", drop, "breaks"},
		{"import sys\nif 'age' not in d.columns:\n    sys.exit(1)", drop, "breaks"},
		{"assert 'age' in d.columns or 'years' in d.columns", drop, "unknown"},
		{"assert 'age' in d.columns or 'years' in d.columns", "rename elsewhere.csv:age to years", "none"},
		{"try:\n    assert 'age' in d.columns\nexcept AssertionError:\n    pass", drop, "none"},
		{"assert d.shape[1] == 2", drop, "unknown"},
		{"assert d.shape[0] > 2", drop, "none"},
		{"assert pd.read_csv('more.csv', usecols=['age']).columns.difference(d.columns).empty", drop, "breaks"},
		{"for c in d.columns:\n    assert c in ['plot', 'age']", "add elsewhere.csv:kind int", "breaks"},
	} {
		files := map[string]string{"job.py": "import pandas as pd\nd = pd.read_csv('elsewhere.csv')\n" + test.guard + "\nd[['plot']].to_csv('out.csv')\n"}
		if result := check(t, files, test.change); string(result.Impact) != test.want {
			t.Errorf("%s, %s: got %s, want %s: %v", test.guard, test.change, result.Impact, test.want, result.Graph.Findings)
		}
	}
}

func TestAChangeToOneOfTwoStackedSourcesWithNoSchemaIsNoSureBreak(t *testing.T) {
	for parts, want := range map[string]string{"a, b": "unknown", "a[a.x > 1], a[a.x < 0]": "breaks"} {
		job := "import pandas as pd\na, b = pd.read_csv('a.csv'), pd.read_csv('b.csv')\npd.concat([" + parts + "])[['age']].to_csv('out.csv')\n"
		if result := check(t, map[string]string{"job.py": job}, "drop a.csv:age"); string(result.Impact) != want {
			t.Errorf("%s: got %s, want %s: %v", parts, result.Impact, want, result.Graph.Findings)
		}
	}
}

func TestAColumnThatTheCodeMayDropItselfIsStillMissed(t *testing.T) {
	const job = `import pandas as pd
d = pd.read_csv('elsewhere.csv')
for c in d.columns:
    if d[c].isna().mean() > 0.5:
        d.drop(c, axis=1, inplace=True)
d[['age']].to_csv('out.csv')
`
	if result := check(t, map[string]string{"job.py": job}, "drop elsewhere.csv:age"); string(result.Impact) != "unknown" {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestAnOutputDoesNotLoseTheColumnsThatOnlySomeBranchesList(t *testing.T) {
	const job = `import pandas as pd
d = pd.read_csv('elsewhere.csv')
if 'p' not in d.columns:
    d['p'] = d['q']
d = d.copy()
for c in ['x', 'y', 'age']:
    if c in d.columns:
        d[c] = d[c].astype(str)
d.to_csv('out.csv')
`
	var said []string
	for _, finding := range check(t, map[string]string{"job.py": job}, "drop elsewhere.csv:age").Graph.Findings {
		if finding.Rule == "output-changed" {
			said = append(said, finding.Message)
		}
	}
	if len(said) != 1 || said[0] != `what is written to out.csv loses the column "age"` {
		t.Errorf("got %q", said)
	}
}

func TestAChangeToTheTrainingDataAloneReachesThePrediction(t *testing.T) {
	const job = `import pandas as pd
from sklearn.svm import SVC
model = SVC().fit(pd.read_csv('train.csv'), pd.read_csv('labels.csv')['y'])
print(model.predict(pd.read_csv('fresh.csv')))
`
	if result := check(t, map[string]string{"job.py": job}, "rename train.csv:age to years"); string(result.Impact) != "unknown" {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestAFileThatIsNamedInFullIsNotTakenForItsNamesakeOfAnotherFormat(t *testing.T) {
	files := map[string]string{
		"a.py": "import pandas as pd\nprint(pd.read_csv('in/visits.csv')['kind'])\n",
		"b.py": "import pandas as pd\nprint(pd.read_json('in/visits.json')['age'])\n",
	}
	for change, want := range map[string]string{"drop in/visits.csv:age": "unknown", "drop visits:age": "breaks"} {
		if result := check(t, files, change); string(result.Impact) != want {
			t.Errorf("%s: got %s, want %s", change, result.Impact, want)
		}
	}
}

func TestAColumnThatOneOfTwoStackedSourcesLosesIsADoubtBehindFillna(t *testing.T) {
	const job = "import pandas as pd\nd = pd.concat([pd.read_csv('a.csv'), pd.read_csv('b.csv')]).fillna({'age': 0})\nd[['age']].to_csv('out.csv')\n"
	if result := check(t, map[string]string{"job.py": job}, "drop a.csv:age"); string(result.Impact) != "unknown" {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestAModelThatGetsANameTwiceIsADoubt(t *testing.T) {
	const job = `import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import StandardScaler
d = pd.read_csv('sizes.csv')
d.columns = d.columns.str.rstrip('_')
ColumnTransformer([('n', StandardScaler(), ['girth'])]).fit(d)
`
	for change, want := range map[string]string{"add sizes.csv:age_ int": "unknown", "add sizes.csv:rings int": "none"} {
		if result := check(t, map[string]string{"job.py": job, "sizes.csv": "girth,age\n1,2\n"}, change); string(result.Impact) != want {
			t.Errorf("%s: got %s, want %s", change, result.Impact, want)
		}
	}
}

func TestWithNoSchemaTheNamedColumnsKeepTheirOrderAndTheirDummies(t *testing.T) {
	const read = "import pandas as pd\nd = pd.read_csv('elsewhere.csv', usecols=['kind', 'height', 'age'])\n"
	for _, test := range []struct{ code, change, want string }{
		{"d.iloc[:, :-1][['height']].to_csv('out.csv')", "retype elsewhere.csv:height string", "changes"},
		{"pd.get_dummies(d, columns=['kind']).filter(items=['kind_ash'])[['kind_ash']].to_csv('out.csv')", "add elsewhere.csv:x int", "none"},
	} {
		result := check(t, map[string]string{"job.py": read + test.code}, test.change)
		if string(result.Impact) != test.want || result.Graph.Pipelines[0].Status == lineage.Broken {
			t.Errorf("%s: got %s, want %s: %v", test.code, result.Impact, test.want, result.Graph.Findings)
		}
	}
}

func TestNullsThatAChangeBringsReachCodeThatIsNotFollowed(t *testing.T) {
	files := map[string]string{"a.csv": "x,age\n1,2\n", "b.csv": "x,age\n1,2\n", "job.py": `from pyspark.sql import SparkSession
import os
read = SparkSession.builder.getOrCreate().read.option('header', True).csv
read('a.csv').unionByName(read('b.csv'), allowMissingColumns=True).filter(os.environ['RULE']).select('x').write.csv('out')
`}
	if result := check(t, files, "drop b.csv:age"); string(result.Impact) != "changes" {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestOtherLibrariesReachAFrameByItsVariableOrAnAccessor(t *testing.T) {
	for code, want := range map[string]string{
		"import duckdb\nduckdb.sql('SELECT age FROM people').show()":               "unknown",
		"import duckdb\nduckdb.connect().execute('SELECT age FROM people')":        "unknown",
		"import duckdb\nduckdb.sql('SELECT age FROM elsewhere').show()":            "none",
		"import swifter\nprint(people.swifter.apply(lambda row: row.age, axis=1))": "breaks",
		"import hvplot.pandas\npeople.hvplot.line(x='age')":                        "unknown",
	} {
		files := map[string]string{"people.csv": "id,age\n1,2\n", "job.py": "import pandas as pd\npeople = pd.read_csv('people.csv')\n" + code}
		if result := check(t, files, "drop people.csv:age"); string(result.Impact) != want {
			t.Errorf("%s: got %s, want %s: %v", code, result.Impact, want, result.Graph.Findings)
		}
	}
}

func TestANameThatAMergeSuffixesIsGoneWithNoSchemaToo(t *testing.T) {
	const job = `import pandas as pd
merged = pd.read_csv('a.csv').merge(pd.read_csv('b.csv'), on='plot')
pd.concat([merged, pd.read_csv('c.csv')])[['age']].to_csv('out.csv')
print(pd.read_csv('a.csv')['age'])
`
	if result := check(t, map[string]string{"job.py": job}, "add b.csv:age int"); result.Impact == lineage.ImpactNone {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}

func TestARetypeOfASourceWithNoSchemaIsSeenBehindARename(t *testing.T) {
	const job = `import pandas as pd
df = pd.read_csv('a.csv')
df.columns = df.columns.str.lower()
df.loc[df['height'] > 4, 'girth'] = 0
print(df[['plot']])
`
	if result := check(t, map[string]string{"job.py": job}, "retype a.csv:girth string"); result.Impact == lineage.ImpactNone {
		t.Errorf("got %s: %v", result.Impact, result.Graph.Findings)
	}
}
