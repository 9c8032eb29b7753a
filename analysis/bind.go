package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/schemafile"
)

// bindAll reads the inputs of one of the request's lists, and gives each to a source.
func (c *check) bindAll(list RequestList, inputs []Input) (map[string]*catalog.Version, error) {
	versions := map[string]*catalog.Version{}
	if len(inputs) == 0 {
		return versions, nil
	}
	all := c.sources()
	states := all.states
	first := len(c.bindings)
	for i, input := range inputs {
		file, err := input.read()
		if err != nil {
			return nil, err
		}
		if list := file.AsList(); list != nil && namesColumns(list, states) {
			file = list
			c.notes = append(c.notes, input.name()+" was read as a list of names, one a line")
		}
		for _, caution := range file.Cautions {
			c.notes = append(c.notes, "in "+input.name()+", "+caution)
		}
		bound, err := all.bind(input, file)
		if err != nil {
			return nil, about(err, input.name(), list, i)
		}
		for _, b := range bound {
			if old := slices.IndexFunc(c.bindings[first:], func(old Binding) bool { return old.Source == b.source }); old >= 0 {
				c.notes = append(c.notes, fmt.Sprintf("%s replaces %s as the schema of %s", input.name(), c.bindings[first+old].File, b.source))
				c.bindings = slices.Delete(c.bindings, first+old, first+old+1)
			}
			if list == InBaselines {
				if b.version == nil {
					continue
				}
				b.reason = "baseline, " + b.reason
			}
			versions[b.source] = b.version
			c.bindings = append(c.bindings, Binding{Source: b.source, File: input.name(), Reason: b.reason})
		}
	}
	return versions, nil
}

// namesColumns reports whether most of a list, and more than its first line, are columns of one source.
func namesColumns(list *schemafile.File, states []catalog.State) bool {
	listed := map[string]bool{}
	for _, column := range list.Columns {
		listed[strings.ToLower(column.Name)] = true
	}
	return slices.ContainsFunc(states, func(state catalog.State) bool {
		shared := sharedWith(state, listed)
		return shared > 1 && 2*shared >= min(len(list.Columns), len(state.Columns))
	})
}

// about says which entry of the request an error is about.
func about(err error, subject string, list RequestList, index int) error {
	if unsure, ok := errors.AsType[*BindingError](err); ok {
		unsure.Subject, unsure.List, unsure.Index = subject, list, index
		return unsure
	}
	return fmt.Errorf("%s: %w", subject, err)
}

// binding is a source's new version, which is nil for a table that is dropped.
type binding struct {
	source, reason string
	version        *catalog.Version
}

func (s sources) bind(input Input, file *schemafile.File) (bound []binding, err error) {
	states := s.states
	if len(states) == 0 {
		return nil, errors.New("the project reads no source that it could be for")
	}
	if input.Source == "" && len(file.Tables) > 0 {
		if bound := bindTables(input, file, states); len(bound) > 0 {
			return bound, nil
		}
		if len(file.Tables) > 1 {
			return nil, fmt.Errorf("the project reads none of its %d tables, such as %s", len(file.Tables), file.Tables[0].Name)
		}
	}
	found, reason, err := s.choose(input, file)
	if err != nil {
		return nil, err
	}
	state := states[found[0]]
	if len(file.Tables) > 1 {
		bound := slices.DeleteFunc(bindTables(input, file, states), func(b binding) bool { return b.source != state.ID || b.version == nil })
		if len(bound) == 0 {
			return nil, fmt.Errorf("has %d tables, and none is called %s", len(file.Tables), state.ID)
		}
		return bound, nil
	}
	if file.Doubt != nil && state.Format != file.Format {
		return nil, file.Doubt // No reader's options will settle it.
	}
	for _, at := range found {
		bound = append(bound, binding{states[at].ID, reason, &catalog.Version{File: file, Name: input.name(), Origin: input.name()}})
	}
	return bound, nil
}

// bindTables gives each table of a script to the source of its name. If the
// script is a new version of one of the project's, the tables that it lacks are dropped.
func bindTables(input Input, file *schemafile.File, states []catalog.State) (bound []binding) {
	tables := map[string]schemafile.Table{}
	for _, table := range file.Tables {
		tables[catalog.TableID(table.Name)] = table
	}
	kept, all := map[string]int{}, map[string]int{}
	var lacking []catalog.State
	for _, state := range states {
		table, found := tables[state.ID]
		if !found && state.Format == catalog.Table {
			table, found = tables[state.ID[strings.LastIndex(state.ID, ".")+1:]]
		}
		if found {
			bound = append(bound, binding{state.ID, "same table name", catalog.Described(table.Columns, input.name())})
		}
		if state.Version == nil || state.Version.Script == "" {
			continue
		}
		if all[state.Version.Script]++; found {
			kept[state.Version.Script]++
		} else if !slices.ContainsFunc(file.Created, func(name string) bool { return catalog.TableID(name) == state.ID }) {
			lacking = append(lacking, state)
		}
	}
	for _, state := range lacking {
		script := state.Version.Script
		if kept[script] > 0 && fileName(script) == fileName(input.Path) || kept[script] > 1 && 2*kept[script] > all[script] {
			bound = append(bound, binding{source: state.ID, reason: "not in the new version of " + script})
		}
	}
	return bound
}
