package argument

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestTheLongestEndingThatIsAFileWins(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"day=1/a.csv": {}, "b.csv": {}}); err != nil {
		t.Fatal(err)
	}
	for arg, want := range map[string]string{
		"day=1/a.csv": "|day=1/a.csv", "t=day=1/a.csv": "t|day=1/a.csv", "s3://x/day=1=b.csv": "s3://x/day=1|b.csv", "t=-": "t|-", "t=absent": "t|absent",
	} {
		if source, path := Split(arg); source+"|"+path != want {
			t.Errorf("%s: got %q and %q", arg, source, path)
		}
	}
}
