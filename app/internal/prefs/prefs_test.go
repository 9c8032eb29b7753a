package prefs

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSaveAndLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "window.json")
	want := Default().Opened("/a").Opened("/b")
	want.Theme, want.Side, want.Legend = Dark, Pane{Extent: 400, Hidden: true}, false
	if err := want.Save(path); err != nil {
		t.Fatal(err)
	}
	got, err := Load(path)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func TestLoadFallsBackOnDefaults(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		fails bool
	}{
		"torn":         {`{"version": 1, "the`, true},
		"newer":        {`{"version": 2, "theme": "dark"}`, true},
		"fields left":  {`{"version": 1}`, false},
		"out of reach": {`{"version": 1, "width": 3, "height": -1, "side": {"extent": 0}}`, false},
	} {
		path := filepath.Join(t.TempDir(), "window.json")
		if err := os.WriteFile(path, []byte(c.text), 0o644); err != nil {
			t.Fatal(err)
		}
		got, err := Load(path)
		if diff := cmp.Diff(Default(), got); (err != nil) != c.fails || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", name, err, diff)
		}
	}
}

func TestRecentHoldsTheLatestOnce(t *testing.T) {
	p := Default()
	for i := range 20 {
		p = p.Opened(strconv.Itoa(i))
	}
	want := []string{"15", "19", "18", "17", "16", "14", "13", "12"}
	if got := p.Opened("15").Recent; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
