package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// survey reads from a graph who relies on which column.
type survey struct {
	graph *lineage.Graph
	// blind are the first blind spots, by the id of their pipeline.
	blind map[string]lineage.Finding
	// unread is code that could use any source, or nil.
	unread *lineage.Problem
	// anyTable is SQL that could read any table, or nil.
	anyTable *lineage.Problem
	// parameters are the tables that a script is given by name, as in FROM ${table}.
	parameters []*lineage.Source
}

func newSurvey(g *lineage.Graph, unparsed []lineage.Problem) *survey {
	s := &survey{graph: g, blind: map[string]lineage.Finding{}}
	for _, finding := range slices.Backward(g.Findings) {
		if finding.Status != lineage.Unknown || finding.Rule == rule.OpenSource {
			continue
		}
		for _, id := range finding.Pipelines {
			s.blind[id] = finding
		}
		if step := g.Step(finding.Step); step != nil && step.Role == lineage.Opaque && len(step.Parents) == 0 && (step.Op == lineage.OpUnreadQuery || step.Op == lineage.OpQuery) {
			s.anyTable = &lineage.Problem{At: finding.At, Message: finding.Message}
		}
		if len(finding.Pipelines) == 0 {
			s.unread = &lineage.Problem{At: finding.At, Message: finding.Message}
		}
	}
	for _, source := range g.Sources {
		if source.Format == catalog.Table && source.Open && strings.Contains(source.ID, "{") {
			s.parameters = append(s.parameters, source)
		}
	}
	if len(unparsed) > 0 {
		s.unread = &unparsed[0]
	}
	return s
}

// contract lists what the code shows. A column that it calls safe has yet to be tried.
func (s *survey) contract(source *lineage.Source) Contract {
	contract := Contract{Source: source.ID, Open: source.Open, Columns: make([]Term, len(source.Columns))}
	terms := termIndex{source: source.ID, terms: contract.Columns, positions: map[string]int{}}
	for i, column := range source.Columns {
		contract.Columns[i] = Term{Name: column.Name, Type: column.Type, Standing: Safe}
		terms.positions[words.Fold(column.Name)] = i
	}
	pipelines := s.graph.PipelinesOf(source.ID)
	for _, note := range []func(*lineage.Pipeline, *lineage.Step, termIndex){s.noteReads, s.notePositions, s.noteResult} {
		for _, pipeline := range pipelines {
			for _, step := range pipeline.Steps {
				note(pipeline, step, terms)
			}
		}
	}
	for i := range contract.Columns {
		s.noteBlindSpots(&contract.Columns[i], pipelines)
		if source.Format == catalog.Table {
			s.noteUnnamedTables(&contract.Columns[i], source)
		}
	}
	return contract
}

// termIndex finds the terms of one source.
type termIndex struct {
	source    string
	terms     []Term
	positions map[string]int
}

// each visits the terms among some columns, with their positions from 1.
func (x termIndex) each(columns []lineage.Port, visit func(term *Term, position int)) {
	for _, column := range columns {
		if column.Node != x.source {
			continue
		}
		if i, found := x.positions[words.Fold(column.Column)]; found {
			visit(&x.terms[i], i+1)
		}
	}
}

func (s *survey) noteReads(pipeline *lineage.Pipeline, step *lineage.Step, terms termIndex) {
	for i := range step.Reads {
		read := &step.Reads[i]
		terms.each(s.graph.Needed(read), func(term *Term, position int) {
			if term.Standing == Needed && term.lists(pipeline.ID) {
				return
			}
			term.rely(Needed, pipeline, fmt.Sprintf("%s in %s", read.Use, step.Kind), cmp.Or(read.At, step.At))
			// A file with no header has only positions for names.
			if term.Name == fmt.Sprint("_c", position-1) {
				term.Position = position
			}
		})
	}
}

func (s *survey) notePositions(pipeline *lineage.Pipeline, step *lineage.Step, terms termIndex) {
	if !step.Positional {
		return
	}
	for _, write := range step.Writes {
		if !write.Used {
			continue
		}
		terms.each(write.From, func(term *Term, position int) {
			term.rely(Needed, pipeline, "position in "+step.Kind, step.At)
			if !s.selectedByName(step, lineage.Port{Node: terms.source, Column: term.Name}) {
				term.Position = position
			}
		})
	}
}

// selectedByName reports whether the code has set the place of a source's column itself,
// on the way to a step.
func (s *survey) selectedByName(step *lineage.Step, column lineage.Port) bool {
	for seen := map[string]bool{}; ; {
		at := slices.IndexFunc(step.Parents, func(id string) bool { return !seen[id] && s.carries(s.graph.Step(id), column) })
		if at < 0 {
			return false
		}
		seen[step.Parents[at]], step = true, s.graph.Step(step.Parents[at])
		names := func(r lineage.Read) bool { return !r.Carried && r.Use == lineage.UseValue && r.From == column }
		if (step.Op == lineage.OpProject || step.Op == lineage.OpQuery) && slices.ContainsFunc(step.Reads, names) {
			return true
		}
	}
}

// carries reports whether a step, which may be nil, passes a source's column on as it is.
func (s *survey) carries(step *lineage.Step, column lineage.Port) bool {
	return step != nil && step.Result != nil && slices.ContainsFunc(step.Result.Columns(), func(c lineage.Column) bool { return c.From == column })
}

func (s *survey) noteResult(pipeline *lineage.Pipeline, step *lineage.Step, terms termIndex) {
	if step.Result == nil || step.Role != lineage.Output && step.Role != lineage.Escape {
		return
	}
	standing := Passed
	if step.Role == lineage.Escape {
		standing = Unsure
	}
	for _, column := range step.Result.Columns() {
		terms.each(column.Origins, func(term *Term, _ int) {
			term.rely(standing, pipeline, "goes into "+cmp.Or(step.Target, step.Kind), step.At)
		})
	}
}

// noteBlindSpots keeps a column from being called safe while unread code may use it.
func (s *survey) noteBlindSpots(term *Term, pipelines []*lineage.Pipeline) {
	if term.Standing == Needed {
		return
	}
	for _, pipeline := range pipelines {
		if spot, blind := s.blind[pipeline.ID]; blind {
			term.rely(Unsure, pipeline, "blind spot", spot.At)
		}
	}
	if s.unread != nil {
		term.raise(Unsure)
		term.Users = append(term.Users, User{Name: s.unread.At.File, How: "code that could not be read", At: s.unread.At})
	}
}

// noteUnnamedTables minds the statements whose table is only known at run time,
// and so may be this one.
func (s *survey) noteUnnamedTables(term *Term, source *lineage.Source) {
	if term.Standing == Needed {
		return
	}
	note := func(at span.Span) {
		term.raise(Unsure)
		term.Users = append(term.Users, User{Name: at.File, How: "SQL on a table that is not known", At: at})
	}
	if s.anyTable != nil {
		note(s.anyTable.At)
	}
	for _, other := range s.parameters {
		if other != source && catalog.Index(other.Columns, term.Name) >= 0 {
			note(other.At)
		}
	}
}

// feedsAJob reports whether a pipeline of the source writes what another reads.
func (s *survey) feedsAJob(source string) bool {
	return slices.ContainsFunc(s.graph.PipelinesOf(source), func(p *lineage.Pipeline) bool {
		return slices.ContainsFunc(p.Steps, func(step *lineage.Step) bool { return step.Target != source && s.graph.Source(step.Target) != nil })
	})
}

// undecidedTerms lists, by source, the needs of which no job shows the source.
func undecidedTerms(g *lineage.Graph, shown *evidence.Evidence) map[string][]UndecidedTerm {
	var terms []*UndecidedTerm
	find := func(name string, sources []string, elsewhere bool) *UndecidedTerm {
		at := slices.IndexFunc(terms, func(t *UndecidedTerm) bool {
			return words.Same(t.Name, name) && slices.Equal(t.Sources, sources)
		})
		if at < 0 {
			at, terms = len(terms), append(terms, &UndecidedTerm{Name: name, Sources: sources, Elsewhere: true})
		}
		terms[at].Elsewhere = terms[at].Elsewhere && elsewhere
		return terms[at]
	}
	for _, pipeline := range g.Pipelines {
		for _, need := range pipeline.UndecidedNeeds {
			term := find(need.Column, need.Sources, need.Step != "")
			term.Users = append(term.Users, User{pipeline.ID, pipeline.Name, "names it", placeOfNeed(pipeline, need.Column)})
		}
	}
	for _, name := range shown.Names() {
		for _, need := range shown.Undecided(name) {
			if need.Step == "" { // It has passed back through a copy.
				find(need.Column, need.Choice.Sources, need.Elsewhere)
			}
		}
	}
	bySource := map[string][]UndecidedTerm{}
	for _, term := range terms {
		holders := slices.Clone(term.Sources)
		for _, source := range term.Sources {
			holders = append(holders, shown.Origins(source, term.Name)...)
		}
		for _, source := range slices.Compact(slices.Sorted(slices.Values(holders))) {
			if !shown.Has(source, term.Name) {
				bySource[source] = append(bySource[source], *term)
			}
		}
	}
	return bySource
}

// placeOfNeed is where a pipeline first names a column whose source is undecided.
func placeOfNeed(pipeline *lineage.Pipeline, column string) span.Span {
	for _, step := range pipeline.Steps {
		for _, read := range step.Reads {
			if read.Undecided != nil && !read.At.IsZero() && words.Same(read.Name, column) {
				return read.At
			}
		}
	}
	return pipeline.At
}

// guarded makes a term of each other name that the code looks for in a source with no schema, before it may stop.
func (s *survey) guarded(contract *Contract) (terms []Term) {
	if !contract.Open {
		return nil
	}
	for _, pipeline := range s.graph.PipelinesOf(contract.Source) {
		for _, step := range pipeline.Steps {
			for _, name := range guardedAt(step, contract.Source) {
				named := func(term Term) bool { return words.Same(term.Name, name) }
				if !slices.ContainsFunc(contract.Columns, named) && !slices.ContainsFunc(terms, named) {
					terms = append(terms, Term{Name: name, Standing: Safe})
					terms[len(terms)-1].rely(Unsure, pipeline, "looked for before a throw", step.At)
				}
			}
		}
	}
	return terms
}

func guardedAt(step *lineage.Step, source string) (names []string) {
	stops := false
	for reaction := range frame.ReactionsOf(step.Result) {
		if stops = stops || reaction.Kind == frame.Stops; reaction.Kind == frame.Seeks {
			names = append(names, reaction.Text)
		}
	}
	if !stops || !frame.PassesOn(step.Result, source) {
		return nil
	}
	slices.Sort(names)
	return names
}

// namesBeside lists the names that a source's pipelines use, and it does not have.
func (s *survey) namesBeside(contract *Contract) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, term := range contract.Columns {
		seen[words.Fold(term.Name)] = true
	}
	for _, term := range contract.Undecided {
		seen[words.Fold(term.Name)] = true
	}
	note := func(name string) {
		if key := words.Fold(name); !seen[key] {
			seen[key], names = true, append(names, name)
		}
	}
	visited := map[*lineage.Step]bool{}
	for _, pipeline := range s.graph.PipelinesOf(contract.Source) {
		for _, step := range pipeline.Steps {
			if visited[step] {
				continue
			}
			visited[step] = true
			for _, write := range step.Writes {
				note(write.Name)
			}
			for _, read := range step.Reads {
				if !read.Missing {
					note(read.Name)
				}
			}
		}
	}
	return names
}

var byWeight = []Standing{Safe, Passed, Unsure, Needed}

func (t *Term) raise(standing Standing) {
	if slices.Index(byWeight, standing) > slices.Index(byWeight, t.Standing) {
		t.Standing = standing
	}
}

// rely notes a pipeline's reliance, unless it has one already.
func (t *Term) rely(standing Standing, pipeline *lineage.Pipeline, how string, at span.Span) {
	t.use(standing, User{pipeline.ID, pipeline.Name, how, at})
}

func (t *Term) lists(pipeline string) bool {
	last := len(t.Users) - 1
	return last >= 0 && t.Users[last].Pipeline == pipeline || t.listed[pipeline]
}

func (t *Term) use(standing Standing, user User) {
	t.raise(standing)
	if t.lists(user.Pipeline) {
		return
	}
	if t.listed == nil {
		t.listed = map[string]bool{}
	}
	t.listed[user.Pipeline], t.Users = true, append(t.Users, user)
	if standing == Needed {
		t.needing = append(t.needing, user)
	}
}
