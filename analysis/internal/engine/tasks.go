package engine

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/engine/launch"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/lineage"
)

// launched is what the orchestrators tell, with what that was found from.
type launched struct {
	launch.Found
	environment string
	// watch has the programs that the finders have looked into.
	watch *eval.Watch
}

// findTasks asks the orchestrators, unless nothing that they go by has changed.
func (p *Program) findTasks(ctx context.Context, environment string, previous *Program) {
	if previous != nil && previous.launched.environment == environment && p.launchesAs(previous) {
		p.launched = previous.launched
		return
	}
	found := launched{environment: environment, watch: eval.NewWatch()}
	project := &launch.Project{
		Files: p.files, Programs: map[string]string{}, Code: p.project.Watched(found.watch), Languages: lang.Libraries(), Environment: environment,
		Parse: func(path string) *ir.File { found.watch.Saw(path); return p.fileAt(path) },
	}
	for _, file := range p.files.Files {
		u := p.units[file.Path]
		if u != nil && p.isTest(u) || catalog.InTestFolder(file.Path) {
			continue
		}
		if project.Paths = append(project.Paths, file.Path); u != nil && u.isProgram() {
			project.Programs[file.Path] = u.text
		}
	}
	if p.files.Only == "" {
		found.Found = launch.Find(ctx, project, func(panicked error) string { return fmt.Sprintf("%s (%s)", panicMessage, panicked) })
	}
	if previous != nil {
		keepEqualTasks(found.Tasks, previous.launched.Tasks)
	}
	p.launched = found
}

// launchesAs reports whether all that differs from another program is code that has no bearing on the tasks.
func (p *Program) launchesAs(old *Program) bool {
	edited, comparable := p.editedSince(old)
	return comparable && !slices.ContainsFunc(slices.Collect(maps.Keys(edited)), func(path string) bool {
		u, was := p.units[path], old.units[path]
		return u == nil || was == nil || !u.isProgram() || !was.isProgram() || launch.MayDeclare(u.text) || p.isTest(u) != old.isTest(was) ||
			!slices.Equal(u.declares, was.declares) || !slices.Equal(u.packages, was.packages)
	}) && old.launched.watch.Holds(p.project, edited)
}

// keepEqualTasks puts an earlier task in the place of an equal one, so that its job need not run again.
func keepEqualTasks(tasks, earlier []*launch.Task) {
	byName := map[string]*launch.Task{}
	for _, task := range earlier {
		byName[task.Name] = task
	}
	for i, task := range tasks {
		if reflect.DeepEqual(task, byName[task.Name]) {
			tasks[i] = byName[task.Name]
		}
	}
}

// Links are the tables that the project's own files put over a path.
func (p *Program) Links() []catalog.Link {
	links := slices.Clone(p.launched.Links)
	for table, path := range p.scripts.Locations() {
		links = append(links, catalog.Link{Table: table, Path: path})
	}
	return links
}

// Environments are those that the orchestrators' files name.
func (p *Program) Environments() []string { return p.launched.Environments }

// crowded lists the programs of which some tasks are not followed.
func (p *Program) crowded() (left []lineage.LeftOut) {
	for _, file := range p.launched.Crowded {
		left = append(left, lineage.LeftOut{File: file, Reason: fmt.Sprintf("of the tasks that start it, those after the first %d are taken as one, with no arguments known", launch.MaxTasks)})
	}
	return left
}
