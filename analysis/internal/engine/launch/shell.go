package launch

import (
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

var submits = lazy.Pattern(`(?i)spark[23]?[-_]submit`)

// findShell reads the spark-submit lines of shell scripts and Makefiles.
func findShell(s *search) {
	for _, file := range s.Paths {
		name := strings.ToLower(path.Base(file))
		isMakefile := name == "makefile" || name == "gnumakefile" || path.Ext(name) == ".mk"
		if !isMakefile && !slices.Contains([]string{".sh", ".bash", ".ksh"}, path.Ext(name)) {
			continue
		}
		switch text := strings.ReplaceAll(s.text(file), "\r\n", "\n"); {
		case !submits().MatchString(text):
		case isMakefile:
			s.addMakefile(ir.NewSource(file, text))
		default:
			source := ir.NewSource(file, text)
			place := func(offset int) Task { return Task{group: stem(file), At: source.Pos(offset, offset).Span()} }
			if err := s.addShell(text, place); err != nil {
				s.unreadable(file, "is no valid shell script: "+err.Error())
			}
		}
	}
}

// addShell follows a script from top to bottom, through all branches. Nothing of it is run. taskAt makes the task for an offset.
func (s *search) addShell(text string, taskAt func(offset int) Task) error {
	script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return err
	}
	sh := &shell{values: map[string]expand.Variable{}, script: taskAt(0).group}
	syntax.Walk(script, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Assign:
			sh.assign(n)
		case *syntax.ForClause:
			if loop, ok := n.Loop.(*syntax.WordIter); ok {
				delete(sh.values, loop.Name.Value)
			}
		case *syntax.CallExpr:
			task := taskAt(int(n.Pos().Offset()))
			task.Command.Args, task.Command.Open = sh.fields(n.Args)
			s.addCommandLine(task)
		}
		return true
	})
	return nil
}

// shell holds a script's variables. One that it does not set is symbolic, unless the script has a default for it.
type shell struct {
	values map[string]expand.Variable
	script string
	// optional are those with a default in the words at hand.
	optional []string
}

// Get implements expand.Environ.
func (sh *shell) Get(name string) expand.Variable {
	if value, set := sh.values[name]; set || name == "IFS" || name == "@" || name == "*" || slices.Contains(sh.optional, name) {
		return value
	}
	if name != "" && strings.Trim(name, "0123456789") == "" {
		name = sh.script + "." + name // Two scripts do not share their $1.
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: symbol(name)}
}

// Each implements expand.Environ.
func (*shell) Each(func(string, expand.Variable) bool) {}

// Set implements expand.WriteEnviron, for ${name:=default}.
func (sh *shell) Set(name string, value expand.Variable) error {
	sh.values[name] = value
	return nil
}

// prepare notes which variables some words have a default for, and whether they pass on the script's own arguments.
func (sh *shell) prepare(words ...*syntax.Word) (config *expand.Config, open bool) {
	sh.optional = nil
	for _, word := range words {
		syntax.Walk(word, func(node syntax.Node) bool {
			if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil {
				open = open || param.Param.Value == "@" || param.Param.Value == "*"
				if e := param.Exp; e != nil && e.Word != nil && e.Op >= syntax.DefaultUnset && e.Op != syntax.ErrorUnset && e.Op != syntax.ErrorUnsetOrNull && e.Op <= syntax.AssignUnsetOrNull {
					sh.optional = append(sh.optional, param.Param.Value)
				}
			}
			return true
		})
	}
	return &expand.Config{
		Env: sh,
		CmdSubst: func(w io.Writer, inner *syntax.CmdSubst) error {
			_, err := io.WriteString(w, outputOf(inner.Stmts))
			return err
		},
		ProcSubst: func(inner *syntax.ProcSubst) (string, error) { return outputOf(inner.Stmts), nil },
	}, open
}

// outputOf stands for what $(commands) or <(commands) gives, and is named for the first command.
func outputOf(commands []*syntax.Stmt) string {
	if len(commands) > 0 {
		if call, ok := commands[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			return symbol(call.Args[0].Lit())
		}
	}
	return symbol("output")
}

func (sh *shell) fields(words []*syntax.Word) (fields []string, open bool) {
	for _, word := range words {
		config, passesOn := sh.prepare(word)
		more, err := expand.Fields(config, word)
		if err != nil {
			more = []string{symbol("argument")}
		}
		if open = open || passesOn; !passesOn {
			fields = append(fields, more...)
		}
	}
	return fields, open
}

func (sh *shell) assign(n *syntax.Assign) {
	if n.Name == nil || n.Naked {
		return
	}
	name, value := n.Name.Value, expand.Variable{Set: true, Kind: expand.String}
	earlier := sh.values[name]
	if n.Array != nil {
		if value.Kind = expand.Indexed; n.Append {
			value.List = slices.Clone(earlier.List)
		}
		for _, element := range n.Array.Elems {
			if element.Value != nil {
				more, _ := sh.fields([]*syntax.Word{element.Value})
				value.List = append(value.List, more...)
			}
		}
	} else if n.Value != nil {
		config, _ := sh.prepare(n.Value)
		if value.Str, _ = expand.Literal(config, n.Value); n.Append {
			value.Str = earlier.Str + value.Str
		}
	}
	const longest = 1 << 16
	// What is not known, or differs from branch to branch, is best called by the variable's name.
	if eval.WithHoles(value.Str) == eval.Hole || len(value.Str)+len(value.List) > longest || n.Array == nil && value.Str == "" && !n.Append && earlier.Set {
		delete(sh.values, name)
		return
	}
	sh.values[name] = value
}

var (
	makeAssignment = lazy.Pattern(`^(?:export\s+)?([\w.-]+)\s*[:?]*=\s*(.*)`)
	makeTarget     = lazy.Pattern(`^([\w./-]+)\s*:`)
	makeVariable   = lazy.Pattern(`\$\(([\w.-]+)\)`)
)

// addMakefile takes each line of a recipe for a shell script, and names it for its target.
func (s *search) addMakefile(source *ir.Source) {
	variables, target, offset := map[string]string{}, "", 0
	joined := strings.ReplaceAll(source.Text, "\\\n", "  ")
	for line := range strings.Lines(joined) {
		if match := makeAssignment().FindStringSubmatch(line); match != nil {
			variables[match[1]] = makeVariable().ReplaceAllString(strings.TrimSpace(match[2]), "$${$1}")
		}
	}
	for line := range strings.Lines(joined) {
		if match := makeTarget().FindStringSubmatch(line); match != nil {
			target = match[1]
		} else if strings.HasPrefix(line, "\t") {
			recipe := eval.Substitute(makeVariable().ReplaceAllString(strings.TrimLeft(line, "\t @-"), "$${$1}"), func(name string) (string, bool) {
				value, set := variables[name]
				return value, set
			})
			// A line that uses make's own functions may be no valid shell.
			_ = s.addShell(strings.ReplaceAll(recipe, "$$", "$"), func(int) Task { return Task{Name: target, At: source.Pos(offset, offset).Span()} })
		}
		offset += len(line)
	}
}
