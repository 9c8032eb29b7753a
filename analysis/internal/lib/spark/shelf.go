package spark

import (
	"cmp"
	"reflect"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/frame"
	"faultline/analysis/schema"
)

// Publication is what a job leaves for others under an id: a frame that it has
// written, a model that it has saved, or the definition of a table. It is plain
// data, so two can be compared.
type Publication struct {
	ID string
	// step is the id of the step that writes the frame, whose columns are called names.
	step    string
	written *catalog.Written
	names   []string
	// openSources are the sources without a schema that keep the frame open.
	openSources []string
	// copies say which of those the unknown columns come from.
	copies     []evidence.Copy
	model      *savedStage
	definition *catalog.Read
}

// Describes reports whether it gives all the columns of a table or a file.
func (p *Publication) Describes() bool {
	return p.definition != nil || p.written != nil && !p.written.Open
}

// Shelf returns what the jobs that run earlier have published under an id, in their order.
type Shelf func(id string) []*Publication

// Lookup is a job's look at the shelf.
type Lookup struct {
	ID    string
	found []*Publication
	// reads says that the job has taken what it found, and loads that it wanted a model: loaded is the one that it got.
	reads, loads bool
	loaded       *savedStage
}

// Holds reports whether the job would find the same again.
func (l *Lookup) Holds(others Shelf, trained Models) bool {
	found := others(l.ID)
	same := func(a, b *Publication) bool { return a == b || reflect.DeepEqual(a, b) }
	return (!l.reads || slices.EqualFunc(found, l.found, same)) && (!l.loads || reflect.DeepEqual(l.loaded, trained.orSaved(l.ID, found)))
}

// shelf is one job's dealings with the others.
type shelf struct {
	others    Shelf
	published []*Publication
	lookups   []*Lookup
	// own and looked index those by id.
	own    map[string]int
	looked map[string]*Lookup
}

// publish replaces what the job wrote under the id before.
func (s *shelf) publish(p *Publication) {
	if at, ok := s.own[p.ID]; ok {
		s.published[at] = p
		return
	}
	if s.own == nil {
		s.own = map[string]int{}
	}
	s.own[p.ID], s.published = len(s.published), append(s.published, p)
}

// addedTo returns written rows with the columns that the job has left under their id before, which come first.
func (s *shelf) addedTo(rows *Publication) *Publication {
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
	return &Publication{ID: rows.ID, step: rows.step, written: all, names: names, openSources: slices.Concat(earlier.openSources, rows.openSources), copies: rows.copies}
}

// lookup returns the job's own publication, or else those of the others.
func (s *shelf) lookup(id string) []*Publication {
	if at, ok := s.own[id]; ok {
		return []*Publication{s.published[at]}
	}
	look := s.look(id)
	look.reads = true
	return look.found
}

func (s *shelf) look(id string) *Lookup {
	if s.looked[id] == nil {
		if s.looked == nil {
			s.looked = map[string]*Lookup{}
		}
		s.looked[id] = &Lookup{ID: id, found: s.others(id)}
		s.lookups = append(s.lookups, s.looked[id])
	}
	return s.looked[id]
}

// model returns the model that is saved under an id, or nil. One from another job
// is stale: it keeps the columns that it was trained with before the change.
func (s *shelf) model(id string, trained Models) (saved *savedStage, stale bool) {
	if at, own := s.own[id]; own {
		return s.published[at].model, false
	}
	look := s.look(id)
	look.loads, look.loaded = true, trained.orSaved(id, look.found)
	return look.loaded, true
}

func (m Models) orSaved(id string, found []*Publication) *savedStage {
	var saved *savedStage
	for _, p := range found {
		saved = agreed(saved, p.model)
	}
	if saved = cmp.Or(m[id], saved); saved == disputed && isClassKey(id) {
		return nil // Several of a class tell as little as none.
	}
	return saved
}

// disputed stands for the models under one id, if they differ in what they do to columns.
var disputed = &savedStage{}

// agreed returns the later of two models, either of which may be nil, or disputed.
func agreed(earlier, later *savedStage) *savedStage {
	if earlier != nil && later != nil && !sameWork(earlier, later) {
		return disputed
	}
	return cmp.Or(later, earlier)
}

func sameWork(a, b *savedStage) bool {
	return a.spec == b.spec && a.unread == b.unread && slices.Equal(a.terms, b.terms) && slices.EqualFunc(a.members, b.members, sameWork) &&
		slices.EqualFunc(a.params, b.params, func(x, y savedParam) bool { return x.name == y.name && slices.Equal(x.values, y.values) })
}

// publishBeside saves a model under an id that may hold another of the job's.
func (s *shelf) publishBeside(id string, saved *savedStage) {
	if at, ok := s.own[id]; ok {
		saved = agreed(s.published[at].model, saved)
	}
	s.publish(&Publication{ID: id, model: saved})
}

// rowsOf publishes the frame that its step writes. A reader finds the partition
// columns last, in the folders' names.
func rowsOf(id string, f *frame.Frame, partitionBy ...string) *Publication {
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
	return &Publication{
		ID: id, step: f.Step.ID, names: f.Names(), openSources: f.OpenSources(), copies: f.Copies(id),
		written: writtenOf(f, append(columns, partitions...)),
	}
}

// writtenOf describes a written frame, whose columns a reader finds in this order.
func writtenOf(f *frame.Frame, columns []schema.Column) *catalog.Written {
	return &catalog.Written{Columns: columns, Open: f.Open(), Absent: f.Absent(), Blind: f.Blind()}
}

// written is what a reader finds where these writers have written.
func written(writers []*Publication) *catalog.Written {
	last := writers[len(writers)-1].written
	if last != nil && (conflict(writers) || last.Open && len(writers) > 1) {
		return &catalog.Written{Columns: last.Columns, Open: true, Blind: true}
	}
	return last
}

// conflict reports whether writers disagree on the columns.
func conflict(writers []*Publication) bool {
	return slices.ContainsFunc(writers, func(p *Publication) bool {
		return p.written != nil && writers[0].written != nil && !slices.Equal(p.names, writers[0].names) &&
			(!p.written.Open || !writers[0].written.Open) // Each may have the other's among those that are not known.
	})
}
