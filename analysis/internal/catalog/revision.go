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
	r := &Revision{Name: name, now: now, then: then, index: indexNames(then.Paths())}
	r.tables = sync.OnceValue(r.readTables)
	return r
}

func (r *Revision) has(file string) bool {
	_, found := r.then.Find(file)
	return found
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

// readPlace copies the files of a place to a scratch folder, and reads them there.
func (r *Revision) readPlace(at place) *Version {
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
	if len(paths) == 0 {
		return nil
	}
	var version *Version
	err := r.export(paths, func(scratch string) { version = readPlace(&files.Set{Root: scratch}, at) })
	if err != nil {
		return &Version{Name: at.path, Err: fmt.Errorf("cannot be read at %s: %w", r.Name, err)}
	}
	if version != nil {
		version.Origin = version.Name + " at " + r.Name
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
			version.Script = table.DefinedAt.File
			tables[TableID(table.Name)] = version
		}
	}
	return tables
}
