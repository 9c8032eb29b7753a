package eval

import (
	"slices"
	"sync"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// Project finds the code that a name leads to. Its functions may parse files
// on demand, and return nil for what they do not find.
type Project struct {
	// Declaring returns the JVM files that declare a top-level name, among them all of a package.
	Declaring func(pkg, name string) []*ir.File
	// Declares reports whether any package has such a name, which most names that are looked for are not.
	Declares func(name string) bool
	// Module returns the file of an imported module. Its name is the path of an ir.Import, joined with dots.
	Module func(from *ir.File, dotted string) *ir.File
	// Include returns the notebook or script that a path names.
	Include func(from *ir.File, path string) *ir.File
	// Named lists the paths of the files of a name, and Read returns the text of one.
	// They serve configuration files.
	Named func(name string) []string
	Read  func(path string) *ir.Source

	packages   map[string]bool
	children   map[string][]*ir.Class
	extensions map[string][]*ir.Func
	// functional are the methods of the interfaces that a lambda can implement.
	functional map[string][]*ir.Func
	// aliases are the files that declare another name for a type.
	aliases map[string][]*ir.File
	// watch, unless nil, notes what a machine comes to depend on. unwatched is then the project without it.
	watch     *Watch
	unwatched *Project
	// noted are the answers that the watch has, and answers, by their question, those that any has got.
	noted   map[question]*answer
	answers *sync.Map
}

func isExtension(fn *ir.Func) bool { return fn.Extension || fn.Class != nil && fn.Class.Extension }

// NewProject indexes the files that are parsed from the start. It finds only
// their own declarations until its functions are replaced.
func NewProject(files []*ir.File) *Project {
	p := &Project{
		answers:  &sync.Map{},
		Module:   func(*ir.File, string) *ir.File { return nil },
		Include:  func(*ir.File, string) *ir.File { return nil },
		Named:    func(string) []string { return nil },
		Read:     func(string) *ir.Source { return nil },
		packages: map[string]bool{}, children: map[string][]*ir.Class{}, extensions: map[string][]*ir.Func{}, functional: map[string][]*ir.Func{},
	}
	p.aliases = map[string][]*ir.File{}
	declaring := map[string][]*ir.File{}
	p.Declaring = func(_, name string) []*ir.File { return declaring[name] }
	p.Declares = func(name string) bool { return declaring[name] != nil }
	for _, file := range files {
		p.packages[file.Package] = true
		for _, alias := range file.Aliases {
			p.aliases[alias.Name] = append(p.aliases[alias.Name], file)
		}
		for _, node := range file.Body {
			if name := declaredName(node); name != "" && file.Hoisted && !slices.Contains(declaring[name], file) {
				declaring[name] = append(declaring[name], file)
			}
		}
		for _, class := range file.Classes {
			if isFunctional(class) {
				for _, method := range class.Methods {
					p.functional[method.Name] = append(p.functional[method.Name], method)
				}
			}
			for _, parent := range class.Parents {
				name := referenceName(parent.Class)
				p.children[name] = append(p.children[name], class)
			}
		}
		for _, fn := range file.Funcs {
			if isExtension(fn) {
				p.extensions[fn.Name] = append(p.extensions[fn.Name], fn)
			}
		}
	}
	return p
}

// AddPackages makes known the packages of a file that is parsed on demand.
func (p *Project) AddPackages(names []string) {
	for _, name := range names {
		p.packages[name] = true
	}
}

// isFunctional reports whether a class has one abstract method, and others that build on it.
func isFunctional(class *ir.Class) bool {
	abstract := 0
	for _, method := range class.Methods {
		if method.Body == nil {
			abstract++
		}
	}
	return class.Abstract && !class.Explicit && abstract == 1 && len(class.Methods) > 1 && len(class.Init)+len(class.Params) == 0
}

func declaredName(node ir.Node) string {
	switch n := node.(type) {
	case *ir.Class:
		return n.Name
	case *ir.Func:
		return n.Name
	case *ir.Assign:
		if name, ok := n.Target.(*ir.Name); ok && n.Declare {
			return name.Name
		}
	}
	return ""
}

func referenceName(node ir.Node) string {
	switch n := node.(type) {
	case *ir.Name:
		return words.Last(n.Name)
	case *ir.Get:
		return n.Name
	}
	return ""
}

// Concrete lists the classes that an instance of class may have: itself, or if
// it is abstract its nearest descendants that are not.
func (p *Project) Concrete(class *ir.Class) []*ir.Class {
	var found []*ir.Class
	seen := map[*ir.Class]bool{}
	var visit func(*ir.Class)
	visit = func(class *ir.Class) {
		if seen[class] {
			return
		}
		seen[class] = true
		if !class.Abstract {
			found = append(found, class)
			return
		}
		for _, child := range p.Children(class) {
			visit(child)
		}
	}
	visit(class)
	return found
}

// Children lists the classes that name class as a parent.
func (p *Project) Children(class *ir.Class) []*ir.Class {
	p.note(question{kind: children, name: class.Name})
	return p.children[class.Name]
}

// inPackage lists the files of a package that declare name, the nearest to
// from first: a repository may hold several projects with the same names.
func (p *Project) inPackage(from *ir.File, pkg, name string) []*ir.File {
	var files []*ir.File
	for _, file := range p.Declaring(pkg, name) {
		if file.Package == pkg {
			files = append(files, file)
		}
	}
	if len(files) > 1 {
		slices.SortStableFunc(files, func(a, b *ir.File) int { return words.Nearness(from.Path, b.Path) - words.Nearness(from.Path, a.Path) })
	}
	return files
}
