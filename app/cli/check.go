package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/report"
	"faultline/app/internal/atomicfile"
)

// gate says which findings fail a check.
type gate struct {
	strict, all bool
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check FOLDER",
		Short: "Say what a change breaks, or give each pipeline's verdict",
		Long: `Check a project as it stands, against a change of schema, or against the
revision that its branch began at.

The exit status is 0 if nothing is broken, 1 if something is or a policy vetoes the
change, and 2 if the call or an input is wrong, or no pipeline was found. Given a
change, only its impact counts: breaks, changes, unknown or none. That needs no schema.`,
		Example: `  faultline check . --schema incoming.csv
  faultline check . --schema data/orders.csv=new/orders.parquet --strict
  faultline check . --change 'drop age' --change 'add city string'
  faultline check . --base origin/main --report sarif=faultline.sarif
  faultline check . --base origin/main --contract billing-needs.json`,
		Args: one("FOLDER"),
	}
	options := addChangeOptions(cmd)
	format := addChoice(cmd, "format", "the form of the report", reportFormats...)
	reports := cmd.Flags().StringArray("report", nil, "also write a report to a file, as `FORMAT=FILE`; repeatable")
	var g gate
	cmd.Flags().BoolVar(&g.strict, "strict", false, "fail on changed and unknown too")
	cmd.Flags().BoolVar(&g.all, "all", false, "list the findings that were there before the change too, and fail on them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, wanted := range *reports {
			if format, file, _ := strings.Cut(wanted, "="); file == "" || !slices.Contains(reportFormats, format) {
				return misuse(cmd, fmt.Errorf("--report takes FORMAT=FILE, where FORMAT is one of %s", strings.Join(reportFormats, ", ")))
			}
		}
		project, result, err := options.check(cmd, args[0])
		written := reportWriter{project, result, report.Options{All: g.all}, cmd.Root().Version}
		// A program that reads the report gets one even when it is empty.
		if err == nil || errors.Is(err, errNoPipeline) && format.value != "text" {
			err = errors.Join(err, written.to(cmd.OutOrStdout(), format.value))
		}
		if result != nil {
			err = errors.Join(err, written.toFiles(*reports))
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

var reportFormats = []string{"text", "json", "markdown", "sarif", "github", "gitlab"}

// reportWriter writes one result in any of reportFormats.
type reportWriter struct {
	project *analysis.Project
	result  *analysis.Result
	options report.Options
	version string
}

func (w reportWriter) to(out io.Writer, format string) error {
	switch format {
	case "json":
		return report.JSON(out, w.result)
	case "markdown":
		return w.options.Markdown(out, w.result)
	case "sarif":
		return w.options.SARIF(out, w.result, w.version)
	case "github":
		return w.options.GitHub(out, w.result)
	case "gitlab":
		return w.options.GitLab(out, w.result)
	}
	return report.Text(out, w.result, report.TextOptions{Code: w.project.Text, Color: wantsColor(out), All: w.options.All})
}

// toFiles takes entries such as sarif=faultline.sarif.
func (w reportWriter) toFiles(reports []string) (err error) {
	for _, wanted := range reports {
		format, file, _ := strings.Cut(wanted, "=")
		var out bytes.Buffer
		if failed := w.to(&out, format); failed != nil {
			return failed
		}
		err = errors.Join(err, atomicfile.Write(file, out.Bytes()))
	}
	return err
}
