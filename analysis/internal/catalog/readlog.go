package catalog

import (
	"reflect"
	"slices"
	"sync"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/lineage"
)

// ReadLog answers one job from a catalog, and remembers what it was asked. Another
// catalog can then tell whether the job would fare the same under it. A log
// serves one goroutine until it is closed.
type ReadLog struct {
	links   []Link
	catalog *Catalog
	reads   Reads
	// severalJobs is all that the ids of paths depend on.
	severalJobs bool
	// layout is the serial of the one under which its paths were located.
	layout uint64
	// searched is the listing in which a file was looked for, if one was.
	searched *files.Set
}

// Reads are a job's reads, with what one catalog shows them.
type Reads []asked

// NewReadLog starts a job. The catalog hears nothing of it until it is given its reads.
func (c *Catalog) NewReadLog() *ReadLog {
	return &ReadLog{catalog: c, severalJobs: c.files.severalJobs, links: c.files.Links, layout: c.files.serial}
}

// Read is Catalog.Read, except that the answer's Source has an ID and nothing else.
func (l *ReadLog) Read(read Read) Answer {
	v := l.catalog.resolved(&read)
	l.reads = append(l.reads, ask(&read, v))
	answer := v.answer(read)
	answer.Source = &lineage.Source{ID: v.id}
	return answer
}

// IsStored reports whether the project's settings, or what it was opened with, hold anything under an id.
func (l *ReadLog) IsStored(id string) bool { return l.catalog.isStored(id) }

// Linked is Catalog.Linked.
func (l *ReadLog) Linked(id string) []string { return l.catalog.Linked(id) }

// TableIn is Catalog.TableIn.
func (l *ReadLog) TableIn(name, job string) string { return l.catalog.TableIn(name, job) }

// PathID is Catalog.PathID.
func (l *ReadLog) PathID(written, job string) string { return l.catalog.PathID(written, job) }

// Model reads the saved model that a path of the code means, if the project has it. It must not be changed.
func (l *ReadLog) Model(written, from string) (model *savedmodel.Stage, found bool, err error) {
	l.searched = l.catalog.files.tree
	folder, found := l.catalog.Locate(written, from)
	if !found {
		return nil, false, nil
	}
	read, _ := l.catalog.files.models.LoadOrStore(folder, sync.OnceValues(func() (*savedmodel.Stage, error) { return savedmodel.Read(folder) }))
	model, err = read.(func() (*savedmodel.Stage, error))()
	return model, true, err
}

// Close ends the job, and lets go of the catalog.
func (l *ReadLog) Close() Reads {
	l.catalog = nil
	return l.reads
}

// Confirm reports whether the catalog gives all the answers that a closed log
// has given, and returns the reads as it shows them.
func (c *Catalog) Confirm(l *ReadLog) (Reads, bool) {
	if l.severalJobs != c.files.severalJobs || !slices.Equal(l.links, c.files.Links) || l.searched != nil && l.searched != c.files.tree {
		return nil, false
	}
	reads := slices.Clone(l.reads)
	for i, read := range reads {
		if reads[i].source = c.confirm(read, l.layout == c.files.serial); reads[i].source == nil {
			return nil, false
		}
	}
	return reads, true
}

// confirm returns the source as this catalog resolves a read, or nil if the answer differs.
func (c *Catalog) confirm(read asked, sameLayout bool) *resolvedSource {
	if known, ok := c.confirmed.Load(read.source); ok && (sameLayout && read.exactPath || c.leadsToSameSource(read)) {
		return known.(*resolvedSource)
	}
	now := c.resolvedAgain(read)
	if now != read.source && (now.id != read.source.id || !reflect.DeepEqual(now.answer(*read.Read), read.source.answer(*read.Read))) {
		return nil
	}
	if read.plain() {
		c.confirmed.Store(read.source, now)
	}
	return now
}

func (c *Catalog) leadsToSameSource(read asked) bool {
	at := c.place(read.Read)
	return at.id == read.source.id && at.assumption == read.source.assumption
}

// Note counts a job's reads among the catalog's own.
func (c *Catalog) Note(reads Reads) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, read := range reads {
		c.note(read)
	}
}

// HoldsDelta reports whether a read's path is that of a Delta table whose log the project holds.
func (l *ReadLog) HoldsDelta(read Read) bool {
	if read.Format != schemafile.Delta {
		return false
	}
	at := l.catalog.place(&read)
	version := l.catalog.baseline(at, read)
	return at.assumption == "" && version != nil && version.File != nil && version.File.Format == schemafile.Delta
}
