//go:build !nogui

package ui

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"faultline/canvas/scene"
)

func (u *user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func TestAPlatformOpensOnItsDatasets(t *testing.T) {
	u := withSample(t, "lakehouse")
	u.sees("Found 4 jobs", "no fault found", "DATASETS")
	u.seesNo("has no schema")

	u.menu("Go", "Filter Datasets and Jobs")
	u.types("countr")
	u.sees("customers", "country")
	u.seesNo("churn")

	u.menu("Go", "Search…")
	u.types("bronze.sales")
	u.press(fyne.KeyReturn)
	u.sees("WRITTEN BY", "READ BY")
}

func TestAChangeIsCompletedAndAnsweredAlone(t *testing.T) {
	u := withSample(t, "lakehouse")
	u.click("Ask what if…")
	u.types("tot")
	u.sees("drop orders.total")
	u.press(fyne.KeyReturn)
	u.sees("breaks 1 job")
	if !u.state().View.AffectedOnly {
		t.Error("the graph is not the impact alone")
	}
	u.path = filepath.Join(t.TempDir(), "impact.svg")
	u.menu("File", "Export PNG…")
	if svg := u.read(u.path); !strings.Contains(svg, "breaks 1 job") || strings.Contains(svg, "staff") {
		t.Errorf("the export is not the impact:\n%s", svg)
	}
	u.click("Back to baseline")
	if u.state().View.AffectedOnly {
		t.Error("the map did not come back")
	}

	u.click("Search or Ask")
	u.types("rename customers.coun")
	u.press(fyne.KeyReturn)
	u.types("land")
	u.press(fyne.KeyReturn)
	u.sees("Renaming country of", "to land")
}

func TestEveryDatasetWithAColumnCanBeMeant(t *testing.T) {
	u := newUser(t)
	u.project("a.py", `spark.table("one").select("email").show()`, "b.py", `spark.table("two").select("email").show()`, "c.py", `spark.table("three").select("id").show()`)
	u.menu("Edit", "What If…")
	u.types("ema")
	u.click("in every dataset that has this column")
	u.titleSays("the change breaks 2 of 3 jobs")
}

func TestAQuestionIsSettledByAButton(t *testing.T) {
	for answer, verdict := range map[string]string{"No": "the change breaks 1 of 1 pipeline", "Yes": "the change affects nothing"} {
		u := newUser(t)
		u.project("job.py", `spark.table("orders").join(spark.table("customers"), "id").select("country").show()`)
		u.session.Paste("id,name", "orders")
		u.settle()
		u.sees("WHAT WOULD SETTLE IT", "Does customers have country?")
		u.click(answer)
		u.awaitsTitle(verdict)
		if text := u.read(u.inProject("faultline.toml")); !strings.Contains(text, "[[facts]]") {
			t.Errorf("the answer was saved as:\n%s", text)
		}
	}
}

func TestAColumnHasAStory(t *testing.T) {
	u := withSample(t, "lakehouse")
	u.menu("Go", "Search…")
	u.types("total")
	u.press(fyne.KeyReturn)
	u.sees("ITS STORY", "GOES TO", "written by")
	u.click("Copy")
	if text := u.app.Clipboard().Content(); !strings.Contains(text, "revenue.py") {
		t.Errorf("the clipboard holds %q", text)
	}
	u.click("Draw It")
	u.path = filepath.Join(t.TempDir(), "story.svg")
	u.menu("File", "Export PNG…")
	if svg := u.read(u.path); !strings.Contains(svg, "comes from and goes") || strings.Contains(svg, "country") {
		t.Errorf("the export is not the story:\n%s", svg)
	}
	u.click("One column")
	u.sees("Affected only")
}

func TestTheContractFollowsTheSelectedSource(t *testing.T) {
	u := withSample(t, "lakehouse")
	u.click("customers")
	u.menu("Go", "Contract")
	u.click("Copy as Markdown")
	if text := u.app.Clipboard().Content(); !strings.Contains(text, "country") || strings.Contains(text, "staff") {
		t.Errorf("the clipboard holds %q", text)
	}
}

func TestALargePlatformIsWalkedByItsFolders(t *testing.T) {
	var files []string
	for i := range 60 {
		files = append(files, fmt.Sprintf("area%d/job%d.py", i%3, i), fmt.Sprintf(`spark.table("t%d").write.saveAsTable("t%d")`, i, i+1))
	}
	u := newUser(t)
	u.project(files...)
	u.session.Pick(scene.Ref{Kind: scene.Folder, ID: "area1"})
	u.click("Draw Its Jobs")
	if _, options := drawn(u.state()); options.Only.ID != "area1" {
		t.Errorf("the graph is of %+v", options.Only)
	}
	u.click("One part", "Findings", "Folders with jobs", "Exclude area2")
	u.until("the recheck", func() bool { return u.state().Digest.Total == 40 })
}

func TestUndoTakesBackTheFixFirst(t *testing.T) {
	const job = `spark.table("people").select("id", "age").show()`
	u := newUser(t)
	u.project("job.py", job)
	u.session.WhatIf("drop age")
	u.settle()
	u.menu("Edit", "Fix All…")
	u.click("Remove It Where It Is Only Carried", "Apply")
	if got := u.read(u.inProject("job.py")); strings.Contains(got, "age") {
		t.Fatalf("the fix gave %s", got)
	}
	u.menu("Edit", "Undo")
	u.awaitsTitle("the change breaks 1 of 1 pipeline")
	if got := u.read(u.inProject("job.py")); got != job {
		t.Errorf("undoing gave %s", got)
	}
	u.menu("Edit", "Undo")
	if !u.state().Scenario.Empty() {
		t.Error("the second undo left the change")
	}
}

const ageJob = `spark.read.csv("in.csv", header=True).select("age").show()`

func TestAReplacedFolderIsStillWatched(t *testing.T) {
	u := newUser(t)
	u.project("jobs/job.py", ageJob, "in.csv", "id,age\n1,2\n")
	root := u.state().Digest.Root
	for range 2 {
		old := filepath.Join(t.TempDir(), "old")
		u.must(os.Rename(root, old))
		u.must(os.CopyFS(root, os.DirFS(old)))
		u.write(u.inProject("jobs/job.py"), strings.Replace(ageJob, `"age"`, `"agex"`, 1))
		u.awaitsTitle("1 of 1 pipeline broken")
		u.write(u.inProject("jobs/job.py"), ageJob)
		u.awaitsTitle("1 pipeline ok")
	}
	u.must(os.Remove(u.inProject("in.csv")))
	u.awaitsTitle("the change breaks 1 of 1 pipeline")
}

func TestRecheckReadsByContent(t *testing.T) {
	u := newUser(t)
	u.project("job.py", ageJob, "in.csv", "id,age\n1,2\n")
	info, err := os.Stat(u.inProject("job.py"))
	u.must(err)
	u.must(os.Chtimes(u.write(u.inProject("job.py"), strings.Replace(ageJob, `"age"`, `"aqe"`, 1)), info.ModTime(), info.ModTime()))
	u.menu("File", "Recheck")
	u.awaitsTitle("1 of 1 pipeline broken")
}

func TestUncommittedWorkIsCompared(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	u := newUser(t)
	u.project("gold.py", `spark.table("raw").select("id", "card").write.saveAsTable("gold")`, "fraud.py", `spark.table("gold").select("card").show()`)
	for _, args := range []string{"init -qb main", "add -A", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm files"} {
		u.must(exec.Command("git", append([]string{"-C", u.state().Digest.Root}, strings.Fields(args)...)...).Run())
	}
	u.menu("Edit", "Compare With", "The Last Commit")
	u.titleSays("the change affects nothing")
	u.write(u.inProject("gold.py"), `spark.table("raw").select("id").write.saveAsTable("gold")`)
	u.awaitsTitle("the change breaks 1 of 2 jobs")
	u.sees("WHAT WAS EDITED", "longer writes card to gold")
}
