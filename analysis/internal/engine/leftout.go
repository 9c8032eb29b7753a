package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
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
	left := slices.Concat(p.leftOut, p.scripts.LeftOut(), p.crowded())
	for _, u := range p.units {
		if p.isTest(u) && (u.isSQL || u.use != job.Unrelated && u.parsedFromStart()) {
			left = append(left, lineage.LeftOut{File: u.Path, Reason: "it is taken for a test, by its imports, its name or its folder", Test: true})
		} else if u.otherLibrary != "" && !p.isTest(u) && (p.files.Only == "" || p.files.Only == u.Path) {
			left = append(left, lineage.LeftOut{File: u.Path, Reason: "it uses " + u.otherLibrary + ", which is not followed"})
		}
	}
	for _, file := range p.parsed {
		if !p.isTest(p.units[file.Path]) {
			left = append(left, uncalled(file, reached, p.hints(job.NamesColumns), "no job calls %s")...)
			left = append(left, uncalled(file, reached, func(name string) bool { return p.entries.Common[name] },
				"%s may start a job, through a name that too many functions have to tell which")...)
		}
	}
	slices.SortStableFunc(left, func(a, b lineage.LeftOut) int { return cmp.Compare(a.File, b.File) })
	return left
}

// Other libraries work on columns too. Each has the words that show it.
var (
	otherJVMLibraries    = [][]string{{"Snowpark", "snowflake.snowpark"}, {"Beam", "import org.apache.beam"}, {"Flink", "import org.apache.flink"}}
	otherPythonLibraries = [][]string{
		{"Polars", "import polars", "from polars"}, {"Dask", "dask.dataframe"}, {"Snowpark", "snowflake.snowpark"}, {"Ibis", "import ibis"},
		{"Beam", "import apache_beam"}, {"Flink", "from pyflink"}, {"Ray Data", "ray.data"}, {"DuckDB", "import duckdb"}}
)

// otherLibrary names the one that a program uses in place of those that are followed, or is empty.
func otherLibrary(u *unit) string {
	libraries := otherPythonLibraries
	if u.isJVM {
		libraries = otherJVMLibraries
	}
	for _, library := range libraries {
		if words.AnyIn(u.text, library[1:]...) {
			return library[0]
		}
	}
	return ""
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
