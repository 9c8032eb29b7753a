package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// threeFiles makes a folder, and the edits that turn each file's "old" into "new".
func threeFiles(t *testing.T) (root string, edits []Edit) {
	root = t.TempDir()
	for _, name := range []string{"a", "b", "c"} {
		must(t, os.WriteFile(filepath.Join(root, name), []byte("old"), 0o750))
		edits = append(edits, Edit{Path: name, Old: []byte("old"), New: []byte("new")})
	}
	return root, edits
}

// contents gives what each entry of a folder holds, so a stray file shows too.
func contents(t *testing.T, root string) string {
	entries, err := os.ReadDir(root)
	must(t, err)
	var texts []string
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(root, entry.Name()))
		must(t, err)
		texts = append(texts, string(data))
	}
	return strings.Join(texts, " ")
}

func TestWriteKeepsModesAndCanBeUndone(t *testing.T) {
	root, edits := threeFiles(t)
	before, err := os.Stat(filepath.Join(root, "b"))
	must(t, err)
	must(t, Replace(root, edits))
	after, err := os.Stat(filepath.Join(root, "b"))
	must(t, err)
	if got := contents(t, root); got != "new new new" || after.Mode() != before.Mode() {
		t.Errorf("wrote %q with mode %s", got, after.Mode())
	}
	must(t, Replace(root, Reversed(edits)))
	if got := contents(t, root); got != "old old old" {
		t.Errorf("undid to %q", got)
	}
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		sabotage      func(t *testing.T, d *writer, last string)
		message, left string
	}{
		"the writer fills": {func(_ *testing.T, d *writer, _ string) {
			writes := 0
			d.write = func(file *os.File, data []byte) (int, error) {
				if writes++; writes < 5 {
					return file.Write(data)
				}
				n, _ := file.Write(data[:1])
				return n, syscall.ENOSPC
			}
		}, "c: " + syscall.ENOSPC.Error(), "old old old"},
		"the last rename fails": {func(_ *testing.T, d *writer, _ string) {
			d.rename = func(from, to string) error {
				if filepath.Base(to) == "c" {
					return errors.New("busy")
				}
				return os.Rename(from, to)
			}
		}, "c: busy", "old old old"},
		"a file is read-only": {func(t *testing.T, _ *writer, last string) { must(t, os.Chmod(last, 0o444)) }, "c: is read-only", "old old old"},
		"a file was edited": {func(t *testing.T, _ *writer, last string) {
			must(t, os.WriteFile(last, []byte("odd"), 0o600))
		}, "c: has changed since it was read", "old old odd"},
		"a file is edited during the write": {func(t *testing.T, d *writer, last string) {
			d.rename = func(from, to string) error {
				must(t, os.WriteFile(last, []byte("odd"), 0o600))
				return os.Rename(from, to)
			}
		}, "c: has changed since it was read", "old old odd"},
		"a link leads outside": {func(t *testing.T, _ *writer, last string) {
			outside := filepath.Join(t.TempDir(), "c")
			must(t, errors.Join(os.Rename(last, outside), os.Symlink(outside, last)))
		}, "c lies outside the project's folder", "old old old"},
	} {
		t.Run(name, func(t *testing.T) {
			root, edits := threeFiles(t)
			d := writer{write: (*os.File).Write, rename: os.Rename}
			test.sabotage(t, &d, filepath.Join(root, "c"))
			err := d.replace(root, edits)
			if err == nil {
				t.Fatal("no error")
			}
			if diff := cmp.Diff([]string{test.message + "; nothing was written", test.left}, []string{err.Error(), contents(t, root)}); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// killedAt writes until so many files are replaced, and leaves the folder as a process that is killed then does.
func killedAt(t *testing.T, root string, edits []Edit, replaced int) {
	j, err := lockJournal(root)
	must(t, err)
	w := writer{write: (*os.File).Write, rename: func(from, to string) error {
		if replaced--; replaced < 0 {
			return errors.New("killed")
		}
		return os.Rename(from, to)
	}}
	_ = w.apply(j, edits) // It fails unless all are replaced.
	must(t, j.lock.Unlock())
}

func TestTheNextRunSettlesAWriteThatWasKilled(t *testing.T) {
	for replaced, want := range []string{"old old old", "old old old", "old old old", "new new new"} {
		root, edits := threeFiles(t)
		killedAt(t, root, edits, replaced)
		set, err := List(t.Context(), root)
		must(t, err)
		if got := contents(t, root); got != want || (set.Recovered == "") != (replaced == 3) || len(set.Files) != 3 {
			t.Errorf("after %d files: got %q, and the note %q", replaced, got, set.Recovered)
		}
	}
}

func TestTakingBackKeepsSomeonesEdit(t *testing.T) {
	root, edits := threeFiles(t)
	killedAt(t, root, edits, 2)
	must(t, os.WriteFile(filepath.Join(root, "a"), []byte("odd"), 0o600))
	set, err := List(t.Context(), root)
	must(t, err)
	if got := contents(t, root); got != "odd old old" || !strings.Contains(set.Recovered, "a was edited") {
		t.Errorf("got %q, and the note %q", got, set.Recovered)
	}
}

func TestAWriteThatIsUnderWayIsLeftAlone(t *testing.T) {
	root, edits := threeFiles(t)
	var notes []string
	w := writer{write: (*os.File).Write, rename: func(from, to string) error {
		notes = append(notes, recoverWrite(root))
		return os.Rename(from, to)
	}}
	must(t, w.replace(root, edits))
	if got := contents(t, root); got != "new new new" || !strings.Contains(notes[1], "another process") {
		t.Errorf("got %q, and the notes %q", got, notes)
	}
}
