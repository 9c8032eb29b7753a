package analysis_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"faultline/analysis"
	"faultline/analysis/report"
)

var update = flag.Bool("update", false, "rewrite the recorded reports in testdata/reports")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// recording gathers JSON reports, with one line for each entry of a list, so that a diff can be read.
// An entry that an earlier report has too is given by the number of its line.
type recording struct {
	bytes.Buffer
	lines int
	seen  map[string]int
}

func (r *recording) line(text string) {
	if r.seen == nil {
		r.seen = map[string]int{}
	}
	const short = 80
	if r.lines++; r.seen[text] > 0 && len(text) > short {
		text = fmt.Sprint("as line ", r.seen[text])
	} else {
		r.seen[text] = r.lines
	}
	r.WriteString(text + "\n")
}

func (r *recording) add(t *testing.T, title string, result *analysis.Result) {
	t.Helper()
	var whole bytes.Buffer
	must(t, report.JSON(&whole, result))
	var fields map[string]json.RawMessage
	must(t, json.Unmarshal(whole.Bytes(), &fields))
	r.line("== " + title)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var entries []json.RawMessage
		if json.Unmarshal(fields[name], &entries) != nil {
			entries = []json.RawMessage{fields[name]}
		}
		for _, entry := range entries {
			var compact bytes.Buffer
			must(t, json.Compact(&compact, entry))
			r.line(name + " " + compact.String())
		}
	}
}

func (r *recording) compare(t *testing.T, name string) {
	t.Helper()
	path := filepath.Join("testdata/reports", name+".txt")
	if *update {
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, r.Bytes(), 0o644))
	}
	recorded, err := os.ReadFile(path)
	must(t, err)
	if diff := cmp.Diff(strings.Split(string(recorded), "\n"), strings.Split(r.String(), "\n")); diff != "" {
		t.Errorf("the report differs from %s; if that is meant, run with -update (-recorded +now):\n%s", path, diff)
	}
}

func open(t testing.TB, path string) *analysis.Project {
	t.Helper()
	project, err := analysis.Open(t.Context(), path, analysis.Options{})
	must(t, err)
	return project
}

func check(t testing.TB, project *analysis.Project, request analysis.Request) *analysis.Result {
	t.Helper()
	result, err := project.Check(t.Context(), request)
	must(t, err)
	return result
}

// unpack writes files into a new folder, whose name is always the same.
func unpack(t testing.TB, files []txtar.File) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "project")
	must(t, txtar.Write(&txtar.Archive{Files: files}, root))
	return root
}

func TestTheSamplesGiveTheirRecordedReports(t *testing.T) {
	for _, folder := range glob(t, "../assets/samples/*") {
		t.Run(stem(folder), func(t *testing.T) {
			var reports recording
			project := open(t, folder)
			reports.add(t, "as it stands", check(t, project, analysis.Request{}))
			for _, path := range glob(t, folder+"/incoming/*") {
				data, err := os.ReadFile(path)
				must(t, err)
				name := filepath.Base(path)
				reports.add(t, name, check(t, project, analysis.Request{Schemas: []analysis.Input{{Path: name, Data: data}}}))
			}
			reports.compare(t, "samples/"+stem(folder))
		})
	}
}

func TestTheProgramsGiveTheirRecordedReports(t *testing.T) {
	for _, path := range glob(t, "internal/engine/testdata/programs/*.txtar") {
		t.Run(stem(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			var reports recording
			reports.add(t, "as it stands", check(t, open(t, unpack(t, archive.Files)), analysis.Request{}))
			reports.compare(t, "programs/"+stem(path))
		})
	}
}
