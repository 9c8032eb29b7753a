package pandas

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// Rows is a DataFrame at one moment. It never changes.
type Rows struct {
	*frame.Frame
	run *Run
	// index are the columns that label the rows. It is empty where they are only numbered.
	index []*frame.Attr
	// IsArray says that the program has only the values, and no names.
	IsArray bool
	// caseless says that a database has spelt the names, in a letter case that is not known.
	caseless bool
}

func (*Rows) TypeName() string { return "pandas.DataFrame" }

// With returns the rows after a step that keeps the index.
func (t *Rows) With(f *frame.Frame) *Rows {
	next := *t
	next.Frame = f
	return &next
}

func (t *Rows) indexedBy(index []*frame.Attr) *Rows {
	next := *t
	next.index = index
	return &next
}

// AsArray returns the rows with or without their names.
func (t *Rows) AsArray(is bool) *Rows {
	next := *t
	next.IsArray = is
	return &next
}

// Join implements eval.Joiner.
func (t *Rows) Join(other eval.Value) (eval.Value, bool) {
	that, ok := other.(*Rows)
	switch {
	case !ok || !slices.Equal(t.index, that.index) || t.IsArray != that.IsArray:
		return nil, false
	case spark.StandsFor(that.Frame, t.Frame):
		return that, true
	}
	return t, spark.StandsFor(t.Frame, that.Frame)
}

// Widen implements eval.Widener.
func (t *Rows) Widen(_ *eval.Machine, others []eval.Value, why *eval.Unknown) eval.Value {
	frames := []*frame.Frame{t.Frame}
	for _, v := range others {
		if other, ok := v.(*Rows); ok {
			frames = append(frames, other.Frame)
		}
	}
	if !slices.ContainsFunc(frames, (*frame.Frame).Open) {
		return t.unite(frames, why.At)
	}
	widest := t.run.Widest(slices.Clone(frames), why)
	// Of a type, only what the branches agree on is known.
	op, columns, differs := t.run.Step(widest.Step.ID+"/dtypes", "branches", why.At.Span()), slices.Clone(widest.Attrs()), false
	for i, attr := range columns {
		inputs, own := []*frame.Attr{attr}, t.run.DtypeOf(attr)
		either := own
		for _, f := range frames {
			if same := f.Named(attr.Name, true); len(same) > 0 && t.run.DtypeOf(same[0]) != own {
				inputs, either = append(inputs, same[0]), either.or(t.run.DtypeOf(same[0]))
			}
		}
		if len(inputs) > 1 {
			columns[i], differs = Compute(op, attr.Name, either, inputs...), true
		}
	}
	if differs {
		widest = op.Arrange(columns, whole(widest))
	}
	return t.With(t.run.Keep(widest))
}

func whole(frames ...*frame.Frame) frame.Layout { return frame.Layout{Whole: frames} }

func partOf(frames ...*frame.Frame) frame.Layout { return frame.Layout{Others: frames} }

// begin starts a step that works on the rows.
func (t *Rows) begin(c *eval.Call, kind string) *frame.Op {
	op := t.run.Begin(c, kind)
	op.ExactCase = !t.caseless
	return op
}

// Compute makes a column of a step.
func Compute(op *frame.Op, name string, d Dtype, inputs ...*frame.Attr) *frame.Attr {
	return op.Compute(frame.Computed{Name: name, Type: d.Type(), Inputs: inputs, Tag: d})
}

// copyAs makes a column that holds what another does.
func (r *Run) copyAs(op *frame.Op, name string, attr *frame.Attr) *frame.Attr {
	made := op.Compute(frame.Computed{Name: name, Type: attr.Type, Inputs: []*frame.Attr{attr}, Tag: r.DtypeOf(attr)})
	if names := r.listsNames[attr.Value]; names != nil {
		r.listsNames[made.Value] = names
	}
	return made
}

// Carry reads columns that the code does not name.
func Carry(op *frame.Op, use lineage.Use, attrs ...*frame.Attr) {
	for _, attr := range attrs {
		op.Take(attr, frame.Name{Text: attr.Name, Carried: true, AnyType: true}, use)
	}
}

// Computes notes that what a step does depends on the kind of a column's values.
func (r *Run) Computes(op *frame.Op, attr *frame.Attr) {
	kind := r.DtypeOf(attr).Kind.String()
	if kind == "" && attr.Type.Known() {
		kind = attr.Type.String()
	}
	if kind == "" {
		op.Does(attr, "")
	} else {
		op.Does(attr, "takes %q as %s", attr.Name, kind)
	}
}

// find returns the known column of a name, or the one that stands for it among many, or nil.
func (t *Rows) find(name string) *frame.Attr {
	if named := t.Named(name, !t.caseless); len(named) > 0 {
		return named[0]
	}
	for _, attr := range t.Attrs() {
		if isMany(attr) && strings.HasPrefix(name, strings.TrimSuffix(attr.Name, "*")) {
			return attr
		}
	}
	return nil
}

func isMany(attr *frame.Attr) bool {
	d, _ := attr.Tag.(Dtype)
	return d.Many
}

// HasMany reports whether the data decides how many columns there are.
func (t *Rows) HasMany() bool { return slices.ContainsFunc(t.Attrs(), varies) }

// varies reports whether a column stands for other than one.
func varies(attr *frame.Attr) bool { return isMany(attr) || isUnsure(attr) }

// lacks reports whether the rows surely have no such column.
func (t *Rows) lacks(name string) bool {
	return t.find(name) == nil && (!t.Open() || t.Lacks(name) || t.Has(name, false) && !t.Blind())
}

// Need reads a column by its name. One that is missing raises an error.
func (t *Rows) Need(op *frame.Op, name frame.Name, use lineage.Use, raises string) *frame.Attr {
	attr := t.find(name.Text)
	if attr == nil {
		return op.Lookup(t.Frame, name, frame.Lookup{Use: use, ExactCase: !t.caseless, Plain: true, Raises: cmp.Or(raises, "KeyError")})
	}
	op.Follow(t.Step.ID)
	op.Take(attr, name, use)
	if attr.Name != name.Text && isMany(attr) {
		return Compute(op, name.Text, Dtype{Kind: t.run.DtypeOf(attr).Kind}, attr)
	}
	return attr
}

// key is Need where a level of the index serves too.
func (t *Rows) key(op *frame.Op, name frame.Name, use lineage.Use) *frame.Attr {
	if level := t.level(name.Text); level != nil && t.find(name.Text) == nil {
		op.Take(level, name, use)
		return level
	}
	return t.Need(op, name, use, "")
}

func (t *Rows) level(name string) *frame.Attr {
	if at := slices.IndexFunc(t.index, func(level *frame.Attr) bool { return level.Name == name }); at >= 0 {
		return t.index[at]
	}
	return nil
}

// optional reads a column that need not be there, and returns nil if it is not.
func (t *Rows) optional(op *frame.Op, name frame.Name) *frame.Attr {
	return op.Lookup(t.Frame, name, frame.Lookup{Use: lineage.UseValue, ExactCase: !t.caseless, Plain: true, Optional: true, EitherOfTwo: true})
}

// requireOne doubts a step that finds several columns under a name: some methods refuse that.
func (t *Rows) requireOne(op *frame.Op, name frame.Name) {
	if named := t.Named(name.Text, true); len(named) > 1 {
		op.Report(lineage.Finding{
			Rule: rule.AmbiguousColumn, Status: lineage.Unknown, Column: name.Text, At: name.At, Hint: "drop or rename one of the two first",
			Message: fmt.Sprintf("%s reads %q, which its frame has twice", op.Step.Kind, name.Text),
		})
	}
}

// WithUniqueNames doubts rows that have a name twice, which scikit-learn 1.9 refuses.
func (t *Rows) WithUniqueNames(c *eval.Call) *Rows {
	at := slices.IndexFunc(t.Attrs(), func(attr *frame.Attr) bool { return !varies(attr) && len(t.Named(attr.Name, true)) > 1 })
	if at < 0 || t.IsArray {
		return t
	}
	op := t.run.Step(t.run.ID(c)+"/names", c.Name, c.At.Span())
	t.requireOne(op, frame.Name{Text: t.Attrs()[at].Name, At: c.At.Span()})
	return t.With(op.Pass(t.Frame))
}

// needAll reads the columns that a value names. Names that are not known are a blind spot.
func (t *Rows) needAll(c *eval.Call, op *frame.Op, use lineage.Use, raises string, labels eval.Value) (attrs []*frame.Attr, unknown *eval.Unknown) {
	labels, unsure := atMost(c, labels)
	names, unknown := Names(c, labels)
	for _, name := range names {
		if !unsure[name.Text] {
			attrs = append(attrs, t.Need(op, name, use, raises))
		} else if attr := cmp.Or(t.find(name.Text), t.optional(op, name)); attr != nil {
			op.Take(attr, name, use)
			attrs = append(attrs, t.run.perhaps(op, attr))
		}
	}
	unknown = spark.NamesFor(t.Frame, unknown)
	spark.Blind(op, unknown)
	if unknown != nil && unknown.Maker != spark.OpenColumns {
		op.Expose(t.Frame)
	}
	return attrs, unknown
}

// Put returns columns with some more, each in the place of its namesake or else at the end.
func Put(columns []*frame.Attr, more ...*frame.Attr) []*frame.Attr {
	columns = slices.Clone(columns)
	for _, attr := range more {
		if at := slices.IndexFunc(columns, func(have *frame.Attr) bool { return have.Name == attr.Name }); at >= 0 {
			columns[at] = attr
		} else {
			columns = append(columns, attr)
		}
	}
	return columns
}

// Without returns columns but for the namesakes of some.
func Without(columns, gone []*frame.Attr) []*frame.Attr {
	names := make(map[string]bool, len(gone))
	for _, attr := range gone {
		names[attr.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(attr *frame.Attr) bool { return names[attr.Name] })
}

// NamesIn gives the names of columns.
func NamesIn(attrs []*frame.Attr) []string {
	names := make([]string, len(attrs))
	for i, attr := range attrs {
		names[i] = attr.Name
	}
	return names
}

// Labels lists the values that stand for columns, with the lists and the indexes among them opened.
func Labels(c *eval.Call, values ...eval.Value) (labels []eval.Value) {
	for _, v := range spark.Flatten(c, values...) {
		switch v.(type) {
		case *columnIndex, *eval.Map:
			items, rest := c.M.Iterate(v, c.Whole)
			if labels = append(labels, items...); rest != nil {
				labels = append(labels, rest)
			}
		default:
			labels = append(labels, v)
		}
	}
	return labels
}

// Names reads the names of columns. unknown stands for those that cannot be read.
func Names(c *eval.Call, values ...eval.Value) (names []frame.Name, unknown *eval.Unknown) {
	for _, v := range Labels(c, values...) {
		if name, ok := nameOf(c, v); ok {
			names = append(names, name)
		} else if unknown == nil {
			unknown = c.M.Why(v, c.Whole)
		}
	}
	return names, unknown
}

// nameOf reads one. A file without a header has numbers for names.
func nameOf(c *eval.Call, v eval.Value) (frame.Name, bool) {
	if n, ok := v.(eval.Int); ok {
		return frame.Name{Text: strconv.FormatInt(int64(n), 10), At: c.At.Span()}, true
	}
	return spark.NameOf(v)
}

// opaque is a step that cannot be followed. Nothing is known of the names and the types that come out of it.
func (r *Run) opaque(op *frame.Op, from *Rows, reason string) *Rows {
	for _, level := range from.index {
		op.ExposeValue(level.Value)
	}
	f := r.Opaque(op, from.Frame, reason)
	if op.Step.Inferred {
		return from.With(f)
	}
	index := []*frame.Attr{Compute(op, job.Star, Dtype{Many: true})} // Its levels may have any names too.
	return &Rows{run: r, Frame: op.Create(nil, true, f), IsArray: from.IsArray, index: index}
}

// Obscure is a step that does what only all the columns could tell, where not all are known.
func (t *Rows) Obscure(op *frame.Op) *Rows {
	op.Expose(t.Frame)
	return t.With(op.Create(nil, true, t.Frame))
}
