package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// excludedCode lists the files of code that a glob has left out.
func (p *Project) excludedCode() (left []lineage.LeftOut) {
	listed := words.Set{}
	for _, glob := range slices.Sorted(maps.Keys(p.excluded)) {
		for _, file := range p.excluded[glob] {
			if !listed[file] && (lang.IsProgram(file) || lang.IsSQL(file)) {
				listed[file], left = true, append(left, lineage.LeftOut{File: file, Reason: "it is excluded by " + glob})
			}
		}
	}
	return left
}

// unmatched tells of each setting that matches nothing, since it may be misspelt or out of date.
func (p *Project) unmatched(e *evaluation) (notes []string) {
	add := func(matches bool, format string, key string) {
		if !matches {
			notes = append(notes, fmt.Sprintf(format, key))
		}
	}
	const in = settings.Name + ": "
	for _, glob := range p.options.Exclude {
		add(p.excluded[glob] != nil, "--exclude %q matches no file", glob)
	}
	if p.Files.Only != "" {
		return notes // The settings are those of the whole folder.
	}
	for _, glob := range p.settings.Exclude {
		add(p.excluded[glob] != nil, in+"exclude %q matches no file", glob)
	}
	if chosen, known := p.environment(), p.program.Environments(); chosen != "" && !slices.ContainsFunc(known, func(name string) bool { return words.Same(name, chosen) }) {
		notes = append(notes, strings.TrimSuffix(fmt.Sprintf("the project has no environment %q: it has %s", chosen, strings.Join(known, ", ")), ": it has "))
	}
	taken := e.run.Taken()
	for _, name := range slices.Sorted(maps.Keys(p.settings.Values)) {
		add(taken.Values[name], in+"no job uses the value %q", name)
	}
	for _, job := range slices.Sorted(maps.Keys(p.settings.Jobs)) {
		add(taken.ByJob[job] != nil, in+"there is no job %q", job)
		for _, name := range slices.Sorted(maps.Keys(p.settings.Jobs[job].Values)) {
			add(taken.ByJob[job] == nil || taken.ByJob[job][name], in+"%s", fmt.Sprintf("the job %q uses no value %q", job, name))
		}
	}
	for _, step := range slices.Sorted(maps.Keys(p.settings.Outputs)) {
		add(taken.Outputs[step], in+"there is no step %q whose outputs are not known", step)
	}
	used := words.Set{}
	for _, source := range e.graph.Sources {
		used[source.ID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(p.settings.Sources)) {
		add(used[id], in+"no job reads the source %q", id)
	}
	for _, step := range e.graph.Steps {
		used[step.Target] = true
	}
	for _, table := range slices.Sorted(maps.Keys(p.settings.Tables)) {
		overUsedPath := slices.ContainsFunc(slices.Collect(maps.Keys(used)), func(id string) bool { return slices.Contains(e.catalog.Linked(id), catalog.TableID(table)) })
		add(used[catalog.TableID(table)], in+"no job uses the table %q", table)
		add(overUsedPath, in+"no job uses the path %q", p.settings.Tables[table])
	}
	return notes
}
