package analysis

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// The four worked examples of Hecataeus's method.

const (
	universityTables = `CREATE TABLE term(term_id INT, label TEXT); CREATE TABLE subject(subj_id INT, title TEXT, credits INT);
CREATE TABLE course(course_id INT, subj_id INT, term_id INT); CREATE TABLE student(student_id INT, name TEXT);
CREATE TABLE transcript(course_id INT, student_id INT, grade REAL);`
	vCourse = `CREATE VIEW v_course AS SELECT c.course_id, s.title, t.label FROM course c, subject s, term t WHERE c.subj_id = s.subj_id AND c.term_id = t.term_id;`
	vTr     = `CREATE VIEW v_tr AS SELECT v.title, v.label, r.student_id, r.grade FROM v_course v, transcript r WHERE v.course_id = r.course_id;`
	q1      = `SELECT a.student_id, a.label, a.grade AS g1, b.grade AS g2 FROM v_tr a, v_tr b WHERE a.student_id = b.student_id AND a.title = 'DB1' AND b.title = 'DB2';`
	q2      = `SELECT s.student_id, s.name, AVG(v.grade) AS gpa FROM v_tr v, student s WHERE v.student_id = s.student_id AND v.grade > 4 GROUP BY s.student_id, s.name;`

	propagateAll = "NODE: ON * THEN PROPAGATE;"
	q2Blocks     = propagateAll + "Q2: ON * THEN BLOCK;"
)

func statements(all ...string) string { return strings.Join(all, "\n") }

func university() folder {
	return folder{"schema.sql": universityTables, "work.sql": statements(vCourse, vTr, q1, q2)}
}

func sharedView() folder {
	return folder{"schema.sql": "CREATE TABLE t(a INT, b INT);", "work.sql": statements(
		"CREATE VIEW v0 AS SELECT a, b FROM t;", "CREATE VIEW v1 AS SELECT a, b FROM v0;", "CREATE VIEW v2 AS SELECT a, b FROM v0;",
		"SELECT v1.a, v1.b AS b1, v2.b AS b2 FROM v1, v2 WHERE v1.a = v2.a;", "SELECT a, b FROM v2;")}
}

func under(policy string, changes ...string) Request {
	return Request{Changes: changes, Policy: &Policy{Text: policy}}
}

// spread spells a decision as "module(effects)", with the status and the mark
// where they are not the usual ones.
func spread(d Decision) string {
	var parts []string
	for _, m := range d.Modules {
		var words []string
		if m.Status != Propagate {
			words = append(words, string(m.Status))
		} else if m.Mark == KeepBoth {
			words = append(words, "both")
		}
		for _, effect := range m.Effects {
			words = append(words, map[schema.ChangeKind]string{
				schema.Drop: "-" + effect.Column, schema.Add: "+" + effect.Column, schema.Rename: effect.To, schema.Conditions: "rows",
			}[effect.Kind])
		}
		parts = append(parts, fmt.Sprintf("%s(%s)", m.Name, strings.Join(words, " ")))
	}
	if d.Vetoed {
		parts = append(parts, "vetoed")
	}
	return strings.Join(parts, " ")
}

func TestPoliciesDecideTheWorkedExamples(t *testing.T) {
	const precedence = `TRANSCRIPT.STUDENT_ID: ON DELETE_ATTRIBUTE THEN PROPAGATE; TRANSCRIPT: ON DELETE_ATTRIBUTE THEN BLOCK;
		DATABASE: ON DELETE_ATTRIBUTE TO RELATION THEN PROPAGATE;`
	uni := university().open(t)
	for _, test := range []struct {
		project              *Project
		policy, change, want string
		saved                float64
	}{
		{uni, propagateAll, "drop subject.credits", "subject(-credits)", 100},
		{uni, propagateAll, "drop term.label", "term(-label) v_course(-label) v_tr(-label) Q1(-label)", 25},
		{uni, propagateAll, "drop course.term_id", "course(-term_id) v_course(rows) v_tr(rows) Q1(rows) Q2(rows)", 0},
		{uni, propagateAll, "rename transcript.grade to mark", "transcript(mark) v_tr(mark) Q1() Q2()", 25},
		{uni, q2Blocks, "drop transcript.grade", "transcript(-grade) v_tr(-grade) Q1(-g1 -g2) Q2(block) vetoed", 25},
		{uni, q2Blocks, "add student.email string", "student(+email) Q2(block)", 75},
		{uni, q2Blocks, "rename v_tr.grade to mark", "v_tr(both mark) Q1() Q2(block)", 50},
		{uni, q2Blocks, "alter view v_course", "v_course(both rows) v_tr(both rows) Q1(rows) Q2(block)", 25},
		{uni, precedence, "drop transcript.grade", "transcript(block) vetoed", 100},
		{uni, precedence, "drop transcript.student_id", "transcript(-student_id) v_tr(-student_id) Q1(rows -student_id) Q2(rows)", 25},
		{sharedView().open(t), q2Blocks, "drop v0.b", "v0(both -b) v1(-b) v2(both -b) Q1(-b1 -b2) Q2(block)", 20},
	} {
		result := checked(t, test.project, under(test.policy, test.change))
		if d := result.Policy.Decisions[0]; spread(d) != test.want || d.EffortSaved != test.saved || result.Policy.Vetoed != d.Vetoed {
			t.Errorf("%s\n got %s, saving %v%%\nwant %s, saving %v%%", test.change, spread(d), d.EffortSaved, test.want, test.saved)
		}
		if plain := checked(t, test.project, whatIf(test.change)); verdict(plain) != verdict(result) {
			t.Errorf("%s: the policy alters the verdict %s to %s", test.change, verdict(plain), verdict(result))
		}
	}
}

func metricsOf(t *testing.T, f folder) map[string]ModuleRisk {
	byName := map[string]ModuleRisk{}
	for _, m := range checked(t, f.open(t), Request{}).Risk().Modules {
		byName[m.Name] = m
	}
	return byName
}

func TestRiskOfTheWorkedExamples(t *testing.T) {
	uni := metricsOf(t, university())
	for name, want := range map[string]string{
		"v_course": "3/3/7/7/1.5850", "v_tr": "2/5/6/13/2.3219", "Q1": "1/6/7/20/2.5850", "Q2": "2/7/4/17/2.8074",
	} {
		m := uni[name]
		if got := fmt.Sprintf("%d/%d/%d/%d/%.4f", m.Degree.Out, m.TransitiveDegree.Out, m.Strength.Out, m.TransitiveStrength.Out, m.Entropy); got != want {
			t.Errorf("%s = %s, want %s", name, got, want)
		}
	}
	if v, term := uni["v_tr"], uni["term"]; v.Degree.In != 2 || v.Strength.In != 9 || term.TransitiveDegree.In != 4 {
		t.Errorf("v_tr = %+v, term = %+v", v, term)
	}
	unequal := metricsOf(t, folder{"a.sql": "CREATE TABLE emp(e INT); CREATE TABLE works(w INT);" +
		"CREATE VIEW v AS SELECT w FROM emp, works; SELECT e FROM v, emp"})
	if q, v := unequal["Q1"].Entropy, unequal["v"].Entropy; math.Abs(q-1.5) > 1e-9 || math.Abs(v-1) > 1e-9 {
		t.Errorf("H(Q) = %v, H(V) = %v", q, v)
	}
}

func TestAColumnsRiskIsWhatDroppingItBreaks(t *testing.T) {
	f := university()
	f["data/churn.csv"], f["train.py"] = churnCSV, trainJob
	f["more.sql"] = "SELECT * FROM term UNION SELECT * FROM student; SELECT * FROM subject UNION SELECT * FROM subject"
	f["load.sql"] = `CREATE TABLE log(at INT, what TEXT); CREATE TABLE spare(m INT, n INT); CREATE TABLE twice(o INT, p INT);
INSERT INTO log VALUES (1, 'a'); INSERT INTO spare (m) SELECT credits FROM subject; INSERT INTO twice SELECT * FROM twice`
	f["copy.py"] = job(`spark.read.csv("data/churn.csv", header=True).write.parquet("first")`)
	f["again.py"] = job(`spark.read.parquet("first").withColumnRenamed("id", "key").write.parquet("second")`)
	f["report.py"] = job(`spark.read.parquet("second").select("spend").show()`)
	f["declared.py"] = job(`spark.read.csv("data/churn.csv", schema="a int, b int").select("b").show()`)
	f["swept.py"] = job(`from pyspark.ml.feature import VectorAssembler
df = spark.read.csv("data/wide.csv", header=True, inferSchema=True)
VectorAssembler(inputCols=df.columns, outputCol="v").transform(df).select("v").write.parquet("v")`)
	f["append.py"] = job(`spark.table("subject").select("credits", "title").write.insertInto("log")`)
	f["data/wide.csv"], f["data/keys.csv"] = "p,q\n1,2\n", "k,l\n1,2\n"
	f["stream.xml"] = `<container><stream id="s" class="stream.io.CsvStream" url="file:data/keys.csv"/>
<process input="s"><stream.flow.Skip condition="%{data.k} > 1"/></process></container>`
	project := f.open(t)
	var silent []string
	for _, column := range checked(t, project, Request{}).Risk().Columns {
		var broken []string
		for _, pipeline := range checked(t, project, whatIf("drop "+column.Source+":"+column.Column)).Graph.Pipelines {
			if pipeline.Status == lineage.Broken {
				broken = append(broken, pipeline.ID)
			}
			if slices.Contains(column.Silent, pipeline.ID) && pipeline.Status == lineage.Changed {
				silent = append(silent, column.Column)
			}
		}
		if !slices.Equal(broken, column.Pipelines) {
			t.Errorf("%s:%s breaks %v, and its risk lists %v", column.Source, column.Column, broken, column.Pipelines)
		}
	}
	for _, want := range []string{"p", "q", "k"} {
		if !slices.Contains(silent, want) {
			t.Errorf("the silent losses %v lack %s", silent, want)
		}
	}
}

// rewritten applies the fixes, and returns the text of work.sql.
func rewritten(t *testing.T, f folder, request Request) string {
	t.Helper()
	project := f.open(t)
	plan, err := project.PlanFixes(t.Context(), request, FixOptions{})
	must(t, err)
	must(t, plan.Apply())
	for _, left := range plan.Unfixed {
		t.Logf("%v: not fixed: %s", request.Changes, left.Reason)
	}
	text, err := os.ReadFile(filepath.Join(project.Root(), "work.sql"))
	must(t, err)
	return strings.ReplaceAll(string(text), "\n\n", "\n")
}

func TestRewritingOfTheWorkedExamples(t *testing.T) {
	without := func(text, part string) string { return strings.Replace(text, part, "", 1) }
	marked := strings.NewReplacer("grade", "mark").Replace
	for _, test := range []struct {
		policy, change string
		want           []string
	}{
		{propagateAll, "drop subject.credits", []string{vCourse, vTr, q1, q2}},
		{propagateAll, "drop term.label", []string{without(vCourse, ", t.label"), without(vTr, "v.label, "), without(q1, "a.label, "), q2}},
		{propagateAll, "drop course.term_id", []string{without(vCourse, " AND c.term_id = t.term_id"), vTr, q1, q2}},
		{propagateAll, "rename transcript.grade to mark", []string{vCourse, marked(vTr), marked(q1), marked(q2)}},
		{q2Blocks, "drop transcript.grade", []string{vCourse, vTr, q1, q2}},
		{q2Blocks, "rename transcript.grade to mark", []string{vCourse, vTr, q1, q2}},
		{q2Blocks, "add student.email string", []string{vCourse, vTr, q1, q2}},
		{propagateAll, "add student.email string", []string{vCourse, vTr, q1, strings.Replace(q2, "gpa", "gpa, COUNT(s.email) AS email", 1)}},
		{q2Blocks, "rename v_tr.grade to mark", []string{
			vCourse, vTr, strings.NewReplacer("v_tr", "v_tr_new", "r.grade", "r.grade AS mark").Replace(vTr),
			strings.ReplaceAll(marked(q1), "v_tr", "v_tr_new"), q2,
		}},
	} {
		if diff := cmp.Diff(statements(test.want...), rewritten(t, university(), under(test.policy, test.change))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.change, diff)
		}
	}
	want := statements(
		"CREATE VIEW v0 AS SELECT a, b FROM t;", "CREATE VIEW v0_new AS SELECT a FROM t;", "CREATE VIEW v1 AS SELECT a FROM v0_new;",
		"CREATE VIEW v2 AS SELECT a, b FROM v0;", "CREATE VIEW v2_new AS SELECT a FROM v0_new;",
		"SELECT v1.a FROM v1, v2_new WHERE v1.a = v2_new.a;", "SELECT a, b FROM v2;")
	if diff := cmp.Diff(want, rewritten(t, sharedView(), under(q2Blocks, "drop v0.b"))); diff != "" {
		t.Errorf("a shared view (-want +got):\n%s", diff)
	}
}

func TestRewritingTakesOutWhatADroppedColumnFed(t *testing.T) {
	const tables = "CREATE TABLE t (a INT, b INT, c INT); CREATE TABLE u (k INT, v INT);"
	for text, want := range map[string]string{
		"SELECT a FROM t WHERE b > 1":                                        "SELECT a FROM t",
		"SELECT a FROM t WHERE (b BETWEEN 1 AND 2 OR c = 1) AND NOT (b = a)": "SELECT a FROM t WHERE (c = 1)",
		"SELECT b + 1 AS n, a, sum(c) FROM t GROUP BY n, a ORDER BY n DESC":  "SELECT a, sum(c) FROM t GROUP BY a",
		"SELECT v FROM u, t WHERE k = b":                                     "SELECT v FROM u",
		"SELECT v, a FROM u LEFT JOIN t ON k = b":                            "SELECT v, a FROM u LEFT JOIN t ON 1 = 1",
		"SELECT v FROM u WHERE k IN (SELECT b FROM t) AND v > 0":             "SELECT v FROM u WHERE v > 0",
		"SELECT k, v FROM u UNION SELECT a, b FROM t":                        "SELECT k FROM u UNION SELECT a FROM t",
		"WITH w AS (SELECT a, b AS n FROM t) SELECT a, n FROM w":             "WITH w AS (SELECT a FROM t) SELECT a FROM w",
		"CREATE VIEW w (x, y) AS SELECT a, b FROM t; SELECT x, y FROM w":     "CREATE VIEW w (x) AS SELECT a FROM t; SELECT x FROM w",
		"INSERT INTO u (k, v) SELECT a, b FROM t":                            "INSERT INTO u (k) SELECT a FROM t",
		"SELECT b, a, sum(c) FROM t GROUP BY 1, 2 ORDER BY 3 DESC":           "SELECT a, sum(c) FROM t GROUP BY 1 ORDER BY 2 DESC",
		"INSERT INTO u SELECT a, b FROM t; SELECT a, b FROM t":               "INSERT INTO u SELECT a, b FROM t; SELECT a FROM t",
		"SELECT b FROM t":           "SELECT b FROM t",
		"DELETE FROM t WHERE b = 1": "DELETE FROM t WHERE b = 1",
		"UPDATE u SET v = 0 WHERE k IN (SELECT a FROM t WHERE b = 1)": "UPDATE u SET v = 0 WHERE k IN (SELECT a FROM t WHERE b = 1)",
	} {
		if got := rewritten(t, folder{"schema.sql": tables, "work.sql": text}, whatIf("drop t.b")); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	got := rewritten(t, folder{"schema.sql": tables, "work.sql": "SELECT t.a FROM t JOIN t x ON t.a = x.b"}, whatIf("rename table t to s"))
	if want := "SELECT s.a FROM s JOIN s x ON s.a = x.b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPolicyFreezesWhatAJobWrites(t *testing.T) {
	project := folder{"data/churn.csv": churnCSV, "etl.py": job(
		`df = spark.read.csv("data/churn.csv", header=True, inferSchema=True)`,
		`df.drop("id").withColumnRenamed("age", "years").write.parquet("out/all")`,
		`df.filter("churned = 1").select("plan").write.parquet("out/plans")`,
	)}.open(t)
	for _, test := range []struct {
		frozen, change string
		vetoed         bool
	}{
		{"out/all", "drop spend", true},
		{"out/all", "add city string", true},
		{"out/all", "rename spend to paid", true},
		{"out/all", "drop id", false},
		{"out/plans", "drop churned", true},
		{"out/plans", "add city string", false},
		{"out/plans", "drop spend", false},
		{"out/plans", "rename churned to left", false},
	} {
		policy := checked(t, project, under(fmt.Sprintf("%q: ON * THEN BLOCK;", test.frozen), test.change)).Policy
		if policy.Vetoed != test.vetoed || len(policy.Warnings) > 0 {
			t.Errorf("%s frozen, %s: %s, warnings %v", test.frozen, test.change, spread(policy.Decisions[0]), policy.Warnings)
		}
	}
}

func TestANamesakeOfANewColumnVetoesNothing(t *testing.T) {
	project := folder{"data/churn.csv": churnCSV, "data/homes.csv": "id,city\n1,Oslo\n", "etl.py": job(
		`plans = spark.read.csv("data/churn.csv", header=True).select("id", "plan")`,
		`plans.join(spark.read.csv("data/homes.csv", header=True), "id").write.parquet("out")`,
	)}.open(t)
	for change, vetoed := range map[string]bool{"add churn.csv:city string": false, "add homes.csv:age int": true} {
		if policy := checked(t, project, under("out: ON * THEN BLOCK;", change)).Policy; policy.Vetoed != vetoed {
			t.Errorf("%s: %s", change, spread(policy.Decisions[0]))
		}
	}
}

func TestWhatIfChangesToAView(t *testing.T) {
	project := university().open(t)
	expect(t, project, whatIf("drop v_tr:label"), "broken; drop label; missing-column label")
	expect(t, project, whatIf("rename v_tr:label to x", "rename v_tr:x to label"), "ok; rename label to x, rename x to label")
	expect(t, project, whatIf("drop view v_course"), "broken; drop table v_course; missing-column")
	expect(t, project, whatIf("alter view v_tr"), "changed; alter view v_tr; conditions-changed")
	leaf := folder{"a.sql": "CREATE TABLE t (a INT, b INT); CREATE VIEW v AS SELECT * FROM t"}
	expect(t, leaf.open(t), whatIf("drop b"), "changed; drop b; output-changed b")
	leaf["b.sql"] = "SELECT a FROM v"
	expect(t, leaf.open(t), whatIf("drop b"), "ok; drop b")
	expectError(t, project, whatIf("drop v_tr:lable"), "did you mean label")
	expectError(t, project, whatIf("alter view term"), "no view")
}

func TestASettingBlocks(t *testing.T) {
	project := university().open(t)
	result := checked(t, project, Request{})
	setting := PolicySetting{ID: result.Graph.Pipelines[1].ID, Column: "label", Action: Block}
	policy, err := result.SetPolicy(nil, setting)
	must(t, err)
	decided := checked(t, project, Request{Policy: policy, Changes: []string{"drop term.label"}}).Policy
	if !decided.Vetoed || !slices.Equal(decided.Settings, []PolicySetting{setting}) {
		t.Errorf("%q gives %+v", policy.Text, decided)
	}
}

// workload is one of Hecataeus's, which are kept outside the repository.
func workload(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("../../shared/systems/hecataeus", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is not there", path)
	}
	return path
}

func TestHecataeusPoliciesNameItsModules(t *testing.T) {
	for file, warnings := range map[string]int{
		"university/BlockAll.plc": 0, "university/PropagateAll.plc": 0, "university/Mixture.plc": 0,
		"tpcds/Mixture.plc": 4, "drupal/other.plc": 0, "drupal-4.1.0/policy.plc": 0,
		"drupal-4.1.0/../policies/attribute-scope.plc": 0, "tpcds/../policies/database-scope.plc": 2,
	} {
		policy, err := ReadPolicy(workload(t, file))
		must(t, err)
		name, _, _ := strings.Cut(file, "/")
		if got := checked(t, openPath(t, workload(t, name)), Request{Policy: policy}).Policy.Warnings; len(got) != warnings {
			t.Errorf("%s: warnings %v", file, got)
		}
	}
}

func TestADatabaseMayBeLeftOut(t *testing.T) {
	project := folder{"a.sql": "CREATE TABLE db.t (a INT, b INT) STORED AS TEXTFILE; CREATE VIEW db.v AS SELECT a FROM db.t; SELECT a FROM v"}.open(t)
	expect(t, project, whatIf("drop v.a"), "broken; drop a; missing-column a")
	if policy := checked(t, project, under("t.b: ON * THEN BLOCK;", "drop t.b")).Policy; !policy.Vetoed {
		t.Errorf("warnings %v", policy.Warnings)
	}
}

func TestAViewGoesBeforeATableThatOnlyEndsLikeIt(t *testing.T) {
	project := folder{"a.sql": "CREATE TABLE raw_orders (id INT, n INT); CREATE VIEW shop.orders AS SELECT id, n FROM raw_orders; SELECT id FROM shop.orders"}.open(t)
	expect(t, project, whatIf("alter view orders"), "changed; alter view shop.orders; conditions-changed")
	if changes := checked(t, project, whatIf("drop orders.n")).Changes; len(changes) != 1 || changes[0].Source != "shop.orders" {
		t.Errorf("the change is %+v", changes)
	}
}

func TestAnUnreadStatementMayUseTheTablesThatItNames(t *testing.T) {
	project := folder{"a.sql": "CREATE TABLE t (a INT); CREATE TABLE u (b INT); SELECT ?! FROM t"}.open(t)
	expect(t, project, whatIf("drop a"), "unknown; drop a; escaped a")
	expect(t, project, whatIf("drop b"), "unknown; drop b")
}

func TestASuppressedBreakLeavesNoStaleInput(t *testing.T) {
	project := folder{"a.sql": "CREATE TABLE t (a INT, b INT); SELECT * FROM u;\nCREATE TABLE u AS SELECT b FROM t -- faultline:ignore missing-column soon"}
	expect(t, project.open(t), whatIf("drop t.b"), "ok; drop b")
}

func TestSQLFilesReadWhatAJobWrites(t *testing.T) {
	project := folder{
		"data/churn.csv": churnCSV,
		"etl.py":         job(`spark.read.csv("data/churn.csv", header=True).filter("id > 0").write.saveAsTable("people")`),
		"report.sql":     "CREATE TABLE ages AS SELECT age FROM people",
		"late.py":        job(`spark.table("ages").select("age").show()`),
	}.open(t)
	expect(t, project, Request{}, "ok")
	expect(t, project, whatIf("drop churn.csv:age"), "broken; drop age; missing-column age, output-changed age, stale-input")
	expect(t, project, whatIf("drop churn.csv:id"), "broken; drop id; missing-column id, stale-input")
}
