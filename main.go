// Faultline shows what a change of schema breaks in a project's Spark pipelines.
package main

import (
	_ "embed"
	"os"

	"faultline/app/cli"
)

// metadata holds the version, so that the packages and the commands agree on it.
//
//go:embed FyneApp.toml
var metadata string

func main() {
	os.Exit(cli.Run(os.Args[1:], cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Metadata: metadata}))
}
