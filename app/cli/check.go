package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/report"
)

// gate says which findings fail a check.
type gate struct {
	strict, all bool
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check FOLDER",
		Short: "Say what a change breaks, or give each pipeline's verdict",
		Long: `Check a project as it stands, or against a change of schema.

The exit status is 0 if nothing is broken, 1 if something is or a policy vetoes the
change, and 2 if the call or an input is wrong, or no pipeline was found. Given a
change, only its impact counts: breaks, changes, unknown or none. That needs no schema.`,
		Example: `  faultline check . --schema incoming.csv
  faultline check . --schema data/orders.csv=new/orders.parquet --strict
  faultline check . --change 'drop age' --change 'add city string'
  faultline check . --against origin/main --format sarif > faultline.sarif`,
		Args: one("FOLDER"),
	}
	options := addChangeOptions(cmd)
	format := addChoice(cmd, "format", "the form of the report", "text", "json", "markdown", "sarif")
	var g gate
	cmd.Flags().BoolVar(&g.strict, "strict", false, "fail on changed and unknown too")
	cmd.Flags().BoolVar(&g.all, "all", false, "list the findings that were there before the change too, and fail on them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, result, err := options.check(cmd, args[0])
		// A program that reads the report gets one even when it is empty.
		if err == nil || errors.Is(err, errNoPipeline) && format.value != "text" {
			err = errors.Join(err, writeReport(cmd, format.value, project, result, report.Options{All: g.all}))
		}
		if err != nil {
			return err
		}
		g.all = g.all || result.Impact == ""
		if slices.ContainsFunc(result.Graph.Findings, g.stops) || vetoed(result) {
			return errFailed
		}
		return nil
	}
	return cmd
}

func vetoed(result *analysis.Result) bool { return result.Policy != nil && result.Policy.Vetoed }

func (g gate) stops(finding lineage.Finding) bool {
	return finding.Open() && (g.all || finding.State == lineage.New) && (g.strict || finding.Status == lineage.Broken)
}

func writeReport(cmd *cobra.Command, format string, project *analysis.Project, result *analysis.Result, options report.Options) error {
	out := cmd.OutOrStdout()
	switch format {
	case "json":
		return report.JSON(out, result)
	case "markdown":
		return options.Markdown(out, result)
	case "sarif":
		return options.SARIF(out, result, cmd.Root().Version)
	}
	return report.Text(out, result, report.TextOptions{Code: project.Text, Color: wantsColor(out), All: options.All})
}
