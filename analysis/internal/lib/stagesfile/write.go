package stagesfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// dropKind is the node that takes a file's column out of the way of a stage's output.
const dropKind = "drop"

// Write writes the pipelines of a linked graph that have stages. The DataFrame
// calls that make a stage's inputs become nodes too, so that the file reopens
// with the same verdicts.
func Write(w io.Writer, g *lineage.Graph) error {
	var out bytes.Buffer
	var header []string
	count := 0
	for _, pipeline := range g.Pipelines {
		steps := stagesAndMakers(pipeline)
		if len(steps) == 0 {
			continue
		}
		columns := columnsOf(g, pipeline)
		if count == 0 || !slices.Equal(columns, header) {
			header = columns
			fmt.Fprintf(&out, "columnsOfFile: %s\n", spell(header, ", ", true))
		}
		fmt.Fprintf(&out, "------ start of pipeline%d-----\n", count)
		writeNodes(&out, steps, header)
		fmt.Fprintf(&out, "------ end of pipeline%d-----\n", count)
		count++
	}
	if count == 0 {
		return errors.New("stages.txt lists ML stages, and the project has none")
	}
	_, err := w.Write(out.Bytes())
	return err
}

func writeNodes(out *bytes.Buffer, steps []*lineage.Step, header []string) {
	number := 0
	node := func(kind string, inputs, outputs []string) {
		number++
		fmt.Fprintf(out, "node%[1]d: %[2]s\ninputs for node%[1]d:%[3]s\noutputs for node%[1]d:%[4]s\n",
			number, strings.Join(strings.Fields(kind), " "), spell(inputs, ",", false), spell(outputs, ",", false))
	}
	present := map[string]bool{}
	for _, column := range header {
		present[column] = true
	}
	for _, step := range steps {
		var outputs, inTheWay []string
		inputs := inputsOf(step)
		for _, write := range step.Writes {
			if present[write.Name] && !slices.Contains(inputs, write.Name) {
				inTheWay = append(inTheWay, write.Name)
			}
			outputs, present[write.Name] = append(outputs, write.Name), true
		}
		// The stage works, so the program must have projected these away.
		if len(inTheWay) > 0 && step.Stage && step.Status != lineage.Broken {
			node(dropKind, inTheWay, nil)
		}
		node(step.Kind, inputs, outputs)
	}
}

// stagesAndMakers keeps the stages, and the steps whose columns they need.
func stagesAndMakers(pipeline *lineage.Pipeline) []*lineage.Step {
	var kept []*lineage.Step
	needed := map[string]bool{}
	for _, step := range slices.Backward(pipeline.Steps) {
		if !step.Stage && (!needed[step.ID] || keepsNames(step)) {
			continue
		}
		kept = append(kept, step)
		for _, from := range makersOf(step) {
			needed[from.Node] = true
		}
	}
	slices.Reverse(kept)
	return kept
}

// keepsNames reports whether a reader only passes on the file's own names.
func keepsNames(step *lineage.Step) bool {
	return step.Role == lineage.Input && !slices.ContainsFunc(step.Writes, func(w lineage.Write) bool {
		return len(w.From) != 1 || w.From[0].Column != w.Name
	})
}

// makersOf lists the columns that a stage reads, or that another step computes from.
func makersOf(step *lineage.Step) []lineage.Port {
	var ports []lineage.Port
	if !step.Stage {
		for _, write := range step.Writes {
			ports = append(ports, write.From...)
		}
		return ports
	}
	var labels []lineage.Port
	for _, read := range step.Reads {
		port := read.From
		if port.Column == "" || read.Missing {
			port.Column = read.Name
		}
		switch {
		case read.Optional:
		case read.Use == lineage.UseFeature:
			ports = append(ports, port)
		default:
			labels = append(labels, port)
		}
	}
	return append(ports, labels...)
}

func inputsOf(step *lineage.Step) []string {
	var names []string
	for _, port := range makersOf(step) {
		names = append(names, port.Column)
	}
	return distinct(names)
}

// columnsOf lists the columns of all the sources that a pipeline reads.
func columnsOf(g *lineage.Graph, pipeline *lineage.Pipeline) []string {
	var names []string
	for _, step := range pipeline.Steps {
		for _, parent := range step.Parents {
			if source := g.Source(parent); source != nil {
				for _, column := range source.Columns {
					names = append(names, column.Name)
				}
			}
		}
	}
	return distinct(names)
}

func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}

var plainName = lazy.Pattern(`^[\pL\pN_]([\pL\pN_ .-]*[\pL\pN_])?$`)

// spell writes a list. The header's names go bare, where that loses nothing.
func spell(names []string, separator string, bare bool) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = name
		if !bare || !plainName().MatchString(name) {
			var quoted strings.Builder
			encoder := json.NewEncoder(&quoted)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(name) // A string always encodes.
			items[i] = strings.TrimSpace(quoted.String())
		}
	}
	return "[" + strings.Join(items, separator) + "]"
}
