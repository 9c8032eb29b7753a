package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/lineage"
)

// LeftOut lists, by file, the code that may use columns and that no job has followed.
func (e *Evaluation) LeftOut() []lineage.LeftOut {
	p := e.program
	reached := map[*ir.Func]bool{}
	for _, j := range e.jobs {
		for _, fn := range j.reached {
			reached[fn] = true
		}
	}
	left := slices.Concat(p.leftOut, p.scripts.LeftOut())
	for _, file := range p.parsed {
		switch u := p.units[file.Path]; {
		case u.isTest && u.use != job.Unrelated:
			left = append(left, lineage.LeftOut{File: file.Path, Reason: "it is taken for a test, by its imports or its name", Test: true})
		case !u.isTest:
			left = append(left, uncalled(file, reached, p.hints(job.NamesColumns), "no job calls %s")...)
			left = append(left, uncalled(file, reached, func(name string) bool { return p.entries.Common[name] },
				"%s may start a job, through a name that too many functions have to tell which")...)
		}
	}
	slices.SortStableFunc(left, func(a, b lineage.LeftOut) int { return cmp.Compare(a.File, b.File) })
	return left
}

// uncalled names the functions of a file that no job has reached, and that mention a name of some kind.
func uncalled(file *ir.File, reached map[*ir.Func]bool, matters func(name string) bool, reason string) []lineage.LeftOut {
	var names []string
	for _, fn := range file.Funcs {
		if fn.Body != nil && fn.Name != "" && !reached[fn] && !slices.Contains(names, fn.Name) && slices.ContainsFunc(fn.Mentions, matters) {
			names = append(names, fn.Name)
		}
	}
	const most = 6
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("%d more functions", len(names)-most+1))
	}
	if len(names) == 0 {
		return nil
	}
	return []lineage.LeftOut{{File: file.Path, Reason: fmt.Sprintf(reason, strings.Join(names, ", "))}}
}
