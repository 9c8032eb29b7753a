package analysis

import (
	"context"
	"fmt"
	"path"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/settings"
	"faultline/analysis/internal/stagesfile"
	"faultline/analysis/internal/tree"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// program is something that makes a linked graph of a set of schemas.
type program interface {
	evaluate(ctx context.Context, sources *catalog.Catalog, spark string, given *settings.Settings) (*lineage.Graph, error)
	problems() []lineage.Problem
	text(at span.Span) (string, error)
}

// loadProgram parses a project. previous is the program before a reload, or nil.
func loadProgram(ctx context.Context, files *tree.Tree, options Options, previous program) (program, error) {
	if files.Only != "" && strings.EqualFold(path.Ext(files.Only), ".txt") {
		return loadStages(files, files.Only)
	}
	return loadCode(ctx, files, options, previous)
}

// stages is a stages.txt.
type stages struct {
	file    *stagesfile.File
	content string
	unread  []lineage.Problem
}

func loadStages(files *tree.Tree, name string) (program, error) {
	content, err := files.Read(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !stagesfile.Is(content) {
		return nil, fmt.Errorf("%s: is no stages.txt: it has no line \"------ start of pipeline0-----\"", name)
	}
	file, unread := stagesfile.Parse(name, content)
	return &stages{file, content, unread}, nil
}

func (s *stages) evaluate(_ context.Context, sources *catalog.Catalog, _ string, _ *settings.Settings) (*lineage.Graph, error) {
	return s.file.Graph(sources), nil
}

func (s *stages) problems() []lineage.Problem { return s.unread }

func (s *stages) text(span.Span) (string, error) { return s.content, nil }
