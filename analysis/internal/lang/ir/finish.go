package ir

import (
	"slices"
)

// Finish links a file's declarations to each other and numbers its calls. A
// call's ordinal counts the calls of the same name in its function, so that an
// id made from it survives edits elsewhere.
func Finish(file *File) *File {
	top := &body{file: file, names: &names{latest: map[string]*int{}}, listed: true}
	var classes []*Class
	for _, node := range file.Body {
		Walk(node, top.visit)
		if class, ok := node.(*Class); ok {
			classes = append(classes, class)
		}
	}
	pairCompanions(classes)
	return file
}

// body is the top level, a class or a function while it is being finished.
type body struct {
	file  *File
	class *Class
	names *names
	// from is where its own start among the names that are in use.
	from int
	// listed says that what is declared here can be reached from outside.
	listed bool
}

func (b *body) visit(node Node) bool {
	switch n := node.(type) {
	case *Call:
		n.Ordinal = b.count(CalleeName(n))
		if get, ok := n.Fn.(*Get); ok {
			Walk(get.Of, b.visit)
			walker(b.visit).args(n.Args)
			return false
		}
	case *Get:
		n.Ordinal = b.count(n.Name)
	case *Name:
		b.mention(n.Name)
	case *MethodRef:
		b.mention(n.Name).member = true
	case *Assign:
		if name, ok := n.Target.(*Name); ok && n.Declare {
			b.mention(name.Name).local = true
		}
	case *For:
		if name, ok := n.Target.(*Name); ok {
			b.mention(name.Name).local = true
		}
	case *Func:
		b.function(n)
		return false
	case *Class:
		b.declare(n)
		return false
	}
	return true
}

func (b *body) count(name string) int32 {
	use := b.mention(name)
	use.count, use.member = use.count+1, true
	return use.count
}

func (b *body) function(fn *Func) {
	fn.File = b.file
	if b.class != nil && slices.Contains(b.class.Candidates(fn.Name), fn) {
		fn.Class = b.class
	}
	walker(b.visit).nodes(fn.Decorators...)
	inner := b.enter()
	for _, param := range fn.Params {
		inner.mention(param.Name).local = true
	}
	walker(inner.visit).params(fn.Params)
	Walk(fn.Body, inner.visit)
	if b.listed && fn.Name != "" {
		fn.Mentions = inner.mentions()
		inner.leave()
		b.file.Funcs = append(b.file.Funcs, fn)
		return
	}
	b.absorb(inner)
}

func (b *body) declare(class *Class) {
	class.File, class.Outer = b.file, b.class
	const few = 16
	if len(class.Methods) > few {
		class.byName = make(map[string][]*Func, len(class.Methods))
		for _, fn := range class.Methods {
			class.byName[fn.Name] = append(class.byName[fn.Name], fn)
		}
	}
	inner := b.enter()
	inner.class, inner.listed = class, b.listed && class.Name != ""
	if inner.listed {
		b.file.Classes = append(b.file.Classes, class)
	}
	walker(inner.visit).class(class)
	pairCompanions(class.Nested)
	b.absorb(inner)
}

func pairCompanions(classes []*Class) {
	singletons := map[string]*Class{}
	for _, class := range classes {
		if class.Singleton {
			singletons[class.Name] = class
		}
	}
	for _, class := range classes {
		if !class.Singleton {
			class.Companion = singletons[class.Name]
		}
	}
}

// CalleeName is the name that a call is written with, or "apply" if it has none.
func CalleeName(call *Call) string {
	switch fn := call.Fn.(type) {
	case *Get:
		return fn.Name
	case *Name:
		return fn.Name
	}
	return "apply"
}

// Candidates are some of the class's methods, in order, among them all of a name.
func (c *Class) Candidates(name string) []*Func {
	if c.byName == nil || name == "" {
		return c.Methods
	}
	return c.byName[name]
}
