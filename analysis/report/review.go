package report

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// The formats in which GitHub and GitLab take remarks on the lines of a change.

var (
	githubLevels = map[lineage.Status]string{lineage.Broken: "error", lineage.Changed: "warning", lineage.Unknown: "notice"}
	gitlabLevels = map[lineage.Status]string{lineage.Broken: "critical", lineage.Changed: "minor", lineage.Unknown: "info"}
	// A workflow command ends at a line break, and its properties at a colon or a comma.
	commandText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes the findings as workflow commands, which annotate the edited lines of a pull request.
func (o Options) GitHub(w io.Writer, result *analysis.Result) error {
	var out bytes.Buffer
	findings, paths := listing{result, o}.findings(), newRepositoryPaths(result.Root)
	for _, f := range findings[:min(len(findings), mostRows)] {
		a := annotationOf(result, f)
		fmt.Fprintf(&out, "::%s file=%s,line=%d,title=%s::%s\n", githubLevels[f.Status], commandProperty.Replace(paths.of(a.At.File)), max(a.At.Line, 1),
			commandProperty.Replace(fmt.Sprintf("Faultline: %s (%s)", f.Status, f.Rule)), commandText.Replace(Printable(a.text())))
	}
	_, err := out.WriteTo(w)
	return err
}

type gitlabIssue struct {
	Description string `json:"description"`
	Check       string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// GitLab writes the findings as a code quality report.
func (o Options) GitLab(w io.Writer, result *analysis.Result) error {
	paths, seen := newRepositoryPaths(result.Root), map[string]int{}
	return writeJSON(w, each(listing{result, o}.findings(), func(f lineage.Finding) gitlabIssue {
		a, identity := annotationOf(result, f), fingerprint(f)
		seen[identity]++ // GitLab shows only one of the issues that share a fingerprint.
		issue := gitlabIssue{Description: a.text(), Check: f.Rule, Fingerprint: fmt.Sprint(identity, "-", seen[identity]), Severity: gitlabLevels[f.Status]}
		issue.Location.Path, issue.Location.Lines.Begin = paths.of(a.At.File), max(a.At.Line, 1)
		return issue
	}), "  ")
}

// fingerprint identifies a finding across commits that move its line.
func fingerprint(f lineage.Finding) string {
	identity := sha256.Sum256([]byte(strings.Join([]string{f.Rule, f.At.File, f.Step, f.Source, f.Column}, "\x00")))
	return fmt.Sprintf("%x", identity[:8])
}
