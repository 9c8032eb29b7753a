package sql

import (
	"os"
	"path/filepath"
	"testing"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// definedOnly is a catalog that knows only what the statements define.
type definedOnly struct{ sources []*lineage.Source }

func (*definedOnly) PathID(path string) string                          { return path }
func (*definedOnly) Rename(_, _ string)                                 {}
func (*definedOnly) Alter(Table, func([]schema.Column) []schema.Column) {}

func (*definedOnly) Format(string) string { return "" }

func (*definedOnly) Locate(_, _ string) {}

func (c *definedOnly) Declare(table Table) {
	c.sources = append(c.sources, &lineage.Source{ID: table.Name, Columns: table.Columns})
}

func (c *definedOnly) Read(op *frame.Op, table Table) *frame.Frame {
	source := frame.Source{ID: table.Name + table.Path, Columns: table.Columns, Open: len(table.Columns) == 0}
	if table.Written != nil {
		source.Columns, source.Open = table.Written.Schema(), table.Written.Open()
	}
	return op.Read(source)
}

func evaluate(project *Project, changes ...schema.Change) *lineage.Graph {
	rec, catalog := frame.NewRecorder(frame.Defaults(4)), &definedOnly{}
	var pipelines []*lineage.Pipeline
	for part := range project.Parts() {
		pipelines = append(pipelines, project.Evaluate(part, rec, catalog, changes)...)
	}
	SortPipelines(pipelines)
	g := &lineage.Graph{Sources: catalog.sources, Steps: rec.Steps(), Pipelines: pipelines, Findings: rec.Findings()}
	lineage.Link(g)
	return g
}

const shared = "../../../../shared"

// sharedFiles reads test data that is kept outside the repository.
func sharedFiles(t testing.TB, patterns ...string) []Text {
	t.Helper()
	var texts []Text
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(shared, pattern))
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts = append(texts, FileText(filepath.Base(path), string(content)))
		}
	}
	if len(texts) == 0 {
		t.Skipf("%s is not there", filepath.Join(shared, patterns[0]))
	}
	return texts
}

func projectOf(files map[string]string) *Project {
	var texts []Text
	for name, text := range files {
		texts = append(texts, FileText(name, text))
	}
	return Parse(texts)
}
