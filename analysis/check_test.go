package analysis

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

func TestANewSchemaInAnyForm(t *testing.T) {
	project := churn().open(t)
	expect(t, project, Request{}, "ok")
	const renamed = "broken; rename age to years?; missing-column age"
	for text, want := range map[string]string{
		churnCSV: "ok",
		strings.Replace(churnCSV, "age", "years", 1):                 renamed,
		"id; years; plan; spend; churned":                            renamed,
		"id INT, years INT, plan STRING, spend DOUBLE, churned INT":  renamed,
		"id,age,plan,churned":                                        "ok; drop spend",
		"churned,id,age,plan,spend":                                  "ok; reorder churned",
		"id,age,plan,spend,churned,features":                         "broken; add features; output-exists features",
		"id INT, age STRING, plan STRING, spend DOUBLE, churned INT": "broken; retype age string; wrong-type age",
	} {
		expect(t, project, pasted(text), want)
	}
	expectNote(t, checked(t, project, pasted("id,age,plan,churned")), "were not checked")
	expectNote(t, checked(t, project, pasted(strings.Replace(churnCSV, "40", "N/A", 1))), `because of "N/A" on line 3`)
}

func TestAMisreadFileIsOneFinding(t *testing.T) {
	project := churn().open(t)
	semicolons := strings.ReplaceAll(churnCSV, ",", ";")
	_, headless, _ := strings.Cut(churnCSV, "\n")
	for text, cause := range map[string]string{
		semicolons:                              "semicolons",
		"Churn, by customer\n\n" + churnCSV:     "title",
		strings.ReplaceAll(churnCSV, ",", ", "): "spaces",
		headless:                                "no header",
	} {
		request := pasted(text)
		findings := expect(t, project, request, "broken; ; misread").Graph.Findings
		if len(findings) != 1 || findings[0].At.Line != 7 || findings[0].Rule != MisreadRule || !strings.Contains(findings[0].Message, cause) {
			t.Errorf("%s: got %+v", cause, findings)
		}
		request.ColumnsOnly = true
		expectNote(t, expect(t, project, request, "ok"), cause)
	}
	expect(t, project, pasted(strings.Replace(semicolons, "age", "years", 1)), "broken; rename age to years?; misread, missing-column age")
	expect(t, folder{"train.py": trainJob, "data/churn.csv": semicolons}.open(t), Request{}, "broken; ; misread")
}

func TestAMisreadingThatDoesNoHarmIsNoFinding(t *testing.T) {
	padded := strings.Replace(churnCSV, "spend", " spend", 1)
	expectNote(t, expect(t, churn().open(t), pasted(padded), "ok; rename spend to ` spend`?"), "no step fails")

	// This code knows of the space.
	project := folder{"job.py": job(`spark.read.csv("a.csv", header=True).select(" spend").show()`), "a.csv": padded}.open(t)
	expect(t, project, Request{}, "ok")
	expect(t, project, pasted("id,age,plan, spend,churned"), "ok")
}

func TestRenamesAreConfirmedAndRejected(t *testing.T) {
	project := churn().open(t)
	request := pasted("id,years,plan,spend,churned")
	request.Renames = []Rename{{Source: "data/churn.csv", From: "age", To: "years"}}
	expect(t, project, request, "broken; rename age to years; missing-column age")
	request.Renames[0].Rejected = true
	expect(t, project, request, "broken; drop age, add years; missing-column age")
	request.Renames, request.Changes = nil, []string{"rename age to years"}
	expect(t, project, request, "broken; rename age to years; missing-column age")
}

func threeSources() folder {
	return folder{
		"job.py":       job(`for name in ["jan", "feb", "shops"]:`, `    spark.read.csv(f"data/{name}.csv", header=True).select("id").show()`),
		"data/jan.csv": churnCSV, "data/feb.csv": churnCSV, "data/shops.csv": "id,town,size,owner\n1,Oslo,3,Ann\n",
	}
}

func TestBinding(t *testing.T) {
	project := threeSources().open(t)
	for _, test := range []struct {
		input Input
		want  Binding
	}{
		{Input{Source: "feb.csv", Data: []byte("id")}, Binding{"data/feb.csv", "pasted text", "named"}},
		{Input{Source: `.\data\jan.csv`, Data: []byte("id")}, Binding{"data/jan.csv", "pasted text", "named"}},
		{Input{Path: "new/Jan.csv", Data: []byte("id")}, Binding{"data/jan.csv", "new/Jan.csv", "same file name"}},
		{Input{Path: "x.csv", Data: []byte("id,city,size,owner")}, Binding{"data/shops.csv", "x.csv", "has 3 of its 4 columns"}},
	} {
		if got := checked(t, project, Request{Schemas: []Input{test.input}}).Bindings; !slices.Equal(got, []Binding{test.want}) {
			t.Errorf("got %v, want %v", got, test.want)
		}
	}
	expectError(t, project, Request{Schemas: []Input{{Source: ".csv", Data: []byte("id")}}}, "several sources end with")
	expectError(t, project, Request{Schemas: []Input{{Source: "mar.csv", Data: []byte("id")}}}, "reads no source")
	expectError(t, project, Request{Schemas: []Input{{Path: "none.csv"}}}, "none.csv: no such file")
}

func TestAnUnsureBindingRanksItsCandidates(t *testing.T) {
	project := threeSources().open(t)
	request := Request{Schemas: []Input{{Data: []byte("id,town,size")}, {Data: []byte("id,age,plan,spend")}}}
	unsure, ok := errors.AsType[*BindingError](refusal(t, project, request, "data/feb.csv, data/jan.csv: has 4 of its 5 columns"))
	if !ok || len(unsure.Candidates) != 2 || unsure.Index != 1 {
		t.Fatalf("got %+v", unsure)
	}
	expect(t, project, unsure.Choose(request, unsure.Candidates[0].Sources...), "ok; drop churned, drop churned, drop owner")

	request = whatIf("drop id")
	unsure, _ = errors.AsType[*BindingError](refusal(t, project, request, "several sources have the column"))
	expect(t, project, unsure.Choose(request, "data/shops.csv"), "broken; drop id; missing-column id")
}

func TestWhatIf(t *testing.T) {
	project := churn().open(t)
	for want, request := range map[string]Request{
		"broken; drop age; missing-column age":                    whatIf("drop AGE"),
		"ok; drop spend":                                          whatIf("drop churn.csv:spend"),
		"broken; retype age string; wrong-type age":               whatIf("retype age string"),
		"broken; add prediction double; output-exists prediction": whatIf("add prediction double"),
		"broken; rename age to `in years`; missing-column age":    whatIf("rename age to years", "rename years to `in years`"),
		"ok": whatIf("rename age to years", "rename years to age"),
		"broken; drop table data/churn.csv; missing-column": whatIf("drop table churn.csv"),
	} {
		expect(t, project, request, want)
	}
	expectError(t, project, whatIf("drop aeg", "drop plan"), `has no column "aeg"`)
	expectError(t, project, whatIf("drop churn"), "did you mean churned?")
	expectError(t, project, whatIf("drop age", "retype age int"), `has no column "age"`)
	expectError(t, project, whatIf("add Age int"), "already has")
	expectError(t, project, whatIf("rename age to plan"), "already has")
}

func TestWhatIfOnEveryKindOfSource(t *testing.T) {
	const missing = "broken; drop b; missing-column b"
	for name, test := range map[string]struct {
		files        folder
		change, want string
	}{
		"open":        {folder{"j.py": job(`spark.read.parquet("s3://x/y").select("a", "b").show()`)}, "drop b", missing},
		"open, other": {folder{"j.py": job(`spark.table("t").select("a").show()`)}, "drop b", "unknown; drop b"},
		"table":       {folder{"t.sql": "CREATE TABLE t (a INT, b INT);\nSELECT b FROM t;"}, "drop t.b", missing},
		"written": {
			folder{"w.py": job(`spark.range(3).selectExpr("id a", "id b").write.parquet("out")`), "r.py": job(`spark.read.parquet("out").select("b").show()`)},
			"drop out:b", missing,
		},
		"declared": {
			folder{"j.py": job(`spark.read.csv("s3://x/y", schema="a INT, b INT, c INT").select("b").show()`)},
			"drop b", "changed; drop b; " + rule.Rebound + " b",
		},
		"nested": {
			folder{"j.py": job(`spark.read.json("a.json").select("s.b").show()`), "a.json": `{"s":{"a":1,"b":2}}`},
			"drop s.b", "broken; retype s struct<a:bigint>; missing-column s.b",
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, test.files.open(t), whatIf(test.change), test.want) })
	}
}

func TestASchemaSettlesAnOpenSource(t *testing.T) {
	project := folder{"train.py": trainJob}.open(t)
	expect(t, project, Request{}, "unknown; ; open-source")
	expect(t, project, pasted(churnCSV), "ok")
	expect(t, project, pasted("id,plan,churned"), "broken; drop age; missing-column age")
	both := pasted("id,years,plan,spend,churned")
	both.Baselines = []Input{{Data: []byte(churnCSV)}}
	expect(t, project, both, "broken; rename age to years?; missing-column age")
}

const shopDDL = "CREATE TABLE orders (id INT, total DOUBLE);\nCREATE TABLE shops (id INT, town STRING);\nCREATE TABLE staff (id INT);\n"

func shop() folder {
	return folder{"schema.sql": shopDDL, "queries.sql": "SELECT total FROM orders;\nSELECT town FROM shops;\nSELECT id FROM staff;\n"}
}

func TestAScriptIsANewVersionOfAllItsTables(t *testing.T) {
	project := shop().open(t)
	expect(t, project, pasted(shopDDL), "ok")
	expect(t, project, pasted("CREATE TABLE orders (id INT);"), "broken; drop total; missing-column total")
	expect(t, project, pasted("CREATE TABLE orders (id INT, total DOUBLE);\nCREATE TABLE shops (id INT, city STRING);"),
		"broken; rename town to city?, drop table staff; missing-column, missing-column town")
	expect(t, project, whatIf("rename table staff to people"), "broken; rename table staff to people; missing-column")
}

func TestBadRequests(t *testing.T) {
	project := churn().open(t)
	expectError(t, project, Request{Spark: "latest"}, "no version of Spark")
	expectError(t, project, pasted(""), "pasted text: is empty")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := project.Check(ctx, whatIf("drop age")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled check gave %v", err)
	}
	if _, err := Open(ctx, project.Root(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled open gave %v", err)
	}
}

func TestARenamedFeatureTrainsTheSameModel(t *testing.T) {
	project := folder{"data/churn.csv": churnCSV, "train.py": job("from pyspark.ml.feature import VectorAssembler",
		`df = spark.read.csv("data/churn.csv", header=True, inferSchema=True).drop("plan")`,
		`VectorAssembler(inputCols=df.columns, outputCol="v").transform(df).select("v").write.parquet("out")`)}.open(t)
	expect(t, project, whatIf("rename age to years"), "ok; rename age to years")
	expect(t, project, pasted(renamedData["data/churn.csv"]), "changed; rename age to years?; features-changed years")
}

func TestCallsThatGoByAllColumnsNoticeANewOne(t *testing.T) {
	for call, want := range map[string]string{
		"exceptAll(df.limit(1))": "changed", "sort(*df.columns)": "changed",
		`dropDuplicates(["id"])`: "ok", `dropna(subset=["id"])`: "ok",
	} {
		project := folder{"data/churn.csv": churnCSV, "job.py": job(
			`df = spark.read.csv("data/churn.csv", header=True, inferSchema=True)`, `df.`+call+`.select("plan").write.parquet("out")`)}.open(t)
		if got := checked(t, project, whatIf("add city string")).Status; string(got) != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
		expect(t, project, whatIf("rename age to years"), "ok; rename age to years")
	}
}

func TestAReaderNamesTheCodePageOfItsFile(t *testing.T) {
	for name, test := range map[string]struct {
		codec         encoding.Encoding
		column, shown string
	}{
		"GB2312":       {simplifiedchinese.GBK, "年龄", "年龄"},
		"SJIS":         {japanese.ShiftJIS, "ポイント、表", "`ポイント、表`"}, // These hold the bytes of | and \.
		"windows-1251": {charmap.Windows1251, "Ѓвозраст", "Ѓвозраст"},
	} {
		stored := func(text string) string {
			encoded, err := test.codec.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
		read := func(options string) *Project {
			code := job(`spark.read.csv("a.csv", header=True` + options + `).select("` + test.column + `").show()`)
			return folder{"job.py": code, "a.csv": stored("id," + test.column + "\n1,2\n")}.open(t)
		}
		project := read(`, encoding="` + name + `"`)
		expect(t, project, Request{}, "ok")
		expect(t, project, pasted(stored(test.column+",id")), "ok; reorder "+test.shown)
		if status := checked(t, read(""), Request{}).Status; status != lineage.Broken {
			t.Errorf("%s, read as UTF-8, is %s", name, status)
		}
	}
}
