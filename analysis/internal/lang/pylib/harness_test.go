package pylib

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
)

// recorder is the library with a print that is kept, and a host that notes what it hears.
type recorder struct {
	eval.Language
	lines []string
}

func (r *recorder) Static(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Bare:
	case c.Path == "print":
		var words []string
		for _, arg := range c.Args {
			words = append(words, strings.ReplaceAll(text(c, arg).S, eval.Hole, "?"))
		}
		r.lines = append(r.lines, strings.Join(words, " "))
		return eval.Null{}, true
	case c.Path == "where":
		s := text(c, c.Arg(0))
		start := strings.Index(s.S, "age")
		if start < 0 {
			return eval.Null{}, true
		}
		at, exact := s.Locate(start, start+len("age"))
		return eval.Plain(fmt.Sprint(at.Span(), " ", exact)), true
	case c.Path == "columns":
		c.M.Observe()
		return c.M.Seq(eval.Carried("a"), eval.Carried("b")), true
	}
	return r.Language.Static(c)
}

func (r *recorder) Unfollowed(*eval.Call) eval.Value { return nil }
func (r *recorder) Leaked(*eval.Call)                {}
func (r *recorder) GaveUp(_ ir.Pos, why string)      { r.lines = append(r.lines, "gave up: "+why) }
func (*recorder) Tested(ir.Pos, eval.Basis)          {}
func (*recorder) Sought(string)                      {}
func (*recorder) MayStop(ir.Pos, bool)               {}

func (r *recorder) Raised(_ ir.Pos, message string, _ bool) {
	r.lines = append(r.lines, "raises "+message)
}
func (r *recorder) Assumed(_ ir.Pos, label, value string) {
	r.lines = append(r.lines, "assumes "+label+"="+value)
}

// run evaluates one of a project's files, and returns what it prints, with a ? for what is not known.
func run(texts map[string]string, entry string) string {
	project := eval.NewProject(nil)
	paths := slices.Sorted(maps.Keys(texts))
	project.Named = config.ByName(paths)
	project.Read = func(path string) *ir.Source { return ir.NewSource(path, texts[path]) }
	modules, files := python.NewModules(paths), map[string]*ir.File{}
	parse := func(path string) *ir.File {
		if files[path] == nil && path != "" {
			files[path] = python.Parse(path, texts[path])
		}
		return files[path]
	}
	project.Module = func(from *ir.File, dotted string) *ir.File {
		module, _ := modules.Find(from.Path, strings.Split(dotted, "."))
		return parse(module.File)
	}
	out := &recorder{Language: Library()}
	config := eval.Config{Project: project, Languages: map[string]eval.Language{python.Name: out}, Host: out}
	eval.New(context.Background(), config).RunScript(parse(entry))
	return strings.Join(out.lines, "\n")
}
