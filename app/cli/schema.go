package cli

import (
	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/report"
)

func schemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema FILE",
		Short: "Print the columns and types that are read from a file",
		Long: `Print the columns and types that Faultline reads from a data file, a table's folder
or a schema in text. Notes on how it was read go to standard error.`,
		Example: `  faultline schema data/orders.parquet
  head -100 orders.csv | faultline schema - --format json`,
		Args: one("FILE"),
	}
	format := addChoice(cmd, "format", "the form of the output", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := inputOf(cmd, args[0])
		if err != nil {
			return err
		}
		read, err := analysis.ReadSchema(input)
		if err != nil {
			return err
		}
		for _, note := range read.Notes {
			say(cmd.ErrOrStderr(), "note: "+note)
		}
		if format.value == "json" {
			return report.SchemaJSON(cmd.OutOrStdout(), read)
		}
		return report.SchemaText(cmd.OutOrStdout(), read)
	}
	return cmd
}

func snapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot FOLDER",
		Short: "Record today's schemas in faultline.toml as the baseline",
		Long: `Record each source's columns in the project's faultline.toml. Later checks take them as
the baseline, so the data need not be in the repository.`,
		Example: `  faultline snapshot .
  faultline snapshot . --schema s3://lake/orders=orders-sample.parquet`,
		Args: one("FOLDER"),
	}
	options := addSchemaOptions(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, result, err := options.check(cmd, args[0])
		if err != nil {
			return err
		}
		sayContext(cmd, result)
		saved, err := project.Snapshot(cmd.Context(), options.request)
		if err != nil {
			return err
		}
		for _, source := range saved.Sources {
			say(cmd.OutOrStdout(), "recorded "+source+" in "+saved.Path)
		}
		for _, source := range saved.Skipped {
			say(cmd.ErrOrStderr(), "skipped "+source+": its schema is not known; give one with --schema")
		}
		return nil
	}
	return cmd
}
