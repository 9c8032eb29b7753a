package check

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/input/settings"
)

// Saved is what analysis.Saved says.
type Saved struct {
	Path             string
	Sources, Skipped []string
}

// Snapshot saves the schemas after the change in the project's faultline.toml.
func (c *Check) Snapshot() (*Saved, error) {
	p, after := c.project, c.after
	saved := &Saved{Path: p.Files.Abs(settings.Name)}
	sources := map[string]settings.Source{}
	var obsolete []string
	for _, state := range after.catalog.States() {
		switch {
		case state.Gone:
			obsolete = append(obsolete, state.ID)
		case state.Written || state.Fixed:
		case !state.Described() || state.NamedByRow():
			saved.Skipped = append(saved.Skipped, state.ID)
		default:
			saved.Sources, sources[state.ID] = append(saved.Sources, state.ID), c.record(state)
		}
	}
	if len(sources)+len(obsolete) == 0 {
		return nil, errors.New("there is nothing to save, since the project holds no source's schema: give it one first")
	}
	return saved, settings.Save(p.Files.Root, sources, obsolete)
}

// record is what the settings keep of a source. A given file is storedSchemas as
// its binding if it lies in the project, where the next checkout has it too.
func (c *Check) record(state catalog.State) settings.Source {
	data := len(state.Columns) - state.Partitions
	source := settings.Source{
		File: c.project.settings.Sources[state.ID].File, Script: state.Version.Script,
		Columns: settings.Stored(state.Columns[:data]), Partitions: settings.Stored(state.Columns[data:]),
	}
	given := c.scenario.Change.Schemas[state.ID]
	if given == nil || !given.File.HasRows || !slices.ContainsFunc(c.request.Schemas, func(in bind.Input) bool { return in.Data == nil && in.Path == given.Name }) {
		return source
	}
	if absolute, err := filepath.Abs(given.Name); err == nil {
		if inside, err := filepath.Rel(c.project.Files.Root, absolute); err == nil && filepath.IsLocal(inside) && filepath.ToSlash(inside) != state.ID {
			source.File = filepath.ToSlash(inside)
		}
	}
	return source
}

// storedSchemas turns settings into what the catalog knows. when qualifies their origin.
func storedSchemas(saved *settings.Settings, when string) catalog.Memory {
	memory := catalog.Memory{Snapshot: map[string]*catalog.Version{}, Bindings: map[string]string{}, Facts: map[string][]catalog.Assumed{}}
	for _, fact := range saved.Facts {
		memory.Facts[fact.Source] = append(memory.Facts[fact.Source], catalog.Assumed{Source: fact.Source, Path: strings.Split(fact.Column, "."), Lacks: !fact.Has})
	}
	for _, table := range slices.Sorted(maps.Keys(saved.Tables)) {
		memory.Links = append(memory.Links, catalog.Link{Table: table, Path: saved.Tables[table]})
	}
	for id, source := range saved.Sources {
		if source.File != "" {
			memory.Bindings[id] = filepath.ToSlash(filepath.Clean(source.File))
		}
		if len(source.Columns) == 0 {
			continue
		}
		// The settings were validated when they were read.
		columns, _ := settings.Restored(source.Columns)
		version := catalog.Described(columns, "the snapshot in "+settings.Name+when)
		version.File.Partitions, _ = settings.Restored(source.Partitions)
		version.Script = source.Script
		memory.Snapshot[id] = version
	}
	return memory
}
