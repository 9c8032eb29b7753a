package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/sql"
)

// Revision is the project as git holds it at one commit.
type Revision struct {
	// Name is the revision as the user wrote it.
	Name string
	// Snapshot holds the schemas that the project had saved by then.
	Snapshot map[string]*Version

	now, then *files.Set
	index     *nameIndex
	tables    func() map[string]*Version
	read      sync.Map
}

// NewRevision reads schemas from the files as they were. now are those of today.
func NewRevision(name string, then, now *files.Set) *Revision {
	r := &Revision{Name: name, now: now, then: then, index: indexNames(then.Held())}
	r.tables = sync.OnceValue(r.readTables)
	return r
}

// Files are the project's, as they were.
func (r *Revision) Files() *files.Set { return r.then }

func (r *Revision) has(file string) bool {
	held, _ := r.then.Holds(file)
	return held
}

// spelt gives a path in git's letter case, where the disk has found it under another.
func (r *Revision) spelt(name string) string {
	if _, known := r.index.isFolder[name]; known {
		return name
	}
	for _, file := range r.index.files {
		if len(file) >= len(name) && strings.EqualFold(file[:len(name)], name) && (len(file) == len(name) || file[len(name)] == '/') {
			return file[:len(name)]
		}
	}
	return name
}

// differs reports whether git holds other files at a place than there are today.
func (r *Revision) differs(at place) bool {
	name := r.spelt(at.path)
	held := r.index.under(name + "/")
	if r.has(name) {
		held = []string{name}
	}
	isEdited := func(file string) bool {
		_, unchanged := r.then.Holds(file)
		return !unchanged
	}
	return slices.ContainsFunc(held, isEdited) || len(held) > 0 && slices.ContainsFunc(r.now.Files, func(file files.File) bool {
		return strings.HasPrefix(file.Path, name+"/") && !r.has(file.Path)
	})
}

// Lacks reports whether git has no version of a source that the project's own file describes today.
func (r *Revision) Lacks(state State) bool {
	if state.Version == nil || state.Version.Path == "" || state.Version.Past || r.Snapshot[state.ID] != nil {
		return false
	}
	name := r.spelt(state.Version.Path)
	return !r.has(name) && len(r.index.under(name+"/")) == 0 || r.isPointer(name)
}

// isPointer reports whether git holds a file through LFS, and so only its hash.
func (r *Revision) isPointer(name string) bool {
	const mark = "version https://git-lfs"
	_, unchanged := r.then.Holds(name)
	if file, _ := r.then.Find(name); unchanged || file.Size > 1024 {
		return false
	}
	head, _ := r.then.Head(name, len(mark))
	return strings.HasPrefix(head, mark)
}

func (r *Revision) names() []string {
	return slices.AppendSeq(slices.Clone(r.index.files), maps.Keys(r.Snapshot))
}

// version is a source as it was, or nil if git does not tell. r may be nil.
func (r *Revision) version(at place, _ Read) *Version {
	if r == nil {
		return nil
	}
	once, _ := r.read.LoadOrStore(at.id, sync.OnceValue(func() *Version {
		if at.path == "" {
			return cmp.Or(r.tables()[at.id], r.Snapshot[at.id])
		}
		return cmp.Or(r.readPlace(at), r.Snapshot[at.id])
	}))
	return once.(func() *Version)()
}

// changed is what a place held, or nil if it holds the same today, or if git does not tell.
func (r *Revision) changed(at place) *Version {
	once, _ := r.read.LoadOrStore(fmt.Sprint(at.path, at.parts), sync.OnceValue(func() *Version {
		if !r.differs(at) {
			return nil
		}
		return r.readPlace(at)
	}))
	return once.(func() *Version)()
}

// readPlace copies the files of a place to a scratch folder, and reads them there.
func (r *Revision) readPlace(at place) *Version {
	at.path = r.spelt(at.path)
	paths := r.index.under(at.path + "/")
	if at.parts != nil {
		at.parts = slices.DeleteFunc(slices.Clone(at.parts), func(part string) bool { return !r.has(path.Join(at.path, part)) })
		paths = make([]string, len(at.parts))
		for i, part := range at.parts {
			paths[i] = path.Join(at.path, part)
		}
	} else if r.has(at.path) {
		paths = []string{at.path}
	}
	if len(paths) == 0 || r.isPointer(paths[0]) {
		return nil
	}
	var version *Version
	err := r.export(paths, func(scratch string) { version = readPlace(&files.Set{Root: scratch}, at) })
	if err != nil {
		return &Version{Name: at.path, Err: fmt.Errorf("cannot be read at %s: %w", r.Name, err)}
	}
	if version != nil {
		version.Origin, version.Past = version.Name+" at "+r.Name, true
	}
	return version
}

// export lets use see files on disk. Of many part files only the first are filled, and
// the one that is now the largest, since the rest count by their names alone.
func (r *Revision) export(paths []string, use func(folder string)) error {
	const filled, named = 16, 2000
	size := func(name string) int64 {
		file, _ := r.now.Find(name)
		return file.Size
	}
	parts, largest := 0, slices.MaxFunc(paths, func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	isPart := func(file string) bool { return !strings.Contains(file, "_delta_log/") }
	if at := slices.IndexFunc(paths, isPart); at >= 0 {
		paths = paths[:min(len(paths), at+named)]
	}
	return r.then.Export(paths, func(file string, to io.Writer) error {
		if isPart(file) {
			parts++
		}
		if parts > filled && file != largest {
			return nil
		}
		content, err := r.then.Content(file)
		if err != nil {
			return err
		}
		defer content.Close()
		if err := schemafile.CopyEnough(to, content); !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	}, use)
}

// readTables plays the scripts as they were, all together: a migration that has
// been added since alters a table whose own script is as it was.
func (r *Revision) readTables() map[string]*Version {
	var together []sql.Text
	var projects [][]sql.Text
	for _, script := range r.index.files {
		if !lang.IsSQL(script) {
			continue
		}
		text, _ := r.then.Read(script) // What git cannot give defines nothing.
		switch now, _ := r.now.Read(script); {
		case !notebook.Is(script, text):
			together = append(together, sql.FileText(script, text))
		case text != now:
			projects = append(projects, []sql.Text{sql.FileText(script, text)})
		}
	}
	tables := map[string]*Version{}
	for _, texts := range append(projects, together) {
		for _, table := range sql.Parse(texts).Defined() {
			version := Described(table.Columns, table.DefinedAt.File+" at "+r.Name)
			version.Script, version.Past = table.DefinedAt.File, true
			tables[TableID(table.Name)] = version
		}
	}
	return tables
}
