package analysis_test

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/report"
)

// A file in testdata/changes is a project as a txtar archive, with sections that state changes:
//
//	-- change NAME --           the name may be left out, and is then "new"
//	drop orders:total           a what-if; or "schema [SOURCE=]FILE", or "baseline [SOURCE=]FILE"
//	want breaks revenue.py      the worst impact of a file's pipelines; files that are not listed have none
//	want says TEXT              the text report holds it
//	want error TEXT             the change is refused
//
// A comment marks each line on which a change brings a finding: "# want NAME STATUS RULE", with
// "; NAME STATUS RULE" for each further one.

var marker = regexp.MustCompile(`(?://|#|--) want (.+)$`)

type fixture struct {
	files, changes []txtar.File
}

func readFixture(t testing.TB, path string) (f fixture) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	must(t, err)
	for _, file := range archive.Files {
		if name, isChange := strings.CutPrefix(file.Name+" ", "change "); isChange {
			f.changes = append(f.changes, txtar.File{Name: cmp.Or(strings.TrimSpace(name), "new"), Data: file.Data})
		} else {
			f.files = append(f.files, file)
		}
	}
	return f
}

// marked lists the findings that the comments expect of a change.
func (f fixture) marked(change string) (findings []string) {
	for _, file := range f.files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			match := marker.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			for one := range strings.SplitSeq(match[1], "; ") {
				if finding, ours := strings.CutPrefix(one, change+" "); ours {
					findings = append(findings, fmt.Sprintf("%s:%d %s", file.Name, i+1, finding))
				}
			}
		}
	}
	slices.Sort(findings)
	return findings
}

// expectation is a section that states a change.
type expectation struct {
	request analysis.Request
	impacts map[string]lineage.Impact
	says    []string
	refusal string
}

func (f fixture) expectation(change txtar.File) expectation {
	e := expectation{impacts: map[string]lineage.Impact{}}
	input := func(argument string) analysis.Input {
		source, name, named := strings.Cut(argument, "=")
		if !named {
			source, name = "", source
		}
		return analysis.Input{Source: source, Path: name, Data: f.files[slices.IndexFunc(f.files, func(file txtar.File) bool { return file.Name == name })].Data}
	}
	for line := range strings.Lines(string(change.Data)) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		what, text, _ := strings.Cut(rest, " ")
		switch {
		case word == "":
		case word == "schema":
			e.request.Schemas = append(e.request.Schemas, input(rest))
		case word == "baseline":
			e.request.Baselines = append(e.request.Baselines, input(rest))
		case word != "want":
			e.request.Changes = append(e.request.Changes, strings.TrimSpace(line))
		case what == "says":
			e.says = append(e.says, text)
		case what == "error":
			e.refusal = text
		default:
			for file := range strings.FieldsSeq(text) {
				e.impacts[file] = lineage.Impact(what)
			}
		}
	}
	return e
}

// impactsByFile gives the worst impact of each file's pipelines, unless that is none.
func impactsByFile(result *analysis.Result) map[string]lineage.Impact {
	impacts := map[string]lineage.Impact{}
	for _, p := range result.Graph.Pipelines {
		impacts[p.At.File] = lineage.Worst(impacts[p.At.File].Status(), p.Impact.Status()).Impact()
	}
	maps.DeleteFunc(impacts, func(_ string, impact lineage.Impact) bool { return impact == lineage.ImpactNone })
	return impacts
}

func (f fixture) verify(t *testing.T, project *analysis.Project, change txtar.File) *analysis.Result {
	want := f.expectation(change)
	result, err := project.Check(t.Context(), want.request)
	if want.refusal != "" {
		if err == nil || !strings.Contains(err.Error(), want.refusal) {
			t.Errorf("got the error %v, want %q", err, want.refusal)
		}
		return nil
	}
	must(t, err)
	var findings []string
	for _, finding := range result.Graph.Findings {
		if finding.Brought() {
			findings = append(findings, fmt.Sprintf("%s:%d %s %s", finding.At.File, finding.At.Line, finding.Status, finding.Rule))
		}
		if finding.Brought() && finding.Status == lineage.Unknown && !strings.HasSuffix(finding.Question, "?") {
			t.Errorf("%s asks no question", finding.Message)
		}
	}
	slices.Sort(findings)
	if diff := gocmp.Diff(f.marked(change.Name), slices.Compact(findings)); diff != "" {
		t.Errorf("new findings (-want +got):\n%s", diff)
	}
	if got := impactsByFile(result); !maps.Equal(got, want.impacts) {
		t.Errorf("impacts: got %v, want %v", got, want.impacts)
	}
	var text strings.Builder
	must(t, report.Text(&text, result, report.TextOptions{}))
	for _, phrase := range want.says {
		if !strings.Contains(text.String(), phrase) {
			t.Errorf("the report does not say %q", phrase)
		}
	}
	if t.Failed() {
		t.Log("\n" + text.String())
	}
	return result
}

func TestChanges(t *testing.T) {
	for _, path := range glob(t, "testdata/changes/*.txtar") {
		t.Run(stem(path), func(t *testing.T) {
			f := readFixture(t, path)
			project := open(t, unpack(t, f.files))
			var reports recording
			reports.add(t, "as it stands", check(t, project, analysis.Request{}))
			for _, change := range f.changes {
				t.Run(change.Name, func(t *testing.T) {
					if result := f.verify(t, project, change); result != nil {
						reports.add(t, change.Name, result)
					}
				})
			}
			reports.compare(t, filepath.Join("changes", stem(path)))
		})
	}
}
