package cli

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/report"
	"faultline/app/internal/atomicfile"
	"faultline/canvas/scene"
)

var trailWriters = map[string]func(io.Writer, *analysis.Trail) error{"text": report.TrailText, "json": report.TrailJSON, "markdown": report.TrailMarkdown}

func traceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace FOLDER [SOURCE:]COLUMN",
		Short: "Print where a column comes from and where it goes, across jobs",
		Long: `Print each dataset's column that a column is made from or goes into, with the job and the
line that write it, and each job that names it. No schema is needed.`,
		Example: `  faultline trace . orders.total
  faultline trace . total --format json
  faultline trace . orders.total -o total.png`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 || strings.TrimSpace(args[1]) == "" {
				return misuse(cmd, fmt.Errorf("%s takes a FOLDER and a COLUMN", cmd.Name()))
			}
			return nil
		},
	}
	var options analysis.Options
	addProjectOptions(cmd, &options)
	format := addChoice(cmd, "format", "the form of the output", "text", "json", "markdown")
	output := cmd.Flags().StringP("output", "o", "", "also draw it, in a .png, .svg, .dot or .mmd `FILE`")
	dark := cmd.Flags().Bool("dark", false, "draw on a dark background")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, err := openShowingProgress(cmd, args[0], options)
		if err != nil {
			return err
		}
		trail, err := project.Trace(cmd.Context(), args[1])
		if err != nil {
			return err
		}
		if *output != "" {
			var picture bytes.Buffer
			if _, err := scene.Export(&picture, scene.Format(strings.ToLower(filepath.Ext(*output))), trail.Result, scene.Options{Trail: trail}, *dark); err != nil {
				return err
			}
			if err := atomicfile.Write(*output, picture.Bytes()); err != nil {
				return err
			}
		}
		return trailWriters[format.value](cmd.OutOrStdout(), trail)
	}
	return cmd
}
