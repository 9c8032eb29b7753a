package session

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCodeIsToldFromData(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"job/src/Job.java", "job/data.csv", "events/day=1/part-0.parquet", "schema.ddl", "stages.txt", "new.txt"} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]struct{ alone, besideProject bool }{
		"job": {true, true}, "job/src/Job.java": {true, true}, "stages.txt": {true, true},
		"events": {true, false}, "schema.ddl": {true, false}, "new.txt": {false, false},
	} {
		if path := filepath.Join(root, name); isProject(path, false) != want.alone || isProject(path, true) != want.besideProject {
			t.Errorf("%s should be a project as in %+v", name, want)
		}
	}

	partition := filepath.Join(root, "events", "day=1")
	inputs := ParseSchemas([]string{partition, "events=" + partition})
	if inputs[0].Source != "" || inputs[0].Path != partition || inputs[1].Source != "events" || inputs[1].Path != partition {
		t.Errorf("got %+v", inputs)
	}
	if got := ParseSchemas([]string{"s3://lake/day=1=" + partition})[0]; got.Source != "s3://lake/day=1" || got.Path != partition {
		t.Errorf("got %+v", got)
	}
}
