package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// State is what a catalog holds for one source. The methods that return it are
// for a catalog whose evaluation is over.
type State struct {
	ID, Format string
	// Columns end with the partition columns, of which there are Partitions.
	Columns    []schema.Column
	Partitions int
	Open, Gone bool
	// Unnamed says that the columns are known by position, and Untyped that the
	// version gives no types of its own.
	Unnamed, Untyped bool
	// Fixed says that the columns are those that the format always gives.
	Fixed bool
	// Written says that the columns are those that the project writes.
	Written bool
	// Version is nil where only the code describes the source.
	Version *Version
	// Why names the value that made a column a string, by the column's name.
	Why map[string]string
}

// Described reports whether the columns come from a version, and not from the code.
func (s State) Described() bool { return s.Version != nil && s.Version.File != nil && !s.Fixed }

// Derived reports whether the source is made by the project's own code, as what a
// job writes is, or a frame of unknown origin that a function is handed. A schema
// from outside is rarely meant for one of those.
func (s State) Derived() bool {
	return s.Written || s.Open && s.Format == "" && strings.HasSuffix(s.ID, "}")
}

// NamedByRow reports whether a reader took a row of data for the columns' names.
func (s State) NamedByRow() bool { return s.Described() && s.Version.File.Unnamed() && !s.Unnamed }

func (v *resolvedSource) state() State {
	s := State{
		ID: v.id, Format: v.format, Columns: v.own, Partitions: v.partitions, Open: v.open, Gone: v.gone,
		Unnamed: v.unnamed, Untyped: v.untyped, Fixed: v.basis == fromFormat, Written: v.basis == fromWriter, Version: v.version,
	}
	if v.reading != nil {
		s.Why = v.reading.Why
	}
	return s
}

func (c *Catalog) ids() []string { return slices.Sorted(maps.Keys(c.entries)) }

// States describes the sources that were read, in the order of their ids.
func (c *Catalog) States() []State {
	states := make([]State, 0, len(c.entries))
	for _, id := range c.ids() {
		e := c.entries[id]
		state := e.reads[0].source.state()
		if !state.Described() {
			state.Columns, state.Open = e.source.Columns, e.source.Open
		}
		states = append(states, state)
	}
	return states
}

// Under describes a source that was read as another catalog would show it, with
// no need to evaluate anything.
func (c *Catalog) Under(other *Catalog, id string) State {
	return other.resolvedAgain(c.entries[id].reads[0]).state()
}

// IsGapless reports whether all reads of a source find a value in a column in each sampled row.
func (c *Catalog) IsGapless(id, column string) bool {
	e := c.entries[id]
	return e != nil && !slices.ContainsFunc(e.reads, func(read asked) bool {
		return read.source.reading == nil || !slices.Contains(read.source.reading.Gapless, column)
	})
}

// DiffersUnder reports whether another catalog would answer any read differently.
func (c *Catalog) DiffersUnder(other *Catalog) bool {
	if c.showsThePresent() && other.showsThePresent() && c.files == other.files && maps.Equal(c.asDetected, other.asDetected) {
		return false
	}
	entries := slices.Collect(maps.Values(c.entries))
	var differs atomic.Bool
	parallel.Each(len(entries), func(i int) {
		if !differs.Load() && entries[i].differsUnder(other) {
			differs.Store(true)
		}
	})
	return differs.Load()
}

func (e *entry) differsUnder(other *Catalog) bool {
	for i, read := range e.reads {
		if i > 0 && read.source == e.reads[i-1].source {
			continue
		}
		was, now := read.source, other.resolvedAgain(read)
		if was.open != now.open || was.gone != now.gone || was.partitions != now.partitions || !schema.StructOf(was.own).Equal(schema.StructOf(now.own)) {
			return true
		}
	}
	return false
}

// showsThePresent reports whether all that the catalog knows is the project as it is now.
func (s setting) showsThePresent() bool {
	return len(s.baselines)+len(s.files.Snapshot)+len(s.files.Pinned)+len(s.assumed) == 0 && s.revision == nil &&
		(s.change == nil || len(s.change.Schemas)+len(s.change.Edits) == 0)
}

// FormatMismatch is a file that some reader does not get as it was meant. That may be
// intended, or harmless.
type FormatMismatch struct {
	Source  string
	Version *Version
	// At is the reader.
	At span.Span
	schemafile.Misread
	// Lumped says that the reader cannot find the columns: it gets one in place of several, or garbled names.
	Lumped bool
	// AsDetected says that the catalog gave the columns as they were meant.
	AsDetected bool
}

// FormatMismatches lists the misread files, each with the first reader that misreads it.
func (c *Catalog) FormatMismatches() []FormatMismatch {
	var mismatches []FormatMismatch
	for _, id := range c.ids() {
		wrong := slices.DeleteFunc(slices.Clone(c.entries[id].reads), func(read asked) bool { return read.source.reading == nil || read.source.reading.Misread == nil })
		if len(wrong) == 0 {
			continue
		}
		first := slices.MinFunc(wrong, compareReads)
		v := first.source
		mismatches = append(mismatches, FormatMismatch{
			Source: id, Version: v.version, At: first.At, Misread: *v.reading.Misread,
			Lumped:     v.reading.Garbled || len(v.reading.Columns) == 1 && len(v.version.File.Columns) > 1,
			AsDetected: c.asDetected[v.version.File],
		})
	}
	return mismatches
}

// Pins returns the versions that the project itself held, for Memory.Pinned.
func (c *Catalog) Pins() map[string]*Version {
	pins := maps.Clone(c.files.Pinned)
	if pins == nil {
		pins = map[string]*Version{}
	}
	for id, e := range c.entries {
		first := e.reads[0]
		version := first.source.version
		steady := !slices.ContainsFunc(e.reads, func(other asked) bool { return !sameNames(other.Defined, first.Defined) })
		if version != nil && version.File != nil && version != c.files.Snapshot[id] && pins[id] == nil &&
			steady && (first.Defined == nil || version.Script != "") {
			pinned := *version
			pinned.Origin += " when it was opened"
			pins[id] = &pinned
		}
	}
	return pins
}
