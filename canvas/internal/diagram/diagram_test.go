package diagram

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/canvas/internal/fixture"
)

func titles(d *Diagram, form Form) string {
	var list []string
	for _, node := range d.Nodes {
		if node.Form == form {
			list = append(list, node.Title)
		}
	}
	return strings.Join(list, ", ")
}

func rows(card *Node) string {
	var list []string
	for _, row := range card.Rows {
		list = append(list, row.Name+"="+row.Note)
	}
	return strings.Join(list, " ")
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestFilters(t *testing.T) {
	for want, options := range map[string]Options{
		"scaleFeatures, growTree": {AffectedOnly: true},
		"classify":                {Only: Ref{Kind: Pipeline, ID: "classify"}},
		"classifyText":            {Only: Ref{Kind: Step, ID: "classifyText.2"}},
		"classify, classifyText":  {Only: Ref{Kind: Source, ID: fixture.ThesisData, Column: "label"}},
		"":                        {AffectedOnly: true, Only: Ref{Kind: Pipeline, ID: "classify"}},
	} {
		expect(t, fmt.Sprintf("%+v", options), titles(New(fixture.Thesis(true), options, nil), Lane), want)
	}
}

func TestACardKeepsLostColumnsInTheirPlaces(t *testing.T) {
	p := fixture.New("p")
	data := p.Source("d.csv", "a", "b", "c", "d", "e:string", "f")
	p.Rename(data, "d", "")
	p.Rename(data, "b", "bee")
	p.Pipeline("job", "p", data).Step("Stage", "a,b,never", "")
	result := p.Result()
	result.Changes = append(result.Changes,
		schema.Change{Source: "d.csv", Kind: schema.Retype, Column: "e", OldType: schema.Of(schema.Int), NewType: schema.Of(schema.String)})
	card := New(result, Options{}, nil).Home(Ref{Kind: Source, ID: "d.csv"})
	expect(t, "rows", rows(card), "a=double b=renamed bee=double c=double d=dropped e=int → string f=double never=missing")
	expect(t, "b and d are missed", []bool{card.Rows[1].Missed, card.Rows[4].Missed}, []bool{true, false})
}

func TestUnusedColumnsOfAWideSourceFold(t *testing.T) {
	orders, hidden := Ref{Kind: Source, ID: "raw/orders.csv"}, Ref{Kind: Source, ID: "raw/orders.csv", Column: "sensor_020"}
	d := New(fixture.Shop(), Options{}, nil)
	expect(t, "footer", d.Home(orders).Footer, "21 unused columns")
	expect(t, "what hides one", d.Hiding(hidden), []Ref{orders})
	expect(t, "rows when opened", len(New(fixture.Shop(), Options{}, map[Ref]bool{orders: true}).Home(orders).Rows), 35)
}

func TestPlainStepsOfALongPipelineFoldButNotOneWithAFinding(t *testing.T) {
	boxes := func(options Options) (list []string) {
		for _, box := range New(fixture.Shop(), options, nil).Home(Ref{Kind: Pipeline, ID: "tidy"}).Children {
			list = append(list, box.Title)
		}
		return list
	}
	expect(t, "folded", boxes(Options{}), []string{"13 steps", "drop", "VectorAssembler", "write"})
	expect(t, "unfolded", len(boxes(Options{Unfolded: true})), 16)
}

func TestSharedStepsAreDrawnOnceAndNotBlamed(t *testing.T) {
	p := fixture.New("p")
	first := p.Pipeline("job", "first", p.Source("d.csv", "a")).Step("cache", "", "").Step("Scaler", "a", "b")
	first.Fork("second").Step("Tree", "b,gone", "")
	first.Step("Forest", "b", "")
	d := New(p.Result(), Options{}, nil)
	expect(t, "lanes", titles(d, Lane), "Shared by 2 pipelines, first, second")
	shared := d.Home(Ref{Kind: Step, ID: "first.2"}).Lane
	expect(t, "shared steps drawn", len(shared.Children), 1)
	expect(t, "their colour", shared.Status, lineage.OK)
}

func TestABlindSpotGivesItsReasonAndLine(t *testing.T) {
	box := New(fixture.Shop(), Options{}, nil).Home(Ref{Kind: Step, ID: "report.1"})
	expect(t, "blind", box.Blind, true)
	expect(t, "details", strings.Join(box.Details, " "), "the function passed to mapPartitions cannot be followed line 60")
}

func TestALargeProjectStartsAsAnOverview(t *testing.T) {
	result, job := fixture.Wide(300, 900), Ref{Kind: Job, ID: "job00.py"}
	d := New(result, Options{}, nil)
	expect(t, "detail", d.Detail, Overview)
	expect(t, "nodes", len(d.Nodes), 61)
	expect(t, "the first job", d.Home(job).Details, []string{"1 of 5 pipelines broken"})
	expect(t, "what hides a step", d.Hiding(Ref{Kind: Step, ID: "p000.1"}), []Ref{job, {Kind: Pipeline, ID: "p000"}})
	expect(t, "opened", titles(New(result, Options{}, map[Ref]bool{job: true}), Lane), "p000, p001, p002, p003, p004")
	expect(t, "modules", len(New(result, Options{Detail: Modules}, nil).Nodes), 301)
}

func TestALabelNamesMissingColumnsFirstWhenItCannotNameAll(t *testing.T) {
	link := &Link{}
	for _, name := range strings.Fields("a b c d e") {
		link.Columns = append(link.Columns, Column{Hop: lineage.Hop{From: lineage.Port{Column: name}}, Missing: name == "e"})
	}
	var got []string
	for _, line := range link.Label(3) {
		got = append(got, line.Text)
	}
	expect(t, "label", got, []string{"e", "a", "+3 more"})
}

func TestATraceCrossesFromJobToJob(t *testing.T) {
	d := New(fixture.Shop(), Options{}, nil)
	lit := func(from Ref, step string) bool { return d.Trace(from).Nodes[d.Home(Ref{Kind: Step, ID: step})] }
	sensor := Ref{Kind: Source, ID: "raw/orders.csv", Column: "sensor_003"}
	expect(t, "downstream, to the model", lit(sensor, "forest.3"), true)
	expect(t, "downstream, to a step beside the path", lit(sensor, "tidy.1"), false)
	expect(t, "upstream, to the assembler", lit(Ref{Kind: Step, ID: "forest.3"}, "tidy.15"), true)
	expect(t, "round a cycle", lit(Ref{Kind: Source, ID: "warehouse.counts", Column: "n"}, "count.2"), true)
}

func TestSearchPutsExactNamesFirst(t *testing.T) {
	result := fixture.Thesis(true)
	expect(t, "label", Search(result, " LABEL ")[0], Ref{Kind: Source, ID: fixture.ThesisData, Column: "label"})
	expect(t, "a stage", Search(result, "minmax"), []Ref{{Kind: Step, ID: "scaleFeatures.2"}})
	expect(t, "a lost column", Search(result, "labelDesicion"),
		[]Ref{{Kind: Source, ID: fixture.ThesisData, Column: "labelDesicion"}, {Kind: Step, ID: "growTree.1"}})
	expect(t, "a file", len(Search(result, "Pipelines.java")), 5)
	expect(t, "nothing", len(Search(result, " ")), 0)
}

// checked analyses a project of one file.
func checked(t *testing.T, name, code string) *Diagram {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(code), 0o644); err != nil {
		t.Fatal(err)
	}
	project, err := analysis.Open(t.Context(), folder, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := project.Check(t.Context(), analysis.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return New(result, Options{}, nil)
}

func TestALabelTellsAValueFromAFilterAJoinAndAGrouping(t *testing.T) {
	d := checked(t, "q.sql", `CREATE TABLE a (id INT, city STRING, age INT, pay INT); CREATE TABLE b (key INT);
		SELECT sum(pay) FROM a JOIN b ON id = key WHERE age > 1 GROUP BY city;`)
	uses := map[string]string{}
	for _, link := range d.Links {
		for _, line := range link.Label(9) {
			uses[line.Text] = line.Uses
		}
	}
	expect(t, "uses", uses, map[string]string{"id": "join", "key": "join", "age": "filter", "city": "group", "pay": ""})
}

func TestAColumnIsFollowedThroughAWriteThatDoesNotNameIt(t *testing.T) {
	d := checked(t, "job.py", `from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
raw = spark.read.schema("a int, b int").csv("in/day.csv")
raw.withColumn("twice", raw.a * 2).write.parquet("out/day.csv")
spark.read.parquet("out/day.csv").filter("twice > 1").show()
`)
	expect(t, "cards", titles(d, Card), "in/day.csv, out/day.csv")
	lit := func(source, column string) (kinds []string) {
		trace := d.Trace(Ref{Kind: Source, ID: source, Column: column})
		for _, step := range d.Result.Graph.Steps {
			if node := d.Home(stepRef(step)); trace.Nodes[node] && node.Ref.ID == step.ID && node.Form == Box {
				kinds = append(kinds, step.Kind)
			}
		}
		return kinds
	}
	expect(t, "down from a", lit("in/day.csv", "a"), []string{"withColumn", "write", "filter"})
	expect(t, "down from b", lit("in/day.csv", "b"), []string{"write"})
	expect(t, "up from twice", lit("out/day.csv", "twice"), []string{"withColumn", "write", "filter"})
}

func TestAClosedJobDoesNotLoopThroughWhatItStages(t *testing.T) {
	p := fixture.New("p")
	raw, staged := p.Source("raw.csv", "a"), p.Source("staged", "a")
	p.Pipeline("job", "stage", raw).Write("a", staged.ID)
	p.Pipeline("job", "load", staged).Step("Stage", "a", "")
	links := func(detail Detail) (list []string) {
		for _, link := range New(p.Result(), Options{Detail: detail}, nil).Links {
			list = append(list, link.From.Title+">"+link.To.Title)
		}
		slices.Sort(list)
		return list
	}
	expect(t, "overview", links(Overview), []string{"job>staged", "raw.csv>job"})
	expect(t, "modules", links(Modules), []string{"raw.csv>stage", "stage>staged", "staged>load"})
}

func TestARenameOfWhatHasNoInkShows(t *testing.T) {
	p := fixture.New("p")
	data := p.Source("d.csv", "a ")
	p.Rename(data, "a ", "a\u200b")
	d := New(p.Result(), Options{}, nil)
	expect(t, "rows", rows(d.Nodes[0]), `"a "=renamed "a\u200b"=double`)
	expect(t, "difference", d.Differences()[0].Text, `d.csv: "a " renamed to "a\u200b"`)
}

func TestAChangeToAWholeSourceMakesNoRow(t *testing.T) {
	for _, change := range []schema.Change{{Kind: schema.Drop}, {Kind: schema.Rename, To: "b"}} {
		p := fixture.New("p")
		change.Source = p.Source("orders", "a", "b").ID
		result := p.Result()
		result.Changes = []schema.Change{change}
		card := New(result, Options{}, nil).Nodes[0]
		expect(t, "rows", card.Rows, []Row{{Column: "a", Name: "a", Note: "double"}, {Column: "b", Name: "b", Note: "double"}})
		expect(t, "details", card.Details, []string{map[schema.ChangeKind]string{schema.Drop: "csv · dropped", schema.Rename: "csv · renamed to b"}[change.Kind]})
	}
}
