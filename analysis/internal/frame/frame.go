// Package frame works out what select, join, union and the other operations do
// to a DataFrame's columns. It is the only place where a column name is
// resolved, for the DataFrame API, ML stages and SQL alike.
//
// A Recorder begins an Op for each step. The Op's methods take frames and
// expressions, note on the step what they read and write, and return a new
// frame. They never fail: an error becomes a finding, and evaluation goes on as
// if the code had been right.
package frame

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Frame is a DataFrame without its rows. It never changes.
type Frame struct {
	// Step made the frame.
	Step *lineage.Step
	// Parents are the frames that it was made from.
	Parents []*Frame
	// Source is the id of the source that it reads directly, if any.
	Source string

	attrs attrList
	// placeholders are the names whose failure has been reported upstream.
	placeholders attrList
	// hidden are the keys that a USING join merged; `b.id` still finds them.
	hidden []*Attr
	// passthroughs are the places whose columns the frame passes on wholesale.
	passthroughs []passthrough
	// under is the frame that a filter or sort falls back on:
	// df.select("x").filter("z > 1") works.
	under *Frame
	// ungrouped is an aggregate's input, for HAVING sum(x) > 0.
	ungrouped *Frame
	// idleRename is a withColumnRenamed that found nothing to rename.
	idleRename *renaming
	// mark is scratch space; see Recorder.newMark.
	mark int32
}

// Attr is a column of a frame: a value under a name.
type Attr struct {
	Name string
	// Qualifier holds the table's name or alias, such as {"db", "orders"}.
	Qualifier []string
	*Value
	// via and undecided are lineage.Read's Via and Undecided.
	via       string
	undecided *lineage.UndecidedNeed
}

// Value is what a column holds. Frames that pass a column on share its Value.
type Value struct {
	Type schema.Type
	// From is where the column is made, and Origins are the sources' own
	// columns behind it.
	From    lineage.Port
	Origins []lineage.Port
	// Tag survives projections, aliases and renames.
	Tag Tag

	inputs []*Value
	// maker's Writes[write] describes the value.
	maker *lineage.Step
	write int
	// ID tells columns of one name apart, as Spark's expression id does.
	ID int32
	// mark is scratch space for set operations; see Recorder.newMark.
	mark int32
	// Placeholder marks a stand-in for a column that is missing.
	Placeholder bool
	used        bool
	// asked is lineage.Read's Asked.
	asked bool
	// guessedName says that Spark's automatic name may be spelled otherwise.
	guessedName bool
}

// Tag is what a library knows of a column beyond its type, as Spark keeps it in
// a column's metadata: the members of a feature vector, for one.
type Tag interface {
	// ColumnTag only marks the type as a tag.
	ColumnTag()
}

// asColumn gives the value the name under which it was made.
func (v *Value) asColumn() *Attr { return &Attr{Name: v.From.Column, Value: v} }

// Asked reports whether the column is there only because the code asks for it.
func (v *Value) Asked() bool { return v.asked }

// Used reports whether a step has so far read the value, or delivered it.
func (v *Value) Used() bool { return v.used }

// markUsed notes that the value matters, and so do those behind it.
func (v *Value) markUsed() {
	if v.used {
		return
	}
	v.used = true
	if v.maker != nil {
		v.maker.Writes[v.write].Used = true
	}
	for _, input := range v.inputs {
		input.markUsed()
	}
}

// Attrs are the known columns, in order. Do not change the slice.
func (f *Frame) Attrs() []*Attr { return f.attrs.all() }

// Len is the number of known columns.
func (f *Frame) Len() int { return f.attrs.len() }

// Names are the names of the known columns, in order.
func (f *Frame) Names() []string {
	names := make([]string, 0, f.Len())
	for _, attr := range f.Attrs() {
		names = append(names, attr.Name)
	}
	return names
}

// Schema gives the names and types of the known columns.
func (f *Frame) Schema() []schema.Column {
	columns := make([]schema.Column, 0, f.Len())
	for _, attr := range f.Attrs() {
		columns = append(columns, schema.Column{Name: attr.Name, Type: attr.Type})
	}
	return columns
}

// Columns implements lineage.Shape.
func (f *Frame) Columns() []lineage.Column {
	columns := make([]lineage.Column, 0, f.Len())
	for _, attr := range f.Attrs() {
		columns = append(columns, lineage.Column{Name: attr.Name, Type: attr.Type, From: attr.From, Origins: attr.Origins})
	}
	return columns
}

// Open reports whether the frame may have columns beyond the known ones.
func (f *Frame) Open() bool {
	return slices.ContainsFunc(f.passthroughs, func(passthrough passthrough) bool { return passthrough.open != nil })
}

// OpenSources are the ids of the sources without a schema that keep the frame open.
func (f *Frame) OpenSources() []string {
	var ids []string
	for _, passthrough := range f.passthroughs {
		if passthrough.open != nil && passthrough.source != "" && !slices.Contains(ids, passthrough.source) {
			ids = append(ids, passthrough.source)
		}
		if passthrough.open != nil && passthrough.open.peers != nil {
			ids = append(ids, slices.DeleteFunc(slices.Clone(passthrough.open.peerSources), func(id string) bool { return slices.Contains(ids, id) })...)
		}
	}
	return ids
}

// Sources are the ids of all those whose columns the frame passes on wholesale.
func (f *Frame) Sources() []string { return sourcesOf(f.passthroughs, nil) }

// Named returns the known columns of this name, dots and all. It records nothing.
func (f *Frame) Named(name string, exactCase bool) []*Attr {
	var attrs []*Attr
	for _, at := range f.attrs.find(name, exactCase) {
		attrs = append(attrs, f.attrs.at(at))
	}
	return attrs
}

// Has reports whether the frame is known to have a column of this name.
func (f *Frame) Has(name string, exactCase bool) bool {
	return len(f.attrs.find(name, exactCase)) > 0
}

// LacksPath is Lacks for a column or, after dots, a field of one.
func (f *Frame) LacksPath(path string) bool {
	parts := strings.Split(path, ".")
	for _, attr := range f.Named(parts[0], false) {
		for t, fields := attr.Type, parts[1:]; len(fields) > 0 && t.Kind == schema.Struct; fields = fields[1:] {
			at := indexOf(t.Fields, fields[0])
			if at < 0 {
				return true
			}
			t = t.Fields[at].Type
		}
	}
	return f.Lacks(parts[0])
}

// HasPlaceholder reports whether the lack of this column has been reported upstream.
func (f *Frame) HasPlaceholder(name string) bool { return len(f.placeholders.find(name, false)) > 0 }

// Complete reports whether no column is lacking because of a failure upstream.
func (f *Frame) Complete() bool { return f.placeholders.len() == 0 }

// After returns the frame with more parents: frames that must be sound for it
// to be made, although it has none of their columns.
func (f *Frame) After(others ...*Frame) *Frame {
	if len(others) == 0 {
		return f
	}
	out := *f
	out.Parents = slices.Concat(f.Parents, others)
	return &out
}

// requalified copies attrs under another qualifier.
func requalified(attrs []*Attr, qualifier []string) []*Attr {
	store := make([]Attr, len(attrs))
	copies := make([]*Attr, len(attrs))
	for i, attr := range attrs {
		store[i] = Attr{Name: attr.Name, Qualifier: qualifier, Value: attr.Value, via: attr.via}
		copies[i] = &store[i]
	}
	return copies
}
