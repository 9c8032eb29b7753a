// Package check takes a request from its inputs to its result: it evaluates a project's baseline,
// binds the change, evaluates again, and compares. Package analysis is its public face.
package check

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/engine"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lib"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Progress hears which phase the opening of a project is in, and how many of its files are done.
type Progress func(phase string, done, total int)

// Options are what analysis.Options says.
type Options struct {
	Progress    Progress
	Exclude     []string
	Environment string
}

// Project is a project's code, parsed, and its baseline. It is safe for concurrent use.
type Project struct {
	Files *files.Set

	// listed is Files with those that are excluded, which excluded has by the glob.
	listed   *files.Set
	excluded map[string][]string
	options  Options
	settings *settings.Settings
	supplied engine.Supplied
	data     *catalog.Files
	program  *engine.Program
	// opened is the project under its own baseline.
	opened  *evaluation
	leftOut func() []lineage.LeftOut

	mutex sync.Mutex
	// last is the latest baseline under another Spark version or from git.
	last    *evaluation
	lastKey baselineKey
	// base is the latest revision that it was compared with.
	base *base
}

// Open reads a folder or a file. If previous is not nil, it keeps that project's baseline, and
// reuses its work where nothing has changed.
func Open(ctx context.Context, path string, previous *Project, options Options) (*Project, error) {
	options.Progress("Listing files", 0, 0)
	set, err := files.List(ctx, path)
	if err != nil {
		return nil, err
	}
	return load(ctx, set, previous, options)
}

// Forgetful returns the project as one from which Open takes only the baseline, and no file as unchanged.
func (p *Project) Forgetful() *Project {
	return &Project{opened: &evaluation{catalog: p.opened.catalog}}
}

// edited returns the project as it would be if these files had these texts.
func (p *Project) edited(ctx context.Context, texts map[string]string) (*Project, error) {
	quiet := p.options
	quiet.Progress = func(string, int, int) {}
	return load(ctx, p.listed.Overlay(texts), p, quiet)
}

func (p *Project) environment() string { return cmp.Or(p.options.Environment, p.settings.Environment) }

func load(ctx context.Context, set *files.Set, previous *Project, options Options) (*Project, error) {
	p := &Project{listed: set, options: options}
	var err error
	if p.settings, err = settings.Load(set.Root); err != nil {
		return nil, err
	}
	if p.Files, p.excluded, err = set.Without(slices.Concat(p.settings.Exclude, options.Exclude)); err != nil {
		return nil, err
	}
	stored := storedSchemas(p.settings, "")
	if previous == nil {
		previous = &Project{}
	} else {
		stored.Pinned = previous.opened.catalog.Pins()
	}
	return p, p.follow(ctx, stored, previous)
}

// follow parses and evaluates the code. It reuses the work of previous.
func (p *Project) follow(ctx context.Context, stored catalog.Memory, previous *Project) (err error) {
	progress := p.options.Progress
	p.supplied = suppliedIn(p.settings)
	if p.program, err = engine.Load(ctx, p.Files, engine.Options{
		Plugins: engine.Plugins{Libraries: lib.Libraries, Formats: lib.Formats}, Environment: p.environment(),
		Progress: func(done, total int) { progress("Reading the code", done, total) },
	}, previous.program); err != nil {
		return err
	}
	stored.Links = append(stored.Links, p.program.Links()...)
	p.data = catalog.NewFiles(p.Files, stored, previous.data)
	progress("Following the code", 0, 0)
	p.opened = previous.opened // The new baseline reuses this one's jobs.
	if p.opened, err = p.evaluateBaseline(ctx, catalog.Before(p.data, nil, nil), ""); err != nil {
		return err
	}
	p.leftOut = sync.OnceValue(func() []lineage.LeftOut { return append(p.opened.run.LeftOut(), p.excludedCode()...) })
	return nil
}

// Watched lists, as absolute paths, the folders that hold its code and its data.
func (p *Project) Watched() []string {
	folders := []string{p.Files.Root}
	if p.Files.Only == "" {
		for _, folder := range p.Files.Folders {
			folders = append(folders, p.Files.Abs(folder))
		}
	}
	for _, folder := range p.data.Folders() {
		folders = append(folders, p.Files.Abs(folder))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Text returns the file of a place as it was parsed, or its cell of a notebook.
func (p *Project) Text(at span.Span) (string, error) { return p.program.Text(at) }
