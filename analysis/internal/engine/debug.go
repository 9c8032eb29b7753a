package engine

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
)

// PrintFiles says of each file that may be code whether it was parsed, and if not, why.
func (p *Program) PrintFiles(w io.Writer) {
	for _, path := range slices.Sorted(maps.Keys(p.units)) {
		if state := p.describe(p.units[path]); state != "" {
			fmt.Fprintf(w, "%s: %s\n", path, state)
		}
	}
}

func (p *Program) describe(u *unit) string {
	switch {
	case u.unreadable != nil:
		return "not read: it " + u.unreadable.Error()
	case u.isSQL && p.isTest(u):
		return "not parsed: it is taken for a test's"
	case u.isSQL:
		return "parsed as SQL"
	case !u.isProgram():
		return ""
	case u.parsed != nil && !slices.Contains(p.parsed, u.parsed):
		return "parsed when a job needed it"
	case u.parsed != nil && p.isTest(u):
		return "parsed, and taken for a test"
	case u.parsed != nil:
		return "parsed"
	case p.isTest(u):
		return "not parsed: it is taken for a test"
	case u.use == job.Mentions:
		return "not parsed: it mentions a library, and shows no frame"
	}
	return "not parsed: it mentions no library, and no job needs it"
}

// PrintIR writes the IR of the files that are parsed from the start.
func (p *Program) PrintIR(w io.Writer) {
	for _, file := range p.parsed {
		ir.Print(w, file)
	}
}

// PrintJobs lists the jobs in the order in which they count, with what each reads and writes.
func (e *Evaluation) PrintJobs(w io.Writer) {
	fmt.Fprintf(w, "%d jobs took %d runs\n", len(e.order), e.ran)
	for _, ran := range e.order {
		j := e.jobs[ran]
		fmt.Fprintf(w, "%s (%s): %d steps, %d functions reached\n", ran.Name, ran.File.Path, j.Size(), len(j.reached))
		if ran.Task != nil {
			fmt.Fprintf(w, "  started at %s with %q %v\n", ran.Task.At, ran.Task.Command.Args, ran.Task.Command.Parameters)
		}
		for _, lookup := range j.Lookups {
			fmt.Fprintf(w, "  looks up %q\n", lookup.ID)
		}
		for _, published := range j.Outputs {
			fmt.Fprintf(w, "  publishes %q\n", published.ID)
		}
	}
}
