package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime/pprof"
	"strings"

	"github.com/spf13/cobra"

	"faultline/analysis"
)

func debugCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "debug files|ir|jobs|steps FOLDER",
		Short: "Show what was made of a project, for a bug report",
		Long: `files  which files were parsed, and why the others were not
ir     the parsed files, in the small language that is evaluated
jobs   the jobs in their order, with what each looks up and publishes
steps  every step, with the columns that it reads and writes

The output may differ from release to release.`,
		Example: "  faultline debug files .",
		Hidden:  true,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return misuse(cmd, errors.New("debug takes a topic and a FOLDER"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := analysis.Open(cmd.Context(), args[1], analysis.Options{})
			if err != nil {
				return err
			}
			var text bytes.Buffer
			if err := project.Debug(&text, args[0]); err != nil {
				return err
			}
			say(cmd.OutOrStdout(), strings.TrimSuffix(text.String(), "\n"))
			return nil
		},
	}
}

// addProfiling gives all commands the option --cpuprofile. The result ends the profile.
func addProfiling(root *cobra.Command) (stop func() error) {
	var file *os.File
	name := root.PersistentFlags().String("cpuprofile", "", "write a profile for go tool pprof to `FILE`")
	root.PersistentPreRunE = func(*cobra.Command, []string) (err error) {
		if *name == "" {
			return nil
		}
		if file, err = os.Create(*name); err != nil {
			return fmt.Errorf("--cpuprofile: %w", err)
		}
		return pprof.StartCPUProfile(file)
	}
	return func() error {
		if file == nil {
			return nil
		}
		pprof.StopCPUProfile()
		return file.Close()
	}
}
