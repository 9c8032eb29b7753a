//go:build !nogui && linux

package app

import (
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"faultline/app/internal/prefs"
)

const (
	sound     = "thesis: 5 pipelines ok - Faultline"
	oneBroken = "thesis: the change breaks 1 of 5 pipelines - Faultline"
	twoBroken = "thesis: the change breaks 2 of 5 pipelines - Faultline"
	harmless  = "thesis: the change affects nothing - Faultline"
)

func (d *desktop) sample(name string) string {
	d.t.Helper()
	folder := filepath.Join(d.home, name)
	d.must(os.CopyFS(folder, os.DirFS(filepath.Join("..", "assets", "samples", name))))
	return folder
}

func (d *desktop) read(path string) string {
	d.t.Helper()
	text, err := os.ReadFile(path)
	d.must(err)
	return string(text)
}

func (d *desktop) export(name string) []byte {
	d.t.Helper()
	path := filepath.Join(d.home, name)
	d.answerDialog("ctrl+e", "^Save File$", path)
	d.await(name, func() bool { _, err := os.Stat(path); return err == nil })
	return []byte(d.read(path))
}

// TestRealWindow goes through a day's use with the mouse and keys of a real X server.
func TestRealWindow(t *testing.T) {
	d := newDesktop(t, 1500, 900)
	project := d.sample("thesis")
	ended := d.launch()

	t.Log("open a folder with the native dialog")
	d.answerDialog("ctrl+o", "^Open Folder$", project)
	d.await("the project", d.titled(sound))
	redOnScreen, redInExport := reddish(t, d.picture()), reddish(t, d.export("before.png"))

	t.Log("drop a header")
	d.drop(image.Pt(640, 400), filepath.Join(project, "incoming", "dataset.csv"))
	d.await("two broken pipelines", d.titled(twoBroken))
	d.await("the graph to turn red", func() bool { return reddish(t, d.picture()) > redOnScreen+2000 })

	t.Log("export a PNG")
	if red := reddish(t, d.export("after.png")); red < redInExport+10000 {
		t.Errorf("the export has %d red pixels, and had %d before the change", red, redInExport)
	}

	t.Log("copy the findings")
	d.insist("Markdown on the clipboard", func() { d.press("ctrl+shift+c") }, func() bool {
		text := d.clipboard()
		return strings.Contains(text, "scaleFeatures") && strings.Contains(text, "growTree")
	})

	t.Log("go back, and paste a header")
	d.insist("the baseline", func() { d.press("ctrl+z") }, d.titled(sound))
	header, _, _ := strings.Cut(d.read(filepath.Join(project, "data", "dataset.csv")), "\n")
	d.copyText(strings.Replace(header, ",text,", ",review,", 1))
	d.insist("one broken pipeline", func() { d.press("ctrl+v") }, d.titled(oneBroken))

	t.Log("mend the code, saving by rename")
	source, draft := filepath.Join(project, "src", "main", "java", "thesis", "Pipelines.java"), filepath.Join(d.home, "draft")
	d.must(os.WriteFile(draft, []byte(strings.Replace(d.read(source), `"text"`, `"review"`, 1)), 0o644))
	d.must(os.Rename(draft, source))
	d.await("the recheck", d.titled(harmless))

	t.Log("quit")
	d.insist("the window to close", func() { d.press("ctrl+q") }, closed(ended))
	if saved, err := prefs.Load(filepath.Join(d.home, "faultline", "window.json")); err != nil || len(saved.Recent) != 1 || saved.Recent[0] != project {
		t.Errorf("the recent projects are %q (%v)", saved.Recent, err)
	}
}

func TestNoDisplayIsAMessage(t *testing.T) {
	program := exec.Command(os.Args[0])
	program.Env = append(os.Environ(), asWindow+"=1", "DISPLAY=", "WAYLAND_DISPLAY=", "LC_ALL=C")
	output, err := program.CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed || !strings.HasPrefix(string(output), "there is no display") || strings.Count(string(output), "\n") != 1 {
		t.Errorf("got %v and:\n%s", err, output)
	}
}
