package pylib

import (
	flags "flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rerecord = flags.Bool("record", false, "run testdata's programs with python3, and keep what they print")

func testdata(t testing.TB) map[string]string {
	t.Helper()
	texts, folder := map[string]string{}, os.DirFS("testdata")
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		texts[path] = strings.ReplaceAll(string(data), "\r\n", "\n")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func recordOutput(t *testing.T, program, into string) {
	t.Helper()
	python := exec.Command("python3", "-B", program)
	python.Dir, python.Stderr = "testdata", os.Stderr
	printed, err := python.Output()
	if err == nil {
		err = os.WriteFile(filepath.Join("testdata", into), printed, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Each program's .out file holds what CPython printed.
func TestProgramsPrintWhatPythonPrints(t *testing.T) {
	programs, err := fs.Glob(os.DirFS("testdata"), "*.py")
	if err != nil || len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			printed := strings.TrimSuffix(program, ".py") + ".out"
			if *rerecord {
				recordOutput(t, program, printed)
			}
			texts := testdata(t)
			if diff := cmp.Diff(strings.Split(texts[printed], "\n"), strings.Split(run(texts, program)+"\n", "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func FuzzEvaluate(f *testing.F) {
	for path, text := range testdata(f) {
		if strings.HasSuffix(path, ".py") {
			for part := range strings.SplitSeq(text, "\n\n") {
				f.Add(part)
			}
		}
	}
	for _, test := range doubts {
		f.Add(prelude + test.program)
	}
	f.Fuzz(func(t *testing.T, text string) {
		project := map[string]string{"main.py": "from itertools import *\nimport re, os\n" + text}
		if first, second := run(project, "main.py"), run(project, "main.py"); first != second {
			t.Errorf("two runs differ:\n%s\n%s", first, second)
		}
	})
}
