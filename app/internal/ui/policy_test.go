//go:build !nogui

package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

func withViews(t *testing.T) *user {
	u := newUser(t)
	u.project("shop.sql", `CREATE TABLE orders (id INT, total DOUBLE, note STRING);
CREATE VIEW big AS SELECT id, total FROM orders WHERE total > 100;
CREATE VIEW report AS SELECT total FROM big;
CREATE VIEW audit AS SELECT id, total FROM big;
`)
	u.titleSays("3 pipelines ok")
	return u
}

func TestPolicyIsSetOnANodeAndSaved(t *testing.T) {
	u := withViews(t)
	u.rightClick("audit", "Policy", "Block Changes")
	u.rightClick("big", "Its Columns", "total", "What If total Is Dropped")
	u.sees("Goes ahead", "keep both versions", "blocks")

	u.click("Back to baseline")
	u.session.WhatIf("drop orders:total")
	u.settle()
	u.sees("Vetoed", "vetoed by the policy")

	u.menu("File", "Close Project")
	u.sees("rules that are not saved")
	u.path = u.file("rules.plc", "")
	u.click("Save…")
	if rules := strings.ToLower(u.read(u.path)); !strings.Contains(rules, "audit") || !strings.Contains(rules, "block") {
		t.Errorf("the file holds %q", rules)
	}

	u.click("Remove Policy")
	u.seesNo("Vetoed")
	u.drop(u.path)
	u.sees("Vetoed", "rules.plc")
	u.menu("File", "Close Project")
	u.sees("Try a sample")
}

func TestABadPolicyNamesItsLine(t *testing.T) {
	u := withViews(t)
	u.drop(u.file("bad.plc", "NODE: ON * THEN PROPAGATE;\nNODE: ON * THEN SHRUG;"))
	u.sees("bad.plc:2")
}

func TestAViewsConditionsCanChange(t *testing.T) {
	u := withViews(t)
	u.rightClick("big", "What If Its Conditions Change")
	u.titleSays("the change alters 3 of 3 pipelines")
	u.click("Schema")
	u.sees("Selects other rows")
}

func TestRiskSortsAndShades(t *testing.T) {
	u := withViews(t)
	first := func(want string) {
		t.Helper()
		u.focus(u.workspace.middle.current().body.keys())
		u.press(fyne.KeyEnd, fyne.KeyHome)
		if thing, _ := u.state().Digest.Thing(u.state().Selection.Ref); thing.Name != want {
			t.Errorf("%q comes first, not %q", thing.Name, want)
		}
	}
	u.click("Risk")
	first("id")
	u.click("Sort by Pipelines that its loss breaks")
	first("note")
	u.click("Modules", "Sort by Degree in")
	first("big")
	u.click("Sort by name")
	first("audit")

	u.click("Shade the graph")
	u.choose(u.popped, "Entropy")
	if _, options := drawn(u.state()); options.Shading == nil || len(options.Shading.Values) != 4 {
		t.Errorf("the graph is shaded by %+v", options.Shading)
	}
	u.click("Shaded")
	u.seesNo("Shaded")
}

func TestAPolicyThatIsDroppedWithItsProjectIsSaved(t *testing.T) {
	u := newUser(t)
	project := u.file("shop.sql", "CREATE TABLE orders (id INT);\nCREATE VIEW big AS SELECT id FROM orders;\n")
	u.drop(project, u.file("rules.plc", "big: ON * THEN BLOCK;"))
	u.sees("rules.plc")
	u.menu("File", "Close Project")
	u.sees("Try a sample")
}
