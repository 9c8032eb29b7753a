package sql

import (
	"fmt"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// entry is what a name stands for: a view or a table.
type entry struct {
	key   string
	view  *frame.Frame
	table Table
	// temporary entries belong to no database.
	temporary bool
	// make, if set, evaluates the statement behind the entry when it is first
	// needed, since a project's files stand in no order.
	make   func()
	making bool
	// gone marks a view that a what-if change has dropped or renamed.
	gone bool
	// model marks a dbt model, and rivalled one whose name another has too. Only a
	// model can tell which of those is meant.
	model, rivalled bool
	// rivals are all definitions of the table, if there are several.
	rivals []*definition
	// foreign says that it is written for another database.
	foreign bool
	// older says that a program creates it only if it is not there yet.
	older bool
	// placed says that its definition has a placeholder for the database.
	placed bool
}

// columns are the entry's columns, if all are known.
func (e *entry) columns() []schema.Column {
	for _, f := range [...]*frame.Frame{e.view, e.table.Written} {
		if f != nil && !f.Open() {
			return f.Schema()
		}
	}
	return e.table.Columns
}

// awaitsColumns reports whether the entry is a table that was created with none.
func (e *entry) awaitsColumns() bool {
	return e != nil && e.view == nil && e.table.Written == nil && len(e.table.Columns) == 0
}

// force evaluates the statement behind the entry, unless that is under way.
func (e *entry) force() {
	if e.make != nil && !e.making {
		e.making = true
		e.make()
		e.make, e.making = nil, false
	}
}

// checkPresent reports the read of a view that a what-if change has removed.
func (e *entry) checkPresent(op *frame.Op, name tableName) {
	if e.gone {
		op.Report(lineage.Finding{
			Rule: rule.MissingColumn, At: name.at, Raises: "AnalysisException TABLE_OR_VIEW_NOT_FOUND",
			Message: fmt.Sprintf("%s reads the view %s, which is no longer there", op.Subject, e.key),
		})
	}
}
