package sample

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEverySampleIsDescribedAndHasAChange(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	all := All()
	if all[0].Name != First {
		t.Errorf("%s comes first", all[0].Name)
	}
	for _, sample := range all {
		folder, err := Unpack(sample.Name)
		if err != nil {
			t.Fatal(err)
		}
		if sample.Title == "" || sample.Summary == "" || len(Incoming(folder)) == 0 {
			t.Errorf("%+v comes with %v", sample, Incoming(folder))
		}
	}
}

func TestUnpackLeavesAnEarlierCopyAlone(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	first, _ := Unpack(First)
	readme := filepath.Join(first, "README.md")
	if err := os.WriteFile(readme, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Unpack(First); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(readme); string(text) != "mine" {
		t.Errorf("the edit became %q", text)
	}
}

func TestUnknownSampleListsTheOthers(t *testing.T) {
	if _, err := Unpack("nope"); err == nil || !strings.Contains(err.Error(), First) {
		t.Errorf("got %v", err)
	}
}
