package impact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

const file = "f.csv"

// columnList is a closed list of columns.
type columnList []lineage.Column

func (f columnList) Columns() []lineage.Column { return f }
func (f columnList) Open() bool                { return false }

// column makes a column of the file from "name" or "name:type".
func column(spec string) lineage.Column {
	name, kind, _ := strings.Cut(spec, ":")
	port := lineage.Port{Node: file, Column: name}
	return lineage.Column{Name: name, Type: schema.Of(schema.Kind(kind)), From: port, Origins: []lineage.Port{port}}
}

// reads makes one read for each word. A word that starts with ! is missing.
func reads(use lineage.Use, specs string) (all []lineage.Read) {
	for spec := range strings.FieldsSeq(specs) {
		c := column(strings.TrimPrefix(spec, "!"))
		read := lineage.Read{Name: c.Name, Type: c.Type, From: c.From, Origins: c.Origins, Use: use}
		if spec[0] == '!' {
			read = lineage.Read{Name: c.Name, Use: use, Missing: true}
		}
		all = append(all, read)
	}
	return all
}

func stage(kind, features string) *lineage.Step {
	operation := map[string]lineage.Operation{"RFormula": lineage.OpFormula}[kind]
	return &lineage.Step{Kind: kind, Op: operation, Stage: true, Reads: reads(lineage.UseFeature, features), Writes: []lineage.Write{{Name: "features"}}}
}

func output(kind, specs string) *lineage.Step {
	var result columnList
	for spec := range strings.FieldsSeq(specs) {
		result = append(result, column(spec))
	}
	return &lineage.Step{Kind: kind, Role: lineage.Output, Result: result}
}

func escape(specs string) *lineage.Step {
	step := output("toPandas", specs)
	step.Role = lineage.Escape
	return step
}

func except(specs string) *lineage.Step {
	step := output("except", specs)
	step.Op = lineage.OpCompareRows
	step.Role = lineage.Transform
	return step
}

func drop(spec string) *lineage.Step {
	step := &lineage.Step{Kind: "drop", Reads: reads(lineage.UseValue, spec)}
	step.Reads[0].Optional = true
	return step
}

// declared binds the fields a (unused) and b to the file's columns by position.
func declared(specs string) *lineage.Step {
	step := &lineage.Step{Kind: "csv", Role: lineage.Input, Positional: true,
		Writes: []lineage.Write{{Name: "a"}, {Name: "b", Type: schema.Of(schema.Int), Used: true}}}
	for i, spec := range strings.Fields(specs) {
		if i < len(step.Writes) {
			step.Writes[i].From, step.Writes[i].Origins = column(spec).Origins, column(spec).Origins
		}
	}
	return step
}

func compute(spec string, result schema.Kind) *lineage.Step {
	from := column(spec).Origins
	return &lineage.Step{Kind: "withColumn", Reads: reads(lineage.UseValue, spec),
		Writes: []lineage.Write{{Name: "y", Type: schema.Of(result), From: from, Origins: from, Used: true}}}
}

// chain links steps into one pipeline. A nil step is code that is not reached.
func chain(steps ...*lineage.Step) *lineage.Graph {
	g := &lineage.Graph{Sources: []*lineage.Source{{ID: file}}}
	parent := file
	for i, step := range steps {
		if step == nil {
			continue
		}
		step.ID, step.Parents, step.At = fmt.Sprint("s", i), []string{parent}, span.Span{File: "job.py", Line: i + 1}
		parent, g.Steps = step.ID, append(g.Steps, step)
		for _, read := range step.Reads {
			if read.Missing && !read.Optional {
				g.Findings = append(g.Findings, lineage.Finding{Rule: rule.MissingColumn, Status: lineage.Broken, Step: step.ID, Column: read.Name, Message: "missing"})
			}
		}
	}
	g.Pipelines = []*lineage.Pipeline{{ID: "p", Steps: g.Steps}}
	lineage.Link(g)
	return g
}

func change(kind schema.ChangeKind, name, to string) schema.Change {
	c := schema.Change{Source: file, Kind: kind, Column: name}
	if kind == schema.Retype {
		c.OldType, c.NewType = schema.Of(schema.Int), schema.Of(schema.Kind(to))
	} else {
		c.To = to
	}
	return c
}

func TestCompare(t *testing.T) {
	const va = "VectorAssembler"
	add, gone, moved := change(schema.Add, "n", ""), change(schema.Drop, "x", ""), change(schema.Reorder, "x", "")
	renamed, text := change(schema.Rename, "x", "n"), change(schema.Retype, "x", "string")
	filter := func() *lineage.Step { return &lineage.Step{Kind: "filter", Reads: reads(lineage.UseFilter, "x")} }
	alias := stage(va, "n")
	alias.Reads[0].From.Node = "s0"
	for name, test := range map[string]struct {
		before, after *lineage.Graph
		change        schema.Change
		want          string
	}{
		"a renamed feature breaks, and the output after it is not reported": {
			chain(stage(va, "x"), output("csv", "x")), chain(stage(va, "!x"), output("csv", "n")), renamed,
			`new broken missing-column: VectorAssembler reads "x", which f.csv no longer has (renamed to "n")`},
		"an old fault stays":  {chain(stage(va, "!z")), chain(stage(va, "!z")), add, "existing broken missing-column: missing"},
		"an old fault is met": {chain(stage(va, "!n")), chain(stage(va, "n")), add, "resolved broken missing-column: missing"},
		"a feature is swept in, once": {
			chain(stage(va, "x"), output("csv", "x")), chain(stage(va, "x n"), output("csv", "x n")), add,
			`new changed features-changed: VectorAssembler gains the feature "n"`},
		"features move": {chain(stage(va, "x z")), chain(stage(va, "z x")), moved,
			`new changed features-changed: VectorAssembler has its features in another order: "z" stands where "x" stood`},
		"a feature is re-cased": {chain(stage(va, "x")), chain(stage(va, "X")), change(schema.Rename, "x", "X"), ""},
		"a number becomes a category": {chain(stage("RFormula", "x:int")), chain(stage("RFormula", "x:string")), text,
			`new changed features-changed: RFormula now takes "x" as a category instead of a number, because it went from int to string`},
		"an indexer takes either": {chain(stage("StringIndexer", "x:int")), chain(stage("StringIndexer", "x:string")), text, ""},
		"a field shifts": {chain(declared("w x")), chain(declared("w n x")), add,
			`new changed rebound: csv now fills "b" from "n" instead of "x"`},
		"a field runs dry":          {chain(declared("w x")), chain(declared("w")), gone, `new changed null-values: csv now fills "b" with nulls`},
		"a field is renamed":        {chain(declared("w x")), chain(declared("w n")), renamed, ""},
		"only an unused field goes": {chain(declared("w x")), chain(declared("n x")), add, ""},
		"a field no longer parses": {chain(declared("w x")), chain(declared("w x")), change(schema.Retype, "x", "double"),
			`new changed null-values: csv now gets double values for "b", which is declared int, and reads them as null`},
		"a written type changes": {chain(output("parquet", "x:int")), chain(output("parquet", "x:string")), text,
			`new changed output-changed: the output of parquet has "x" as string instead of int`},
		"a printed column is retyped": {chain(output("show", "x:int")), chain(output("show", "x:string")), text,
			`new changed output-changed: the output of show has "x" as string instead of int`},
		"a drop lapses": {chain(drop("x"), output("csv", "z")), chain(drop("!x"), output("csv", "z n")), renamed,
			`new changed action-changed: drop no longer acts on "x", so the output of csv gains the column "n"`},
		"a drop has nothing to do": {chain(drop("x"), output("csv", "z")), chain(drop("!x"), output("csv", "z")), gone, ""},
		"a column shadows an alias": {chain(compute("z", schema.Int), alias), chain(compute("z", schema.Int), stage(va, "n")), add,
			`new changed rebound: VectorAssembler now gets "n" from f.csv instead of withColumn on line 1`},
		"text is cast": {chain(compute("x:int", schema.Double)), chain(compute("x:string", schema.Double)), text,
			`new changed text-values: withColumn reads "x", which went from int to string: its values may now fail to convert, give null, or compare as text`},
		"text is passed on": {chain(compute("x:int", schema.Int)), chain(compute("x:string", schema.String)), text, ""},
		"rows are told apart by more": {chain(except("x")), chain(except("x n")), add,
			`new changed key-changed: what except judges rows by gains the column "n"`},
		"rows are told apart as before": {chain(except("x")), chain(except("n")), renamed, ""},
		"a frame escapes": {chain(escape("z x")), chain(escape("z")), gone,
			`new unknown escaped: the frame that goes into toPandas loses the column "x"`},
		"a filter is skipped": {chain(filter(), output("show", "z")), chain(nil, output("show", "z")), gone,
			"new changed path-changed: filter no longer runs, because the code's path depends on the columns"},
	} {
		t.Run(name, func(t *testing.T) {
			untouched := fmt.Sprint(test.after.Findings, test.after.Steps[0], test.after.Pipelines[0].Status)
			g := Compare(test.before, test.after, []schema.Change{test.change}, Context{})
			var got []string
			status := lineage.OK
			for _, f := range g.Findings {
				got = append(got, fmt.Sprintf("%s %s %s: %s", f.State, f.Status, f.Rule, f.Message))
				if f.State == lineage.New && (f.Cause == "" || f.Source != file) {
					t.Errorf("cause %q in source %q", f.Cause, f.Source)
				}
				if f.Open() {
					status = lineage.Worst(status, f.Status)
				}
			}
			if diff := cmp.Diff(test.want, strings.Join(got, "\n")); diff != "" {
				t.Error(diff)
			}
			if g.Pipelines[0].Status != status {
				t.Errorf("the pipeline is %s, want %s", g.Pipelines[0].Status, status)
			}
			if untouched != fmt.Sprint(test.after.Findings, test.after.Steps[0], test.after.Pipelines[0].Status) {
				t.Error("Compare changed its argument")
			}
		})
	}
}

func TestAMissingColumnKeepsItsEdge(t *testing.T) {
	g := Compare(chain(stage("PCA", "x")), chain(stage("PCA", "!x")), []schema.Change{change(schema.Drop, "x", "")}, Context{})
	want := []lineage.Edge{{From: file, To: "s0", Columns: []lineage.EdgeColumn{{Name: "x", Uses: []lineage.Use{lineage.UseFeature}, Missing: true}}}}
	if diff := cmp.Diff(want, g.Edges); diff != "" {
		t.Error(diff)
	}
}

// relay adds jobs that each read what the last wrote, and one that reads the file.
func relay(g *lineage.Graph) *lineage.Graph {
	writer := g.Steps[len(g.Steps)-1]
	for _, id := range []string{"second", "third", "apart"} {
		source := file
		if id != "apart" {
			source, writer.Target = "for "+id, "for "+id
			g.Sources = append(g.Sources, &lineage.Source{ID: source, Writers: []string{writer.ID}})
		}
		from := lineage.Port{Node: source, Column: "b"}
		writer = &lineage.Step{ID: id, Role: lineage.Output, Parents: []string{source}, Result: columnList{{Name: "b", From: from}}}
		g.Steps = append(g.Steps[:len(g.Steps):len(g.Steps)], writer)
		g.Pipelines = append(g.Pipelines, &lineage.Pipeline{ID: id, Steps: []*lineage.Step{writer}})
	}
	lineage.Link(g)
	return g
}

func statuses(g *lineage.Graph) (text string) {
	for _, pipeline := range g.Pipelines {
		text += string(pipeline.Status) + " "
	}
	return text
}

func TestImpactCrossesJobs(t *testing.T) {
	broken := relay(chain(stage("PCA", "!x"), output("csv", "z")))
	if got := statuses(Compare(broken, broken, nil, Context{})); got != "broken changed changed ok " {
		t.Errorf("after a broken job: %s", got)
	}
	writeB := func() *lineage.Step {
		return &lineage.Step{Role: lineage.Output, Result: columnList{{Name: "b", From: lineage.Port{Node: "s0", Column: "b"}}}}
	}
	g := Compare(relay(chain(declared("w x"), writeB())), relay(chain(declared("w n x"), writeB())), []schema.Change{change(schema.Add, "n", "")}, Context{})
	if got := statuses(g); got != "changed changed changed ok " || len(g.Findings) != 1 {
		t.Errorf("after shifted values: %s, with %d findings", got, len(g.Findings))
	}
}
