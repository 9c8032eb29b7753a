package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/schemafile"
	"faultline/analysis/schema"
)

const (
	reasonNamed     = "named"
	reasonOnly      = "only source"
	reasonOnlyInput = "only source that comes from outside"
)

func isInput(state catalog.State) bool { return !state.Derived() }

// bindAll reads the inputs of one of the request's lists, and gives each to a source.
func (c *check) bindAll(list RequestList, inputs []Input) (map[string]*catalog.Version, error) {
	versions := map[string]*catalog.Version{}
	if len(inputs) == 0 {
		return versions, nil
	}
	states := c.before.catalog.States()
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
		bound, err := bind(input, file, states)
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

func bind(input Input, file *schemafile.File, states []catalog.State) ([]binding, error) {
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
	at, reason, err := choose(input, file, states)
	if err != nil {
		return nil, err
	}
	state := states[at]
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
	return []binding{{state.ID, reason, &catalog.Version{File: file, Name: input.name(), Origin: input.name()}}}, nil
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

// choose finds the source of a schema, as an index of the states.
func choose(input Input, file *schemafile.File, states []catalog.State) (at int, reason string, err error) {
	if input.Source != "" {
		at, err = named(states, input.Source)
		return at, reasonNamed, err
	}
	if len(states) == 1 {
		return 0, reasonOnly, nil
	}
	namesakes := indexes(states, func(state catalog.State) bool { return isNamesake(state, input.Path) })
	if len(namesakes) == 1 {
		return namesakes[0], "same file name", nil
	}
	pool := states
	if len(namesakes) > 1 {
		pool = pick(states, namesakes)
	}
	ranked, fits := rank(pool, file)
	if inputs := indexes(states, isInput); len(inputs) == 1 && fits[states[inputs[0]].ID].score >= fits[ranked[0].ID].score && len(namesakes) == 0 {
		return inputs[0], reasonOnlyInput, nil
	}
	if best := ranked[0]; isClear(ranked, fits) {
		return slices.IndexFunc(states, func(s catalog.State) bool { return s.ID == best.ID }), fits[best.ID].reason, nil
	}
	return 0, "", unsure("say which source it is for, as SOURCE=FILE", ranked, func(s catalog.State) string { return fits[s.ID].reason })
}

func fileName(name string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/"))), ".gz")
}

// isNamesake also takes orders.csv for the table or the folder orders.
func isNamesake(state catalog.State, file string) bool {
	name := fileName(file)
	return file != "" && (fileName(state.ID) == name || state.Version != nil && fileName(state.Version.Name) == name ||
		fileName(state.ID) == strings.TrimSuffix(name, path.Ext(name)))
}

// named finds the source whose id is, or ends with, what the user wrote.
func named(states []catalog.State, written string) (int, error) {
	name := strings.ToLower(path.Clean(strings.ReplaceAll(written, `\`, "/")))
	endings := []func(id string) bool{
		func(id string) bool { return id == name },
		func(id string) bool {
			start, ends := strings.CutSuffix(id, name)
			return ends && strings.TrimRight(start, "/.:") != start
		},
		func(id string) bool { return strings.HasSuffix(id, name) },
		// The path as the code has it, where the file was found by its name.
		func(id string) bool {
			return strings.HasSuffix(name, "/"+id) || strings.Contains(name, "/") && path.Base(id) == path.Base(name)
		},
	}
	if at := slices.IndexFunc(states, func(s catalog.State) bool { return s.ID == written }); at >= 0 {
		return at, nil
	}
	for _, fits := range endings {
		switch found := indexes(states, func(s catalog.State) bool { return fits(strings.ToLower(path.Clean(s.ID))) }); {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return 0, unsure(fmt.Sprintf("several sources end with %q", written), pick(states, found), describeSize)
		}
	}
	return 0, unsure(fmt.Sprintf("the project reads no source %q", written), states, describeSize)
}

// fit is how well a schema matches a source, from 0 to 1.
type fit struct {
	score  float64
	reason string
}

func rank(states []catalog.State, file *schemafile.File) ([]catalog.State, map[string]fit) {
	columns := file.All()
	given := make(map[string]bool, len(columns))
	for _, column := range columns {
		given[strings.ToLower(column.Name)] = true
	}
	fits := map[string]fit{}
	for _, state := range states {
		found := fitByName(state, given)
		if file.Unnamed() || state.Unnamed {
			found = fitByPosition(state, columns, file.Unnamed() == state.Unnamed)
		}
		if state.Derived() {
			found = fit{found.score * 0.6, found.reason + ", but the project's own code makes it"}
		}
		fits[state.ID] = found
	}
	return slices.SortedStableFunc(slices.Values(states), func(a, b catalog.State) int {
		return cmp.Compare(fits[b.ID].score, fits[a.ID].score)
	}), fits
}

// sharedWith counts a source's columns among some names in lower case.
func sharedWith(state catalog.State, given map[string]bool) (shared int) {
	for _, column := range state.Columns {
		if given[strings.ToLower(strings.TrimSpace(column.Name))] {
			shared++
		}
	}
	return shared
}

func fitByName(state catalog.State, given map[string]bool) fit {
	switch shared, total := sharedWith(state, given), len(state.Columns); {
	case total == 0:
		return fit{0, "nothing is known of its columns"}
	case state.Open:
		// One needed column that is there says less than ten do.
		return fit{float64(shared) / float64(total+1), fmt.Sprintf("has %d of the %d columns needed of it", shared, total)}
	default:
		return fit{float64(2*shared) / float64(total+len(given)), fmt.Sprintf("has %d of its %d columns", shared, total)}
	}
}

func fitByPosition(state catalog.State, columns []schema.Column, bothUnnamed bool) fit {
	alike := 0
	for i, column := range state.Columns[:min(len(columns), len(state.Columns))] {
		if column.Type.Kind == columns[i].Type.Kind || column.Type.Numeric() && columns[i].Type.Numeric() {
			alike++
		}
	}
	score := float64(2*alike) / float64(len(columns)+len(state.Columns))
	if !bothUnnamed {
		score /= 2
	}
	return fit{score, fmt.Sprintf("has the types of %d of its %d columns, by position", alike, len(state.Columns))}
}

// isClear reports whether the best source is good, and well ahead of the next.
func isClear(ranked []catalog.State, fits map[string]fit) bool {
	const good, ahead = 0.5, 0.2
	best, next := fits[ranked[0].ID].score, fits[ranked[1].ID].score
	return best >= good && best-next >= ahead
}

// unsure offers sources to choose from, those with the same columns together.
func unsure(reason string, states []catalog.State, why func(catalog.State) string) error {
	err := &BindingError{Reason: reason}
	slots := map[string]int{}
	for _, state := range states {
		header := state.ID
		if !state.Open && !state.Written {
			names := make([]string, len(state.Columns))
			for i, column := range state.Columns {
				names[i] = column.Name
			}
			header = fmt.Sprintf("%q", names)
		}
		if slot, seen := slots[header]; seen {
			err.Candidates[slot].Sources = append(err.Candidates[slot].Sources, state.ID)
			continue
		}
		slots[header] = len(err.Candidates)
		err.Candidates = append(err.Candidates, Candidate{Sources: []string{state.ID}, Reason: why(state)})
	}
	return err
}

func describeSize(state catalog.State) string {
	switch {
	case state.Open:
		return "its schema is not known"
	case len(state.Columns) == 1:
		return "1 column"
	}
	return fmt.Sprintf("%d columns", len(state.Columns))
}

func indexes(states []catalog.State, wanted func(catalog.State) bool) (found []int) {
	for i, state := range states {
		if wanted(state) {
			found = append(found, i)
		}
	}
	return found
}

func pick(states []catalog.State, chosen []int) []catalog.State {
	picked := make([]catalog.State, len(chosen))
	for i, at := range chosen {
		picked[i] = states[at]
	}
	return picked
}
