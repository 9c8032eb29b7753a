package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/report"
	"faultline/canvas/scene"
)

var graphExtensions = []string{".png", ".svg", ".dot", ".mmd", ".txt", ".jsonl"}

// drawing holds the options of the graph command.
type drawing struct {
	output, pipeline string
	detail           *choice
	options          scene.Options
	dark             bool
}

func graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph FOLDER -o FILE",
		Short: "Write the graph as a picture, stages.txt or OpenLineage events",
		Long: `Write the project's graph, with its verdicts, in the format that FILE's extension names:
.png, .svg, .dot (Graphviz), .mmd (Mermaid), .txt (stages.txt) or .jsonl (OpenLineage).
It needs no display, and exits 0 whatever the verdicts are.`,
		Example: `  faultline graph . -o pipelines.png
  faultline graph . --change 'drop age' --affected -o impact.svg
  faultline graph . -o stages.txt`,
		Args: one("FOLDER"),
	}
	options := addChangeOptions(cmd)
	d := drawing{detail: addChoice(cmd, "detail", "how much a picture shows", "auto", "columns", "modules", "overview")}
	flags := cmd.Flags()
	flags.StringVarP(&d.output, "output", "o", "", "the `FILE` to write")
	flags.StringVar(&d.pipeline, "pipeline", "", "draw only the pipeline with this `NAME` or id")
	flags.BoolVar(&d.options.AffectedOnly, "affected", false, "draw only the way of the change or, with no change, the pipelines that are not ok")
	flags.BoolVar(&d.dark, "dark", false, "draw on a dark background")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		extension := strings.ToLower(filepath.Ext(d.output))
		if !slices.Contains(graphExtensions, extension) {
			return misuse(cmd, fmt.Errorf("-o takes a file that ends in one of %s", strings.Join(graphExtensions, " ")))
		}
		_, result, err := options.check(cmd, args[0])
		if err != nil {
			return err
		}
		sayContext(cmd, result)
		// The file is touched only once all of its content is there.
		var content bytes.Buffer
		if err := d.render(cmd, &content, extension, result); err != nil {
			return err
		}
		return os.WriteFile(d.output, content.Bytes(), 0o666)
	}
	return cmd
}

func (d *drawing) render(cmd *cobra.Command, out *bytes.Buffer, extension string, result *analysis.Result) error {
	switch extension {
	case ".txt":
		return report.Stages(out, result)
	case ".jsonl":
		return report.OpenLineage(out, result, time.Now())
	}
	if d.detail.value != "auto" {
		d.options.Detail = scene.Detail(d.detail.value)
	}
	if d.pipeline != "" {
		id, err := findPipeline(result, d.pipeline)
		if err != nil {
			return err
		}
		d.options.Only = scene.Ref{Kind: scene.Pipeline, ID: id}
	}
	note, err := scene.Export(out, scene.Format(extension), result, d.options, d.dark)
	if note != "" {
		say(cmd.ErrOrStderr(), note)
	}
	return err
}

// findPipeline returns the id of the one pipeline with this id or name.
func findPipeline(result *analysis.Result, name string) (string, error) {
	if result.Graph.Pipeline(name) != nil {
		return name, nil
	}
	var ids []string
	for _, pipeline := range result.Graph.Pipelines {
		if pipeline.Name == name {
			ids = append(ids, pipeline.ID)
		}
	}
	switch len(ids) {
	case 0:
		return "", errors.New("no pipeline is named " + name + "; `faultline check --format json` lists them")
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%d pipelines are named %s; give one of their ids:\n  %s", len(ids), name, strings.Join(ids, "\n  "))
}
