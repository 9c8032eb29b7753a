package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// basis says what a source's columns are known from, the most certain first.
type basis int

const (
	fromVersion basis = iota
	fromWriter
	fromDeclaration
	fromFormat
	fromNothing
)

// resolvedSource is a source's own columns, as far as one reader's options decide them.
type resolvedSource struct {
	id, format, origin, assumption string
	basis                          basis
	// version is the one that it shows, if any.
	version *Version
	// own ends with the partition columns, of which there are partitions.
	own        []schema.Column
	partitions int
	open, gone bool
	// edited says that what-if changes, or what they tell of the past, were applied to it.
	edited bool
	absent []string
	// changing is the Answer's.
	changing []string
	// unnamed says that own is named by position.
	unnamed bool
	// untyped says that the version has names alone.
	untyped bool
	// reading is the file as the reader takes it, if it is data of its format.
	reading *schemafile.Reading
	// plain is the answer to a read that declares no schema.
	plain     Answer
	plainOnce sync.Once
}

func (v *resolvedSource) rank() int {
	if v.unnamed {
		return 2*int(v.basis) + 1
	}
	return 2 * int(v.basis)
}

func (v *resolvedSource) data() []schema.Column { return v.own[:len(v.own)-v.partitions] }

// resolutionKey is all that the resolution of a plain read depends on.
type resolutionKey struct {
	id, assumption, format, options, definedIn string
	// defined is the first of so many columns of a definition, which all reads of a table share.
	defined *schema.Column
	columns int
}

// resolved works out the source of a read, once for all plain reads of a source.
func (c *Catalog) resolved(read *Read) *resolvedSource {
	at := c.place(read)
	if !read.plain() {
		return c.resolveChanged(at, *read)
	}
	key := resolutionKey{id: at.id, assumption: at.assumption, format: read.Format, columns: len(read.Defined)}
	if len(read.Options) > 0 {
		key.options = fmt.Sprint(read.Options, partitionsAbove(*read))
	}
	if read.Defined != nil {
		key.definedIn = "in " + cmp.Or(read.DefinedAt.File, read.At.File)
	}
	if len(read.Defined) > 0 {
		key.defined = &read.Defined[0]
	}
	cached, ok := c.resolutions.Load(key)
	if !ok {
		cached, _ = c.resolutions.LoadOrStore(key, c.resolveChanged(at, *read))
	}
	return cached.(*resolvedSource)
}

// resolvedAgain is resolved for a read that another catalog has answered. A source that the
// project writes is the same in both, unless a given schema, a change or an assumption concerns it.
func (c *Catalog) resolvedAgain(read asked) *resolvedSource {
	if v := read.source; read.Written != nil && v.version == nil && !v.gone && !v.edited && c.isSilentOn(v.id) {
		return v
	}
	return c.resolved(read.Read)
}

func (s setting) isSilentOn(id string) bool {
	if s.assumed[id] != nil || s.files.Facts[id] != nil {
		return false
	}
	if s.change == nil {
		return s.baselines[id] == nil
	}
	_, given := s.change.Schemas[id]
	return s.baselines[id] == nil && !given && len(s.change.Edits) == 0
}

func (c *Catalog) resolveChanged(at place, read Read) *resolvedSource {
	base := c.baseline(at, read)
	if c.change == nil {
		return c.resolve(at, read, base)
	}
	version, gone := c.successor(at, read, base)
	if version == nil && read.Written == nil {
		version = base
	}
	v := c.resolve(at, read, version)
	if version != base && (version == nil || base == nil || version.File != base.File) {
		v.inherit(c.resolve(at, read, base), read)
	}
	v.gone, v.edited = gone, v.edited || len(c.change.Edits) > 0
	if len(c.change.Edits) > 0 {
		v.own = slices.Clone(v.own)
	}
	for _, edit := range c.change.Edits {
		v.edit(edit)
	}
	if v.format == schemafile.JSON && len(c.change.Edits) > 0 {
		v.sortKeys()
	}
	return v
}

// resolve takes a source's columns from a version, or without one from what the code knows.
func (c *Catalog) resolve(at place, read Read, version *Version) *resolvedSource {
	v := &resolvedSource{id: at.id, format: formatOf(read), assumption: at.assumption, version: version}
	fixed, isFixed := fixedColumns[v.format]
	switch {
	case v.format == "text" && version != nil && version.File != nil && version.File.Fields() != nil:
		// The code splits the lines itself, so a change to their fields matters.
		v.own, v.origin, v.unnamed = version.File.Fields(), version.Origin, version.File.Unnamed()
	case isFixed:
		v.basis, v.own, v.origin = fromFormat, fixed, "the "+v.format+" format"
	case version != nil && version.File != nil && version.File.Format == schemafile.XML && read.Declared == nil && !c.isGiven(at.id, version):
		v.basis, v.open, v.origin = fromNothing, true, "what the code needs of it, since the reader's rowTag is not followed"
	case version != nil && version.File != nil && read.Declared == nil && unfollowed(version.File, v.format, read.Options) != "":
		v.basis, v.open = fromNothing, true
		v.origin = "what the code needs of it, since the reader's " + unfollowed(version.File, v.format, read.Options) + " is not followed"
	case version != nil && version.File != nil:
		v.format, v.origin = cmp.Or(v.format, version.File.Format), version.Origin
		v.take(version.File, read, c.asDetected[version.File])
	case read.Written != nil:
		v.basis, v.own, v.open, v.origin = fromWriter, read.Written.Columns, read.Written.Open, "written by the project"
		v.absent = slices.Clip(read.Written.Absent)
		if v.format == schemafile.JSON && read.Table == "" {
			v.throughJSON()
		}
	case read.Declared != nil:
		v.basis, v.own, v.origin = fromDeclaration, read.Declared, "the schema that the code declares"
	default:
		v.basis, v.open, v.origin = fromNothing, true, "what the code needs of it"
	}
	if v.format == "text" && version != nil && version.File != nil {
		v.addPartitions(partitionsOf(version.File, read))
	} else if v.basis != fromVersion && !v.open {
		v.addPartitions(partitionsAbove(read))
	}
	for _, column := range slices.Concat(c.files.Facts[at.id], c.assumed[at.id]) {
		v.assume(column)
	}
	if version != nil && version.File == nil && !isFixed {
		v.origin += fmt.Sprintf(", since %s %v", version.Name, version.Err)
	}
	return v
}

// isGiven reports whether the user has given a version as a source's schema.
func (s setting) isGiven(id string, version *Version) bool {
	return s.baselines[id] == version || s.change != nil && s.change.Schemas[id] == version
}

func (v *resolvedSource) addPartitions(partitions []schema.Column) {
	data := len(v.own)
	v.own = schemafile.WithPartitions(v.own, partitions)
	v.partitions = len(v.own) - data
}

// take fills in the columns of a file.
func (v *resolvedSource) take(file *schemafile.File, read Read, asDetected bool) {
	file = file.Under(read.Options)
	columns := file.Columns
	v.unnamed = file.Unnamed()
	if file.Format == v.format && (file.HasRows || file.Doubt != nil || file.Folder && file.Format != schemafile.CSV) {
		options := settle(read.Options, file)
		v.reading = file.As(options)
		if !asDetected || v.reading.Misread == nil {
			columns = v.reading.Columns
			v.unnamed = v.format == schemafile.CSV && !options.On("header") && v.reading.Names == nil
		}
		if !asDetected && v.reading.Names != nil {
			columns = renamed(columns, func(i int) string { return v.reading.Names[i] })
		}
	}
	if v.unnamed && read.Declared != nil {
		columns = renamed(columns, func(i int) string { return nameAt(read.Declared, i) })
	}
	v.untyped = !slices.ContainsFunc(columns, func(c schema.Column) bool { return c.Type.Known() })
	v.own = columns
	v.addPartitions(partitionsOf(file, read))
	if v.format == schemafile.JSON && !schemafile.Options(read.Options).On(schemafile.Pandas) {
		v.sortKeys()
	}
}

// settle gives each option that only run time knows the value that suits the file.
func settle(options map[string]string, file *schemafile.File) schemafile.Options {
	settled := schemafile.Options{}
	for key, value := range options {
		if value == Unset {
			value = file.Suiting(key)
		}
		if value != "" || options[key] == "" {
			settled[key] = value
		}
	}
	return settled
}

func nameAt(columns []schema.Column, index int) string {
	if index < len(columns) {
		return columns[index].Name
	}
	return schemafile.PositionName(index)
}

func renamed(columns []schema.Column, name func(int) string) []schema.Column {
	result := make([]schema.Column, len(columns))
	for i, column := range columns {
		result[i] = schema.Column{Name: name(i), Type: column.Type}
	}
	return result
}

// sortKeys puts the columns in the order in which Spark infers them from JSON.
func (v *resolvedSource) sortKeys() {
	v.own = slices.Clone(v.own)
	slices.SortStableFunc(v.data(), func(a, b schema.Column) int { return strings.Compare(a.Name, b.Name) })
}

// inherit fills in, from the source as it was before, what a new version leaves unsaid:
// types, the spaces that a generous reading removed, and partition columns.
func (v *resolvedSource) inherit(old *resolvedSource, read Read) {
	if v.basis != fromVersion {
		return
	}
	v.own = slices.Clone(v.own)
	generous := v.reading == nil || v.reading.Misread != nil && !sameNames(v.data(), v.reading.Columns)
	if v.unnamed && generous && isHeaded(read) && !old.open && len(v.data()) == len(old.data()) {
		copy(v.own, renamed(v.data(), func(i int) string { return old.own[i].Name }))
	}
	former := map[string]schema.Column{}
	for _, column := range old.own {
		former[words.Fold(strings.TrimSpace(column.Name))] = column
	}
	for _, column := range old.own {
		former[column.Name] = column
	}
	for i := range v.own {
		column := &v.own[i]
		was, known := former[column.Name]
		if !known {
			was, known = former[words.Fold(column.Name)]
		}
		if known && generous && strings.TrimSpace(was.Name) == column.Name {
			column.Name = was.Name
		}
		if !known && old.unnamed && len(v.own) == len(old.own) {
			was = old.own[i]
		}
		if !column.Type.Known() {
			column.Type = was.Type
		}
	}
	if v.partitions == 0 && old.partitions > 0 {
		v.inheritPartitions(old.own[len(old.data()):])
	}
}

// inheritPartitions lets the header of one part file stand for its whole folder.
func (v *resolvedSource) inheritPartitions(partitions []schema.Column) {
	if len(v.version.File.Partitions) > 0 || v.version.File.Folder {
		return
	}
	data := len(v.own)
	for data > 0 && Index(partitions, v.own[data-1].Name) >= 0 {
		data--
	}
	if data == len(v.own) && (v.version.File.HasRows || v.untyped) {
		v.own = schemafile.WithPartitions(v.own, partitions)
	}
	v.partitions = len(v.own) - data
}

func sameNames(a, b []schema.Column) bool {
	return slices.EqualFunc(a, b, func(x, y schema.Column) bool { return x.Name == y.Name })
}

// Index finds a column by its exact name, or else in any letter case.
func Index(columns []schema.Column, name string) int {
	if i := slices.IndexFunc(columns, func(c schema.Column) bool { return c.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(columns, func(c schema.Column) bool { return words.Same(c.Name, name) })
}

// throughJSON gives written columns the order and the types that a JSON reader infers.
func (v *resolvedSource) throughJSON() {
	v.sortKeys()
	for i, own := range v.own {
		switch own.Type.Kind {
		case schema.Byte, schema.Short, schema.Int:
			v.own[i].Type = schema.Of(schema.Long)
		case schema.Float:
			v.own[i].Type = schema.Of(schema.Double)
		case schema.Date, schema.Timestamp, schema.TimestampNTZ:
			v.own[i].Type = schema.Of(schema.String)
		}
	}
}
