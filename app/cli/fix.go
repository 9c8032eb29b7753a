package cli

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/report"
	"faultline/analysis/schema"
)

func fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix FOLDER",
		Short: "Print, or write, the edits that make the code fit a change",
		Long: `Print a unified diff that makes the code fit a change of schema. Each edit is checked
in memory first, and is offered only if nothing gets worse. What each does, and what
cannot be fixed, goes to standard error.

The exit status is 1 if the change would still break something after the edits.`,
		Example: `  faultline fix . --change 'rename age to years'
  faultline fix . --schema incoming.csv --accept-renames --write`,
		Args: one("FOLDER"),
	}
	options := addChangeOptions(cmd)
	var how analysis.FixOptions
	write := cmd.Flags().Bool("write", false, "apply the edits, to all files or none")
	cmd.Flags().BoolVar(&how.AtRead, "at-read", false, "rename a column once at the read, and leave its literals")
	cmd.Flags().BoolVar(&how.AcceptGuesses, "accept-renames", false, "confirm every rename that was guessed")
	cmd.Flags().BoolVar(&how.Remove, "remove", false, "take a dropped column out of the projections that only carry it")
	cmd.Flags().StringVar(&how.Fill, "fill", "", "supply a dropped column at the read, as this SQL `VALUE`: NULL, 0, \"'none'\"")
	cmd.MarkFlagsMutuallyExclusive("remove", "fill")
	cmd.Flags().StringVar(&how.Column, "column", "", "repair only the change to the column `NAME`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, result, err := options.check(cmd, args[0])
		if err != nil {
			return err
		}
		sayContext(cmd, result)
		plan, err := project.PlanFixes(cmd.Context(), options.request, how)
		if err != nil {
			return err
		}
		if err := writeDiff(cmd.OutOrStdout(), plan.Diff()); err != nil {
			return err
		}
		explainPlan(cmd.ErrOrStderr(), plan, result.Changes)
		if err := finishPlan(cmd.ErrOrStderr(), plan, *write); err != nil {
			return err
		}
		if vetoed(result) || slices.ContainsFunc(plan.Unfixed, func(u analysis.Unfixed) bool { return u.Finding.Status == lineage.Broken }) {
			return errFailed
		}
		return nil
	}
	return cmd
}

// writeDiff keeps every byte for a file or a pipe, so that the diff applies.
func writeDiff(w io.Writer, diff string) error {
	if isTerminal(w) {
		lines := strings.Split(strings.NewReplacer("\t", "    ", "\r\n", "\n").Replace(diff), "\n")
		for i, line := range lines {
			lines[i] = report.Printable(line)
		}
		diff = strings.Join(lines, "\n")
	}
	_, err := io.WriteString(w, diff)
	return err
}

func explainPlan(w io.Writer, plan *analysis.FixPlan, changes []schema.Change) {
	for _, fix := range plan.Fixes {
		say(w, fmt.Sprintf("fix for %s: %s", fix.Change.Source, fix.Summary))
		if fix.Warning != "" {
			say(w, "   warning: "+fix.Warning)
		}
	}
	for _, left := range plan.Unfixed {
		say(w, fmt.Sprintf("%s: not fixed: %s\n   %s", left.Finding.At, left.Finding.Message, left.Reason))
	}
	if slices.ContainsFunc(plan.Unfixed, func(left analysis.Unfixed) bool {
		return left.Finding.Change != nil && left.Finding.Change.Kind == schema.Drop && left.Finding.Change.Column != ""
	}) {
		say(w, "For a dropped column, add --remove to take it out where it is only carried, or --fill NULL to supply it at the read.")
	}
	for _, change := range changes {
		repaired := slices.ContainsFunc(plan.Fixes, func(fix analysis.Fix) bool {
			return fix.Change.Source == change.Source && fix.Change.Column == change.Column
		})
		if change.Guessed && !repaired && len(plan.Unfixed) > 0 {
			say(w, fmt.Sprintf("To confirm a guess, add --change '%s', or --accept-renames for all.", analysis.ChangeText(change)))
		}
	}
}

func finishPlan(w io.Writer, plan *analysis.FixPlan, write bool) error {
	switch {
	case len(plan.Fixes) == 0 && len(plan.Unfixed) == 0:
		say(w, "nothing to fix")
	case len(plan.Fixes) == 0:
	case !write:
		say(w, "nothing was written: add --write to apply these edits")
	default:
		// An interrupt between two files would leave half a fix, so it waits here.
		held := make(chan os.Signal, 1)
		signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer signal.Stop(held)
		if err := plan.Apply(); err != nil {
			return err
		}
		say(w, "wrote "+strings.Join(plan.Files(), ", "))
	}
	return nil
}
