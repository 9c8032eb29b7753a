package job

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// Output is what a job leaves for others under an id: a frame that it has
// written, a model that it has saved, or the definition of a table. It is plain
// data, so two can be compared.
type Output struct {
	ID string
	// step is the id of the step that writes the frame, whose columns are called names.
	step    string
	written *catalog.Written
	names   []string
	// openSources are the sources without a schema that keep the frame open.
	openSources []string
	// copies say which of those the unknown columns come from.
	copies     []evidence.Copy
	Model      Model
	definition *catalog.Read
	// Format is the definition's or the writer's, if that states one.
	Format string
	// linked says that it was written under another id of the dataset.
	linked bool
	// Partial says that the rows are added to others, which may have more columns.
	Partial bool
	// file is that of the job which writes it, and guess what its columns rest on.
	file  string
	guess frame.Guess
	// location is the id of the path that a table lies over, or the one that linked rows were written under.
	location string
	// DeclaredIn is the file of the declarative pipeline that it is a table of, if any.
	DeclaredIn string
}

// hasSchema reports whether it gives all the columns of a table or a file.
func (p *Output) hasSchema() bool {
	return p.definition != nil || p.written != nil && !p.written.Open
}

// Outputs returns what the jobs that run earlier have published under an id, in their order.
type Outputs func(id string) []*Output

// Lookup is a job's look at the outputs of those before it.
type Lookup struct {
	ID    string
	found []*Output
	// reads says that the job has taken what it found, and loads that it wanted a model: loaded is the one that it got.
	reads, loads bool
	loaded       Model
	// unanimous says that it has taken them only if they all lie in one place.
	unanimous bool
}

// taken are those of some outputs that the job goes by.
func (l *Lookup) taken(found []*Output) []*Output {
	if l.unanimous && slices.ContainsFunc(found, func(other *Output) bool { return other.location != found[0].location }) {
		return nil
	}
	return found
}

// Holds reports whether the job would find the same again.
func (l *Lookup) Holds(others Outputs, trained Models) bool {
	found := others(l.ID)
	same := func(a, b *Output) bool { return a == b || reflect.DeepEqual(a, b) }
	return (!l.reads || slices.EqualFunc(l.taken(found), l.taken(l.found), same)) && (!l.loads || reflect.DeepEqual(l.loaded, trained.orSaved(l.ID, found)))
}

// exchange is one job's dealings with the others.
type exchange struct {
	others    Outputs
	published []*Output
	lookups   []*Lookup
	// own and looked index those by id.
	own    map[string]int
	looked map[string]*Lookup
}

// Publish replaces what the job wrote under the id before.
func (s *exchange) Publish(p *Output) {
	if at, ok := s.own[p.ID]; ok {
		s.published[at] = p
		return
	}
	if s.own == nil {
		s.own = map[string]int{}
	}
	s.own[p.ID], s.published = len(s.published), append(s.published, p)
}

// PublishRows publishes written rows under their id, and under the dataset's others: those that the catalog links,
// its LOCATION, its name in the current database, and any more.
func (j *Job) PublishRows(rows *Output, more ...string) {
	b := j.basisOf(rows.step, bases{})
	if rows.file, rows.guess = j.File, b.Guess; b.computed {
		rows.guess = frame.Wholly("the job that writes " + rows.ID + " takes its columns from a frame whose own are not all known")
	}
	j.Exchange.Publish(rows)
	more = append(j.Catalog.Linked(rows.ID), more...)
	if at, located := j.Exchange.own[locationID(rows.ID)]; located {
		more = append(more, j.Exchange.published[at].location)
	}
	// A folder that is made from a table of its name is not that table's.
	if len(more) == 0 && strings.Contains(rows.ID, "/") {
		name := dataset.Path(rows.ID).Short()
		if name != "" && !slices.ContainsFunc(slices.Collect(maps.Keys(j.tables)), func(id string) bool { return j.tables[id] && strings.HasSuffix(id, "."+name) }) {
			more = []string{folderID(name)}
		}
	}
	for _, id := range more {
		twin := rows.under(id)
		twin.location, twin.linked = rows.ID, true
		j.Exchange.Publish(twin)
	}
	if full := j.Tables.qualified(rows.ID); full != rows.ID {
		j.Exchange.Publish(rows.under(full))
	}
}

// AddedTo returns written rows with the columns that the job has left under their id before, which come first.
func (s *exchange) AddedTo(rows *Output) *Output {
	at, ok := s.own[rows.ID]
	if !ok || s.published[at].written == nil {
		return rows
	}
	earlier := s.published[at]
	all := &catalog.Written{Columns: slices.Clone(earlier.written.Columns), Open: earlier.written.Open || rows.written.Open}
	// Of two writes whose columns are not known, either may give it one that the other has lost.
	all.Blind = earlier.written.Open && rows.written.Open || earlier.written.Blind || rows.written.Blind
	names := slices.Clone(earlier.names)
	for _, column := range rows.written.Columns {
		if catalog.Index(all.Columns, column.Name) < 0 {
			all.Columns, names = append(all.Columns, column), append(names, column.Name)
		}
	}
	return &Output{ID: rows.ID, step: rows.step, written: all, names: names, openSources: slices.Concat(earlier.openSources, rows.openSources), copies: rows.copies}
}

func (s *exchange) isOwn(p *Output) bool {
	at, own := s.own[p.ID]
	return own && s.published[at] == p
}

// lookupFolder returns the others' rows in the folder of a name, unless there are several such folders, or the job has written one.
func (s *exchange) lookupFolder(name string) []*Output {
	if _, own := s.own[folderID(name)]; own {
		return nil
	}
	look := s.look(folderID(name))
	look.reads, look.unanimous = true, true
	return look.taken(look.found)
}

// lookup returns the job's own output, or else those of the others.
func (s *exchange) lookup(id string) []*Output {
	if at, ok := s.own[id]; ok {
		return []*Output{s.published[at]}
	}
	look := s.look(id)
	look.reads = true
	return look.found
}

func (s *exchange) look(id string) *Lookup {
	if s.looked[id] == nil {
		if s.looked == nil {
			s.looked = map[string]*Lookup{}
		}
		s.looked[id] = &Lookup{ID: id, found: s.others(id)}
		s.lookups = append(s.lookups, s.looked[id])
	}
	return s.looked[id]
}

// Model returns the model that is saved under an id, or nil. One from another job
// is stale: it keeps the columns that it was trained with before the change.
func (s *exchange) Model(id string, trained Models) (saved Model, stale bool) {
	if at, own := s.own[id]; own {
		return s.published[at].Model, false
	}
	look := s.look(id)
	look.loads, look.loaded = true, trained.orSaved(id, look.found)
	return look.loaded, true
}

// Model is a trained model that a job saves. It is plain data, which only its library looks into.
type Model interface {
	// DoesTheSameAs reports whether two models do the same to columns.
	DoesTheSameAs(Model) bool
}

// Models are the models that the jobs of one evaluation have saved, by id.
type Models map[string]Model

// ClassID is the id of all the saved models of some kind, whatever their paths.
func ClassID(kind string) string { return classPrefix + kind }

const classPrefix = "\x00"

// Disputed stands for several models under one id, which differ in what they do to columns.
type Disputed struct{}

// DoesTheSameAs implements Model.
func (Disputed) DoesTheSameAs(Model) bool { return false }

// orSaved returns the model of before the change, or else the one that some outputs hold.
func (m Models) orSaved(id string, found []*Output) (saved Model) {
	for _, p := range found {
		saved = agreed(saved, p.Model)
	}
	if saved = cmp.Or(m[id], saved); saved == (Disputed{}) && strings.HasPrefix(id, classPrefix) {
		return nil // Several of a class tell as little as none.
	}
	return saved
}

// agreed returns the later of two models, either of which may be nil, or Disputed.
func agreed(earlier, later Model) Model {
	if earlier != nil && later != nil && !later.DoesTheSameAs(earlier) {
		return Disputed{}
	}
	return cmp.Or(later, earlier)
}

// PublishBeside saves a model under an id that may hold another of the job's.
func (s *exchange) PublishBeside(id string, saved Model) {
	if at, ok := s.own[id]; ok {
		saved = agreed(s.published[at].Model, saved)
	}
	s.Publish(&Output{ID: id, Model: saved})
}

// RowsOf publishes the frame that its step writes. A reader finds the partition
// columns last, in the folders' names.
func RowsOf(id string, f *frame.Frame, partitionBy ...string) *Output {
	var columns, partitions []schema.Column
	all := f.Schema()
	for _, name := range partitionBy {
		if at := catalog.Index(all, name); at >= 0 {
			partitions = append(partitions, all[at])
		}
	}
	for _, column := range all {
		if catalog.Index(partitions, column.Name) < 0 {
			columns = append(columns, column)
		}
	}
	return &Output{
		ID: id, step: f.Step.ID, names: f.Names(), openSources: f.OpenSources(), copies: f.Copies(id),
		written: writtenOf(f, append(columns, partitions...)),
	}
}

// Star ends the name of a column of pandas that stands for one for each value in the data.
const Star = "*"

// withoutStars is what a reader finds to which such a name means nothing.
func withoutStars(w *catalog.Written) *catalog.Written {
	if w == nil || !slices.ContainsFunc(w.Columns, func(column schema.Column) bool { return strings.HasSuffix(column.Name, Star) }) {
		return w
	}
	return &catalog.Written{Columns: w.Columns, Open: true, Blind: true}
}

// MayLack takes the type from the written columns that the values may have left out, so that no reader fails on it.
func (p *Output) MayLack(names []string) {
	for i, column := range p.written.Columns {
		if column.Type.Kind == schema.String && slices.Contains(names, column.Name) {
			p.written.Columns[i].Type = schema.Type{}
		}
	}
}

// writtenOf describes a written frame, whose columns a reader finds in this order.
func writtenOf(f *frame.Frame, columns []schema.Column) *catalog.Written {
	return &catalog.Written{Columns: columns, Open: f.Open(), Absent: f.Absent(), Blind: f.Blind()}
}

// written is what a reader finds where these writers have written.
func written(writers []*Output) *catalog.Written {
	last := writers[len(writers)-1].written
	if last != nil && (conflict(writers) || last.Open && len(writers) > 1) {
		return &catalog.Written{Columns: last.Columns, Open: true, Blind: true}
	}
	return last
}

// conflict reports whether writers disagree on the columns.
func conflict(writers []*Output) bool {
	return slices.ContainsFunc(writers, func(p *Output) bool {
		return p.written != nil && writers[0].written != nil && !slices.Equal(p.names, writers[0].names) &&
			(!p.written.Open || !writers[0].written.Open) // Each may have the other's among those that are not known.
	})
}
