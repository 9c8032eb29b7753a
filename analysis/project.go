package analysis

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/check"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/verdict/policy"
	"faultline/analysis/span"
)

// Options say how a project is opened. The zero value will do.
type Options struct {
	// Progress, if set, is told how Open and Reload get on. Any goroutine may
	// call it, but only one at a time.
	Progress func(Progress)
	// Exclude are globs of files to leave out, beside those in faultline.toml.
	Exclude []string
	// Environment is the bundle's target, Terraform's variables or Kedro's configuration
	// to go by. If it is empty, faultline.toml decides, or else production is taken.
	Environment string
}

// Progress is how far the opening of a project has come.
type Progress struct {
	// Phase says what is being done, in words to show.
	Phase string
	// Done and Total count the phase's files. Total is 0 where it is not known.
	Done, Total int
}

// Project is a project's code, parsed, at one moment. It never changes, and is
// safe for concurrent use.
type Project struct {
	options Options
	loaded  *check.Project
}

// Open reads a folder, one source file, a stages.txt or a saved model. It runs
// none of the project's code. A file that cannot be read is one of each Result's Problems.
func Open(ctx context.Context, path string, options Options) (*Project, error) {
	return options.load(ctx, path, nil)
}

// Reload returns the project as it is now. It parses only the files that have
// changed. The baseline stays what it was when the project was opened, so a
// data file that has changed since shows as a change.
func (p *Project) Reload(ctx context.Context) (*Project, error) {
	return p.options.load(ctx, p.Path(), p.loaded)
}

// Reread is Reload that reads every file again, even one whose size and time are the same.
func (p *Project) Reread(ctx context.Context) (*Project, error) {
	return p.options.load(ctx, p.Path(), p.loaded.Forgetful())
}

func (o Options) load(ctx context.Context, path string, previous *check.Project) (*Project, error) {
	loaded, err := check.Open(ctx, path, previous, check.Options{Exclude: o.Exclude, Environment: o.Environment, Progress: func(phase string, done, total int) {
		if o.Progress != nil {
			o.Progress(Progress{phase, done, total})
		}
	}})
	if err != nil {
		return nil, err
	}
	return &Project{o, loaded}, nil
}

// IsSavedModel reports whether a folder holds a saved Spark ML pipeline or model.
// Open takes such a folder for a project with one source, "input".
func IsSavedModel(folder string) bool { return savedmodel.Is(folder) }

// Path is the folder or the file that was opened, as an absolute path.
func (p *Project) Path() string { return p.loaded.Files.Abs(p.loaded.Files.Only) }

// Root is the folder that the paths in a Result are relative to.
func (p *Project) Root() string { return p.loaded.Files.Root }

// Name is that of the folder or the file.
func (p *Project) Name() string { return filepath.Base(p.Path()) }

// Watched lists, as absolute paths, the folders in which a change calls for a
// Reload. Folders are watched and not files, since editors save by renaming.
func (p *Project) Watched() []string { return p.loaded.Watched() }

// Text returns the text that a span's lines and offsets count in: its file as it
// was parsed, or its cell of a notebook.
func (p *Project) Text(at span.Span) (string, error) { return p.loaded.Text(at) }

// Branches lists those of the git repository around the project, the latest first.
func (p *Project) Branches(ctx context.Context) ([]string, error) {
	return files.Branches(ctx, p.Root())
}

// Debug writes what the analysis has made of the project, for a developer or a bug
// report. The topic is "files", "ir", "jobs" or "steps". The text may differ
// from release to release.
func (p *Project) Debug(w io.Writer, topic string) error { return p.loaded.Debug(w, topic) }

// Check evaluates the project before and after the request's schemas and
// changes, and compares the two. It parses nothing, but for the files that differ at its Base. Where it is not clear which
// source is meant, the error is a *BindingError.
func (p *Project) Check(ctx context.Context, request Request) (*Result, error) {
	c, rules, err := p.run(ctx, request)
	if err != nil {
		return nil, err
	}
	found := c.Result()
	r := &Result{
		Name: p.Name(), Root: p.Root(), Status: found.Status, Impact: found.Impact, Graph: found.Graph, Before: found.Before,
		Bindings: converted(found.Bindings, func(b bind.Binding) Binding { return Binding(b) }),
		Base:     request.Base, Causes: converted(found.Causes, func(c check.Cause) Cause { return Cause(c) }),
		Changes: found.Changes, Problems: found.Problems, LeftOut: found.LeftOut, Notes: found.Notes,
	}
	if request.Policy != nil {
		r.Policy = r.decide(rules)
	}
	return r, nil
}

// run evaluates a request, and returns its check and its policy.
func (p *Project) run(ctx context.Context, request Request) (*check.Check, *policy.Policy, error) {
	rules, err := request.Policy.parse()
	if err != nil {
		return nil, nil, err
	}
	input := func(in Input) bind.Input { return bind.Input(in) }
	c, err := p.loaded.Run(ctx, check.Request{
		Schemas: converted(request.Schemas, input), Baselines: converted(request.Baselines, input), Changes: request.Changes,
		Against: request.Against, Base: request.Base, Contracts: converted(request.Contracts, input), Spark: request.Spark, ColumnsOnly: request.ColumnsOnly,
		Renames: converted(request.Renames, func(r Rename) bind.Rename { return bind.Rename(r) }),
	})
	return c, rules, bindingError(err)
}

// bindingError makes a BindingError of the internal one, and leaves any other as it is.
func bindingError(err error) error {
	if a, ambiguous := errors.AsType[*bind.Ambiguity](err); ambiguous {
		return &BindingError{a.Subject, RequestList(a.List), a.Index, a.Reason, converted(a.Candidates, func(c bind.Candidate) Candidate { return Candidate(c) })}
	}
	return err
}

// converted takes a list between a public type and its internal counterpart.
func converted[From, To any](list []From, convert func(From) To) (all []To) {
	for _, item := range list {
		all = append(all, convert(item))
	}
	return all
}
