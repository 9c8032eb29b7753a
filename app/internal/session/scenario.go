package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/schema"
)

// Scenario is the new schemas and what-if changes being tried, and the revision that the project is compared with.
type Scenario struct{ analysis.Request }

// Empty reports whether it is the project as it stands.
func (sc Scenario) Empty() bool { return len(sc.Schemas)+len(sc.Changes) == 0 && sc.Base == "" }

func (sc Scenario) withSchemas(inputs []analysis.Input) Scenario {
	for _, input := range inputs {
		if absolute, err := filepath.Abs(input.Path); err == nil && input.Data == nil {
			input.Path = absolute // a native dialog may change the working directory
		}
		sc.Schemas = append(without(sc.Schemas, func(old analysis.Input) bool {
			return old.Path == input.Path && old.Source == input.Source
		}), input)
	}
	return sc
}

// without copies a list, since the scenarios in the history share theirs.
func without[T any](list []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), unwanted)
}

// history is the scenarios tried so far. It is a value: a change gives a new one.
type history struct {
	// tried leaves out the first scenario, which is always the empty one.
	tried []Scenario
	at    int
}

func (h history) now() Scenario {
	if h.at == 0 {
		return Scenario{}
	}
	return h.tried[h.at-1]
}

func (h history) canUndo() bool { return h.at > 0 }
func (h history) canRedo() bool { return h.at < len(h.tried) }

func (h history) then(next Scenario) history {
	return history{append(slices.Clone(h.tried[:h.at]), next), h.at + 1}
}

func (h history) replaced(now Scenario) history {
	if h.at > 0 {
		h.tried = slices.Clone(h.tried)
		h.tried[h.at-1] = now
	}
	return h
}

// settled drops the schemas that later ones have replaced on all their sources.
func (h history) settled(result *analysis.Result) history {
	now := h.now()
	var kept []analysis.Input
	taken := map[string]bool{}
	for _, input := range slices.Backward(now.Schemas) {
		sources := sourcesOf(input, result)
		if len(kept) == 0 || slices.ContainsFunc(sources, func(id string) bool { return !taken[id] }) {
			kept = slices.Insert(kept, 0, input)
		}
		for _, id := range sources {
			taken[id] = true
		}
	}
	now.Schemas = kept
	return h.replaced(now)
}

// sourcesOf returns the ids of the sources that a schema went to.
func sourcesOf(input analysis.Input, result *analysis.Result) []string {
	var sources []string
	for _, binding := range result.Bindings {
		if binding.File == input.Path && strings.HasSuffix(binding.Source, input.Source) {
			sources = append(sources, binding.Source)
		}
	}
	return sources
}

// try checks a change to the scenario, as one step that Undo takes back.
func (s *Session) try(change func(*Scenario)) {
	s.amend(func(h history) history {
		next := h.now()
		change(&next)
		return h.then(next)
	})
}

// AddSchemas checks the project against new schemas.
func (s *Session) AddSchemas(inputs ...analysis.Input) {
	s.try(func(sc *Scenario) { *sc = sc.withSchemas(inputs) })
}

// Paste takes text as a new schema: for a source or, if that is empty, the likeliest.
func (s *Session) Paste(text, source string) {
	if strings.TrimSpace(text) == "" {
		s.Fail(errors.New("there is no text on the clipboard: copy a header, DDL or printSchema() output first"))
		return
	}
	s.try(func(sc *Scenario) {
		name := "pasted text"
		for n := 2; slices.ContainsFunc(sc.Schemas, func(in analysis.Input) bool { return in.Path == name }); n++ {
			name = fmt.Sprintf("pasted text %d", n)
		}
		*sc = sc.withSchemas([]analysis.Input{{Source: source, Path: name, Data: []byte(text)}})
	})
}

// WhatIf adds a change, in the words of the --change option.
func (s *Session) WhatIf(change string) {
	s.try(func(sc *Scenario) { sc.Changes = append(slices.Clone(sc.Changes), change) })
}

// LastCommit is the revision to compare uncommitted work with.
const LastCommit = "HEAD"

// Compare checks the project against what it was where it branched off from a revision. An empty one ends that.
func (s *Session) Compare(revision string) { s.try(func(sc *Scenario) { sc.Base = revision }) }

// RemoveSchema takes one schema out of the scenario.
func (s *Session) RemoveSchema(input analysis.Input) {
	s.try(func(sc *Scenario) {
		sc.Schemas = without(sc.Schemas, func(in analysis.Input) bool { return in.Path == input.Path && in.Source == input.Source })
	})
}

// RemoveChange takes one what-if change out of the scenario.
func (s *Session) RemoveChange(change string) {
	s.try(func(sc *Scenario) { sc.Changes = without(sc.Changes, func(c string) bool { return c == change }) })
}

// CompareColumnsOnly says whether to look past a reader that would misread the file.
func (s *Session) CompareColumnsOnly(only bool) {
	s.try(func(sc *Scenario) { sc.ColumnsOnly = only })
}

// Judge confirms or rejects a guessed rename.
func (s *Session) Judge(rename schema.Change, confirmed bool) {
	s.try(func(sc *Scenario) {
		verdict := analysis.Rename{Source: rename.Source, From: rename.Column, To: rename.To, Rejected: !confirmed}
		sc.Renames = append(slices.Clone(sc.Renames), verdict)
	})
}

// Reset goes back to the project as it stands. The policy stays in force.
func (s *Session) Reset() {
	s.try(func(sc *Scenario) { sc.Request = analysis.Request{Policy: sc.Policy} })
}

// Undo takes back the last thing done: a fix, or else a step in the scenario.
func (s *Session) Undo() {
	if fix := s.fixToUndo(); fix != nil {
		fix.step = -1 // Should it fail, the next Undo goes on to the scenario.
		s.UndoFix()
		return
	}
	s.travel(-1)
}

// Redo takes the step that Undo took back.
func (s *Session) Redo() { s.travel(1) }

func (s *Session) travel(by int) {
	s.amend(func(h history) history {
		h.at = min(max(h.at+by, 0), len(h.tried))
		return h
	})
}

// Answer settles the Question with the ids of one or more sources.
func (s *Session) Answer(sources []string) {
	question := s.state.Question
	if question == nil {
		return
	}
	next := job{history: question.job.history}
	now := next.history.now()
	now.Request = question.Choose(now.Request, sources...)
	next.history = next.history.replaced(now)
	s.start(next)
}
