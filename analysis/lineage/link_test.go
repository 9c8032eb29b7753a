package lineage

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/span"
)

func fromFile(name string, use Use) Read {
	port := Port{"f.csv", name}
	return Read{Name: name, From: port, Origins: []Port{port}, Use: use}
}

// example has an indexer that two pipelines share.
func example() *Graph {
	dropped, starred, swept := fromFile("id", UseValue), fromFile("note", UseValue), fromFile("size", UseFeature)
	dropped.Optional, starred.Carried, swept.Carried = true, true, true
	index := &Step{ID: "index", Parents: []string{"f.csv"}, Reads: []Read{fromFile("plan", UseFeature)},
		Writes: []Write{{Name: "ix", From: []Port{{"f.csv", "plan"}}}}}
	assemble := &Step{ID: "assemble", At: span.Span{File: "a.py"}, Reads: []Read{
		{Name: "ix", From: Port{"index", "ix"}, Origins: []Port{{"f.csv", "plan"}}, Use: UseFeature},
		{Name: "age", From: Port{"f.csv", "age"}, Missing: true, Use: UseFeature}, swept,
	}}
	show := &Step{ID: "show", Reads: []Read{dropped, starred, fromFile("note", UseSort)}}
	return &Graph{
		Sources:   []*Source{{ID: "f.csv"}},
		Steps:     []*Step{index, assemble, show},
		Pipelines: []*Pipeline{{ID: "train", Steps: []*Step{index, assemble}}, {ID: "report", Steps: []*Step{index, show}}},
	}
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestLinkDerivesEdgesAndNeeds(t *testing.T) {
	g := example()
	Link(g)
	feature := []Use{UseFeature}
	equal(t, "edges", []Edge{
		{"f.csv", "index", []EdgeColumn{{"plan", feature, false}}},
		{"index", "assemble", []EdgeColumn{{"ix", feature, false}}},
		{"f.csv", "assemble", []EdgeColumn{{"age", feature, true}, {"size", feature, false}}},
		{"f.csv", "show", []EdgeColumn{{"id", []Use{UseValue}, false}, {"note", []Use{UseValue, UseSort}, false}}},
	}, g.Edges)
	equal(t, "train", []Port{{"f.csv", "plan"}, {"f.csv", "age"}, {"f.csv", "size"}}, g.Pipeline("train").Needs)
	equal(t, "report", []Port{{"f.csv", "plan"}, {"f.csv", "note"}}, g.Pipeline("report").Needs)
}

func TestFindingsReachTheirPipelines(t *testing.T) {
	for name, test := range map[string]struct {
		finding Finding
		want    []Status
	}{
		"own step":    {Finding{Step: "assemble", Source: "f.csv"}, []Status{Broken, OK}},
		"shared step": {Finding{Step: "index"}, []Status{Broken, Broken}},
		"source":      {Finding{Source: "f.csv"}, []Status{Broken, Broken}},
		"listed":      {Finding{Step: "index", Pipelines: []string{"report"}}, []Status{OK, Broken}},
		"only a file": {Finding{At: span.Span{File: "a.py"}}, []Status{Broken, OK}},
		"resolved":    {Finding{Step: "index", State: Resolved}, []Status{OK, OK}},
		"suppressed":  {Finding{Step: "index", Suppressed: "known"}, []Status{OK, OK}},
	} {
		g := example()
		test.finding.Status = Broken
		g.Findings = []Finding{test.finding}
		Link(g)
		equal(t, name, test.want, []Status{g.Pipelines[0].Status, g.Pipelines[1].Status})
	}
}

func TestLinkingACloneLeavesTheOriginal(t *testing.T) {
	g := example()
	Link(g)
	clone := g.Clone()
	clone.Findings = append(clone.Findings, Finding{Step: "show", Status: Changed})
	Link(clone)
	equal(t, "clone", Changed, clone.Pipeline("report").Steps[1].Status)
	equal(t, "original", []Status{OK, OK}, []Status{g.Step("show").Status, g.Pipeline("report").Status})
}

func TestTraceFollowsAColumn(t *testing.T) {
	g := example()
	Link(g)
	first := Hop{Port{"f.csv", "plan"}, "index"}
	equal(t, "down", []Hop{first, {Port{"index", "ix"}, "assemble"}}, g.Downstream(first.From))
	equal(t, "up", []Hop{first}, g.Upstream(Port{"index", "ix"}))
}

func TestOrderIsStableAndFindsCycles(t *testing.T) {
	step := func(id string, makers ...string) *Step {
		s := &Step{ID: id}
		for _, maker := range makers {
			s.Reads = append(s.Reads, Read{From: Port{maker, "x"}})
		}
		return s
	}
	ids := func(steps []*Step) (text string) {
		for _, s := range steps {
			text += s.ID
		}
		return text
	}
	for range 20 {
		sorted, cycles := Order([]*Step{step("a", "c"), step("b", "file"), step("c", "d"), step("d", "c", "b"), step("e")})
		equal(t, "order", "bcdae", ids(sorted))
		if len(cycles) != 1 || ids(cycles[0]) != "cd" {
			t.Fatalf("cycles = %v, want one of c and d", cycles)
		}
	}
}

func TestLinkingACopyLeavesTheOriginalAlone(t *testing.T) {
	step := &Step{ID: "select"}
	sound := &Graph{Steps: []*Step{step}, Pipelines: []*Pipeline{{ID: "job", Steps: []*Step{step}}}}
	Link(sound)
	broken := *sound
	broken.Findings = []Finding{{Step: "select", Status: Broken}}
	Link(&broken)
	if step.Status != OK || sound.Steps[0] != step || sound.Pipelines[0].Status != OK || sound.Pipelines[0].Steps[0] != step {
		t.Errorf("the original is %s, and its step %s", sound.Pipelines[0].Status, step.Status)
	}
	if pipeline := broken.Pipeline("job"); pipeline.Status != Broken || pipeline.Steps[0] != broken.Step("select") || pipeline.Steps[0].Status != Broken {
		t.Errorf("the copy is %+v", pipeline)
	}
}
