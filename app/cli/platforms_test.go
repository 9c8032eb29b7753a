package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

var platforms, _ = filepath.Abs("../../../shared/idioms/platforms")

// Each case has a rule of a table format or a platform, and the source that states it.
func TestPlatformsRules(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(platforms, "*", "expect.json"))
	if len(paths) == 0 {
		t.Skipf("the cases are not in %s", platforms)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			want := decode[struct {
				Why    string
				Args   []string
				Status json.RawMessage // One, or a list of those allowed.
			}](t, read(t, path))
			t.Chdir(filepath.Dir(path))
			got := decode[struct{ Status string }](t, faultline(append([]string{"check", ".", "--format", "json"}, want.Args...)...).stdout)
			if !strings.Contains(string(want.Status), `"`+got.Status+`"`) {
				t.Errorf("got %s, want %s: %s", got.Status, want.Status, want.Why)
			}
		})
	}
}
