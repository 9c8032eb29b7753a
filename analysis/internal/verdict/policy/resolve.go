package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/lineage"
)

// Bound is a policy whose names are tied to the modules of one graph.
type Bound struct {
	Graph *deps.Graph
	// Warnings are the rules that name nothing.
	Warnings []lineage.Problem

	general []selector
	named   map[*deps.Module][]selector
	// byName and byTarget are keyed in lower case.
	byName, byTarget map[string][]*deps.Module
}

// Bind resolves the policy's names.
func (p *Policy) Bind(g *deps.Graph) *Bound {
	b := &Bound{Graph: g, named: map[*deps.Module][]selector{}, byName: map[string][]*deps.Module{}, byTarget: map[string][]*deps.Module{}}
	for _, m := range g.Modules {
		index := b.byName
		if m.Writer != nil {
			index = b.byTarget
		}
		for _, name := range namesOf(m) {
			index[name] = append(index[name], m)
		}
	}
	b.addShortNames()
	for i := range p.Rules {
		if err := b.add(&p.Rules[i]); err != nil {
			b.Warnings = append(b.Warnings, lineage.Problem{At: p.Rules[i].At, Message: "the rule has no effect: " + err.Error()})
		}
	}
	return b
}

// addShortNames lets orders mean shop.orders, unless something has that very name.
func (b *Bound) addShortNames() {
	short := map[string][]*deps.Module{}
	for _, m := range b.Graph.Modules {
		name := words.Fold(m.Name)
		if last := name[strings.LastIndexByte(name, '.')+1:]; m.Kind != deps.Query && !strings.Contains(name, "/") && b.byName[last] == nil {
			short[last] = append(short[last], m)
		}
	}
	maps.Copy(b.byName, short)
}

func namesOf(m *deps.Module) []string {
	names := []string{words.Fold(m.Name)}
	if m.Pipeline != nil && m.Within == nil && m.Writer == nil {
		names = append(names, strings.ToLower(m.ID))
	}
	return slices.Compact(names)
}

// goesBy reports whether M_IN_<name> means this input.
func goesBy(input *deps.Input, name string) bool {
	return input != nil && (words.Same(input.Alias, name) || words.Same(input.Provider.Name, name))
}

// answer gives the rule that decides for a node, or nil if none does.
func (b *Bound) answer(n node, asked event) *Rule {
	var best selector
	for _, selectors := range [...][]selector{b.general, b.named[n.module]} {
		for _, s := range selectors {
			if s.covers(n, asked) && (best.rule == nil || s.beats(best)) {
				best = s
			}
		}
	}
	return best.rule
}

var (
	kindWords  = map[string]deps.Kind{"relation": deps.Relation, "view": deps.View, "query": deps.Query}
	sideWords  = map[string]side{"out": outSide, "in": inSide, "smtx": semanticsSide}
	grainWords = map[string]grain{"self": self, "attributes": attributes}
)

func isGlobal(name []string) bool {
	return len(name) == 1 && (name[0] == "node" || name[0] == "database")
}

// The levels of precedence. A named event adds one to the odd ones.
const (
	globalLevel = 1
	kindLevel   = 3
	partLevel   = 4
	namedLevel  = 5
)

// How narrow a named scope is.
const (
	wholeModule = iota
	wholeSchema
	schemaPart
	oneAttribute
)

func (b *Bound) add(rule *Rule) error {
	s := selector{rule: rule, side: anySide, grain: anyGrain, events: anyEvent}
	if word, named := eventWords[rule.event]; named {
		if s.events, s.grain, s.level = word.events, word.grain, 1; word.events == 0 {
			return nil // A new relation affects nothing.
		}
	}
	if s.events == addAttribute && rule.target != nil {
		s.events |= addAttributeProvider
	}
	scope, target := rule.scope, rule.target
	if isGlobal(target) {
		target = nil
	} else if slices.Equal(target, []string{"attribute"}) {
		target, s.grain = nil, s.grain&attributes
	}
	// TO narrows the scope: the narrower of the two takes the lead.
	if target != nil && (isGlobal(scope) || len(scope) == 1 && kindWords[scope[0]] != "" && kindWords[target[0]] == "") {
		scope, target = target, scope
	}
	if len(target) == 1 && (isGlobal(target) || kindWords[target[0]] != "") {
		s.kind, target = kindWords[target[0]], nil
	}
	switch kind := kindWords[scope[0]]; {
	case isGlobal(scope):
		s.level += globalLevel
	case kind != "" && (len(b.byName[scope[0]]) == 0 || len(scope) != 2):
		if err := s.narrowToKind(kind, scope[1:]); err != nil {
			return err
		}
	default:
		s.level += namedLevel
		return b.addNamed(s, scope, target)
	}
	b.general = append(b.general, s)
	return s.check()
}

func (s selector) check() error {
	if s.fillsSlot() {
		return nil
	}
	return fmt.Errorf("%s is never asked about %s", shout(s.rule.scope...), shout(s.rule.event))
}

func shout(parts ...string) string { return strings.ToUpper(strings.Join(parts, ".")) }

func (s *selector) narrowToKind(kind deps.Kind, part []string) error {
	if s.kind != "" && s.kind != kind {
		s.events = 0
	}
	s.kind = kind
	if len(part) == 0 {
		s.level += kindLevel
		return nil
	}
	if len(part) > 2 || sideWords[part[0]] == 0 || len(part) == 2 && grainWords[part[1]] == 0 {
		return fmt.Errorf("a %s has no part %s", kind, shout(part...))
	}
	s.level, s.side, s.narrowness = partLevel, sideWords[part[0]], len(part)
	if len(part) == 2 {
		s.grain &= grainWords[part[1]]
	}
	return nil
}

// scoped is a module with the part of it that a name selects.
type scoped struct {
	module *deps.Module
	side   side
	input  string
	// schema says that the name is that of one schema, such as Q1_OUT.
	schema bool
}

// addNamed tries the longest name first, since a name may hold dots: db.t, a.csv.
func (b *Bound) addNamed(s selector, scope, target []string) error {
	for n := len(scope); n > 0; n-- {
		found := b.lookup(strings.Join(scope[:n], "."))
		var err error
		bound := false
		for _, place := range found {
			var narrowed selector
			if narrowed, err = s.narrowTo(place, scope[n:], target); err == nil {
				b.named[place.module], bound = append(b.named[place.module], narrowed), true
			}
		}
		if bound {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("nothing is named %s", shout(scope[0]))
}

var schemaSuffixes = []struct {
	suffix string
	side   side
}{{"_schema", outSide}, {"_out", outSide}, {"_smtx", semanticsSide}}

func (b *Bound) lookup(name string) (found []scoped) {
	for _, m := range b.byName[name] {
		found = append(found, scoped{module: m, side: anySide})
	}
	// To name what a job writes freezes its columns and its rows.
	for _, m := range b.byTarget[name] {
		found = append(found, scoped{module: m, side: outSide | semanticsSide})
	}
	if len(found) > 0 {
		return found
	}
	for _, schema := range schemaSuffixes {
		if stem, cut := strings.CutSuffix(name, schema.suffix); cut {
			for _, m := range b.byName[stem] {
				found = append(found, scoped{module: m, side: schema.side, schema: true})
			}
		}
	}
	return append(found, b.lookupInput(name)...)
}

// lookupInput splits M_IN_P at every _IN_, since names may hold one too.
func (b *Bound) lookupInput(name string) (found []scoped) {
	const infix = "_in_"
	for at := range len(name) {
		input, splits := strings.CutPrefix(name[at:], infix)
		if !splits {
			continue
		}
		for _, m := range b.byName[name[:at]] {
			if hasInput(m, input) {
				found = append(found, scoped{module: m, side: inSide, input: input, schema: true})
			}
		}
	}
	return found
}

func hasInput(m *deps.Module, name string) bool {
	return slices.ContainsFunc(m.Inputs, func(input *deps.Input) bool { return goesBy(input, name) })
}

// narrowTo applies what follows a node's name, and the name after TO.
func (s selector) narrowTo(place scoped, rest, target []string) (selector, error) {
	m := place.module
	if s.kind != "" && s.kind != m.Kind {
		return s, fmt.Errorf("%s is no %s", m.Name, s.kind)
	}
	s.kind, s.side, s.input = m.Kind, place.side, place.input
	if len(target) > 0 && hasInput(m, target[0]) {
		s.side, s.input, s.narrowness, target = s.side&inSide, target[0], wholeSchema, target[1:]
	} else if len(target) > 0 && words.Same(target[0], m.Name) {
		target = target[1:]
	}
	rest = slices.Concat(rest, target)
	switch column := strings.Join(rest, "."); {
	case len(rest) == 0 && place.schema:
		if s.narrowness = wholeSchema; s.events != anyEvent && s.grain == anyGrain {
			s.grain = self
		}
	case len(rest) == 0:
	case place.schema && grainWords[column] != 0:
		s.grain, s.narrowness = s.grain&grainWords[column], schemaPart
	case s.hasColumn(m, column):
		s.grain, s.column, s.narrowness = s.grain&attributes, column, oneAttribute
	default:
		return s, fmt.Errorf("%s has no attribute or part %s", m.Name, shout(column))
	}
	return s, s.check()
}

func (s selector) hasColumn(m *deps.Module, column string) bool {
	return s.side&outSide != 0 && slices.ContainsFunc(m.Outputs, func(out deps.Output) bool { return words.Same(out.Name, column) }) ||
		s.side&inSide != 0 && slices.ContainsFunc(m.Inputs, func(in *deps.Input) bool {
			return in.Has(column) && (s.input == "" || goesBy(in, s.input))
		})
}
