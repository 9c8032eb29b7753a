// Package cli is Faultline's command line. Under the build tag nogui it needs
// neither GL nor GTK.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"faultline/analysis"
	"faultline/analysis/report"
	"faultline/app"
	"faultline/app/internal/gc"
	"faultline/app/internal/sample"
)

// Env is what the commands know of the world.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Metadata is the text of FyneApp.toml.
	Metadata string
}

// The exit statuses.
const (
	exitSound  = 0
	exitFailed = 1
	exitMisuse = 2
)

// errFailed ends a command that has done its job, and has bad news.
var errFailed = errors.New("the check failed")

// Run runs one command and returns its exit status. It must be called from the
// main goroutine, since it may open the window.
func Run(args []string, env Env) int {
	root := rootCommand(env)
	root.SetArgs(append([]string{}, args...)) // With nil, cobra would read os.Args.
	if cmd, _, err := root.Find(args); err == nil && cmd != root {
		gc.Relax()
	}
	stopProfile := addProfiling(root)
	err := errors.Join(root.Execute(), stopProfile())
	switch {
	case err == nil:
		return exitSound
	case errors.Is(err, errFailed):
		return exitFailed
	}
	say(env.Stderr, "faultline: "+err.Error())
	if unbound := new(analysis.BindingError); errors.As(err, &unbound) {
		say(env.Stderr, "Name the source: SOURCE=FILE for a file, SOURCE:COLUMN in a change.")
	}
	return exitMisuse
}

// say writes a message, which may quote names from any file.
func say(w io.Writer, message string) {
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(w, report.Printable(line))
	}
}

func rootCommand(env Env) *cobra.Command {
	var example string
	root := &cobra.Command{
		Use:   "faultline [FOLDER [SCHEMA_FILE...]]",
		Short: "Show what a change of schema breaks in Spark pipelines",
		Long: `Faultline reads a project's Spark pipelines from their source, and shows what
breaks when the schema of their data changes. It runs none of the code.

With no command it opens the window. FOLDER may also be one source file or a stages.txt.`,
		Example: `  faultline --sample
  faultline my-project new-header.csv
  faultline check my-project --change 'rename age to years'`,
		Version:                    versionOf(env.Metadata),
		Args:                       cobra.ArbitraryArgs,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		RunE:                       func(cmd *cobra.Command, args []string) error { return openWindow(cmd, example, args) },
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	root.Flags().StringVar(&example, "sample", "", "open the built-in example project `NAME`")
	root.Flags().Lookup("sample").NoOptDefVal = sample.First
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SetVersionTemplate("faultline {{.Version}}\n")
	root.SetFlagErrorFunc(misuse)
	root.AddCommand(checkCommand(), graphCommand(), fixCommand(), traceCommand(), needsCommand(), riskCommand(), schemaCommand(), snapshotCommand(), debugCommand())
	return root
}

func init() {
	// Cobra would refuse to start from a double click in Explorer.
	cobra.MousetrapHelpText = ""
}

func versionOf(metadata string) string {
	var app struct{ Details struct{ Version string } }
	if _, err := toml.Decode(metadata, &app); err != nil || app.Details.Version == "" {
		return "0.0.0"
	}
	return app.Details.Version
}

func openWindow(cmd *cobra.Command, example string, args []string) error {
	if example != "" {
		folder, err := app.Sample(example)
		if err != nil {
			return err
		}
		return app.Run(folder, args)
	}
	if len(args) == 0 {
		return app.Run("", nil)
	}
	if _, err := os.Stat(args[0]); errors.Is(err, os.ErrNotExist) {
		if meant := cmd.SuggestionsFor(args[0]); len(meant) > 0 {
			return fmt.Errorf("%s is neither a folder nor a command; did you mean `faultline %s`?", args[0], meant[0])
		}
		return misuse(cmd, fmt.Errorf("%s is neither a folder nor a command", args[0]))
	}
	return app.Run(args[0], args[1:])
}

// misuse points from a wrong call to the command's help.
func misuse(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
}

// one accepts a single argument, which the message calls by its name.
func one(name string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return misuse(cmd, fmt.Errorf("%s takes one %s, and got %d", cmd.Name(), name, len(args)))
		}
		return nil
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func wantsColor(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && takesEscapes(w.(*os.File))
}
