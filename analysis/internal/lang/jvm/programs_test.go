package jvm_test

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/java"
	"faultline/analysis/internal/lang/scala"
)

// The programs in testdata state their results as calls of is(want, value),
// where want spells the value as spell does. Alternatives are joined by " | ".
// Those with Open in their name depend on what is not known; the others also
// hold when they are compiled and run.

// probe is the library that gives programs their `is`.
type probe struct {
	want map[ir.Pos]string
	got  map[ir.Pos][]string
}

func (p *probe) Method(*eval.Call) (eval.Value, bool) { return nil, false }

func (p *probe) Static(c *eval.Call) (eval.Value, bool) {
	if c.Bare || len(c.Args) != 2 || c.Name != "is" && c.Name != "isAt" {
		return nil, false
	}
	p.want[c.Whole], _ = eval.KnownString(c.Args[0])
	got := spell(c.M, c.Args[1], 8)
	if c.Name == "isAt" {
		got = origin(c.M.Text(c.Args[1], c.At), p.want[c.Whole])
	}
	if !slices.Contains(p.got[c.Whole], got) {
		p.got[c.Whole] = append(p.got[c.Whole], got)
	}
	return eval.Null{}, true
}

// origin gives the source text at which a part of a string is written.
func origin(s eval.Str, part string) string {
	if start := strings.Index(s.S, part); start >= 0 {
		if at, exact := s.Locate(start, start+len(part)); exact {
			return at.Text()
		}
	}
	return "no place in " + s.S
}

func spell(m *eval.Machine, v eval.Value, depth int) string {
	var parts []string
	var rest *eval.Unknown
	switch v := v.(type) {
	case *eval.List:
		var items []eval.Value
		items, rest = m.Items(v)
		for i := 0; i < min(len(items), 30) && depth > 0; i++ {
			parts = append(parts, spell(m, items[i], depth-2))
		}
	case *eval.Map:
		var keys, values []eval.Value
		keys, values, rest = m.Entries(v)
		for i := 0; i < min(len(keys), 30) && depth > 0; i++ {
			parts = append(parts, spell(m, keys[i], depth-2)+"="+spell(m, values[i], depth-2))
		}
	default:
		return strings.ReplaceAll(m.Text(v, ir.Pos{}).S, eval.Hole, "?")
	}
	if rest != nil {
		parts = append(parts, "...")
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

var parsers = map[string]func(path, text string) *ir.File{".java": java.Parse, ".scala": scala.Parse}

// run evaluates the entries of one file among others.
func run(ctx context.Context, entry *ir.File, project *eval.Project) *probe {
	p := &probe{map[ir.Pos]string{}, map[ir.Pos][]string{}}
	m := eval.New(ctx, eval.Config{
		Project:   project,
		Languages: map[string]eval.Language{java.Name: java.Library(), scala.Name: scala.Library()},
		Libraries: []eval.Library{p},
	})
	if entry.Script {
		m.RunScript(entry)
	}
	for _, class := range entry.Classes {
		if class.Main {
			m.RunSingleton(class)
		}
	}
	for _, fn := range entry.Funcs {
		if fn.Main {
			m.RunFunc(fn, nil)
		}
	}
	return p
}

func load(t testing.TB, folder string) (*eval.Project, []*ir.File) {
	t.Helper()
	var files []*ir.File
	var paths []string
	sources := map[string]*ir.Source{}
	root := os.DirFS(path.Join("testdata", folder))
	if err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		paths, sources[name] = append(paths, name), ir.NewSource(name, string(text))
		if parse := parsers[path.Ext(name)]; parse != nil {
			files = append(files, parse(name, string(text)))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	project := eval.NewProject(files)
	project.Named, project.Read = config.ByName(paths), func(name string) *ir.Source { return sources[name] }
	return project, files
}

func TestPrograms(t *testing.T) {
	for _, folder := range []string{"java", "scala"} {
		project, files := load(t, folder)
		for _, file := range files {
			t.Run(file.Path, func(t *testing.T) { check(t, file, run(t.Context(), file, project)) })
		}
	}
}

func check(t *testing.T, file *ir.File, p *probe) {
	for _, problem := range file.Problems {
		t.Errorf("%s: %s", problem.Span(), problem.Message)
	}
	for _, node := range file.Body {
		ir.Walk(node, func(node ir.Node) bool {
			call, ok := node.(*ir.Call)
			if !ok || ir.CalleeName(call) != "is" && ir.CalleeName(call) != "isAt" {
				return true
			}
			if want, reached := p.want[call.Pos]; !reached {
				t.Errorf("%s: not reached", call.Span())
			} else if got := strings.Join(p.got[call.Pos], " | "); got != want {
				t.Errorf("%s: got %q, want %q", call.Span(), got, want)
			}
			return true
		})
	}
}

// fuzz starts from each line of the programs, since short inputs mutate best.
func fuzz(f *testing.F, folder, before, after string, declares func(string) []string) {
	_, files := load(f, folder)
	for _, file := range files {
		for line := range strings.Lines(file.Body[0].Where().Src.Text) {
			f.Add(before + line + after)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		declares(text)
		file := parsers["."+folder]("a."+folder, text)
		for _, problem := range file.Problems {
			if at := problem.Span(); at.Line < 1 {
				t.Errorf("a problem has no place: %v", at)
			}
		}
		run(t.Context(), file, eval.NewProject([]*ir.File{file}))
	})
}

func FuzzJava(f *testing.F) {
	fuzz(f, "java", `class A { public static void main(String[] args) { var xs = List.of("a", "b"); `, "} }", java.Declares)
}

func FuzzScala(f *testing.F) { fuzz(f, "scala", "val xs = Seq(\"a\", \"b\")\n", "", scala.Declares) }
