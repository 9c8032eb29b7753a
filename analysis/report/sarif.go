package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// GitHub refuses a run with more results, and a message this long says enough.
const (
	mostResults    = 25000
	longestMessage = 1000
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Properties *sarifProperties `json:"properties,omitempty"`
	Tool       struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"semanticVersion,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Message sarifText `json:"message"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifProperties struct {
	Impact lineage.Impact `json:"impact"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifResult struct {
	RuleID        string            `json:"ruleId"`
	Level         string            `json:"level"`
	Message       sarifText         `json:"message"`
	Locations     []sarifLocation   `json:"locations"`
	Related       []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints  map[string]string `json:"partialFingerprints"`
	BaselineState string            `json:"baselineState"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

var (
	sarifLevels = map[lineage.Status]string{lineage.Broken: "error", lineage.Changed: "warning", lineage.Unknown: "note"}
	sarifStates = map[lineage.State]string{lineage.New: "new", lineage.Existing: "unchanged"}
	// sarifLinks escapes the brackets that would start a link in a message.
	sarifLinks = strings.NewReplacer("[", `\[`, "]", `\]`)
)

// SARIF writes the open findings for code scanning, with paths relative to the
// git repository around the project. version is Faultline's own.
//
// A pull request shows an alert only on a line in its diff, and a schema change
// breaks code that nobody touched. So a new finding stands on the edited line, or else on the
// changed schema file if the repository holds it, and links to the code.
func SARIF(w io.Writer, result *analysis.Result, version string) error {
	return Options{}.SARIF(w, result, version)
}

// SARIF is the function of that name, with options.
func (o Options) SARIF(w io.Writer, result *analysis.Result, version string) error {
	l := listing{result, o}
	findings := l.findings()
	notes := each(l.remarks(), func(r lineage.Problem) string { return strings.TrimLeft(r.At.String()+": "+r.Message, ": ") })
	if len(findings) > mostResults {
		notes = append(notes, fmt.Sprintf("%d more findings are left out", len(findings)-mostResults))
		findings = findings[:mostResults]
	}
	places := newSARIFPlaces(result)
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: each(findings, places.result)}
	notes = slices.DeleteFunc(slices.Concat([]string{result.Answer()}, vetoes(result), notes, []string{l.earlier()}), func(note string) bool { return note == "" })
	if result.Impact != "" {
		run.Properties = &sarifProperties{result.Impact}
	}
	run.Invocations = []sarifInvocation{{true, each(notes, func(note string) sarifNotification { return sarifNotification{sarifMessage(note)} })}}
	run.Tool.Driver = sarifDriver{"Faultline", version, each(rule.All(), func(r rule.Rule) sarifRule {
		return sarifRule{r.ID, sarifText{r.Title}, sarifText{r.Text}, sarifText{r.Text}}
	})}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}, "  ")
}

func sarifMessage(text string) sarifText {
	if runes := []rune(text); len(runes) > longestMessage {
		text = string(runes[:longestMessage]) + "…"
	}
	return sarifText{sarifLinks.Replace(text)}
}

// sarifPlaces says where each result stands.
type sarifPlaces struct {
	repositoryPaths
	checked *analysis.Result
	// changed are the new schema files in the repository, by their sources' ids.
	changed map[string]string
	hashes  map[string][]string
}

func newSARIFPlaces(result *analysis.Result) sarifPlaces {
	p := sarifPlaces{newRepositoryPaths(result.Root), result, map[string]string{}, map[string][]string{}}
	for _, change := range result.Changes {
		file := p.abs(change.Source)
		if i := slices.IndexFunc(result.Bindings, func(b analysis.Binding) bool { return b.Source == change.Source }); i >= 0 {
			if given, err := filepath.Abs(result.Bindings[i].File); err == nil {
				file = given
			}
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && filepath.IsLocal(p.of(file)) {
			p.changed[change.Source] = file
		}
	}
	return p
}

func (p sarifPlaces) location(at span.Span) sarifLocation {
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: p.of(at.File)}).String()
	location.Physical.Region = sarifRegion{1, 1, 1, 1}
	// A cell's lines are not those of the notebook's file.
	if at.Line > 0 && !at.InCell {
		location.Physical.Region = sarifRegion{at.Line, max(at.Col, 1), max(at.EndLine, at.Line), max(cmp.Or(at.EndCol, at.Col), 1)}
	}
	return location
}

func (p sarifPlaces) lineHash(file string, line int) string {
	if p.hashes[file] == nil {
		p.hashes[file] = lineHashes(p.abs(file))
	}
	return p.hashes[file][min(line, len(p.hashes[file]))-1]
}

func (p sarifPlaces) result(f lineage.Finding) sarifResult {
	a := annotationOf(p.checked, f)
	_, hasCause := causeOf(p.checked, f)
	if file, changed := p.changed[f.Source]; changed && f.State == lineage.New && !hasCause {
		a.At = span.Span{File: file}
	}
	out := sarifResult{
		RuleID: f.Rule, Level: sarifLevels[f.Status], Message: sarifMessage(a.text()), BaselineState: sarifStates[f.State],
		Locations: []sarifLocation{p.location(a.At)},
	}
	out.Fingerprints = map[string]string{"primaryLocationLineHash": p.lineHash(a.At.File, out.Locations[0].Physical.Region.StartLine), "faultline/v1": fingerprint(f)}
	if own := p.location(f.At); own != out.Locations[0] {
		own.ID = 1
		out.Related = []sarifLocation{own}
		out.Message.Text = fmt.Sprintf("[%s](1): %s", sarifLinks.Replace(shortPlace(f.At)), sarifMessage(a.detail()).Text)
	}
	return out
}
