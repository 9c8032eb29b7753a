package sklearn

import (
	"reflect"
	"slices"
	"strconv"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/pandas"
)

// model is a fitted estimator.
type model struct {
	class string
	row
	// names are the columns that it was fitted on. named says that it knows their names, and
	// exact that there were no others.
	names        []string
	named, exact bool
	members      []*model
	// columns are those that a ColumnTransformer gives this member, and prefix starts the names of its results.
	columns []string
	prefix  string
	// unsure are the names that the values may have left out, and changes those that a framewise model works on.
	unsure, changes []string

	// sketch is nil unless it stands for the project's own code.
	sketch *sketch

	// The rest is not saved. step is the id of its step.
	step    string
	place   ir.Pos
	in, out *pandas.Rows
	// code is the project's own, and options the named arguments that it gets.
	code, options eval.Value
	whole         *job.Fit
}

func (m *model) TypeName() string { return m.class }

// saved is the model as plain data. Of the project's own code only a sketch is saved with it.
func (m *model) saved() *model {
	twin := &model{
		class: m.class, row: m.row, names: m.names, named: m.named, exact: m.exact, columns: m.columns, prefix: m.prefix, unsure: m.unsure, changes: m.changes,
		sketch: m.sketch,
	}
	if m.role == function && m.sketch == nil {
		twin.role = unread
	}
	for _, member := range m.members {
		twin.members = append(twin.members, member.saved())
	}
	return twin
}

// at gives a saved model steps at the call that loads it.
func (m *model) at(id string, place ir.Pos) *model {
	twin := *m
	twin.step, twin.place, twin.members = id, place, nil
	for i, member := range m.members {
		twin.members = append(twin.members, member.at(id+"."+strconv.Itoa(i+1), place))
	}
	return &twin
}

func (m *model) doesTheSameAs(that *model) bool {
	return m.class == that.class && slices.Equal(m.names, that.names) && slices.Equal(m.columns, that.columns) && slices.Equal(m.changes, that.changes) &&
		reflect.DeepEqual(m.sketch, that.sketch) && slices.EqualFunc(m.members, that.members, (*model).doesTheSameAs)
}
