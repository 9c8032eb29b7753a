package policy

import (
	"slices"

	"faultline/analysis/internal/verdict/deps"
)

// event is what a node is asked about. Events are bits, so that a rule can name several.
type event uint8

const (
	addAttribute event = 1 << iota
	addAttributeProvider
	deleteSelf
	deleteProvider
	renameSelf
	renameProvider
	alterSemantics
	modifyDomain
	anyEvent = ^event(0)
)

// side is one of a module's schemas.
type side uint8

const (
	outSide side = 1 << iota
	inSide
	semanticsSide
	anySide = outSide | inSide | semanticsSide
)

// grain tells a schema itself from its attributes.
type grain uint8

const (
	self grain = 1 << iota
	attributes
	anyGrain = self | attributes
)

// eventWord is what an event's name in a rule stands for. The older spelling's
// names also say whether attributes or schemas are meant.
type eventWord struct {
	events event
	grain  grain
}

var eventWords = map[string]eventWord{
	"add_attribute":          {addAttribute, anyGrain},
	"add_attribute_provider": {addAttributeProvider, anyGrain},
	"delete_self":            {deleteSelf, anyGrain},
	"delete_provider":        {deleteProvider, anyGrain},
	"rename_self":            {renameSelf, anyGrain},
	"rename_provider":        {renameProvider, anyGrain},
	"alter_semantics":        {alterSemantics, anyGrain},

	"delete_attribute":       {deleteSelf | deleteProvider, attributes},
	"rename_attribute":       {renameSelf | renameProvider, attributes},
	"modifydomain_attribute": {modifyDomain, attributes},
	"delete_relation":        {deleteSelf | deleteProvider, self},
	"rename_relation":        {renameSelf | renameProvider, self},
	"add_condition":          {alterSemantics, anyGrain},
	"delete_condition":       {alterSemantics, anyGrain},
	"modify_condition":       {alterSemantics, anyGrain},
	"add_relation":           {0, anyGrain},
}

// slot is a part of a module with the events that it can be asked about.
type slot struct {
	side   side
	grain  grain
	events event
}

var (
	relationSlots = []slot{
		{outSide, self, addAttribute | deleteSelf | renameSelf},
		{outSide, attributes, deleteSelf | renameSelf | modifyDomain},
	}
	querySlots = []slot{
		{outSide, self, addAttribute | addAttributeProvider | deleteSelf | renameSelf},
		{outSide, attributes, deleteSelf | renameSelf | deleteProvider | renameProvider | modifyDomain},
		{inSide, self, deleteProvider | renameProvider | addAttributeProvider},
		{inSide, attributes, deleteProvider | renameProvider | modifyDomain},
		{semanticsSide, self, alterSemantics},
	}
)

// node is the part of a module that is asked. With no column it is the schema itself.
type node struct {
	module *deps.Module
	side   side
	input  *deps.Input
	// column is in lower case.
	column string
}

// selector is a rule whose names are resolved.
type selector struct {
	rule *Rule
	// kind, input and column are empty where the rule does not narrow by them.
	kind   deps.Kind
	side   side
	grain  grain
	input  string
	column string
	events event
	// level and narrowness rank it; the higher wins, and then the later.
	level, narrowness int
}

// fillsSlot reports whether the selector can ever be asked.
func (s selector) fillsSlot() bool {
	slots := querySlots
	if s.kind == deps.Relation {
		slots = relationSlots
	}
	return slices.ContainsFunc(slots, func(slot slot) bool {
		return slot.side&s.side != 0 && slot.grain&s.grain != 0 && slot.events&s.events != 0
	})
}

func (s selector) covers(n node, asked event) bool {
	wanted := self
	if n.column != "" {
		wanted = attributes
	}
	return s.events&asked != 0 && s.side&n.side != 0 && s.grain&wanted != 0 &&
		(s.kind == "" || s.kind == n.module.Kind) && (s.column == "" || s.column == n.column) &&
		(s.input == "" || goesBy(n.input, s.input))
}

func (s selector) beats(other selector) bool {
	if s.level != other.level {
		return s.level > other.level
	}
	if s.narrowness != other.narrowness {
		return s.narrowness > other.narrowness
	}
	return s.rule.At.Start >= other.rule.At.Start
}
