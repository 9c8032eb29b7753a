package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	return root
}

func list(t *testing.T, path string) *Set {
	t.Helper()
	tree, err := List(t.Context(), path)
	must(t, err)
	return tree
}

func paths(files []File) (all []string) {
	for _, file := range files {
		all = append(all, file.Path)
	}
	return all
}

func TestBuildOutputIsSkippedAndPackagesAreNot(t *testing.T) {
	kept := []string{
		"app/build.sbt", "app/src/main/scala/acme/target/A.scala", "env/dev.yaml", "etl/__init__.py", "etl/build/tables.py",
		"out/part-0.csv", "pom.xml", "sql/target/orders.sql", "src/main/java/acme/build/B.java", "über uns/job one.py",
	}
	skipped := []string{
		"target/classes/A.java", "app/target/A.scala", "build/lib/job.py", "py311/pyvenv.cfg", "py311/x.py", "venv/x.py",
		"nb/.ipynb_checkpoints/a.ipynb", ".git/config", "web/node_modules/x/y.py", "x.egg-info/a.py", "a/b/env/bin/x.py",
	}
	files := map[string]string{}
	for _, name := range slices.Concat(kept, skipped) {
		files[name] = ""
	}
	if got := paths(list(t, folderOf(t, files)).Files); !slices.Equal(got, kept) {
		t.Errorf("got %q", got)
	}
}

func TestGitignoreSetsFilesAside(t *testing.T) {
	tree := list(t, folderOf(t, map[string]string{
		".gitignore":     "# data\r\n*.csv\r\n!keep.csv\r\n/scratch/\r\nraw/**\r\n!raw/README\r\n{x}\r\n",
		"sub/.gitignore": "!*.csv\nold.py\n",
		"a.csv":          "", "keep.csv": "", "old.py": "", "x": "", "scratch/try.py": "", "raw/README": "", "raw/b.json": "",
		"sub/b.csv": "", "sub/old.py": "", "sub/scratch/job.py": "",
	}))
	if got, want := paths(tree.Ignored), []string{"a.csv", "raw/b.json", "scratch/try.py", "sub/old.py"}; !slices.Equal(got, want) {
		t.Errorf("ignored %q, want %q", got, want)
	}
	if len(tree.Files) != 8 || slices.Contains(tree.Folders, "scratch") {
		t.Errorf("listed %q in %q", paths(tree.Files), tree.Folders)
	}
}

func TestLinksNeitherLoopNorDouble(t *testing.T) {
	root, outside := folderOf(t, map[string]string{"a/job.py": ""}), folderOf(t, map[string]string{"lib.py": ""})
	for link, target := range map[string]string{"a/up": "..", "a/top": "/", "b": "a", "self": "self", "lost": "nowhere", "shared": outside} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	must(t, os.Symlink(root, filepath.Join(outside, "back")))
	if got := paths(list(t, root).Files); !slices.Equal(got, []string{"a/job.py", "shared/lib.py"}) {
		t.Errorf("got %q", got)
	}
}

func TestTextSurvivesItsEncoding(t *testing.T) {
	for _, stored := range []string{
		"café\r\n", "\xef\xbb\xbfcafé\r\n",
		"\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00", "\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\r\x00\n",
	} {
		text, encoding, err := Decode([]byte(stored))
		must(t, err)
		again, err := encoding.Encode(text)
		if text != "café\r\n" || err != nil || string(again) != stored {
			t.Errorf("%q: read as %q, and written as %q", stored, text, again)
		}
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	root := folderOf(t, map[string]string{"binary.py": "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00", "giant.py": "", "gone.py": ""})
	must(t, os.Truncate(filepath.Join(root, "giant.py"), MaxText+1))
	tree := list(t, root)
	must(t, os.Remove(filepath.Join(root, "gone.py")))
	for name, want := range map[string]error{"binary.py": ErrBinary, "giant.py": ErrTooLarge, "gone.py": fs.ErrNotExist} {
		if _, err := tree.Read(name); !errors.Is(err, want) || strings.Contains(err.Error(), root) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOverlayLeavesTheOriginal(t *testing.T) {
	tree := list(t, folderOf(t, map[string]string{"a.py": "old", "b.py": "same"}))
	edited := tree.Overlay(map[string]string{"a.py": "new"})
	was, _ := tree.Read("a.py")
	now, _ := edited.Read("a.py")
	if was != "old" || now != "new" || edited.Files[0].Same(tree.Files[0]) || !edited.Files[1].Same(tree.Files[1]) {
		t.Errorf("read %q and %q from %+v", was, now, edited.Files)
	}
}

func TestOneFileAndCancelling(t *testing.T) {
	root := folderOf(t, map[string]string{".gitignore": "job.py", "job.py": "", "data/a.csv": ""})
	if tree := list(t, filepath.Join(root, "job.py")); tree.Only != "job.py" || !tree.has("job.py") || !tree.has("data/a.csv") {
		t.Errorf("got %+v", tree)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := List(ctx, root); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsReadAsItIsAndNotAsItWasListed(t *testing.T) {
	root := folderOf(t, map[string]string{"a.py": "first"})
	files := list(t, root)
	for _, want := range []string{"first", "other", "a longer text", "", "two"} {
		must(t, os.WriteFile(filepath.Join(root, "a.py"), []byte(want), 0o644))
		if got, err := files.Read("a.py"); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	for stored, want := range map[string]string{
		"caf\xe9":                         "caf\xe9",
		"# -*- coding: latin-1 -*-\n\xe9": "# -*- coding: latin-1 -*-\né",
	} {
		text, encoding, err := Decode([]byte(stored))
		must(t, err)
		if again, _ := encoding.Encode(text); text != want || string(again) != stored {
			t.Errorf("%q: read as %q, and written as %q", stored, text, again)
		}
	}
	if _, _, err := Decode([]byte("\x00c\x00a\x00f")); !errors.Is(err, ErrBinary) {
		t.Errorf("UTF-16 with no mark: %v", err)
	}
}
