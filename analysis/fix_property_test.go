package analysis_test

import (
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

var (
	awkwardNames = []string{"class", "from", "None", "val", "select", "null", "Age Years", "a.b", "2nd", "age-years", "größe", "年齢", "it's", `a"b`, "count", "$x", "{x}"}
	lineComment  = regexp.MustCompile(`(?m)(?:^|\s)(?:#|//|--) [^"'\n]*$`)
)

func TestAFixNeverLeavesCodeWorse(t *testing.T) {
	projects := map[string]string{}
	for _, path := range slices.Concat(glob(t, "testdata/changes/*.txtar"), glob(t, "internal/engine/testdata/programs/*.txtar")) {
		projects[path] = unpack(t, readFixture(t, path).files)
	}
	for _, path := range slices.Concat(glob(t, "internal/engine/testdata/cases/*"), glob(t, "../assets/samples/*")) {
		projects[path] = t.TempDir()
		must(t, os.CopyFS(projects[path], os.DirFS(path)))
	}
	fixed := 0
	for path, root := range projects {
		t.Run(stem(path), func(t *testing.T) {
			seed := fnv.New64()
			seed.Write([]byte(path))
			random, project := rand.New(rand.NewPCG(seed.Sum64(), 0)), open(t, root)
			var needs []lineage.Port
			for _, pipeline := range check(t, project, analysis.Request{}).Graph.Pipelines {
				needs = append(needs, pipeline.Needs...)
			}
			for round := range min(len(needs), 4) {
				need := needs[random.IntN(len(needs))]
				change := "drop " + need.Node + ":`" + need.Column + "`"
				if round > 0 {
					change = strings.Replace(change, "drop", "rename", 1) + " to `" + awkwardNames[random.IntN(len(awkwardNames))] + "`"
				}
				if fixesSafely(t, root, change) {
					fixed++
				}
			}
		})
	}
	if fixed < 100 {
		t.Errorf("only %d changes were repaired", fixed)
	}
}

// fixesSafely applies the fix for a change, examines the result, and takes it back. It reports whether there was one.
func fixesSafely(t *testing.T, root, change string) bool {
	request, project := analysis.Request{Changes: []string{change}}, open(t, root)
	before, err := project.Check(t.Context(), request)
	if err != nil {
		return false // The source's id cannot be spelt in a change, or it has that name already.
	}
	plan, err := project.PlanFixes(t.Context(), request, analysis.FixOptions{Remove: true})
	if must(t, err); len(plan.Files()) == 0 {
		return false
	}
	texts := func() (all string) {
		for _, name := range plan.Files() {
			text, err := os.ReadFile(filepath.Join(root, name))
			must(t, err)
			all += string(text) + "\n"
		}
		return all
	}
	old := texts()
	must(t, plan.Apply())
	fixed := open(t, root)
	after := check(t, fixed, request)
	if broken(after) > broken(before) || len(after.Problems) > len(before.Problems) || len(after.Graph.Pipelines) < len(before.Graph.Pipelines) {
		t.Errorf("%s: the fix makes matters worse\n%s", change, plan.Diff())
	}
	for _, comment := range lineComment.FindAllString(old, -1) {
		if !strings.Contains(texts(), strings.TrimSpace(comment)) {
			t.Errorf("%s: the fix deletes the comment %q\n%s", change, comment, plan.Diff())
		}
	}
	again, err := fixed.PlanFixes(t.Context(), request, analysis.FixOptions{Remove: true})
	if must(t, err); again.Diff() != "" {
		t.Errorf("%s: a second fix goes on\n%s\n%s", change, plan.Diff(), again.Diff())
	}
	if must(t, plan.Undo()); texts() != old {
		t.Errorf("%s: undoing does not restore the files", change)
	}
	return true
}

func broken(result *analysis.Result) (count int) {
	for _, finding := range result.Graph.Findings {
		if finding.Open() && finding.Status == lineage.Broken {
			count++
		}
	}
	return count
}
