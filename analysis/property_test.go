package analysis

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"faultline/analysis/lineage"
)

// generated is a random project: some CSV files, and jobs that read, derive,
// join, fit and write.
type generated struct {
	files   folder
	headers map[string][]string
}

func generate(random *rand.Rand, sources, jobs int) generated {
	g := generated{folder{}, map[string][]string{}}
	for s := range sources {
		header := []string{"id"}
		for c := range 3 + random.IntN(6) {
			header = append(header, fmt.Sprintf("s%d_c%d", s, c))
		}
		name := fmt.Sprintf("data/source%d.csv", s)
		g.headers[name], g.files[name] = header, strings.Join(header, ",")+"\n1"+strings.Repeat(",2.5", len(header)-1)+"\n"
	}
	for j := range jobs {
		name := fmt.Sprintf("data/source%d.csv", j%sources)
		column := func() string { return g.headers[name][1+random.IntN(len(g.headers[name])-1)] }
		lines := []string{
			"from pyspark.ml.feature import VectorAssembler",
			fmt.Sprintf(`df = spark.read.csv(%q, header=True, inferSchema=True)`, name),
		}
		for step := range random.IntN(5) {
			lines = append(lines, []string{
				fmt.Sprintf(`df = df.filter("%s > 1")`, column()),
				fmt.Sprintf(`df = df.withColumn("made%d", df[%q] * 2)`, step, column()),
				fmt.Sprintf(`df = VectorAssembler(inputCols=[%q], outputCol="v%d").transform(df)`, column(), step),
				fmt.Sprintf(`df = df.join(spark.read.parquet("out/%d").select("id"), "id")`, max(0, j-1)),
			}[random.IntN(min(4, 3+j))])
		}
		lines = append(lines, fmt.Sprintf(`df.select("id", %q).write.parquet("out/%d")`, column(), j))
		// The order of the names is not that of the jobs.
		g.files[fmt.Sprintf("jobs/%03d_%d.py", random.IntN(1000), j)] = job(lines...)
	}
	return g
}

func forSeeds(t *testing.T, test func(*testing.T, *rand.Rand, generated)) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			test(t, random, generate(random, 1+random.IntN(3), 3+random.IntN(5)))
		})
	}
}

func TestASchemaAgainstItselfChangesNothing(t *testing.T) {
	forSeeds(t, func(t *testing.T, _ *rand.Rand, g generated) {
		project := g.files.open(t)
		for name, header := range g.headers {
			for _, text := range []string{g.files[name], strings.Join(header, "; ")} {
				expect(t, project, Request{Schemas: []Input{{Source: name, Data: []byte(text)}}}, "ok")
			}
		}
		snapshot(t, project, Request{})
		expect(t, openPath(t, project.Root()), Request{}, "ok")
	})
}

func TestExactlyTheNeededColumnsCannotBeDropped(t *testing.T) {
	forSeeds(t, func(t *testing.T, _ *rand.Rand, g generated) {
		project := g.files.open(t)
		var needs []lineage.Port
		for _, pipeline := range checked(t, project, Request{}).Graph.Pipelines {
			needs = append(needs, pipeline.Needs...)
		}
		for name, header := range g.headers {
			for i, column := range header {
				want := lineage.OK
				if slices.Contains(needs, lineage.Port{Node: name, Column: column}) {
					want = lineage.Broken
				}
				without := Input{Source: name, Data: []byte(strings.Join(slices.Delete(slices.Clone(header), i, i+1), ","))}
				byChange, byFile := checked(t, project, whatIf("drop "+name+":"+column)), checked(t, project, Request{Schemas: []Input{without}})
				if byChange.Status != want || verdict(byChange) != verdict(byFile) {
					t.Errorf("without %s: want %s, got %q by a change and %q by a file", column, want, verdict(byChange), verdict(byFile))
				}
			}
		}
	})
}

// transcript spells all of a result that a report could show.
func transcript(r *Result) string {
	var text strings.Builder
	fmt.Fprintln(&text, r.Status, r.Bindings, r.Changes, r.Problems, r.Notes, r.Graph.Edges, r.Graph.Assumptions)
	for _, finding := range r.Graph.Findings {
		finding.Change = nil // Cause spells it.
		fmt.Fprintln(&text, finding)
	}
	for _, source := range r.Graph.Sources {
		fmt.Fprintln(&text, *source)
	}
	for _, step := range r.Graph.Steps {
		fmt.Fprintln(&text, step.ID, step.Kind, step.At, step.Status, step.Parents, step.Reads, step.Writes)
	}
	for _, pipeline := range r.Graph.Pipelines {
		fmt.Fprintln(&text, pipeline.ID, pipeline.Name, pipeline.Status, pipeline.Needs, len(pipeline.Steps))
	}
	return text.String()
}

func TestTheOrderOfFilesAndThreadsAltersNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	forSeeds(t, func(t *testing.T, random *rand.Rand, g generated) {
		request := whatIf("drop source0.csv:s0_c1", "rename source0.csv:id to key")
		runtime.GOMAXPROCS(1)
		want := transcript(checked(t, g.files.open(t), request))

		// The same files, written in another order, and one of them only after opening.
		runtime.GOMAXPROCS(2 + random.IntN(7))
		root := g.files.writeTo(t, t.TempDir())
		late, _ := os.ReadDir(root + "/jobs")
		name := "jobs/" + late[random.IntN(len(late))].Name()
		must(t, os.Remove(root+"/"+name))
		project := openPath(t, root)
		folder{name: g.files[name]}.writeTo(t, root)
		project = reloaded(t, project)
		var checks sync.WaitGroup
		for range 4 {
			checks.Go(func() {
				result, err := project.Check(t.Context(), request)
				if err != nil {
					t.Error(err)
				} else if got := strings.ReplaceAll(transcript(result), " when it was opened", ""); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
		checks.Wait()
	})
}

func BenchmarkThousandJobs(b *testing.B) {
	root := generate(rand.New(rand.NewPCG(1, 0)), 100, 1000).files.writeTo(b, b.TempDir())
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			checked(b, openPath(b, root), Request{})
		}
	})
	b.Run("recheck", func(b *testing.B) {
		project := openPath(b, root)
		for b.Loop() {
			checked(b, project, whatIf("drop s7_c1"))
		}
	})
	b.Run("reload", func(b *testing.B) {
		project := openPath(b, root)
		for b.Loop() {
			folder{"jobs/edited.py": job(`spark.read.parquet("out/7").select("id").show()`)}.writeTo(b, root)
			project = reloaded(b, project)
			checked(b, project, Request{})
		}
	})
}
