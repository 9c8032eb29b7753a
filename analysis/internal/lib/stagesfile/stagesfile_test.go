package stagesfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/lineage"
)

func open(text string) (*lineage.Graph, []lineage.Problem) {
	file, problems := Parse("stages.txt", text)
	g, sources := &lineage.Graph{}, catalog.Of(nil)
	file.AddTo(g, sources)
	g.Sources = sources.Sources()
	lineage.Link(g)
	return g, problems
}

// outline gives each pipeline a line, and each finding one.
func outline(g *lineage.Graph) string {
	var out strings.Builder
	for _, pipeline := range g.Pipelines {
		fmt.Fprintf(&out, "%s %s:", pipeline.Name, pipeline.Status)
		for _, step := range pipeline.Steps {
			fmt.Fprintf(&out, " %s%q", step.Kind, inputsOf(step))
		}
		fmt.Fprintf(&out, " needs %d\n", len(pipeline.Needs))
	}
	for _, finding := range g.Findings {
		fmt.Fprintf(&out, "%s: %s\n", finding.At, finding.Message)
	}
	return out.String()
}

const untidy = "columnsOfFile: [id, first name,\r\n  \"a,b\", label]\r\n\r\n" + `-- start of pipeline0 ---------
node1: LogisticRegression
inputs for node1:["features"]
outputs for node1:["label"]

node2: VectorAssembler
inputs for node2:["first name",
   "a,b"]
outputs for node2:
["features"]
--- end of pipeline0
`

func TestRead(t *testing.T) {
	const start = "columnsOfFile: [x]\n--- start of pipeline0---\n"
	node := func(n int, kind, in, out string) string {
		return fmt.Sprintf("node%[1]d: %[2]s\ninputs for node%[1]d:[%[3]s]\noutputs for node%[1]d:[%[4]s]\n", n, kind, in, out)
	}
	for name, test := range map[string]struct{ text, want string }{
		"untidy, out of order, with the label as an output": {untidy,
			`pipeline0 ok: VectorAssembler["first name" "a,b"] LogisticRegression["features" "label"] needs 3` + "\n"},
		"missing column": {start + node(1, "PCA", `"é", "y"`, "z") + node(2, "PCA", "z", "w"),
			`pipeline0 broken: PCA["é" "y"] PCA["z"] needs 2
stages.txt:4:20: PCA reads "é", which neither the file nor another stage has
stages.txt:4:25: PCA reads "y", which neither the file nor another stage has
`},
		"output exists": {start + node(1, "Imputer", "x", "x") + node(2, "PCA", "x", "x"),
			`pipeline0 broken: Imputer["x"] PCA["x"] needs 1
stages.txt:8:20: PCA writes "x", which is already there
`},
		"cycle": {start + node(1, "PCA", "b", "a") + node(2, "IDF", "a", "b"),
			`pipeline0 broken: PCA["b"] IDF["a"] needs 0
stages.txt:3:1: these stages form a cycle, each waiting for a column of another: PCA (line 3), IDF (line 6)
`},
		"unclosed list": {start + "node1: PCA\ninputs for node1:[\"x\",\noutputs for node1:[\"y\"]\n",
			`pipeline0 unknown: PCA["x"] needs 1
stages.txt:4:1: this list is not closed with ]
`},
		"no header": {"--- start of pipeline0\n" + node(1, "PCA", "x", "y"),
			`pipeline0 unknown: PCA["x"] needs 1
stages.txt:1:1: no columnsOfFile line lists the columns for pipeline0
`},
	} {
		g, _ := open(test.text)
		if diff := cmp.Diff(test.want, outline(g)); diff != "" || !Is(test.text) {
			t.Errorf("%s: Is = %v\n%s", name, Is(test.text), diff)
		}
	}
}

func TestAWrittenFileReopens(t *testing.T) {
	g, _ := open(untidy + "columnsOfFile: [y, label]\n--start of pipeline1\nnode1: drop\ninputs for node1:[label]\n" +
		"node2: StringIndexer\ninputs for node2:[y]\noutputs for node2:[label]\n")
	var written strings.Builder
	if err := Write(&written, g); err != nil {
		t.Fatal(err)
	}
	again, problems := open(written.String())
	if diff := cmp.Diff(outline(g), outline(again)); diff != "" || problems != nil || len(again.Sources) != 2 {
		t.Errorf("%s\nproblems: %v\n%s", &written, problems, diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(untidy)
	f.Add("columnsOfFile: [id]\n-- start of Pipeline0 --\nnode1: VectorAssembler\ninputs for node1:[\"id\",\v\u00a0 age]")
	f.Fuzz(func(t *testing.T, text string) {
		g, problems := open(text)
		for _, problem := range problems {
			if problem.At.Line < 1 || problem.At.End > len(text) {
				t.Errorf("a problem lies outside the text: %+v", problem)
			}
		}
		for _, step := range g.Steps {
			for _, read := range step.Reads {
				if read.Literal && text[read.At.Start:read.At.End] != read.Name {
					t.Errorf("%q is not at %+v", read.Name, read.At)
				}
			}
		}
	})
}
