package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/words"
)

// bindAll reads the inputs of one of the request's lists, and gives each to a source.
func (s *Scenario) bindAll(list List, inputs []Input, exportsWritten bool) (map[string]*catalog.Version, error) {
	versions := map[string]*catalog.Version{}
	if len(inputs) == 0 {
		return versions, nil
	}
	all := s.sources()
	states := all.states
	first := len(s.Bindings)
	for i, input := range inputs {
		file, err := input.Read()
		if err != nil {
			return nil, err
		}
		if list := file.AsList(); list != nil && namesColumns(list, states) {
			file = list
			s.Notes = append(s.Notes, input.Name()+" was read as a list of names, one a line")
		}
		for _, caution := range file.Cautions {
			s.Notes = append(s.Notes, "in "+input.Name()+", "+caution)
		}
		var bound []binding
		if file.Export {
			meant := all.forExport(input, exportsWritten)
			var notes []string
			bound, notes = bindExport(input, file, meant)
			if s.Notes = append(s.Notes, notes...); len(bound) == 0 && input.Source == "" && len(file.Tables) > 1 {
				return nil, fmt.Errorf("%s: the project reads none of its %d tables, such as %s", input.Name(), len(file.Tables), strings.Join(append([]string{file.Tables[0].Name}, notes...), "; "))
			}
		}
		if len(bound) == 0 {
			if bound, err = all.bind(input, file); err != nil {
				return nil, about(err, input.Name(), list, i)
			}
		}
		for _, b := range bound {
			if old := slices.IndexFunc(s.Bindings[first:], func(old Binding) bool { return old.Source == b.source }); old >= 0 {
				s.Notes = append(s.Notes, fmt.Sprintf("%s replaces %s as the schema of %s", input.Name(), s.Bindings[first+old].File, b.source))
				s.Bindings = slices.Delete(s.Bindings, first+old, first+old+1)
			}
			if list == InBaselines {
				if b.version == nil {
					continue
				}
				b.reason = "baseline, " + b.reason
			}
			versions[b.source] = b.version
			s.Bindings = append(s.Bindings, Binding{Source: b.source, File: input.Name(), Reason: b.reason})
		}
	}
	return versions, nil
}

// namesColumns reports whether most of a list, and more than its first line, are columns of one source.
func namesColumns(list *schemafile.File, states []catalog.State) bool {
	listed := map[string]bool{}
	for _, column := range list.Columns {
		listed[words.Fold(column.Name)] = true
	}
	return slices.ContainsFunc(states, func(state catalog.State) bool {
		shared := sharedWith(state, listed)
		return shared > 1 && 2*shared >= min(len(list.Columns), len(state.Columns))
	})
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
	if input.Source == "" && len(file.Tables) > 0 && !file.Export {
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
	if file.Export && len(file.Tables) == 1 && catalog.Index(state.Columns, "column_name") < 0 {
		file = &schemafile.File{Format: schemafile.Export, Columns: file.Tables[0].Columns}
	}
	if len(file.Tables) > 1 && catalog.Index(state.Columns, "column_name") < 0 { // Such a source is the export itself.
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
		bound = append(bound, binding{states[at].ID, reason, &catalog.Version{File: file, Name: input.Name(), Origin: input.Name()}})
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
			bound = append(bound, binding{state.ID, "same table name", catalog.Described(table.Columns, input.Name())})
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
