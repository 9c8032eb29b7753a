package cli

import (
	"github.com/spf13/cobra"

	"faultline/analysis/report"
)

func riskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "risk FOLDER",
		Short: "Rank columns and pipelines by their exposure to a change",
		Long: `Print, for each source column, the pipelines that its loss would break, and for each
source, view, query and pipeline its degree, strength and entropy.`,
		Example: `  faultline risk .
  faultline risk . --format json`,
		Args: one("FOLDER"),
	}
	options := addSchemaOptions(cmd)
	format := addChoice(cmd, "format", "the form of the output", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		_, result, err := options.check(cmd, args[0])
		if err != nil {
			return err
		}
		sayContext(cmd, result)
		if format.value == "json" {
			return report.RiskJSON(cmd.OutOrStdout(), result)
		}
		return report.RiskText(cmd.OutOrStdout(), result)
	}
	return cmd
}
