package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"faultline/analysis"
	"faultline/app/internal/argument"
)

// choice is an option that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// addChoice declares an option whose default is the first word allowed.
func addChoice(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	c := &choice{value: allowed[0], allowed: allowed}
	cmd.Flags().Var(c, name, usage)
	// This fails only for an option that is not declared.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// requestOptions are the options that say what a check compares.
type requestOptions struct {
	schemas, baselines []string
	contracts          []string
	policy             string
	request            analysis.Request
	project            analysis.Options
}

// addSchemaOptions declares the options that give the sources their schemas.
func addSchemaOptions(cmd *cobra.Command) *requestOptions {
	o := &requestOptions{}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.schemas, "schema", nil, "a source's new schema, as `[SOURCE=]FILE`, or - for standard input; repeatable")
	flags.StringArrayVar(&o.baselines, "baseline", nil, "a source's schema before the change, as `[SOURCE=]FILE`; repeatable")
	flags.StringVar(&o.request.Against, "against", "", "take the baseline from git at `REF`")
	addProjectOptions(cmd, &o.project)
	flags.StringVar(&o.request.Spark, "spark", "", "follow this Spark `VERSION` (default: the build file's, else the newest)")
	return o
}

// addProjectOptions declares the options that say how a project is opened.
func addProjectOptions(cmd *cobra.Command, options *analysis.Options) {
	cmd.Flags().StringArrayVar(&options.Exclude, "exclude", nil, "leave out the files that match `GLOB`; repeatable")
	cmd.Flags().StringVar(&options.Environment, "environment", "", "read the orchestrators' files for the environment `NAME` (default: production)")
}

// addChangeOptions declares the options that describe a change as well.
func addChangeOptions(cmd *cobra.Command) *requestOptions {
	o := addSchemaOptions(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.request.Changes, "change", nil,
		"a what-if `TEXT`: 'drop age', 'rename age to years', 'retype age string', 'add city string', 'move age after city'; repeatable")
	flags.StringVar(&o.request.Base, "base", "", "compare code, configuration and schemas with the merge base of `REF` and HEAD")
	flags.StringArrayVar(&o.contracts, "contract", nil, "also check what another project needs, from the `FILE` that its needs --format json wrote; repeatable")
	flags.StringVar(&o.policy, "policy", "", "block and propagate rules, from a .plc `FILE`")
	flags.BoolVar(&o.request.ColumnsOnly, "columns-only", false, "compare the columns as meant, even where the code's reader would misread the file")
	return o
}

// open reads the project, and completes the request.
func (o *requestOptions) open(cmd *cobra.Command, folder string) (project *analysis.Project, err error) {
	// An unset variable in a script must not turn a gate off.
	for _, name := range []string{"against", "base", "policy", "source"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return nil, misuse(cmd, fmt.Errorf("--%s is empty", name))
		}
	}
	for _, path := range o.contracts {
		contract, err := inputOf(cmd, path)
		if err != nil {
			return nil, err
		}
		o.request.Contracts = append(o.request.Contracts, contract)
	}
	if o.request.Schemas, err = inputsOf(cmd, o.schemas); err != nil {
		return nil, err
	}
	if o.request.Baselines, err = inputsOf(cmd, o.baselines); err != nil {
		return nil, err
	}
	if o.policy != "" {
		if o.request.Policy, err = analysis.ReadPolicy(o.policy); err != nil {
			return nil, err
		}
	}
	return openShowingProgress(cmd, folder, o.project)
}

// check opens a project and checks it. A project with no pipeline is an error,
// since a gate that looks at nothing must not pass.
func (o *requestOptions) check(cmd *cobra.Command, folder string) (*analysis.Project, *analysis.Result, error) {
	project, err := o.open(cmd, folder)
	if err != nil {
		return nil, nil, err
	}
	line := startProgress(cmd.ErrOrStderr(), "Checking")
	result, err := project.Check(cmd.Context(), o.request)
	line.end()
	if err != nil {
		return nil, nil, err
	}
	if len(result.Graph.Pipelines) == 0 {
		sayProblems(cmd, result)
		return project, result, fmt.Errorf("%s: %w", folder, errNoPipeline)
	}
	return project, result, nil
}

var errNoPipeline = errors.New("no pipeline was found")

func sayProblems(cmd *cobra.Command, result *analysis.Result) {
	for _, problem := range result.Problems {
		say(cmd.ErrOrStderr(), strings.TrimPrefix(problem.At.String()+": "+problem.Message, ": "))
	}
}

// sayContext shows what a result rests on, for commands whose output has no room for it.
func sayContext(cmd *cobra.Command, result *analysis.Result) {
	for _, binding := range result.Bindings {
		say(cmd.ErrOrStderr(), fmt.Sprintf("%s: applied to %s (%s)", binding.File, binding.Source, binding.Reason))
	}
	sayProblems(cmd, result)
}

func inputsOf(cmd *cobra.Command, args []string) ([]analysis.Input, error) {
	var inputs []analysis.Input
	for _, arg := range args {
		source, path := argument.Split(arg)
		input, err := inputOf(cmd, path)
		if err != nil {
			return nil, err
		}
		input.Source = source
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// mostPiped is how much of a pipe is read. Only the start of a data file matters.
const mostPiped = 64 << 20

// inputOf reads standard input at once, and leaves a file to the analysis.
func inputOf(cmd *cobra.Command, path string) (analysis.Input, error) {
	if path == "" {
		return analysis.Input{}, misuse(cmd, errors.New("the name of a file is empty"))
	}
	if path != "-" {
		return analysis.Input{Path: path}, nil
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), mostPiped))
	if err != nil {
		return analysis.Input{}, fmt.Errorf("standard input: %w", err)
	}
	return analysis.Input{Path: "standard input", Data: data}, nil
}
