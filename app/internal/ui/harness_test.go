//go:build !nogui

package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"

	"faultline/app/internal/sample"
	"faultline/app/internal/session"
	"faultline/app/internal/widgets"
)

const header = "id,featurecol1,featurecol2,featurecol3,feature_1,feature_2,feature_3,feature_4,label,text," +
	"labelDesicion,feature_dis1,feature_dis2,feature_dis3,category_1,category_2"

// user works a window on Fyne's test driver. The test's goroutine is the UI
// thread: what the background posts runs only while the user waits.
type user struct {
	*Window
	t      *testing.T
	posted chan func()
	// path is the answer to the next file dialog.
	path      string
	prefsPath string
	// popped is the latest pop-up menu.
	popped menuItems
}

func newUser(t *testing.T) *user {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	return newUserWith(t, filepath.Join(t.TempDir(), "window.json"))
}

func newUserWith(t *testing.T, prefsPath string) *user {
	t.Helper()
	u := &user{t: t, posted: make(chan func(), 1000), prefsPath: prefsPath}
	app := test.NewTempApp(t)
	s := session.New(func(f func()) { u.posted <- f }, prefsPath)
	t.Cleanup(s.Quit)
	u.Window = New(app, app.NewWindow(""), s, u)
	u.showMenu = func(menu *fyne.Menu, _ fyne.Canvas, _ fyne.Position) { u.popped = menu.Items }
	return u
}

// withSample returns a user who has a sample open.
func withSample(t *testing.T, name string) *user {
	t.Helper()
	u := newUser(t)
	u.session.OpenSample(name)
	u.settle()
	if u.state().Digest == nil {
		t.Fatalf("the sample did not open: %+v", u.state().Notice)
	}
	return u
}

func withThesis(t *testing.T) *user { return withSample(t, sample.First) }

func (u *user) Folder(answer func(string, error))               { answer(u.path, nil) }
func (u *user) Open(_, _ string, answer func(string, error))    { answer(u.path, nil) }
func (u *user) Save(_, _, _ string, answer func(string, error)) { answer(u.path, nil) }

func (u *user) until(what string, happened func() bool) {
	u.t.Helper()
	for limit := time.After(time.Minute); !happened(); {
		select {
		case f := <-u.posted:
			f()
		case <-limit:
			u.t.Fatalf("gave up waiting for %s; the window shows:\n%s", what, u.text())
		}
	}
}

func (u *user) settle() {
	u.t.Helper()
	u.until("the background", u.session.Idle)
}

// front is the modal, if one is open, and else the window's content.
func (u *user) front() widgets.Object {
	if u.modal != nil {
		return u.modal.card
	}
	return u.root
}

func textOf(root widgets.Object) string {
	var texts []string
	for o := range widgets.All(root) {
		if label, ok := o.(*widgets.Label); ok {
			texts = append(texts, label.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (u *user) text() string { return textOf(u.front()) }

func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(u.text(), text) {
			u.t.Fatalf("%q is not in the window, which shows:\n%s", text, u.text())
		}
	}
}

func (u *user) seesNo(text string) {
	u.t.Helper()
	if strings.Contains(u.text(), text) {
		u.t.Fatalf("%q is in the window, which shows:\n%s", text, u.text())
	}
}

func (u *user) titleSays(verdict string) {
	u.t.Helper()
	if got := u.window.Title(); !strings.HasSuffix(got, ": "+verdict+" - Faultline") {
		u.t.Fatalf("the title is %q, not %q; the window shows:\n%s", got, verdict, u.text())
	}
}

// control returns the button with this name, or else the row that shows this text.
func (u *user) control(name string) widgets.Object {
	u.t.Helper()
	var row widgets.Object
	for o := range widgets.All(u.front()) {
		if button, ok := o.(*widgets.Button); ok && button.Name == name {
			return button
		}
		if _, ok := o.(fyne.SecondaryTappable); ok && row == nil && strings.Contains(textOf(o), name) {
			row = o
		}
	}
	if row == nil {
		u.t.Fatalf("there is no %q to click; the window shows:\n%s", name, u.text())
	}
	return row
}

func (u *user) click(names ...string) {
	u.t.Helper()
	for _, name := range names {
		test.Tap(u.control(name).(fyne.Tappable))
		u.settle()
	}
}

func (u *user) choose(items menuItems, path ...string) {
	u.t.Helper()
	i := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Label == path[0] })
	switch {
	case i < 0 || items[i].Disabled:
		u.t.Fatalf("the menu does not offer %q", path[0])
	case len(path) > 1:
		u.choose(items[i].ChildMenu.Items, path[1:]...)
	default:
		items[i].Action()
		u.settle()
	}
}

func (u *user) menu(title string, path ...string) {
	u.t.Helper()
	menus := u.window.MainMenu().Items
	u.choose(menus[slices.IndexFunc(menus, func(m *fyne.Menu) bool { return m.Label == title })].Items, path...)
}

func (u *user) rightClick(row string, path ...string) {
	u.t.Helper()
	test.TapSecondary(u.control(row).(fyne.SecondaryTappable))
	u.choose(u.popped, path...)
}

func (u *user) press(keys ...fyne.KeyName) {
	u.t.Helper()
	for _, name := range keys {
		if focused := u.window.Canvas().Focused(); focused != nil {
			focused.TypedKey(&fyne.KeyEvent{Name: name})
		} else {
			u.window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: name})
		}
		u.settle()
	}
}

func (u *user) types(text string) {
	u.t.Helper()
	for _, r := range text {
		u.window.Canvas().Focused().TypedRune(r)
	}
	u.settle()
}

func (u *user) paste(text string) {
	u.t.Helper()
	u.app.Clipboard().SetContent(text)
	u.menu("Edit", "Paste Schema")
}

func (u *user) dropAt(at fyne.Position, paths ...string) {
	u.t.Helper()
	var items []fyne.URI
	for _, path := range paths {
		items = append(items, storage.NewFileURI(path))
	}
	u.dropped(at, items)
	u.settle()
}

func (u *user) drop(paths ...string) { u.t.Helper(); u.dropAt(fyne.Position{}, paths...) }

// inProject returns the path of a file of the open project.
func (u *user) inProject(name string) string {
	return filepath.Join(u.state().Digest.Root, filepath.FromSlash(name))
}

func (u *user) read(path string) string {
	u.t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		u.t.Fatal(err)
	}
	return string(text)
}

func (u *user) write(path, text string) string {
	u.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		u.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		u.t.Fatal(err)
	}
	return path
}

// file writes a file outside any project.
func (u *user) file(name, text string) string {
	u.t.Helper()
	return u.write(filepath.Join(u.t.TempDir(), name), text)
}

// project writes files, given as names and texts in turn, and opens their folder.
func (u *user) project(files ...string) {
	u.t.Helper()
	folder := filepath.Join(u.t.TempDir(), "project")
	for file := range slices.Chunk(files, 2) {
		u.write(filepath.Join(folder, filepath.FromSlash(file[0])), file[1])
	}
	u.drop(folder)
}
