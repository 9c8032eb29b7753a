package cli

import (
	"io"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/report"
)

var contractWriters = map[string]func(io.Writer, []analysis.Contract) error{
	"text": report.ContractsText, "json": report.ContractsJSON, "markdown": report.ContractsMarkdown, "odcs": report.ContractsODCS,
}

func needsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "needs FOLDER",
		Short: "Print each source's contract: what is needed, and what may go",
		Long: `Print, for each source, the columns, types and positions that the project relies on,
who relies on each, the names that must not be added, and the columns that are safe
to remove. A column that unreadable code could use is never called safe.`,
		Example: `  faultline needs .
  faultline needs . --schema orders=orders.parquet --format markdown > contract.md
  faultline needs . --format json > needs.json
  faultline needs . --source orders --format odcs > orders.odcs.yaml`,
		Args: one("FOLDER"),
	}
	options := addSchemaOptions(cmd)
	format := addChoice(cmd, "format", "the form of the output", "text", "json", "markdown", "odcs")
	source := cmd.Flags().String("source", "", "print only the contract of this `SOURCE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, result, err := options.check(cmd, args[0])
		if err != nil {
			return err
		}
		sayContext(cmd, result)
		line := startProgress(cmd.ErrOrStderr(), "Trying each column")
		contracts, err := project.ContractsOf(cmd.Context(), options.request, *source)
		line.end()
		if err != nil {
			return err
		}
		if len(contracts) == 0 {
			say(cmd.ErrOrStderr(), "the project reads no file or table")
		}
		return contractWriters[format.value](cmd.OutOrStdout(), contracts)
	}
	return cmd
}
