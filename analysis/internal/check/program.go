package check

import (
	"context"
	"fmt"
	"path"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lib/stagesfile"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// program is something that makes a linked graph of a set of schemas.
type program interface {
	evaluate(ctx context.Context, in inputs) (*evaluation, error)
	problems() []lineage.Problem
	text(at span.Span) (string, error)
}

// inputs are what a program is evaluated against.
type inputs struct {
	sources  *catalog.Catalog
	spark    string
	settings *settings.Settings
	// before is the evaluation of the baseline, or nil if this is it.
	before *evaluation
	// earlier is an evaluation whose work may be taken over, or nil.
	earlier *evaluation
	// evidence, unless nil, is taken for what the jobs show of their sources.
	evidence *evidence.Evidence
}

// loadProgram parses a project. previous is the program before a reload, or nil.
func loadProgram(ctx context.Context, set *files.Set, progress engine.Progress, previous program) (program, error) {
	if set.Only != "" && strings.EqualFold(path.Ext(set.Only), ".txt") {
		return loadStages(set, set.Only)
	}
	if set.Only == "" && savedmodel.Is(set.Root) {
		return loadModel(ctx, set)
	}
	loaded, err := loadCode(ctx, set, progress, withoutStreams(previous))
	if err != nil {
		return nil, err
	}
	all := addStreams(set, loaded)
	if _, alone := all.(code); alone && set.Only == "" && loaded.Empty() {
		if list, err := loadStages(set, "stages.txt"); err == nil {
			return list, nil
		}
	}
	return all, nil
}

// stageList is a stages.txt.
type stageList struct {
	file    *stagesfile.File
	content string
	unread  []lineage.Problem
}

func loadStages(set *files.Set, name string) (program, error) {
	content, err := set.Read(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !stagesfile.Is(content) {
		return nil, fmt.Errorf("%s: is no stages.txt: it has no line \"------ start of pipeline0-----\"", name)
	}
	file, unread := stagesfile.Parse(name, content)
	return &stageList{file, content, unread}, nil
}

func (s *stageList) evaluate(_ context.Context, in inputs) (*evaluation, error) {
	return &evaluation{graph: s.file.Graph(in.sources), catalog: in.sources}, nil
}

func (s *stageList) problems() []lineage.Problem { return s.unread }

func (s *stageList) text(span.Span) (string, error) { return s.content, nil }
