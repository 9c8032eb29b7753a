package launch

import (
	"path"
	"strings"

	"faultline/analysis/internal/eval"
)

// findDbt makes a task of each of dbt's Python models. What it returns is the table of its file's name.
func findDbt(s *search) {
	for _, file := range s.programsWith("def model(dbt") {
		name := strings.TrimSuffix(path.Base(file), path.Ext(file))
		for _, fn := range s.Parse(file).Funcs {
			if fn.Name == "model" && fn.Class == nil && len(fn.Params) == 2 {
				s.add(Task{Name: name, At: fn.Span(), Func: fn.Name, Node: &Node{dbtModel: name, outputs: []port{{name: name, table: name}}}}, file)
			}
		}
	}
}

// dbtContext is the first argument of the model of some name.
type dbtContext struct{ model string }

func (*dbtContext) TypeName() string { return "dbtObj" }

// Invoke implements eval.Native.
func (d *dbtContext) Invoke(c *eval.Call) (eval.Value, bool) {
	switch {
	case c.Name == "this" && c.Bare:
		return eval.Plain(d.model), true
	case c.Name == "ref" && len(c.Args) > 0:
		return c.Invoke(session(c), "table", c.Args[len(c.Args)-1]), true // One before it is a package.
	case c.Name == "source" && len(c.Args) == 2:
		return c.Invoke(session(c), "table", eval.Concat(c.M.Text(c.Args[0], c.Whole), eval.Plain("."), c.M.Text(c.Args[1], c.Whole))), true
	}
	return nil, false
}
