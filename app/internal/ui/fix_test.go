//go:build !nogui

package ui

import (
	"strings"
	"testing"
)

func TestFixIsPreviewedAppliedAndUndone(t *testing.T) {
	u := withBrokenThesis(t)
	code := u.inProject(thesisCode)
	original := u.read(code)
	u.click(`reads "featurecol2"`, "Fix…")
	u.sees("\"featurecol1\", \"\nfeaturecol_2\n", "Applying confirms a guess")
	u.seesNo("labelDecision")
	u.click("Cancel")
	if u.read(code) != original {
		t.Fatal("a preview changed the file")
	}

	u.click("Fix all…", "Rename once at the read instead")
	u.sees("withColumnRenamed")
	u.click("Change each mention instead", "Confirm and Apply")
	u.titleSays("the change affects nothing")

	u.click("Undo Fix")
	u.titleSays("the change breaks 2 of 5 pipelines")
	if u.read(code) != original {
		t.Error("undo did not restore the file")
	}
}

func TestFixRefusesAFileEditedMeanwhile(t *testing.T) {
	u := withBrokenThesis(t)
	code := u.inProject(thesisCode)
	u.menu("Edit", "Fix All…")
	edited := u.read(u.write(code, u.read(code)+"// mine\n"))
	u.click("Confirm and Apply")
	if notice := u.state().Notice; notice == nil || !notice.Failed || u.read(code) != edited {
		t.Errorf("the notice is %+v", notice)
	}
}

func TestContractFollowsTheScenario(t *testing.T) {
	u := withThesis(t)
	u.click("Contract")
	u.sees("15 needed  ·  1 safe to remove", "VectorAssembler")
	u.paste(strings.TrimPrefix(header, "id,"))
	u.sees("15 needed")
	u.seesNo("safe to remove")
	u.drop(u.inProject("incoming/dataset.csv"))
	u.sees("15 needed  ·  1 safe to remove", "shown under the baseline")
	u.click("Copy as Markdown")
	if text := u.app.Clipboard().Content(); !strings.Contains(text, "labelDesicion") {
		t.Errorf("the clipboard holds %q", text)
	}
}

func TestADropPutsThePreviewAway(t *testing.T) {
	u := withBrokenThesis(t)
	u.menu("Edit", "Fix All…")
	u.sees("Review the fix")
	u.drop(u.file("dataset.csv", header))
	if u.state().Preview != nil {
		t.Error("the preview is still waiting, with no sheet to show it")
	}
}
