package engine

import (
	"os"
	"path/filepath"
	"testing"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lib"
	"faultline/analysis/lineage"
)

// write puts files into a new folder.
func write(t testing.TB, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func load(t testing.TB, root string) (*Program, *catalog.Catalog) {
	t.Helper()
	set, err := files.List(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	program, err := Load(t.Context(), set, Options{Plugins: plugins}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return program, catalog.Before(catalog.NewFiles(set, catalog.Memory{}, nil), nil, nil)
}

// evaluate runs a project against its own data files.
func evaluate(t testing.TB, files map[string]string, inputs Inputs) *lineage.Graph {
	t.Helper()
	var program *Program
	program, inputs.Catalog = load(t, write(t, files))
	evaluation, err := program.Evaluate(t.Context(), inputs)
	if err != nil {
		t.Fatal(err)
	}
	return evaluation.Graph
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var plugins = Plugins{Libraries: lib.Libraries, Formats: lib.Formats}
