//go:build unix

package analysis

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"faultline/analysis/lineage"
)

func hasProblem(result *Result, file, cause string) bool {
	return slices.ContainsFunc(result.Problems, func(p lineage.Problem) bool { return p.At.File == file && strings.Contains(p.Message, cause) })
}

func TestAHostileFolderIsReadAsFarAsItCanBe(t *testing.T) {
	root := churn().writeTo(t, filepath.Join(t.TempDir(), "mön projét (2)"))
	folder{"binary.py": "import pyspark\x00\x00\x00\x07\x00\x00", "giant.scala": "", "gone.py": job()}.writeTo(t, root)
	must(t, os.Truncate(filepath.Join(root, "giant.scala"), 1<<32))
	must(t, os.Symlink("..", filepath.Join(root, "data/loop")))
	must(t, os.Symlink("self.py", filepath.Join(root, "self.py")))
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe.py"), 0o600))
	must(t, syscall.Mkfifo(filepath.Join(root, ".gitignore"), 0o600))

	project, err := Open(t.Context(), root, Options{Progress: func(progress Progress) {
		if progress.Phase == "Reading the code" {
			os.Remove(filepath.Join(root, "gone.py"))
		}
	}})
	must(t, err)
	result := expect(t, project, whatIf("drop age"), "broken; drop age; escaped age, missing-column age")
	for file, cause := range map[string]string{"binary.py": "binary", "giant.scala": "larger than", "gone.py": "no such file"} {
		if !hasProblem(result, file, cause) {
			t.Errorf("%s is not reported as %q in %v", file, cause, result.Problems)
		}
	}
	if unread := slices.DeleteFunc(slices.Clone(result.Graph.Pipelines), func(p *lineage.Pipeline) bool { return p.Status != lineage.Unknown }); len(unread) != 3 {
		t.Errorf("the three files that were not read give %d unknown pipelines", len(unread))
	}
	text, err := project.Text(result.Graph.Findings[len(result.Graph.Findings)-1].At)
	if err != nil || text != trainJob {
		t.Errorf("the finding's text is %q, %v", text, err)
	}

	pipe := filepath.Join(root, "pipe.py")
	expectError(t, project, Request{Schemas: []Input{{Path: pipe}}}, "is a pipe")
	if _, err := Open(t.Context(), pipe, Options{}); err == nil || !strings.Contains(err.Error(), "is a pipe") {
		t.Errorf("opening a pipe gave %v", err)
	}
}

func TestOddPathsLeadToTheirFiles(t *testing.T) {
	files := folder{
		"données 2024/客户 list.csv": churnCSV,
		"mes tâches/ünï job.py":    job(`spark.read.csv("..\\données 2024\\客户 list.csv", header=True).select("age").show()`),
	}
	project := openPath(t, files.writeTo(t, filepath.Join(t.TempDir(), "Мой проект [old]")))
	expect(t, project, Request{}, "ok")
	result := expect(t, project, Request{Schemas: []Input{{Source: `données 2024\客户 list.csv`, Data: []byte("id,plan,spend,churned")}}}, "broken; drop age; missing-column age")
	if f := result.Graph.Findings[0]; f.Source != "données 2024/客户 list.csv" || f.At.File != "mes tâches/ünï job.py" {
		t.Errorf("the finding is about %q in %q", f.Source, f.At.File)
	}
}

func TestUnreadableDataIsNeverGreen(t *testing.T) {
	for cause, write := range map[string]func(name string) error{
		"pipe":      func(name string) error { return syscall.Mkfifo(name, 0o600) },
		"empty":     func(name string) error { return os.WriteFile(name, nil, 0o600) },
		"binary":    func(name string) error { return os.WriteFile(name, []byte("\x00\x00\x07\x00\x00\x04"), 0o600) },
		"truncated": func(name string) error { return os.WriteFile(name, []byte("\x1f\x8b\x08"), 0o600) },
	} {
		project := churn().open(t)
		snapshot(t, project, Request{})
		name := filepath.Join(project.Root(), "data/churn.csv")
		must(t, os.Remove(name))
		must(t, write(name))
		if result := expect(t, openPath(t, project.Root()), Request{}, "unknown; ; open-source"); !hasProblem(result, "data/churn.csv", cause) {
			t.Errorf("%s: the problems are %v", cause, result.Problems)
		}
	}
}

func TestAFolderThatCannotBeListedIsNoPass(t *testing.T) {
	root := folder{"job.py": job(`spark.table("t").select("id").show()`)}.writeTo(t, t.TempDir())
	// Root may list any folder, but not one whose path is too long.
	t.Chdir(root)
	for range 21 {
		must(t, os.Mkdir(strings.Repeat("d", 200), 0o755))
		t.Chdir(strings.Repeat("d", 200))
	}
	if result := checked(t, openPath(t, root), whatIf("drop t:age")); result.Impact != lineage.ImpactUnknown || len(result.Problems) != 1 {
		t.Errorf("the impact is %s, with the problems %.80v", result.Impact, result.Problems)
	}
}
