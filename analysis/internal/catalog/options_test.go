package catalog

import (
	"bytes"
	"maps"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func parquetOf[T any](t *testing.T, row T) string {
	t.Helper()
	var out bytes.Buffer
	if err := parquet.Write(&out, []T{row}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// The columns are those that Spark 4.1.2 reads, or else unknown.
func TestOptionsChooseTheFilesAndTheirPartitions(t *testing.T) {
	const ab, xy = "a,b\n1,2\n", "x,y\n1,2\n"
	files := map[string]string{
		"mixed/items.csv": xy, "mixed/sales.csv": ab, "mixed/a.json": `{"z":1}`, "same/a.csv": ab, "same/_SUCCESS": "",
		"nested/a.csv": ab, "nested/0old/a.csv": xy + "3,4\n", "uneven/a.csv": ab, "uneven/b.csv": xy + "3,4\n",
		"days/y=1/m=2/a.csv": ab, "tilde.csv": "a,b~1,2~", "loose.json": "{a:1}\n", "time.json": `{"a":"2020-01-01T10:00:00","b":1}`,
		"grown/1.parquet": parquetOf(t, struct{ A int64 }{}), "grown/2.parquet": parquetOf(t, struct{ A, B int64 }{}),
	}
	for _, test := range []struct {
		path, format, option, value, id, want string
	}{
		{"mixed", "csv", "pathglobfilter", "sales*", "mixed/sales*", "a int, b int"},
		{"mixed", "json", "pathglobfilter", "*.{json,gz}", "mixed/*.{json,gz}", "z bigint"},
		{"mixed", "csv", "pathglobfilter", "*.tsv", "mixed/*.tsv", "…"},
		{"same", "csv", "pathglobfilter", "*.csv", "same", "a int, b int"},
		{"nested", "csv", "", "", "nested", "a int, b int"},
		{"uneven", "csv", "", "", "uneven", "x string, y string"},
		{"days", "csv", "recursivefilelookup", "true", "days", "a int, b int"},
		{"days/y=1", "csv", "", "", "days/y=1", "a int, b int, m int"},
		{"days/y=1", "csv", "basepath", "days/", "days/y=1", "a int, b int, y int, m int"},
		{"days/y=1/m=2", "csv", "basepath", "days/y=1", "days/y=1/m=2", "a int, b int, m int"},
		{"days", "text", "", "", "days", "value string, y int, m int"},
		{"grown", "parquet", "", "", "grown", "A bigint"},
		{"grown", "parquet", "mergeschema", "true", "grown", "A bigint, B bigint"},
		{"tilde.csv", "csv", "linesep", "~", "tilde.csv", "…"},
		{"same", "csv", "linesep", "\n", "same", "a int, b int"},
		{"loose.json", "json", "allowunquotedfieldnames", "true", "loose.json", "…"},
		{"time.json", "json", "allowcomments", "true", "time.json", "a string, b bigint"},
		{"time.json", "json", "infertimestamp", "true", "time.json", "a unknown, b bigint"},
	} {
		options := maps.Clone(inferring)
		options[test.option] = test.value
		a := project(t, Memory{}, files).Read(Read{Path: test.path, Format: test.format, Options: options})
		if got := spell(a); got != test.want || a.Source.ID != test.id {
			t.Errorf("%s with %s=%q: got %s of %s, want %s", test.path, test.option, test.value, got, a.Source.ID, test.want)
		}
	}
}

func TestAFilteredFolderKeepsTheIDThatIsRemembered(t *testing.T) {
	memory := Memory{Snapshot: map[string]*Version{"in": Described(declared("a INT"), "the snapshot")}}
	c := project(t, memory, map[string]string{"in/a.csv": "b\n1\n", "in/notes.txt": "A long note, which is no data at all.\n"})
	read := Read{Path: "in", Format: "csv", Options: map[string]string{"header": "true", "pathglobfilter": "*.csv"}}
	if before, after := spell(c.Read(read)), spell(c.After(Change{}).Read(read)); before != "a string" || after != "b string" {
		t.Errorf("it goes from %s to %s", before, after)
	}
}
