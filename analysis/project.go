package analysis

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Options say how a project is opened. The zero value will do.
type Options struct {
	// Progress, if set, is told how Open and Reload get on. Any goroutine may
	// call it, but only one at a time.
	Progress func(Progress)
}

// Progress is how far the opening of a project has come.
type Progress struct {
	// Phase says what is being done, in words to show.
	Phase string
	// Done and Total count the phase's files. Total is 0 where it is not known.
	Done, Total int
}

const (
	phaseListing    = "Listing files"
	phaseParsing    = "Reading the code"
	phaseEvaluating = "Following the code"
)

// Project is a project's code, parsed, at one moment. It never changes, and is
// safe for concurrent use.
type Project struct {
	options  Options
	tree     *files.Set
	settings *settings.Settings
	files    *catalog.Files
	program  program
	// opened is the project under its own baseline.
	opened *evaluation

	leftOut func() []lineage.LeftOut

	mutex sync.Mutex
	// last is the latest baseline under another Spark version or from git.
	last    *evaluation
	lastKey baselineKey
}

// Open reads a folder, one source file, a stages.txt or a saved model. It runs
// none of the project's code. A file that cannot be read is one of each Result's Problems.
func Open(ctx context.Context, path string, options Options) (*Project, error) {
	options.report(Progress{Phase: phaseListing})
	set, err := files.List(ctx, path)
	if err != nil {
		return nil, err
	}
	return load(ctx, set, options, nil)
}

// Reload returns the project as it is now. It parses only the files that have
// changed. The baseline stays what it was when the project was opened, so a
// data file that has changed since shows as a change.
func (p *Project) Reload(ctx context.Context) (*Project, error) {
	p.options.report(Progress{Phase: phaseListing})
	set, err := files.List(ctx, p.Path())
	if err != nil {
		return nil, err
	}
	return load(ctx, set, p.options, p)
}

// edited returns the project as it would be if these files had these texts.
func (p *Project) edited(ctx context.Context, texts map[string]string) (*Project, error) {
	return load(ctx, p.tree.Overlay(texts), Options{}, p)
}

func load(ctx context.Context, set *files.Set, options Options, previous *Project) (*Project, error) {
	p := &Project{options: options, tree: set}
	var err error
	if p.settings, err = settings.Load(set.Root); err != nil {
		return nil, err
	}
	memory := remembered(p.settings, "")
	if previous == nil {
		previous = &Project{}
	} else {
		memory.Pinned = previous.opened.catalog.Pins()
	}
	p.files = catalog.NewFiles(set, memory, previous.files)
	if p.program, err = loadProgram(ctx, set, options, previous.program); err != nil {
		return nil, err
	}
	options.report(Progress{Phase: phaseEvaluating})
	p.opened = previous.opened // Until its own takes the place, it spares that most of the work.
	if p.opened, err = p.evaluateBaseline(ctx, catalog.Before(p.files, nil, nil), ""); err != nil {
		return nil, err
	}
	p.leftOut = sync.OnceValue(func() []lineage.LeftOut {
		if p.opened.run == nil {
			return nil
		}
		return p.opened.run.LeftOut()
	})
	return p, nil
}

func (o Options) report(progress Progress) {
	if o.Progress != nil {
		o.Progress(progress)
	}
}

// Path is the folder or the file that was opened, as an absolute path.
func (p *Project) Path() string { return p.tree.Abs(p.tree.Only) }

// Root is the folder that the paths in a Result are relative to.
func (p *Project) Root() string { return p.tree.Root }

// Name is that of the folder or the file.
func (p *Project) Name() string { return filepath.Base(p.Path()) }

// Watched lists, as absolute paths, the folders in which a change calls for a
// Reload. Folders are watched and not files, since editors save by renaming.
func (p *Project) Watched() []string {
	folders := []string{p.tree.Root}
	if p.tree.Only == "" {
		for _, folder := range p.tree.Folders {
			folders = append(folders, p.tree.Abs(folder))
		}
	}
	for _, folder := range p.files.Folders() {
		folders = append(folders, p.tree.Abs(folder))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Text returns the text that a span's lines and offsets count in: its file as it
// was parsed, or its cell of a notebook.
func (p *Project) Text(at span.Span) (string, error) { return p.program.text(at) }
