package bind

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/schema"
)

// bindExport gives each source the table of a catalog's export that it means. A table that an earlier
// export had, and that this one lacks though it lists that database, is dropped. notes tell what could not be decided.
func bindExport(input Input, file *schemafile.File, states []catalog.State) (bound []binding, notes []string) {
	byName, byLocation, databases := map[string][]schemafile.Table{}, map[string]schemafile.Table{}, map[string]bool{}
	for _, table := range file.Tables {
		short := dataset.Table(table.Name).Short()
		byName[short], databases[databaseOf(table.Name)] = append(byName[short], table), true
		if table.Location != "" {
			byLocation[catalog.FolderID(table.Location)] = table
		}
	}
	for _, state := range states {
		var candidates []schemafile.Table
		reason := "same table name"
		if table, found := byLocation[state.ID]; found {
			candidates, reason = []schemafile.Table{table}, "the location of "+table.Name
		} else if state.Format == catalog.Table || state.Format == "jdbc" {
			candidates = meantTables(state.ID, byName[dataset.Table(state.ID).Short()])
		}
		switch {
		case len(candidates) == 0 && state.Version != nil && state.Version.Exported != "" && databases[databaseOf(state.Version.Exported)]:
			bound = append(bound, binding{source: state.ID, reason: "no longer in the catalog"})
		case len(candidates) == 0:
		case slices.ContainsFunc(candidates, func(other schemafile.Table) bool {
			return !schema.StructOf(other.Columns).Equal(schema.StructOf(candidates[0].Columns))
		}):
			notes = append(notes, fmt.Sprintf("%s may be %s or %s in %s, which differ: export only the database that is meant", state.ID, candidates[0].Name, candidates[1].Name, input.Name()))
		default:
			version := catalog.Described(candidates[0].Columns, input.Name())
			version.Exported = candidates[0].Name
			bound = append(bound, binding{state.ID, reason, version})
		}
	}
	return bound, notes
}

// forExport lists the sources that an export is for. What the project writes keeps its writer's columns,
// unless written says otherwise, so that a change can pass through it.
func (s sources) forExport(input Input, written bool) []catalog.State {
	if input.Source != "" {
		found, _ := s.named(input.Source, "") // bind reports it.
		return pick(s.states, found)
	}
	return slices.DeleteFunc(slices.Clone(s.states), func(state catalog.State) bool { return state.Written && !written })
}

func databaseOf(table string) string { return table[:strings.LastIndex(table, ".")+1] }

// meantTables keeps those that a source's id names to the letter, as far as both go, or else those that it may mean.
func meantTables(id string, tables []schemafile.Table) []schemafile.Table {
	exact := slices.DeleteFunc(slices.Clone(tables), func(table schemafile.Table) bool {
		name := catalog.TableID(table.Name)
		return !strings.HasSuffix("."+name, "."+id) && !strings.HasSuffix(id, "."+name)
	})
	if len(exact) > 0 || !strings.Contains(id, "${") {
		return exact
	}
	return slices.DeleteFunc(slices.Clone(tables), func(table schemafile.Table) bool { return dataset.Table(id).Differs(dataset.Table(table.Name)) })
}

// hasExport reports whether one of some inputs is the export of a catalog.
func hasExport(inputs []Input) bool {
	return slices.ContainsFunc(inputs, func(input Input) bool {
		file, err := input.Read()
		return err == nil && file.Export
	})
}
