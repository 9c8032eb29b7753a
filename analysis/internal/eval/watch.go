package eval

import (
	"slices"
	"strings"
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
	answers map[question]answer
}

type questionKind int

const (
	module questionKind = iota
	include
	declaring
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
	files []*ir.File
	paths []string
}

// NewWatch starts with the files that are known to count.
func NewWatch(paths ...string) *Watch {
	w := &Watch{read: words.Set{}, answers: map[question]answer{}}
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
	for q, was := range w.answers {
		if now := p.answer(q); !slices.Equal(now.files, was.files) || !slices.Equal(now.paths, was.paths) {
			return false
		}
	}
	return true
}

// Watched returns the project as machines should have it, for w to note what they depend on.
func (p *Project) Watched(w *Watch) *Project {
	watched := *p
	watched.watch, watched.unwatched = w, p
	watched.Module = func(from *ir.File, path []string) *ir.File {
		return watched.note(question{kind: module, from: from, name: strings.Join(append([]string{""}, path...), "\x00")}).files[0]
	}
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
func (p *Project) note(q question) answer {
	if p.watch == nil {
		return answer{}
	}
	p.watch.mutex.Lock()
	defer p.watch.mutex.Unlock()
	a, asked := p.watch.answers[q]
	if !asked {
		a = p.unwatched.answer(q)
		p.watch.answers[q] = a
	}
	return a
}

// saw notes that a file's content counts.
func (p *Project) saw(path string) {
	if p.watch != nil {
		p.watch.Saw(path)
	}
}

func (p *Project) answer(q question) (a answer) {
	switch q.kind {
	case module:
		a.files = []*ir.File{p.Module(q.from, strings.Split(q.name, "\x00")[1:])}
	case include:
		a.files = []*ir.File{p.Include(q.from, q.name)}
	case declaring:
		a.files = p.Declaring(q.pkg, q.name)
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
