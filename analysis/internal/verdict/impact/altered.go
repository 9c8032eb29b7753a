package impact

import (
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
)

// columnFindings gives columns the index of a finding, by their nodes and their names in lower case.
type columnFindings map[string]map[string]int

func (f columnFindings) set(column lineage.Port, finding int) {
	if f[column.Node] == nil {
		f[column.Node] = map[string]int{}
	}
	f[column.Node][words.Fold(column.Column)] = finding
}

func (f columnFindings) get(column lineage.Port) (finding int, found bool) {
	if columns := f[column.Node]; columns != nil {
		finding, found = columns[words.Fold(column.Column)]
	}
	return finding, found
}

// reach counts what is known to hold other values.
func (s *propagation) reach() int {
	count := len(s.otherRows)
	for _, columns := range s.altered {
		count += len(columns)
	}
	return count
}

func (s *propagation) alter(column lineage.Port, finding int) {
	if s.altered[column.Node] == nil {
		s.markAffected(column.Node)
	}
	s.altered.set(column, finding)
}

// misreadBefore gives the finding by which a column is misread on the way to a step, if it is.
func (s *propagation) misreadBefore(step *lineage.Step, column lineage.Port) (finding int, found bool) {
	latest, misread := s.misread.get(column)
	if !misread {
		return 0, false
	}
	// Several jobs may misread one column, each with a finding of its own.
	own, downstream := s.upstream[step.ID][CauseOf(s.after.Findings[latest].Change)]
	if own.drop != nil {
		return latest, downstream
	}
	return own.finding, downstream
}

// passOnAltered follows altered values through a step, and through what it
// writes into the jobs that read them.
func (s *propagation) passOnAltered(step *lineage.Step) {
	if len(s.altered)+len(s.misread)+len(s.otherRows) == 0 || step.Status == lineage.Broken {
		return
	}
	defer s.passOnRows(step)
	pass := func(from lineage.Port) (int, bool) {
		index, altered := s.misreadBefore(step, from)
		if !altered {
			index, altered = s.altered.get(from)
		}
		return index, altered && s.after.Findings[index].Status != lineage.Broken
	}
	for i := range step.Reads {
		if index, altered := pass(step.Reads[i].From); altered && !step.Reads[i].Optional {
			s.extend(index, step)
			if slices.Contains(keyUses, step.Reads[i].Use) || step.Op == lineage.OpCompareRows {
				s.otherRows[step.ID] = index
			}
		}
	}
	for _, write := range step.Writes {
		for _, from := range write.From {
			if index, altered := pass(from); altered {
				s.alter(lineage.Port{Node: step.ID, Column: write.Name}, index)
			}
		}
	}
	if step.Role != lineage.Output || step.Result == nil {
		return
	}
	for _, column := range step.Result.Columns() {
		if index, altered := pass(column.From); altered {
			s.extend(index, step)
			s.alter(lineage.Port{Node: step.Target, Column: column.Name}, index)
		}
	}
}

// passOnRows is passOnAltered for a change in which rows there are. That reaches every reader, whichever columns it takes.
func (s *propagation) passOnRows(step *lineage.Step) {
	for _, parent := range step.Parents {
		if index, differs := s.otherRows[parent]; differs {
			s.otherRows[step.ID] = index
		}
	}
	index, differs := s.otherRows[step.ID]
	if !differs {
		return
	}
	s.extend(index, step)
	if step.Target != "" {
		s.otherRows[step.Target] = index
		s.markAffected(step.Target)
	}
}
