//go:build !nogui

package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"faultline/app/internal/sample"
	"faultline/canvas/scene"
)

func TestFromWelcomeToVerdictAndBack(t *testing.T) {
	u := newUser(t)
	u.click("Try a sample")
	u.titleSays("5 pipelines ok")
	u.sees("Nothing is broken today", "scaleFeatures", "dataset.csv")

	u.click("Try the sample's change")
	u.titleSays("the change breaks 2 of 5 pipelines")
	u.sees("NEW WITH THIS CHANGE", "featurecol2 was renamed to featurecol_2", "labelDesicion was renamed to labelDecision")

	u.click("Back to baseline")
	u.titleSays("5 pipelines ok")
	u.click("Undo")
	u.titleSays("the change breaks 2 of 5 pipelines")
}

func TestEverySamplesChangeLeadsToItsLines(t *testing.T) {
	for _, example := range sample.All() {
		t.Run(example.Name, func(t *testing.T) {
			u := withSample(t, example.Name)
			u.click("Try the sample's change")
			u.sees("NEW WITH THIS CHANGE")
			for range u.state().Digest.Findings() {
				u.press(fyne.KeyF8)
				if code := u.state().Code; code == nil || len(code.Lines) < code.At.Line {
					t.Errorf("%v has no source to show", u.state().Selection.Finding)
				}
			}
		})
	}
}

func TestANewSchemaReplacesTheLastOnItsSource(t *testing.T) {
	u := withThesis(t)
	u.path = u.inProject("incoming/dataset.csv")
	u.menu("File", "Load Schema…")
	u.paste(strings.Replace(header, ",text,", ",", 1))
	u.titleSays("the change breaks 1 of 5 pipelines")
	if schemas := u.state().Scenario.Schemas; len(schemas) != 1 {
		t.Errorf("the scenario holds %v", schemas)
	}
	u.click("Remove pasted text")
	u.titleSays("5 pipelines ok")
}

func TestBadInputLeavesTheLastGoodResult(t *testing.T) {
	u := withThesis(t)
	u.drop(u.inProject("incoming/dataset.csv"))
	for _, bad := range []string{u.file("empty.csv", ""), u.file("photo.csv", "\x00\x01\x02\xff\x00\x00\x07"), filepath.Join(t.TempDir(), "absent.csv")} {
		u.drop(bad)
		u.sees(filepath.Base(bad), "The last good result is still shown.")
		u.titleSays("the change breaks 2 of 5 pipelines")
		u.press(fyne.KeyEscape)
		u.seesNo(filepath.Base(bad))
	}
	u.click("Undo")
	u.titleSays("5 pipelines ok")
}

func TestASchemaNeedsAProject(t *testing.T) {
	u := newUser(t)
	u.drop(u.file("new.csv", header))
	u.sees("Open a project first")
}

func TestDifferenceShowsInvisibleCharacters(t *testing.T) {
	u := withThesis(t)
	u.paste(strings.Replace(header, "featurecol1", "feature\u200bcol1", 1) + ",年齢")
	u.click("Schema")
	u.sees("featurecol1", "feature‹U+200B›col1", "renamed?")
}

func TestGuessedRenameCanBeConfirmedOrRejected(t *testing.T) {
	u := withThesis(t)
	u.paste(strings.Replace(header, "featurecol2", "featurecol_2", 1))
	u.click("Not a rename")
	u.sees("featurecol2 was dropped")
	u.click("Undo", "Confirm rename")
	u.sees("featurecol2 was renamed to featurecol_2")
	u.seesNo("a guess")
}

func TestMisreadFileOffersColumnsAlone(t *testing.T) {
	u := withThesis(t)
	u.drop(u.file("excel.csv", strings.ReplaceAll(u.read(u.inProject("data/dataset.csv")), ",", ";")))
	u.titleSays("the change breaks 5 of 5 pipelines")
	u.click("Compare the columns alone")
	u.titleSays("the change affects nothing")
}

// withTwins opens a project whose two sources have the same columns.
func withTwins(t *testing.T) *user {
	u := newUser(t)
	const rows = "id,age,city\n1,30,Oslo\n"
	u.project("north.csv", rows, "south.csv", rows, "job.py", `from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.read.csv("north.csv", header=True).select("age").show()
spark.read.csv("south.csv", header=True).select("age").show()
`)
	u.titleSays("2 pipelines ok")
	return u
}

func TestChooserAsksWhenUnsure(t *testing.T) {
	u := withTwins(t)
	u.paste("id,years,city")
	u.sees("Which source is this for?")
	u.press(fyne.KeyEscape)
	u.titleSays("2 pipelines ok")

	u.paste("id,years,city")
	u.click("Both")
	u.titleSays("the change breaks 2 of 2 pipelines")

	u.click("Undo")
	u.paste("id,years,city")
	u.press(fyne.KeyDown, fyne.KeyReturn)
	u.titleSays("the change breaks 1 of 2 pipelines")
}

func TestSeveralFilesAreOneStep(t *testing.T) {
	u := withTwins(t)
	u.drop(u.file("north.csv", "id,city"), u.file("south.csv", "id,city"))
	u.titleSays("the change breaks 2 of 2 pipelines")
	u.menu("Edit", "Undo")
	u.titleSays("2 pipelines ok")
}

func TestDropOnACardBindsToIt(t *testing.T) {
	u := withTwins(t)
	for y := float32(0); y < 720; y += 10 {
		for x := float32(0); x < 1280; x += 10 {
			if ref := u.workspace.graph.widget.At(fyne.NewPos(x, y)); ref.Kind == scene.Source && ref.ID == "south.csv" {
				u.dropAt(fyne.NewPos(x, y), u.file("north.csv", "id,city"))
				if bindings := u.state().Digest.Bindings; len(bindings) != 1 || bindings[0].Source != "south.csv" {
					t.Errorf("bound as %v", bindings)
				}
				return
			}
		}
	}
	t.Fatal("the card of south.csv is nowhere in the window")
}

func TestWhatIfsStackAndUndo(t *testing.T) {
	u := withThesis(t)
	u.click("Schema")
	u.rightClick("featurecol1", "What If featurecol1 Is Dropped")
	u.titleSays("the change breaks 1 of 5 pipelines")
	u.rightClick("feature_1", "What If Its Type Becomes", "string")
	u.titleSays("the change breaks 2 of 5 pipelines")
	u.rightClick("text", "What If It Is Renamed…")
	u.types("free text")
	u.press(fyne.KeyReturn)
	u.titleSays("the change breaks 3 of 5 pipelines")
	u.sees("drop featurecol1", "rename text to `free text`")

	u.menu("Edit", "Undo")
	u.titleSays("the change breaks 2 of 5 pipelines")
	u.menu("Edit", "Redo")
	u.click("Remove drop featurecol1")
	u.titleSays("the change breaks 2 of 5 pipelines")
}

func TestPasteGoesToAFieldWhileTyping(t *testing.T) {
	u := withThesis(t)
	u.menu("Go", "Search…")
	u.paste("drop text")
	u.titleSays("5 pipelines ok")
	u.press(fyne.KeyReturn)
	u.titleSays("the change breaks 1 of 5 pipelines")
}

func TestSnapshotAsksFirstAndHoldsNoRows(t *testing.T) {
	u := withThesis(t)
	u.menu("File", "Save Snapshot…")
	if saved, _ := filepath.Glob(u.inProject("*.toml")); len(saved) > 0 {
		t.Fatalf("%v was written unasked", saved)
	}
	u.click("Save Snapshot")
	if text := u.read(u.inProject("faultline.toml")); !strings.Contains(text, "labelDesicion") || strings.Contains(text, "parcel") {
		t.Errorf("the snapshot is:\n%s", text)
	}
}

func TestAProjectWithNoSchemaGetsAnAnswer(t *testing.T) {
	u := withSample(t, "lakehouse")
	u.session.WhatIf("drop total")
	u.settle()
	u.titleSays("the change breaks 1 of 4 jobs")
	u.sees("Dropping total from orders breaks 1 job and changes 2; 1 is not affected.", `agg reads "total"`)
	u.seesNo("has no schema")

	u.click("Back to baseline")
	u.session.WhatIf("drop hr.staff.floor")
	u.settle()
	u.titleSays("the change affects nothing")
}
