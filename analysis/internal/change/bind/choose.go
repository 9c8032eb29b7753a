package bind

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/dataset"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// Whichever is the reason of a change that goes to every source that may have its column.
const Whichever = "whichever has the column"

const (
	reasonNamed     = "named"
	reasonOnly      = "only source"
	reasonOnlyInput = "only source that comes from outside"
)

func isInput(state catalog.State) bool { return !state.Derived() }

// choose finds the sources of a schema, which are the spellings of one dataset.
func (s sources) choose(input Input, file *schemafile.File) (found []int, reason string, err error) {
	if input.Source != "" {
		found, err = s.named(input.Source, "")
		return found, reasonNamed, err
	}
	states := s.states
	if len(states) == 1 {
		return []int{0}, reasonOnly, nil
	}
	namesakes, meant := indexes(states, func(state catalog.State) bool { return isNamesake(state, input.Path) }), s.meantBy(dataset.File(input.Path))
	if len(namesakes) == 0 {
		namesakes = meant
	}
	if len(namesakes) > 0 && s.areOne(namesakes) {
		return s.withSpellings(namesakes, meant, ""), "same file name", nil
	}
	pool := states
	if len(namesakes) > 1 {
		pool = pick(states, namesakes)
	}
	ranked, fits := rank(pool, file)
	if inputs := indexes(states, isInput); len(inputs) == 1 && fits[states[inputs[0]].ID].score >= fits[ranked[0].ID].score && len(namesakes) == 0 {
		return inputs, reasonOnlyInput, nil
	}
	if best := ranked[0]; isClear(ranked, fits) {
		return indexes(states, func(state catalog.State) bool { return state.ID == best.ID }), fits[best.ID].reason, nil
	}
	return nil, "", ambiguous("say which source it is for, as SOURCE=FILE", ranked, func(state catalog.State) string { return fits[state.ID].reason })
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

// fit is how well a schema matches a source, from 0 to 1.
type fit struct {
	score  float64
	reason string
}

func rank(states []catalog.State, file *schemafile.File) ([]catalog.State, map[string]fit) {
	columns := file.All()
	given := make(map[string]bool, len(columns))
	for _, column := range columns {
		given[words.Fold(column.Name)] = true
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
		if given[words.Fold(strings.TrimSpace(column.Name))] {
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

// ambiguous offers sources to choose from, those with the same columns together.
func ambiguous(reason string, states []catalog.State, why func(catalog.State) string) error {
	err := &Ambiguity{Reason: reason}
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
