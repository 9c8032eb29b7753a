package check

import (
	"fmt"
	"io"

	"faultline/analysis/lineage"
)

// Debug writes the files, the IR, the jobs or the steps.
func (p *Project) Debug(w io.Writer, topic string) error {
	switch topic {
	case "files":
		p.program.PrintFiles(w)
	case "ir":
		p.program.PrintIR(w)
	case "jobs":
		p.opened.run.PrintJobs(w)
	case "steps":
		printSteps(w, p.opened.graph)
	default:
		return fmt.Errorf("there is no topic %q: choose files, ir, jobs or steps", topic)
	}
	return nil
}

func printSteps(w io.Writer, g *lineage.Graph) {
	for _, step := range g.Steps {
		fmt.Fprintf(w, "%s: %s %s\n  id %s\n", step.At, step.Kind, step.Role, step.ID)
		for _, parent := range step.Parents {
			fmt.Fprintf(w, "  follows %s\n", parent)
		}
		for _, read := range step.Reads {
			fmt.Fprintf(w, "  reads %q (%s, %s) from %v\n", read.Name, read.Type, read.Use, read.From)
		}
		for _, write := range step.Writes {
			fmt.Fprintf(w, "  writes %q (%s) from %v\n", write.Name, write.Type, write.From)
		}
	}
}
