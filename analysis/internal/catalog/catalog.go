package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Catalog answers the reads of one evaluation, and keeps count of the sources
// that were asked for. It is safe for concurrent use.
type Catalog struct {
	setting

	mutex       sync.Mutex
	entries     map[string]*entry
	resolutions sync.Map
	// confirmed maps the plain sources of other catalogs to this one's, where they answer alike.
	confirmed sync.Map
}

// Reader is the part of a catalog that a pipeline with no frames needs.
type Reader interface {
	Read(Read) Answer
	Need(id, column string) string
	PathID(written, job string) string
}

// setting is the side of a change that a catalog stands on.
type setting struct {
	files     *Files
	baselines map[string]*Version
	revision  *Revision
	// present says that the project's own files come before what it remembers of them.
	present bool
	// assumed are what a change tells of sources without a schema, by the source's id. They hold on both sides.
	assumed map[string][]Assumed
	// change is nil before the change.
	change *Change
	// asDetected are the files to take as they were meant, whatever the reader's options.
	asDetected map[*schemafile.File]bool
}

// Change is what is different after.
type Change struct {
	// Schemas are new versions, by the source's id. Nil is that of a dropped table.
	Schemas map[string]*Version
	// Edits are what-if changes, which are made in order on top of those.
	Edits []schema.Change
}

// entry is what the evaluation has asked of one source.
type entry struct {
	source *lineage.Source
	reads  []asked
	needs  []string
	// needed holds the needs by their names in lower case.
	needed map[string]string
}

type asked struct {
	*Read
	source *resolvedSource
	// exactPath says that the layout alone decides its place.
	exactPath bool
}

func ask(read *Read, v *resolvedSource) asked {
	return asked{read, v, v.assumption == "" && read.Options["pathglobfilter"] == ""}
}

// Before returns the catalog of the baseline. baselines and revision may be nil.
func Before(files *Files, baselines map[string]*Version, revision *Revision) *Catalog {
	if revision != nil {
		files = files.including(revision.names())
	}
	return setting{files: files, baselines: baselines, revision: revision}.catalog()
}

// Present returns the catalog of a project as its files are, whatever its snapshot says of them.
func Present(files *Files) *Catalog { return setting{files: files, present: true}.catalog() }

// Revision is the commit that the baseline is taken from, or nil.
func (c *Catalog) Revision() *Revision { return c.revision }

// Of returns a catalog that knows these sources and no files.
func Of(sources map[string][]schema.Column) *Catalog {
	baselines := map[string]*Version{}
	for id, columns := range sources {
		baselines[id] = Described(columns, "given")
	}
	return Before(NewFiles(&files.Set{}, Memory{}, nil), baselines, nil)
}

// WithBaselines returns a new catalog in which these versions are the baseline.
func (c *Catalog) WithBaselines(baselines map[string]*Version) *Catalog {
	given := c.setting
	given.baselines = baselines
	return given.catalog()
}

// Assuming returns a new catalog in which sources without a schema are known to have, or to lack, some columns.
func (c *Catalog) Assuming(columns []Assumed) *Catalog {
	informed := c.setting
	informed.assumed = map[string][]Assumed{}
	for _, column := range columns {
		informed.assumed[column.Source] = append(informed.assumed[column.Source], column)
	}
	return informed.catalog()
}

// After returns a new catalog, of the project as it is now and with a change.
func (c *Catalog) After(change Change) *Catalog {
	after := c.setting
	after.change = &change
	return after.catalog()
}

// Edits are the what-if changes. Those to views are for the evaluation to make.
func (c *Catalog) Edits() []schema.Change {
	if c.change == nil {
		return nil
	}
	return c.change.Edits
}

// WithDetectedFormat returns a new catalog that also takes these files as they were meant.
func (c *Catalog) WithDetectedFormat(files []*schemafile.File) *Catalog {
	lenient := c.setting
	lenient.asDetected = map[*schemafile.File]bool{}
	maps.Copy(lenient.asDetected, c.asDetected)
	for _, file := range files {
		lenient.asDetected[file] = true
	}
	return lenient.catalog()
}

func (s setting) catalog() *Catalog { return &Catalog{setting: s, entries: map[string]*entry{}} }

// PathID is the id under which a program, in the file job, publishes what it
// writes to a path. A Read of that path with Written set has the same id.
func (c *Catalog) PathID(written, job string) string { return c.files.linkID(written, job) }

// TableIn is the id of a table that a program names, in the file job. Two programs do not share
// their ${args.table}, unless faultline.toml has an entry for it.
func (c *Catalog) TableIn(name, job string) string {
	id := TableID(name)
	if marked := unsymbolic(id, "\x00"); strings.Trim(marked[strings.LastIndex(marked, ".")+1:], "\x00_") != "" {
		return id
	}
	for _, stored := range []string{id, strings.TrimSuffix(strings.TrimPrefix(id, "${"), "}")} {
		if c.isStored(stored) {
			return stored
		}
	}
	return strings.ToLower(job) + ":" + id
}

func (c *Catalog) isStored(id string) bool {
	return c.files.Bindings[id] != "" || c.files.Snapshot[id] != nil || c.files.Pinned[id] != nil
}

// Locate finds the project's file or folder that a path means, such as a saved
// model, and returns its name to the operating system.
func (c *Catalog) Locate(written, from string) (name string, ok bool) {
	if root := c.files.tree.Root; written == root {
		return root, true
	}
	at := c.files.locate(written, from, from)
	return c.files.tree.Abs(at.path), at.path != "" && at.parts == nil
}

// Read answers a read, and notes it.
func (c *Catalog) Read(read Read) Answer {
	v := c.resolved(&read)
	answer := v.answer(read)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	answer.Source = c.note(ask(&read, v))
	return answer
}

func (c *Catalog) note(read asked) *lineage.Source {
	e := c.entries[read.source.id]
	if e == nil {
		e = &entry{source: &lineage.Source{ID: read.source.id}}
		c.entries[read.source.id] = e
	}
	// The read that describes the source stands first, whatever the order of asking.
	e.reads = append(e.reads, read)
	if last := len(e.reads) - 1; last == 0 || compareReads(e.reads[last], e.reads[0]) < 0 {
		e.reads[0], e.reads[last] = e.reads[last], e.reads[0]
		e.describe()
	}
	return e.source
}

// compareReads prefers the read that tells most of the source, then the first.
func compareReads(a, b asked) int {
	return cmp.Or(cmp.Compare(a.source.rank(), b.source.rank()), span.Compare(a.At, b.At))
}

func (e *entry) describe() {
	first := e.reads[0]
	s := e.source
	s.Format, s.Columns, s.Open, s.Origin = first.source.format, first.source.own, first.source.open, first.source.origin
	s.At = cmp.Or(first.DefinedAt, first.At)
}

// Need notes that a column was asked of an open source, and returns its name as
// it was first spelled.
func (c *Catalog) Need(id, column string) string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e, key := c.entries[id], words.Fold(column)
	if e == nil {
		return column
	}
	if _, seen := e.needed[key]; !seen {
		if e.needed == nil {
			e.needed = map[string]string{}
		}
		e.needed[key], e.needs = column, append(e.needs, column)
	}
	return e.needed[key]
}

// Sources returns the sources that were read, in the order of their ids. Those
// that are open list what was needed of them.
func (c *Catalog) Sources() []*lineage.Source {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	sources := make([]*lineage.Source, 0, len(c.entries))
	for _, id := range c.ids() {
		c.entries[id].complete()
		sources = append(sources, c.entries[id].source)
	}
	return sources
}

// complete adds what the other reads know of a source that only the code describes.
func (e *entry) complete() {
	e.describe()
	s, first := e.source, e.reads[0].source
	if !first.open && first.basis != fromDeclaration {
		return
	}
	has := map[string]bool{}
	for _, name := range first.absent {
		has[words.Fold(name)] = true
	}
	s.Columns = nil
	add := func(column schema.Column) {
		if key := words.Fold(column.Name); !has[key] {
			has[key], s.Columns = true, append(s.Columns, column)
		}
	}
	for _, read := range slices.SortedStableFunc(slices.Values(e.reads), compareReads) {
		s.Open = s.Open || read.source.open
		for _, column := range read.source.own {
			add(column)
		}
	}
	for _, name := range e.needs {
		add(schema.Column{Name: name})
	}
}

func (c *Catalog) place(read *Read) place {
	job := cmp.Or(read.Job, read.At.File)
	switch {
	case read.Table != "":
		id := TableID(read.Table)
		return place{id: id, path: c.files.Bindings[id]}
	case read.Written != nil:
		return place{id: c.files.linkID(read.Path, job)}
	}
	at := c.files.filtered(c.files.locate(read.Path, read.At.File, job), read.Options["pathglobfilter"])
	if at.assumption != "" && namesItsColumns(formatOf(*read)) {
		// lake/json/orders is not csv/orders, whose lines have no names.
		if own := c.files.own(at); own != nil && own.File != nil && own.File.Format == schemafile.CSV && own.File.Unnamed() {
			c.files.weighed.Store(true)
			return place{id: c.files.pathID(read.Path, job)}
		}
	}
	return at
}

func namesItsColumns(format string) bool {
	return slices.Contains([]string{schemafile.JSON, schemafile.Parquet, schemafile.Avro, schemafile.Delta, "orc"}, format)
}

// A provider gives a source's version, or nil if it has none.
type provider func(at place, read Read) *Version

// providers say what a source was before the change. The first that knows it is believed.
func (c *Catalog) providers() []provider {
	stored := func(versions map[string]*Version) provider {
		return func(at place, _ Read) *Version { return versions[at.id] }
	}
	if c.present {
		return []provider{stored(c.baselines), c.current, stored(c.files.Snapshot)}
	}
	return []provider{stored(c.baselines), c.revision.version, stored(c.files.Snapshot), stored(c.files.Pinned), c.current}
}

// baseline is a source's version before the change, or nil if none is known.
func (c *Catalog) baseline(at place, read Read) *Version {
	if read.Written != nil {
		return c.baselines[at.id] // Only the user's word outweighs the job that writes it.
	}
	for _, provide := range c.providers() {
		if version := provide(at, read); version != nil {
			return version
		}
	}
	return nil
}

// current is the version that the project itself holds today, or nil.
func (c *Catalog) current(at place, read Read) *Version {
	if format := formatOf(read); read.Defined == nil && fixedColumns[format] != nil && format != "text" {
		return nil // What the file holds decides no column, so it is not read.
	}
	if read.Defined == nil {
		return c.files.own(at)
	}
	version := Described(read.Defined, "defined in "+cmp.Or(read.DefinedAt.File, read.At.File))
	if version.defined = true; lang.IsSQL(read.DefinedAt.File) {
		version.Script = read.DefinedAt.File
	}
	return version
}

// successor is a source's version after the change, or nil if it stays as it was.
func (c *Catalog) successor(at place, read Read, base *Version) (version *Version, gone bool) {
	if given, ok := c.change.Schemas[at.id]; ok {
		return given, given == nil
	}
	if read.Written != nil {
		return nil, false
	}
	if own := c.current(at, read); own != nil {
		return own, false
	}
	if base != nil && base.Path != "" && base == c.files.Pinned[at.id] && !c.files.onDisk(base.Path) {
		return nil, true // It was there when the project was opened.
	}
	if base != nil && base.Script != "" {
		if _, kept := c.files.tree.Find(base.Script); kept {
			return nil, true
		}
	}
	if c.baselines[at.id] == nil {
		return c.files.Snapshot[at.id], false
	}
	return nil, false
}
