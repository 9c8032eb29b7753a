//go:build !nogui

package ui

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"faultline/app/internal/listing"
	"faultline/app/internal/sample"
	"faultline/app/internal/theme"
	"faultline/canvas/scene"
)

const thesisCode = "src/main/java/thesis/Pipelines.java"

func withBrokenThesis(t *testing.T) *user {
	u := withThesis(t)
	u.drop(u.inProject("incoming/dataset.csv"))
	return u
}

// marked returns the text that is marked in the source pane.
func (u *user) marked() string {
	u.t.Helper()
	code := u.state().Code
	if code == nil || !u.workspace.root.Visible() {
		u.t.Fatal("no source is shown")
	}
	line := code.Lines[code.At.Line-1].Shown(code.At.Line, code.At)
	return line[slices.IndexFunc(line, func(token listing.Token) bool { return token.Marked })].Text
}

func TestFindingsLeadToTheirLiterals(t *testing.T) {
	u := withBrokenThesis(t)
	u.click(`reads "featurecol2"`)
	u.sees("PATH", "SPARK WOULD RAISE", thesisCode)
	if got := u.marked(); got != "featurecol2" {
		t.Errorf("%q is marked", got)
	}
	if step := u.state().Digest.Graph.Step(u.workspace.graph.widget.Selected().ID); step == nil || step.Kind != "VectorAssembler" {
		t.Errorf("the graph has selected %v", u.workspace.graph.widget.Selected())
	}
	u.press(fyne.KeyF8)
	if got := u.marked(); got != "labelDesicion" {
		t.Errorf("after F8, %q is marked", got)
	}
}

func TestOpenInEditorAsksForOneAndUsesIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in editor is a shell script")
	}
	u := withBrokenThesis(t)
	script := u.file("editor.sh", `echo "$1" > "$0.tmp" && /bin/mv "$0.tmp" "$0.out"`)
	for _, variable := range []string{"PATH", "VISUAL", "EDITOR"} {
		t.Setenv(variable, "")
	}
	u.press(fyne.KeyF8, fyne.KeyF4)
	u.sees("Choose your editor")
	u.types("/bin/sh " + script + " {file}:{line}")
	u.press(fyne.KeyReturn)
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(script + ".out"); err == nil {
			break
		}
	}
	if got, want := strings.TrimSpace(u.read(script+".out")), u.inProject(thesisCode)+":71"; got != want {
		t.Errorf("the editor got %q, want %q", got, want)
	}
}

func TestSearchThenInspect(t *testing.T) {
	u := withThesis(t)
	u.menu("Go", "Search…")
	u.types("zzz")
	u.sees("Nothing matches")
	u.press(fyne.KeyEscape)

	u.menu("Go", "Search…")
	u.types("hashing")
	u.press(fyne.KeyReturn)
	u.sees("HashingTF", "COLUMNS IN", "words", "array<string>", "numFeatures", "64")
	u.click("words")
	u.sees("COMPUTED FROM", "text")
}

func TestKeyboardReachesPipelines(t *testing.T) {
	u := withBrokenThesis(t)
	u.menu("View", "Affected Only")
	u.seesNo("classifyText")
	u.menu("Go", "Pipelines")
	u.press(fyne.KeyDown, fyne.KeyDown)
	if thing, _ := u.state().Digest.Thing(u.state().Selection.Ref); !strings.HasSuffix(thing.Name, "growTree") {
		t.Errorf("%q is selected", thing.Name)
	}
	u.press(fyne.KeyEscape)
	if ref := u.workspace.graph.widget.Selected(); ref != (scene.Ref{}) {
		t.Errorf("Escape left %v selected", ref)
	}
}

func (u *user) awaitsTitle(verdict string) {
	u.t.Helper()
	u.until(verdict, func() bool { return strings.Contains(u.window.Title(), verdict) && u.session.Idle() })
}

func TestSavingRechecksAndKeepsTheSelection(t *testing.T) {
	u := withBrokenThesis(t)
	u.click(`reads "labelDesicion"`)
	line := u.state().Code.At.Line
	u.write(u.inProject(thesisCode), "\n\n"+strings.Replace(u.read(u.inProject(thesisCode)), `"featurecol2"`, `"featurecol_2"`, 1))
	u.awaitsTitle("the change breaks 1 of 5 pipelines")
	if u.marked() != "labelDesicion" || u.state().Code.At.Line != line+2 {
		t.Errorf("the source pane is at %v", u.state().Code.At)
	}
}

func TestSavingASchemaFileRechecks(t *testing.T) {
	u := withThesis(t)
	schema := u.file("new.csv", header)
	u.drop(schema)
	u.write(schema, "")
	u.until("the error", func() bool { return u.state().Notice != nil })
	u.titleSays("the change affects nothing")

	u.write(schema, strings.Replace(header, ",text", "", 1))
	u.awaitsTitle("the change breaks 1 of 5 pipelines")
	u.seesNo("The last good result")
}

func TestABranchSwitchIsFollowed(t *testing.T) {
	u := withThesis(t)
	away := filepath.Join(t.TempDir(), "src")
	if err := os.Rename(u.inProject("src"), away); err != nil {
		t.Fatal(err)
	}
	u.awaitsTitle("no pipelines found")
	u.sees("No pipelines in thesis")
	if err := os.CopyFS(u.inProject("src"), os.DirFS(away)); err != nil {
		t.Fatal(err)
	}
	u.awaitsTitle("5 pipelines ok")
	u.write(u.inProject(thesisCode), strings.Replace(u.read(u.inProject(thesisCode)), `"text"`, `"txt"`, 1))
	u.awaitsTitle("1 of 5 pipelines broken")
}

func TestAStaleResultNeverWins(t *testing.T) {
	u := withThesis(t)
	u.session.WhatIf("drop label")
	late := <-u.posted // finished, but not yet delivered
	u.session.Reset()
	u.session.WhatIf("drop text")
	u.until("the newer check", func() bool { return u.state().Work.Label == "" })
	late()
	u.settle()
	u.titleSays("the change breaks 1 of 5 pipelines")
}

func TestOpeningCanBeCancelled(t *testing.T) {
	u := withThesis(t)
	folder := u.state().Folder
	u.menu("File", "Close Project")
	u.session.Open(folder)
	u.sees("Opening thesis…")
	u.click("Cancel")
	u.sees("Try a sample")
}

func TestSharing(t *testing.T) {
	u := withBrokenThesis(t)
	u.menu("Edit", "Copy Findings as Markdown")
	if text := u.app.Clipboard().Content(); !strings.Contains(text, "labelDesicion") {
		t.Errorf("the clipboard holds %q", text)
	}

	u.path = filepath.Join(t.TempDir(), "affected")
	u.menu("File", "Export As…")
	u.click("Affected part", "SVG", "Export…")
	if svg := u.read(u.path + ".svg"); !strings.Contains(svg, "scaleFeatures") || strings.Contains(svg, "Tokenizer") {
		t.Error("the affected part is not the two broken pipelines")
	}

	u.path = filepath.Join(t.TempDir(), "one.dot")
	u.click("classifyText")
	u.menu("File", "Export As…")
	u.click("Selection", "Export…")
	if dot := u.read(u.path); strings.Contains(dot, "MinMaxScaler") || !strings.Contains(dot, "Tokenizer") {
		t.Errorf("the selection is:\n%s", dot)
	}

	u.path = filepath.Join(t.TempDir(), "absent", "graph.png")
	u.menu("File", "Export PNG…")
	u.sees(u.path, "The last good result")
}

func TestHabitsAreRemembered(t *testing.T) {
	u := newUser(t)
	u.project("q.sql", "CREATE TABLE t (a INT); SELECT a FROM t;")
	u.menu("View", "Theme", "Light")
	folder, light := u.state().Folder, theme.Value(theme.Paper)
	u.menu("View", "Theme", "Dark")
	u.menu("View", "Side Pane")
	u.window.Resize(fyne.NewSize(1100, 650))
	u.menu("File", "Quit")

	u = newUserWith(t, u.prefsPath)
	if size := u.window.Canvas().Size(); size != fyne.NewSize(1100, 650) || theme.Value(theme.Paper) == light {
		t.Errorf("the window is %v, on %v", size, theme.Value(theme.Paper))
	}
	u.click("project")
	u.seesNo("Findings")

	u.menu("File", "Close Project")
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	u.click("project")
	u.sees("Projects that you open are listed here")
}

func TestPreferencesOfANewerVersionAreLeftAlone(t *testing.T) {
	const newer = `{"version": 99}`
	path := filepath.Join(t.TempDir(), "window.json")
	if err := os.WriteFile(path, []byte(newer), 0o644); err != nil {
		t.Fatal(err)
	}
	u := newUserWith(t, path)
	u.sees("newer Faultline")
	u.menu("View", "Theme", "Dark")
	if got := u.read(path); got != newer {
		t.Errorf("the file became %s", got)
	}
}

func TestNoShortcutIsUsedTwice(t *testing.T) {
	owners := map[string]string{}
	for _, menu := range newUser(t).menus() {
		for _, c := range menu.sub {
			if c.keys == nil {
				continue
			}
			if other, taken := owners[spell(c.keys)]; taken {
				t.Errorf("%s is both %s and %s", spell(c.keys), other, c.label)
			}
			owners[spell(c.keys)] = c.label
		}
	}
}

func TestStagesAreWrittenAndOpenedInPlaceOfAFolder(t *testing.T) {
	u := withThesis(t)
	changed := u.inProject("incoming/dataset.csv")
	u.path = filepath.Join(t.TempDir(), "stages.txt")
	u.menu("File", "Export stages.txt…")
	u.drop(u.path)
	if u.state().Folder != u.path {
		t.Fatalf("%s is open, and the notice is %+v", u.state().Folder, u.state().Notice)
	}
	u.titleSays("5 pipelines ok")
	u.drop(changed)
	u.titleSays("the change breaks 2 of 5 pipelines")
}

func TestADroppedModelOpensInPlaceOfTheProject(t *testing.T) {
	model, err := sample.Unpack("gym")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(model)) })
	u := withThesis(t)
	u.drop(model)
	u.sees("PipelineModel")
	u.drop(filepath.Join(model, "incoming", "members.csv"))
	u.titleSays("the change breaks 1 of 1 pipeline")
}

func TestEverySampleIsOnTheWelcomeScreenAndInTheMenu(t *testing.T) {
	u := newUser(t)
	if need := u.root.MinSize(); need.Height > 720 {
		t.Errorf("the welcome screen needs %v", need)
	}
	for _, example := range sample.All() {
		u.sees(example.Title)
		u.menu("File", "Open Sample", example.Title)
		if d := u.state().Digest; d == nil || d.Name != example.Name {
			t.Fatalf("%s did not open: %+v", example.Name, u.state().Notice)
		}
		u.menu("File", "Close Project")
	}
}
