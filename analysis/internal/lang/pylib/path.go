package pylib

import (
	"path"
	"strings"

	"faultline/analysis/internal/eval"
)

// Paths stay relative: the project's folder, and the working directory, are ".".
var pathFunctions = map[string]function{
	"os.path.join":       func(c *eval.Call) eval.Value { return joinPaths(c, c.Args) },
	"os.path.dirname":    onPath(func(_ *eval.Call, s eval.Str) eval.Value { return parent(s) }),
	"os.path.basename":   onPath(func(_ *eval.Call, s eval.Str) eval.Value { return baseName(s) }),
	"os.path.split":      onPath(func(c *eval.Call, s eval.Str) eval.Value { return c.M.Tuple(parent(s), baseName(s)) }),
	"os.path.splitext":   onPath(splitExtension),
	"os.path.abspath":    onPath(normal),
	"os.path.realpath":   onPath(normal),
	"os.path.normpath":   onPath(normal),
	"os.path.expanduser": onPath(normal),
	"os.fspath":          onPath(func(_ *eval.Call, s eval.Str) eval.Value { return s }),
	"os.getcwd":          constant(eval.Plain(".")),

	"pathlib.Path":          newPath,
	"pathlib.PurePath":      newPath,
	"pathlib.PosixPath":     newPath,
	"pathlib.PurePosixPath": newPath,
	"pathlib.Path.cwd":      newPath,
}

func onPath(do strMethod) function {
	return func(c *eval.Call) eval.Value { return do(c, text(c, c.Arg(0))) }
}

func joinPaths(c *eval.Call, parts []eval.Value) eval.Str {
	var out eval.Str
	for _, part := range parts {
		switch s := text(c, part); {
		case out.S == "" || strings.HasPrefix(s.S, "/"):
			out = s
		case strings.HasSuffix(out.S, "/"):
			out = eval.Concat(out, s)
		default:
			out = eval.Concat(out, eval.Plain("/"), s)
		}
	}
	return out
}

func baseName(s eval.Str) eval.Str {
	name := s.Slice(strings.LastIndexByte(s.S, '/')+1, len(s.S))
	if hole := name.Hole(); hole != nil && name.S == s.S {
		return eval.HoleFor(hole.Derive(".name"))
	}
	return name
}

// parent goes on above ".", which stands for an absolute path.
func parent(s eval.Str) eval.Str {
	slash := strings.LastIndexByte(s.S, '/')
	switch name := s.S[slash+1:]; {
	case name == "." || name == "..":
		return s.Derive(path.Join(s.S, ".."))
	case slash < 0 && !s.Known():
		return eval.HoleFor(s.Hole().Derive(".parent"))
	case slash == 0:
		return s.Slice(0, 1)
	}
	return s.Slice(0, max(slash, 0))
}

func extensionAt(s eval.Str) int {
	name := strings.TrimLeft(s.S[strings.LastIndexByte(s.S, '/')+1:], ".")
	return len(s.S) - len(path.Ext(name))
}

func splitExtension(c *eval.Call, s eval.Str) eval.Value {
	if strings.HasSuffix(s.S, eval.Hole) {
		return nil
	}
	return c.M.Tuple(s.Slice(0, extensionAt(s)), s.Slice(extensionAt(s), len(s.S)))
}

// normal keeps a leading "./", so that the parent of a file at the top is "." and not "".
func normal(_ *eval.Call, s eval.Str) eval.Value {
	if !s.Known() || strings.Contains(s.S, "://") {
		return s
	}
	clean := path.Clean(s.S)
	if strings.HasPrefix(s.S, "./") && !strings.HasPrefix(clean, ".") {
		clean = "./" + clean
	}
	return s.Derive(clean)
}

// filePath is a pathlib.Path.
type filePath struct{ text eval.Str }

func (filePath) TypeName() string { return "Path" }

func newPath(c *eval.Call) eval.Value { return pathOf(joinPaths(c, c.Args)) }

func pathOf(s eval.Str) filePath {
	if s.S == "" {
		s = eval.Plain(".")
	}
	return filePath{s.Slice(0, max(1, len(strings.TrimRight(s.S, "/"))))}
}

// Invoke implements eval.Native.
func (p filePath) Invoke(c *eval.Call) (eval.Value, bool) {
	if c.Operator {
		return newPath(c), c.Name == "/"
	}
	name := baseName(p.text)
	switch c.Name {
	case "parent":
		return pathOf(parent(p.text)), true
	case "parents":
		parents := make([]eval.Value, strings.Count(p.text.S, "/")+maxNesting)
		for i := range parents {
			p = pathOf(parent(p.text))
			parents[i] = p
		}
		return c.M.Tuple(parents...), c.M.Spend(len(parents), c.Whole)
	case "name":
		return name, true
	case "stem":
		return name.Slice(0, extensionAt(name)), true
	case "write_text":
		return nil, false // The host hears what goes into it.
	case "suffix":
		return name.Slice(extensionAt(name), len(name.S)), !strings.HasSuffix(name.S, eval.Hole)
	}
	if v, ok := pathMethods.call(c, p); ok {
		return v, true
	}
	return c.Unknown("it depends on the files that are there at run time"), true
}

var pathMethods = methods[filePath]{
	"resolve":    func(c *eval.Call, p filePath) eval.Value { return pathOf(text(c, normal(c, p.text))) },
	"absolute":   func(_ *eval.Call, p filePath) eval.Value { return p },
	"expanduser": func(_ *eval.Call, p filePath) eval.Value { return p },
	"as_posix":   func(_ *eval.Call, p filePath) eval.Value { return p.text },
	"as_uri":     func(_ *eval.Call, p filePath) eval.Value { return p.text },
	"__str__":    func(_ *eval.Call, p filePath) eval.Value { return p.text },
	"joinpath":   func(c *eval.Call, _ filePath) eval.Value { return pathOf(joinPaths(c, c.Values())) },
	"with_name": func(c *eval.Call, p filePath) eval.Value {
		return pathOf(joinPaths(c, []eval.Value{parent(p.text), orNone(c, 0)}))
	},
	"with_suffix": func(c *eval.Call, p filePath) eval.Value {
		return pathOf(eval.Concat(p.text.Slice(0, extensionAt(p.text)), text(c, c.Arg(0))))
	},
	"open":       func(c *eval.Call, p filePath) eval.Value { return openFile(c, p.text, c.Arg(0, "mode")) },
	"read_text":  func(c *eval.Call, p filePath) eval.Value { return openFile(c, p.text, nil).text },
	"read_bytes": func(c *eval.Call, p filePath) eval.Value { return openFile(c, p.text, nil).text },
}
