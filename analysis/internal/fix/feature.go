package fix

import (
	"fmt"
	"regexp"
	"slices"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// listing are the calls, beside stages, that only list the columns to keep.
var listing = []lineage.Operation{lineage.OpProject, lineage.OpQuery, lineage.OpNulls}

// encodes reports whether a stage makes one feature of each input, and so need not outlive it.
func encodes(step *lineage.Step) bool { return step.Stage && step.Op == lineage.OpEncode }

const retrain = "the model must be retrained, and will predict differently"

// lists reports whether a read is a name that a list can do without.
func lists(step *lineage.Step, read lineage.Read) bool {
	return read.Literal && !read.Optional && (read.Use == lineage.UseFeature || slices.Contains(listing, step.Op) || step.Kind == "drop")
}

// removeFeature takes a dropped column out of the lists of features that name it.
func (p *planner) removeFeature(change schema.Change) (Repair, error) {
	column, isFeature := lineage.Port{Node: change.Source, Column: change.Column}, false
	// scikit-learn's stages take all that a projection has listed.
	e, removed, takenWhole := &eraser{planner: p}, false, false
	var refusal error
	for _, step := range p.Before.Steps {
		for _, read := range step.Reads {
			isFeature = isFeature || read.Use == lineage.UseFeature && slices.Contains(read.Origins, column)
			takenWhole = takenWhole || read.Use == lineage.UseFeature && read.From == column && read.Carried
			if read.From != column || !lists(step, read) {
				continue
			}
			if err := e.eraseName(step, read.At); err != nil {
				refusal = err
			} else if read.Use == lineage.UseFeature {
				removed = true
			}
		}
	}
	switch {
	case removed || takenWhole && e.erased != nil:
		return Repair{Summary: fmt.Sprintf("remove %q from the features", change.Column), Warning: retrain, edits: e.erased}, nil
	case isFeature && refusal != nil:
		return Repair{}, refusal
	case isFeature:
		return Repair{}, fmt.Errorf("features are computed from %q: take out that code, and retrain", change.Column)
	}
	return Repair{}, fmt.Errorf("%q is in no list of features, so it is for you to choose: remove it from the projections that carry it, or supply a value at the read", change.Column)
}

// removeEncodedFeature also takes out what encodes a dropped column, and the
// features that this makes of it.
func (p *planner) removeEncodedFeature(change schema.Change) (Repair, error) {
	doomed := map[lineage.Port]bool{{Node: change.Source, Column: change.Column}: true}
	e, learnt := &eraser{planner: p}, false
	for _, step := range p.Before.Steps {
		if encodes(step) {
			if err := e.eraseEncoding(step, doomed); err != nil {
				return Repair{}, err
			}
			continue
		}
		for _, read := range step.Reads {
			encoded := doomed[read.From] && read.From.Node != change.Source
			learnt = learnt || encoded && read.Use == lineage.UseFeature
			if doomed[read.From] && lists(step, read) {
				if err := e.eraseName(step, read.At); err != nil && encoded {
					return Repair{}, err
				}
			}
		}
	}
	if !learnt || e.erased == nil {
		return Repair{}, errNoUse
	}
	return Repair{Summary: fmt.Sprintf("remove %q and its encoding from the features", change.Column), Warning: retrain, edits: e.erased}, nil
}

// eraseEncoding takes the doomed columns out of an encoder, and dooms what it makes of them.
func (e *eraser) eraseEncoding(step *lineage.Step, doomed map[lineage.Port]bool) error {
	var outputs []string
	for _, write := range step.Writes {
		if slices.ContainsFunc(write.From, func(from lineage.Port) bool { return doomed[from] }) {
			doomed[lineage.Port{Node: step.ID, Column: write.Name}], outputs = true, append(outputs, write.Name)
		}
	}
	whole := len(outputs) == len(step.Writes)
	for _, read := range step.Reads {
		// A name that is computed follows the list that it comes from.
		if !doomed[read.From] || !read.Literal {
			continue
		}
		// If its only input is one of a list, a loop makes the stage, and will no longer.
		switch err := e.eraseName(step, read.At); {
		case err != nil && whole:
			return e.eraseStage(step.At)
		case err != nil:
			return err
		}
	}
	if whole {
		return nil
	}
	return e.eraseOutputs(step.At, outputs)
}

// eraseOutputs takes names out of the list of outputs where a stage is made, if they are spelt there.
func (e *eraser) eraseOutputs(stage span.Span, names []string) error {
	text, err := e.texts.at(stage)
	if err != nil {
		return err
	}
	stage = stageAround(text, stage)
	for _, name := range names {
		spelt := regexp.MustCompile(`(?s)[oO]utputCols\b.*?["'](` + regexp.QuoteMeta(name) + `)["']`)
		if match := spelt.FindStringSubmatchIndex(text[stage.Start:stage.End]); match != nil {
			at := stage
			at.Start, at.End = stage.Start+match[2], stage.Start+match[3]
			if err := e.erase(at, nameInList); err != nil {
				return err
			}
		}
	}
	return nil
}

// withField makes a remedy also take the column out of a schema that binds by position.
func withField(remove remedy) remedy {
	return func(p *planner, change schema.Change) (Repair, error) {
		repair, err := remove(p, change)
		fields, unaligned := p.alignDeclared(change)
		if err != nil || unaligned != nil {
			return repair, errNoUse
		}
		repair.Summary, repair.edits = repair.Summary+", and from the declared schema", append(repair.edits, fields.edits...)
		return repair, nil
	}
}

// eraseName deletes a name that a step reads from its list, or from its formula.
func (e *eraser) eraseName(step *lineage.Step, at span.Span) error {
	return e.erase(at, func(text string, at span.Span) ([]span.Span, error) {
		if step.Op == lineage.OpFormula && wholeString(text, at) == 0 {
			return withSeparator(text, at, plusAfter, plusBefore)
		}
		return nameInList(text, at)
	})
}
