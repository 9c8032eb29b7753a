package analysis

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const ageRenamed = "broken; rename age to years?; missing-column age"

var renamedData = folder{"data/churn.csv": strings.Replace(churnCSV, "age", "years", 1)}

func reloaded(t testing.TB, project *Project) *Project {
	t.Helper()
	next, err := project.Reload(t.Context())
	must(t, err)
	return next
}

func snapshot(t *testing.T, project *Project, request Request) string {
	t.Helper()
	saved, err := project.Snapshot(t.Context(), request)
	must(t, err)
	text, err := os.ReadFile(saved.Path)
	must(t, err)
	return string(text)
}

func TestAReloadKeepsTheBaseline(t *testing.T) {
	first := churn().open(t)
	renamedData.writeTo(t, first.Root())
	second := reloaded(t, first)
	expect(t, second, Request{}, ageRenamed)
	expect(t, first, Request{}, "ok")

	folder{"train.py": strings.Replace(trainJob, `"age"`, `"years"`, 1)}.writeTo(t, first.Root())
	expect(t, reloaded(t, second), Request{}, "ok; rename age to years?")
	if !slices.Contains(second.Watched(), filepath.Join(first.Root(), "data")) {
		t.Errorf("watches %q", second.Watched())
	}
}

func TestASnapshotIsTheBaseline(t *testing.T) {
	project := churn().open(t)
	if text := snapshot(t, project, Request{}); !strings.Contains(text, `{ name = "age", type = "int" },`) || strings.Contains(text, "gold") {
		t.Errorf("saved:\n%s", text)
	}
	root := project.Root()
	expect(t, openPath(t, root), Request{}, "ok")
	renamedData.writeTo(t, root)
	expect(t, openPath(t, root), Request{}, ageRenamed)

	must(t, os.RemoveAll(filepath.Join(root, "data")))
	expect(t, openPath(t, root), Request{}, "ok")
	expect(t, openPath(t, root), pasted("id,years,plan,spend,churned"), ageRenamed)
}

func TestASnapshotKeepsItsBindings(t *testing.T) {
	project := folder{"train.py": "import sys\n" + strings.Replace(trainJob, `"data/churn.csv"`, "sys.argv[1]", 1), "data/churn.csv": churnCSV}.open(t)
	if _, err := project.Snapshot(t.Context(), Request{}); err == nil {
		t.Error("saved a schema that is not known")
	}
	snapshot(t, project, Request{Schemas: []Input{{Path: filepath.Join(project.Root(), "data/churn.csv")}}})
	expect(t, openPath(t, renamedData.writeTo(t, project.Root())), Request{}, ageRenamed)
}

func TestNoRowReachesASnapshot(t *testing.T) {
	project := folder{
		"job.py": job(`spark.read.csv("a.csv").show()`, `spark.read.csv("b.csv", header=True).show()`, `spark.read.text("c.txt").show()`),
		"a.csv":  "secret,word\nother,words\n", "b.csv": "1,secret\n2,other\n", "c.txt": "a secret, kept\nwell, so far\n",
	}.open(t)
	if text := snapshot(t, project, Request{}); strings.Contains(text, "secret") || !strings.Contains(text, "_c1") {
		t.Errorf("saved:\n%s", text)
	}
}

func commit(t *testing.T, root string) {
	t.Helper()
	for _, args := range []string{"init -qb main", "add -A", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm files"} {
		runGit(t, root, strings.Fields(args)...)
	}
}

func runGit(t *testing.T, root string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	if output, err := exec.Command("git", append([]string{"-C", root}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %s: %s", args, output)
	}
}

func TestAgainstARevision(t *testing.T) {
	repository := t.TempDir()
	data, tables := churn().writeTo(t, filepath.Join(repository, "ml jobs")), shop().writeTo(t, filepath.Join(repository, "sql"))
	commit(t, repository)
	head := Request{Against: "HEAD"}
	expect(t, openPath(t, data), head, "ok")
	expect(t, openPath(t, renamedData.writeTo(t, data)), head, ageRenamed)

	folder{"schema.sql": "CREATE TABLE orders (id INT);\nCREATE TABLE shops (id INT, town STRING);\n"}.writeTo(t, tables)
	expect(t, openPath(t, tables), head, "broken; drop total, drop table staff; missing-column, missing-column total")

	expectError(t, openPath(t, data), Request{Against: "nope"}, `no revision "nope"`)
	expectError(t, openPath(t, data), Request{Against: "--help"}, `no revision "--help"`)
}

func TestANewMigrationIsAChange(t *testing.T) {
	for text, want := range map[string]string{
		"ALTER TABLE t DROP COLUMN b": "broken; drop b; missing-column b",
		"DROP TABLE t":                "broken; drop table t; missing-column",
		"DROP TABLE t; CREATE TABLE t (a INT, b INT, c INT)":              "ok; add c int",
		"ALTER TABLE t ADD c INT;\n-- +goose Down\nALTER TABLE t DROP c;": "ok; add c int",
	} {
		root := folder{"db/V1__start.sql": "CREATE TABLE t (a INT, b INT)", "query.sql": "SELECT b FROM t"}.writeTo(t, t.TempDir())
		commit(t, root)
		folder{"db/V2__next.sql": text, "db/U2__next.sql": "ALTER TABLE t ADD z INT"}.writeTo(t, root)
		expect(t, openPath(t, root), Request{Against: "HEAD"}, want)
	}
}

func TestAgainstAnEarlierSnapshot(t *testing.T) {
	project := folder{"train.py": trainJob}.open(t)
	snapshot(t, project, pasted(churnCSV))
	commit(t, project.Root())
	snapshot(t, reloaded(t, project), pasted(renamedData["data/churn.csv"]))
	expect(t, reloaded(t, project), Request{Against: "HEAD"}, ageRenamed)
}
