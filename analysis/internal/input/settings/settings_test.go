package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/schema"
)

func TestAnUpdateKeepsWhatTheUserWrote(t *testing.T) {
	const before = `# Ours.
version = 1

[values]
limit = 3
query = """
[sources."a.csv"]
"""

[sources."a.csv"] # from billing
# ask before changing
columns = [
  { name = "id", type = "int" }, # the key
  { name = "old#" }, # going soon
]

# Accepted for now.
[[suppress]]
rule = 'misread'
reason = "known"

[sources.same]
columns = [{name = "x"}]

[sources.gone]
columns = [{name = "x"}]
`
	want := strings.NewReplacer(
		"# ask before changing\n", "# ask before changing\n# going soon\n",
		`  { name = "old#" }, # going soon`, `  { name = "a\u200B\"b\"", type = "date" },`,
		"[sources.gone]\ncolumns = [{name = \"x\"}]\n", "",
	).Replace(before) + "\n[sources.\"args[0]\"]\nfile = \"in.csv\"\n"
	sources := map[string]Source{
		"a.csv":   {Columns: []Column{{"id", "int"}, {"a\u200b\"b\"", "date"}}},
		"same":    {Columns: []Column{{Name: "x"}}},
		"args[0]": {File: "in.csv"},
	}
	for _, end := range []string{"\n", "\r\n"} {
		got, err := update(strings.ReplaceAll(before, "\n", end), sources, []string{"gone"})
		if diff := cmp.Diff(strings.ReplaceAll(want, "\n", end), got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
		if again, err := update(got, sources, nil); err != nil || again != got {
			t.Errorf("a second update changed the text: %v", err)
		}
	}
}

func TestColumnsSurviveSaving(t *testing.T) {
	nested := schema.StructOf([]schema.Column{{Name: "a b,`c", Type: schema.MapOf(schema.Of(schema.String), schema.Of(schema.Vector))}})
	columns := []schema.Column{{Name: " x\n"}, {Name: "名前", Type: schema.ArrayOf(nested)}, {Name: "p", Type: schema.Type{Kind: schema.Decimal, Precision: 9, Scale: 2}}}
	folder := t.TempDir()
	if err := Save(folder, map[string]Source{`C:\a "b"`: {Columns: Stored(columns)}}, nil); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := Restored(loaded.Sources[`C:\a "b"`].Columns)
	if diff := cmp.Diff(columns, got); diff != "" || loaded.Version != version {
		t.Errorf("version %d\n%s", loaded.Version, diff)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("left %v behind", entries)
	}
}

func TestAFileThatCannotBeUpdatedStaysAsItIs(t *testing.T) {
	for text, mode := range map[string]os.FileMode{"version = 1\n": 0o444, "sources = {a = {file = 'x'}}\n": 0o644, "version = 2\n": 0o644, "[": 0o644} {
		name := filepath.Join(t.TempDir(), Name)
		if err := os.WriteFile(name, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
		err := Save(filepath.Dir(name), map[string]Source{"a": {File: "y"}}, nil)
		if now, _ := os.ReadFile(name); err == nil || string(now) != text {
			t.Errorf("%q: got %v, and the file holds %q", text, err, now)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"version = 2\nfuture = true":                           "upgrade",
		"version = 1\nvalues = = 2":                            "faultline.toml:2:",
		"[value]\na = 1":                                       "no setting value",
		"[values]\na.b = 1":                                    "quote a key",
		"[[suppress]]\nrule = 'misread'":                       "gives no reason",
		"[[suppress]]\nreason = 'because'":                     "names no rule",
		"[sources.a]\ncolumns = [{name = 'x', type = 'intt'}]": `"intt"`,
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzUpdate holds an update to keeping a file readable, and to having nothing left to do when it is repeated.
func FuzzUpdate(f *testing.F) {
	f.Add("# mine\nversion = 1\n[values]\na = [\n[1]\n]\n[sources.\"a\"] # here\ncolumns = [{ name = \"x\" }]\n", "a", "x")
	f.Add("[sources.b]\nfile = 'b.csv' # bound\n", "b", "x\"y")
	f.Add("[Sources.b]\n\nfile = 'v'", "b", "1")
	f.Fuzz(func(t *testing.T, text, id, name string) {
		sources := map[string]Source{id: {Columns: []Column{{Name: name, Type: "int"}}}}
		once, err := update(text, sources, nil)
		if err != nil {
			return
		}
		if twice, err := update(once, sources, nil); err != nil || twice != once {
			t.Errorf("%q became %q: %v", once, twice, err)
		}
	})
}
