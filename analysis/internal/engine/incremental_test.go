package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// transcript spells all of a graph.
func transcript(g *lineage.Graph) string {
	var text strings.Builder
	for _, source := range g.Sources {
		fmt.Fprintln(&text, *source)
	}
	for _, step := range g.Steps {
		reads, _ := json.Marshal(step.Reads) // It spells out what a read points to.
		fmt.Fprintln(&text, step.ID, step.Kind, step.Role, step.At, step.Params, string(reads), step.Writes, step.Parents, step.Target, step.Status)
		if step.Result != nil {
			fmt.Fprintln(&text, step.Result.Columns(), step.Result.Open())
		}
	}
	for _, p := range g.Pipelines {
		fmt.Fprintln(&text, p.ID, p.Name, p.Kind, p.Job, p.At, p.Needs, p.Status)
		for _, step := range p.Steps {
			fmt.Fprintln(&text, step.ID)
		}
	}
	fmt.Fprintln(&text, g.Edges, g.Findings, g.Assumptions)
	return text.String()
}

// history is a project on disk that is evaluated again after each edit.
type history struct {
	*testing.T
	root    string
	program *Program
	latest  *Evaluation
	edits   int
}

func (h *history) check(err error) {
	if h.Helper(); err != nil {
		h.Fatal(err)
	}
}

func (h *history) save(name, text string) {
	path := filepath.Join(h.root, name)
	h.check(os.WriteFile(path, []byte(text), 0o644))
	h.edits++
	h.check(os.Chtimes(path, time.Time{}, time.Unix(int64(h.edits), 0)))
}

// reload evaluates the project as it is now, and returns its catalog.
func (h *history) reload() *catalog.Catalog {
	set, err := files.List(h.Context(), h.root)
	h.check(err)
	h.program, err = Load(h.Context(), set, Options{Plugins: plugins}, h.program)
	h.check(err)
	sources := catalog.Before(catalog.NewFiles(set, catalog.Memory{}, nil), nil, nil)
	h.latest = h.evaluate(Inputs{Catalog: sources, Earlier: h.latest})
	return sources
}

func (h *history) evaluate(inputs Inputs) *Evaluation {
	evaluation, err := h.program.Evaluate(h.Context(), inputs)
	h.check(err)
	return evaluation
}

// mutated removes, repeats or swaps lines, or alters a name in quotes.
func mutated(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	i, j := random.IntN(len(lines)), random.IntN(len(lines))
	switch random.IntN(4) {
	case 0:
		lines[i] = ""
	case 1:
		lines[i] += lines[j]
	case 2:
		lines[i], lines[j] = lines[j], lines[i]
	default:
		lines[i] = strings.Replace(lines[i], `"`, `"x`, 1)
	}
	return strings.Join(lines, "")
}

func anyChange(random *rand.Rand, g *lineage.Graph) (change catalog.Change) {
	for range min(2, len(g.Sources)) {
		if source := g.Sources[random.IntN(len(g.Sources))]; len(source.Columns) > 0 {
			change.Edits = append(change.Edits, schema.Change{
				Source: source.ID, Column: source.Columns[random.IntN(len(source.Columns))].Name, To: "renamed", NewType: schema.Of(schema.Date),
				Kind: []schema.ChangeKind{schema.Drop, schema.Rename, schema.Retype}[random.IntN(3)],
			})
		}
	}
	return change
}

func TestTakingOverEarlierJobsAltersNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	paths, _ := filepath.Glob("testdata/programs/*.txtar")
	for seed, path := range append(paths, slices.Repeat([]string{"testdata/programs/jobs_together.txtar"}, 10)...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			random, files := rand.New(rand.NewPCG(uint64(seed), 0)), sections(read(t, path))
			delete(files, "pipelines")
			h, names := &history{T: t, root: write(t, files)}, slices.Sorted(maps.Keys(files))
			h.reload()
			for range 10 {
				name := names[random.IntN(len(names))]
				text := mutated(random, files[name])
				if h.save(name, text); random.IntN(4) == 0 {
					text = "deleted"
					h.check(os.Remove(filepath.Join(h.root, name)))
				}
				runtime.GOMAXPROCS(1 + random.IntN(4))
				sources := h.reload()
				change := anyChange(random, h.latest.Graph)
				after := h.evaluate(Inputs{Catalog: sources.After(change), Before: h.latest, Earlier: h.latest})

				fresh := &history{T: t, root: h.root}
				sources = fresh.reload()
				freshAfter := fresh.evaluate(Inputs{Catalog: sources.After(change), Before: fresh.latest})
				if diff := cmp.Diff(transcript(fresh.latest.Graph)+transcript(freshAfter.Graph), transcript(h.latest.Graph)+transcript(after.Graph)); diff != "" {
					t.Fatalf("with %v, and %s as\n%s\n(-fresh +incremental):\n%s", change.Edits, name, text, diff)
				}
				if random.IntN(3) > 0 {
					h.save(name, files[name])
				}
			}
		})
	}
}

func TestOnlyWhatIsAffectedRunsAgain(t *testing.T) {
	files := sections(read(t, "testdata/programs/jobs_together.txtar"))
	h := &history{T: t, root: write(t, files)}
	h.reload()
	sources := h.reload()
	ran := map[string]int{"nothing": h.latest.ran}
	retyped := catalog.Change{Edits: []schema.Change{{Source: "data/orders.csv", Kind: schema.Retype, Column: "id", NewType: schema.Of(schema.Long)}}}
	ran["a column that is not written"] = h.evaluate(Inputs{Catalog: sources.After(retyped), Before: h.latest, Earlier: h.latest}).ran
	for _, name := range []string{"d_open.py", "settings.json", "src/Names.scala"} {
		h.save(name, files[name]+"\n")
		h.reload()
		ran[name] = h.latest.ran
	}
	want := map[string]int{"nothing": 0, "a column that is not written": 1, "d_open.py": 1, "settings.json": 1, "src/Names.scala": 1}
	if diff := cmp.Diff(want, ran); diff != "" {
		t.Errorf("jobs that ran after a change to each (-want +got):\n%s", diff)
	}
}

func TestQueriesInPartsAreOneProject(t *testing.T) {
	files := map[string]string{
		"ddl.sql": "CREATE TABLE t (a INT, b INT); CREATE TABLE u (a INT); CREATE VIEW v AS SELECT b FROM t;",
		"m.sql":   "SELECT b FROM v",
		"job.py":  "spark.table('v').select('b').show()",
	}
	for i := range 40 {
		files[fmt.Sprintf("%c%d.sql", 'k'+i%4, i)] = []string{"SELECT a FROM u", "SELECT b FROM t"}[i%2]
	}
	h := &history{T: t, root: write(t, files)}
	sources := h.reload()
	if parts := h.program.scripts.Parts(); parts < 3 {
		t.Fatalf("there are %d parts", parts)
	}
	dropped := catalog.Change{Edits: []schema.Change{{Source: "t", Kind: schema.Drop, Column: "b"}}}
	after := h.evaluate(Inputs{Catalog: sources.After(dropped), Before: h.latest, Earlier: h.latest}).Graph
	if diff := cmp.Diff(transcript(h.evaluate(Inputs{Catalog: sources.After(dropped), Before: h.latest}).Graph), transcript(after)); diff != "" {
		t.Errorf("(-fresh +incremental):\n%s", diff)
	}
	var scripts []string
	for _, p := range after.Pipelines {
		if readsB := strings.Contains(files[p.At.File], "b"); readsB != (p.Status == lineage.Broken) {
			t.Errorf("%s is %s", p.ID, p.Status)
		}
		if p.Kind != lineage.DataFrame {
			scripts = append(scripts, p.Job)
		}
	}
	if len(scripts) != 42 || !slices.IsSorted(scripts) {
		t.Errorf("the statements are %v", scripts)
	}
}

// Job 4n+1 reads what its neighbour has written, and job 4n+2 what the next will write.
func TestAReaderBesideItsWriterRunsOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const jobs = 96
	files := map[string]string{"d.csv": "a,b\n1,2\n"}
	for i := range jobs {
		code := fmt.Sprintf("spark.read.csv('d.csv', header=True).select('a').write.parquet('out%d')", i)
		if writer, reads := map[int]int{1: i - 1, 2: i + 1}[i%4]; reads {
			code = fmt.Sprintf("spark.read.parquet('out%d').select('b').show()", writer)
		}
		files[fmt.Sprintf("job%02d.py", i)] = code
	}
	root, transcripts := write(t, files), map[string]bool{}
	for cores := 1; cores <= 3; cores++ {
		runtime.GOMAXPROCS(cores)
		h := &history{T: t, root: root}
		h.reload()
		transcripts[transcript(h.latest.Graph)] = true
		broken := slices.DeleteFunc(slices.Clone(h.latest.Graph.Pipelines), func(p *lineage.Pipeline) bool { return p.Status != lineage.Broken })
		if len(broken) != jobs/2 || h.latest.ran != jobs+jobs/4 {
			t.Errorf("on %d cores, %d runs found %d broken pipelines", cores, h.latest.ran, len(broken))
		}
	}
	if len(transcripts) > 1 {
		t.Error("the number of cores alters the graph")
	}
}

func TestModelsThatTellALoaderNothingDoNotRunItAgain(t *testing.T) {
	const head = "import acme\nfrom pyspark.ml import Pipeline, PipelineModel\nfrom pyspark.ml.feature import StringIndexer\ndf = spark.read.csv('d.csv', header=True)\n"
	saver := func(column string) string {
		return head + fmt.Sprintf("Pipeline(stages=[StringIndexer(inputCol=%q, outputCol='i')]).fit(df).save(acme.%s())", column, column)
	}
	files := map[string]string{"d.csv": "a,b\n1,2\n", "a.py": saver("a"), "score.py": head + "PipelineModel.load('model').transform(df).show()"}
	for _, want := range []lineage.Status{lineage.OK, lineage.Unknown} {
		h := &history{T: t, root: write(t, files)}
		h.reload()
		pipelines := h.latest.Graph.Pipelines
		// One model has the loader run twice. With two, there is one more job instead.
		if got := pipelines[len(pipelines)-1].Status; got != want || h.latest.ran != 3 {
			t.Errorf("the loader is %s after %d runs, want %s", got, h.latest.ran, want)
		}
		files["b.py"] = saver("b")
	}
}
