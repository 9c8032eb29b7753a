package analysis_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// withSchemas lists the project's fixtures that hold their data or their tables' definitions.
func withSchemas(t *testing.T) map[string][]txtar.File {
	all := map[string][]txtar.File{}
	for _, folder := range slices.Concat(glob(t, "../assets/samples/*"), glob(t, "internal/engine/testdata/cases/*")) {
		must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(name, "variants/") || strings.HasPrefix(name, "incoming/") {
				return err
			}
			data, err := os.ReadFile(path.Join(folder, name))
			all[stem(folder)] = append(all[stem(folder)], txtar.File{Name: name, Data: data})
			return err
		}))
	}
	for _, file := range glob(t, "internal/engine/testdata/programs/*.txtar") {
		all["programs/"+stem(file)] = readFixture(t, file).files
	}
	return all
}

func givesASchema(file txtar.File) bool {
	return slices.Contains([]string{".csv", ".tsv", ".jsonl"}, path.Ext(file.Name)) || path.Base(file.Name) == "schema.sql"
}

// With no schema the impact of a drop is the same as with one, or unknown. So it is never none for a break.
func TestHidingTheSchemasLeavesTheImpactOrADoubt(t *testing.T) {
	const dropsPerProject = 8
	answers := map[lineage.Impact]int{}
	for name, files := range withSchemas(t) {
		t.Run(name, func(t *testing.T) {
			known := open(t, unpack(t, files))
			hidden := open(t, unpack(t, slices.DeleteFunc(slices.Clone(files), givesASchema)))
			today, blind := check(t, known, analysis.Request{}), check(t, hidden, analysis.Request{})
			var drops []string
			for _, source := range today.Graph.Sources {
				// A schema that the code declares is not hidden, but differs from the file's.
				if twin := blind.Graph.Source(source.ID); source.Open || len(source.Writers) > 0 || twin == nil || !twin.Open {
					continue
				}
				for _, column := range source.Columns {
					drops = append(drops, analysis.ChangeText(schema.Change{Kind: schema.Drop, Source: source.ID, Column: column.Name}))
				}
			}
			rand.New(rand.NewPCG(14, uint64(len(name)))).Shuffle(len(drops), func(i, j int) { drops[i], drops[j] = drops[j], drops[i] })
			for _, drop := range drops[:min(len(drops), dropsPerProject)] {
				request := analysis.Request{Changes: []string{drop}}
				want, got := impactsByFile(check(t, known, request)), impactsByFile(check(t, hidden, request))
				for _, file := range files {
					// Hiding a schema also hides the faults that are there today, and the code that they keep from running.
					if failsToday(today, file.Name) {
						continue
					}
					if answers[got[file.Name]]++; got[file.Name] != want[file.Name] && got[file.Name] != lineage.ImpactUnknown {
						t.Errorf("%s in %s: %q with the schema, and %q without", drop, file.Name, want[file.Name], got[file.Name])
					}
				}
			}
		})
	}
	if certain := answers[lineage.ImpactBreaks] + answers[lineage.ImpactChanges]; certain < 4*answers[lineage.ImpactUnknown] || certain < 100 {
		t.Errorf("too few answers are certain: %s", fmt.Sprint(answers))
	}
}

func failsToday(result *analysis.Result, file string) bool {
	return slices.ContainsFunc(result.Graph.Pipelines, func(p *lineage.Pipeline) bool {
		return p.At.File == file && lineage.Worst(p.Status, lineage.Unknown) != lineage.Unknown
	})
}
