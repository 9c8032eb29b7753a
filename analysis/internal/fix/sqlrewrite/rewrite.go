// Package sqlrewrite carries a change through SQL files as Hecataeus does: the
// views and queries that accept it are rewritten in place, and a view that a
// blocker still needs is rewritten as a clone.
package sqlrewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/sql"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// cloneSuffix ends the name of a view's second version.
const cloneSuffix = "_new"

// Event is a change with what a policy has decided of it. It is not vetoed.
type Event struct {
	Change   schema.Change
	Decision *policy.Decision
}

// Edit replaces the text at a place. Clone marks one that adds a statement.
type Edit struct {
	At    span.Span
	Text  string
	Clone bool
}

// Result is the edits for some events, and the names of the statements behind them.
type Result struct {
	Edits           []Edit
	InPlace, Cloned []string
	// Refused says why some statements stay as they are.
	Refused []error
}

// statement is a view or a query with all that is to change in it.
type statement struct {
	module *deps.Module
	// inPlace and clone are nil where there is no such version to write.
	inPlace, clone *sql.Rewrite
}

// Rewrite works out the edits for all events together, since two may touch one
// list. text returns the file of a place.
func Rewrite(modules *deps.Graph, events []Event, text func(span.Span) (string, error)) (*Result, error) {
	statements := map[*deps.Module]*statement{}
	// A clone has the changes that its original takes in place, too.
	for _, mark := range []policy.Mark{policy.KeepBoth, policy.InPlace} {
		for _, event := range events {
			newSpread(event).plan(statements, mark)
		}
	}
	result, scripts := &Result{}, map[string]*sql.Script{}
	for _, m := range modules.Modules {
		s := statements[m]
		if s == nil {
			continue
		}
		at := m.Pipeline.At
		if scripts[at.File] == nil {
			content, err := text(at)
			if err != nil {
				return nil, err
			}
			scripts[at.File] = sql.NewScript(content)
		}
		if err := s.write(result, scripts[at.File], modules); err != nil {
			// Others may read a clone, so there is no doing without one.
			if err = fmt.Errorf("%s: %s cannot be rewritten: %w", at, m.Name, err); s.clone != nil {
				return nil, err
			}
			result.Refused = append(result.Refused, err)
		}
	}
	return result, nil
}

func (s *statement) write(result *Result, script *sql.Script, modules *deps.Graph) error {
	m, at := s.module, s.module.Pipeline.At
	add := func(edit sql.Edit, clone bool) {
		result.Edits = append(result.Edits, Edit{span.Span{File: at.File, Start: edit.Start, End: edit.End}, edit.Text, clone})
	}
	if s.inPlace != nil {
		edits, err := script.Edits(at.Start, *s.inPlace)
		if err != nil {
			return err
		}
		for _, edit := range edits {
			add(edit, false)
		}
		if len(edits) > 0 {
			result.InPlace = append(result.InPlace, m.Name)
		}
	}
	if s.clone == nil {
		return nil
	}
	name := m.Name + cloneSuffix
	if modules.Origin(catalog.TableID(name)) != nil {
		return fmt.Errorf("the name %s, for its second version, is taken", name)
	}
	edit, err := script.Clone(at.Start, name, *s.clone)
	add(edit, true)
	result.Cloned = append(result.Cloned, name)
	return err
}

// spread follows one event through the statements that accept it.
type spread struct {
	Event
	origin *deps.Module
	marks  map[*deps.Module]policy.Mark
	// hit are the columns that are lost or renamed, in lower case.
	hit map[lineage.Port]bool
	// gained are the modules that have the new column.
	gained map[*deps.Module]bool
}

func newSpread(event Event) *spread {
	origin := event.Decision.Outcomes[0].Module
	s := &spread{
		Event: event, origin: origin, marks: map[*deps.Module]policy.Mark{},
		hit: map[lineage.Port]bool{}, gained: map[*deps.Module]bool{origin: true},
	}
	for _, outcome := range event.Decision.Outcomes {
		s.marks[outcome.Module] = outcome.Mark
	}
	return s
}

func fold(port lineage.Port) lineage.Port {
	return lineage.Port{Node: port.Node, Column: words.Fold(port.Column)}
}

// plan notes the event in the statements that have this mark.
func (s *spread) plan(statements map[*deps.Module]*statement, mark policy.Mark) {
	for _, outcome := range s.Decision.Outcomes {
		m := outcome.Module
		owner := cmp.Or(m.Within, m)
		// A subquery that accepts the change takes it even if nothing around it is affected.
		own := cmp.Or(s.marks[owner], outcome.Mark)
		if outcome.Mark == policy.Unchanged && m.Within == nil || outcome.Status != policy.Propagate || own == policy.Unchanged {
			continue
		}
		inScript := m.Pipeline != nil && (m.Pipeline.Kind == lineage.View || m.Pipeline.Kind == lineage.Query) && lang.IsSQL(m.Pipeline.At.File)
		var versions []*sql.Rewrite
		if inScript && own == mark {
			if statements[owner] == nil {
				statements[owner] = &statement{module: owner}
			}
			versions = statements[owner].versions(mark)
		}
		if m == s.origin {
			s.start(versions)
		} else if inScript {
			s.follow(m, versions)
		}
	}
}

func newRewrite() *sql.Rewrite {
	return &sql.Rewrite{
		Lost: map[int]bool{}, Renamed: map[int]string{}, Outputs: map[string]string{},
		Tables: map[string]string{}, Mentions: map[string][]int{},
	}
}

// versions are the texts that take a change with this mark.
func (s *statement) versions(mark policy.Mark) []*sql.Rewrite {
	if mark == policy.KeepBoth {
		s.clone = cmp.Or(s.clone, newRewrite())
		return []*sql.Rewrite{s.clone}
	}
	if s.inPlace = cmp.Or(s.inPlace, newRewrite()); s.clone != nil {
		return []*sql.Rewrite{s.inPlace, s.clone}
	}
	return []*sql.Rewrite{s.inPlace}
}

// start marks the columns that change, and has a view change its own.
func (s *spread) start(versions []*sql.Rewrite) {
	node, change := s.origin.ID, s.Change
	if steps := s.origin.Steps(); len(steps) > 0 {
		node = steps[len(steps)-1].ID
	}
	for _, output := range s.origin.Outputs {
		whole := change.Kind == schema.Drop && change.Column == ""
		if whole || words.Same(output.Name, change.Column) {
			s.hit[fold(lineage.Port{Node: node, Column: output.Name})] = true
		}
	}
	for _, version := range versions {
		if change.Column != "" {
			version.Outputs[words.Fold(change.Column)] = change.To
		}
	}
}

// follow notes the mentions in a module, and which of its own columns are hit in turn.
func (s *spread) follow(m *deps.Module, versions []*sql.Rewrite) {
	for _, step := range m.Steps() {
		for i := range step.Reads {
			for _, version := range versions {
				s.note(&step.Reads[i], version)
			}
		}
		for _, write := range step.Writes {
			if s.hits(step, write) {
				s.hit[fold(lineage.Port{Node: step.ID, Column: write.Name})] = true
			}
		}
	}
	for _, input := range m.Inputs {
		gains := s.gains(m, input)
		for _, version := range versions {
			if gains {
				version.Added = append(version.Added, sql.Addition{Via: input.Alias, Column: s.Change.Column})
			}
			s.redirect(input.Provider, version)
		}
	}
}

func (s *spread) note(read *lineage.Read, version *sql.Rewrite) {
	if read.Via != "" {
		via := strings.ToLower(read.Via)
		version.Mentions[via] = append(version.Mentions[via], read.At.Start)
	}
	switch {
	case read.Carried || !s.hit[fold(read.From)]:
	case s.Change.Kind == schema.Drop:
		version.Lost[read.At.Start] = true
	case s.Change.Kind == schema.Rename:
		version.Renamed[read.At.Start] = s.Change.To
	}
}

func (s *spread) hits(step *lineage.Step, write lineage.Write) bool {
	if s.Change.Kind == schema.Drop {
		return slices.ContainsFunc(write.From, func(from lineage.Port) bool { return s.hit[fold(from)] })
	}
	return len(write.From) > 0 && (len(write.From) == 1 || step.Positional) &&
		s.hit[fold(write.From[0])] && words.Same(write.Name, s.Change.Column)
}

// gains reports whether a plain SELECT is to pass a new column on from this input.
func (s *spread) gains(m *deps.Module, input *deps.Input) bool {
	if s.Change.Kind != schema.Add || s.gained[m] || !s.gained[input.Provider] || m.Within != nil || input.Alias == "" ||
		len(m.Steps()) > 1 || m.Steps()[0].Target != "" || m.Steps()[0].Op != lineage.OpQuery ||
		slices.ContainsFunc(m.Outputs, func(out deps.Output) bool { return words.Same(out.Name, s.Change.Column) }) {
		return false
	}
	s.gained[m] = true
	return true
}

// redirect has a rewritten statement read a provider's clone, or its new name.
func (s *spread) redirect(provider *deps.Module, version *sql.Rewrite) {
	switch id := catalog.TableID(provider.Name); {
	case s.marks[provider] == policy.KeepBoth:
		version.Tables[id] = provider.Name + cloneSuffix
	case provider == s.origin && s.Change.Column == "" && s.Change.Kind != schema.Conditions:
		version.Tables[id] = s.Change.To
	}
}
