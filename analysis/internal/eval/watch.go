package eval

import (
	"slices"
	"sync"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// Watch notes all that machines ask of a project, with the answers. If another
// version of the project gives the same, they would run there as they have here.
type Watch struct {
	mutex sync.Mutex
	// read are the paths of the files whose content counts.
	read    words.Set
	answers []*answer
}

type questionKind int

const (
	module questionKind = iota
	include
	declaring
	isDeclared
	named
	isPackage
	children
	extensions
	functional
	aliases
)

type question struct {
	kind      questionKind
	from      *ir.File
	pkg, name string
}

// answer tells files by their identity, which a file keeps for as long as it is not edited.
type answer struct {
	question
	files []*ir.File
	paths []string
}

// NewWatch starts with the files that are known to count.
func NewWatch(paths ...string) *Watch {
	w := &Watch{read: words.Set{}}
	for _, path := range paths {
		w.Saw(path)
	}
	return w
}

// Saw notes that a file's content counts.
func (w *Watch) Saw(path string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.read[path] = true
}

// Holds reports whether a project, in which some files have been edited, gives all the answers again.
// No machine may still be running.
func (w *Watch) Holds(p *Project, edited words.Set) bool {
	for path := range w.read {
		if edited[path] {
			return false
		}
	}
	for _, was := range w.answers {
		if now := p.answer(was.question); !slices.Equal(now.files, was.files) || !slices.Equal(now.paths, was.paths) {
			return false
		}
	}
	return true
}

// Watched returns the project as machines should have it, for w to note what they depend on.
func (p *Project) Watched(w *Watch) *Project {
	watched := *p
	watched.watch, watched.unwatched, watched.noted = w, p, map[question]*answer{}
	watched.Module = func(from *ir.File, dotted string) *ir.File {
		return watched.note(question{kind: module, from: from, name: dotted}).files[0]
	}
	watched.Declares = func(name string) bool { return watched.note(question{kind: isDeclared, name: name}).paths != nil }
	watched.Include = func(from *ir.File, path string) *ir.File {
		return watched.note(question{kind: include, from: from, name: path}).files[0]
	}
	watched.Declaring = func(pkg, name string) []*ir.File {
		return watched.note(question{kind: declaring, pkg: pkg, name: name}).files
	}
	watched.Named = func(name string) []string { return slices.Clone(watched.note(question{kind: named, name: name}).paths) }
	watched.Read = func(path string) *ir.Source { w.Saw(path); return p.Read(path) }
	return &watched
}

// note records a question, and returns its answer. Without a watch it does neither.
func (p *Project) note(q question) *answer {
	if p.watch == nil {
		return nil
	}
	p.watch.mutex.Lock()
	defer p.watch.mutex.Unlock()
	a := p.noted[q]
	if a == nil {
		a = p.unwatched.answer(q)
		p.noted[q], p.watch.answers = a, append(p.watch.answers, a)
	}
	return a
}

// saw notes that a file's content counts.
func (p *Project) saw(path string) {
	if p.watch != nil {
		p.watch.Saw(path)
	}
}

// answer works a question out once, for all watches.
func (p *Project) answer(q question) *answer {
	known, ok := p.answers.Load(q)
	if !ok {
		known, _ = p.answers.LoadOrStore(q, p.workOut(q))
	}
	return known.(*answer)
}

func (p *Project) workOut(q question) *answer {
	a := &answer{question: q}
	switch q.kind {
	case module:
		a.files = []*ir.File{p.Module(q.from, q.name)}
	case include:
		a.files = []*ir.File{p.Include(q.from, q.name)}
	case declaring:
		a.files = p.Declaring(q.pkg, q.name)
	case isDeclared:
		if p.Declares(q.name) {
			a.paths = []string{q.name}
		}
	case named:
		a.paths = p.Named(q.name)
	case isPackage:
		if p.packages[q.name] {
			a.paths = []string{q.name}
		}
	case children:
		for _, class := range p.children[q.name] {
			a.files = append(a.files, class.File)
		}
	case extensions:
		for _, fn := range p.extensions[q.name] {
			a.files = append(a.files, fn.File)
		}
	case functional:
		for _, fn := range p.functional[q.name] {
			a.files = append(a.files, fn.File)
		}
	case aliases:
		a.files = p.aliases[q.name]
	}
	return a
}
