package check

import (
	"context"
	"fmt"
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
)

// A file with semicolons, read as if it had commas, makes every column go
// missing. But the code may well expect that, and split the lines itself. So a
// misreading counts as the cause only where taking the file as it was meant makes
// findings go away, and then one finding takes their place.

// misread is that finding, and the file that it is about.
type misread struct {
	lineage.Finding
	file *schemafile.File
}

func (p *Project) evaluateBaseline(ctx context.Context, sources *catalog.Catalog, spark string) (*evaluation, error) {
	literal, err := p.evaluate(ctx, sources, spark, nil, p.opened)
	if err != nil {
		return nil, err
	}
	return p.retryWithDetectedFormat(ctx, literal, spark, nil, func(e *evaluation) *lineage.Graph { return e.graph })
}

// retryWithDetectedFormat returns the evaluation in which the misread files that cause findings
// are taken as they were meant. verdicts gives an evaluation's findings.
func (p *Project) retryWithDetectedFormat(ctx context.Context, literal *evaluation, spark string, before *evaluation, verdicts func(*evaluation) *lineage.Graph) (*evaluation, error) {
	mismatches := slices.DeleteFunc(literal.catalog.FormatMismatches(), func(s catalog.FormatMismatch) bool { return s.AsDetected })
	if len(mismatches) == 0 {
		return literal, nil
	}
	asRead := verdicts(literal)
	mismatches = slices.DeleteFunc(mismatches, func(s catalog.FormatMismatch) bool { return len(findingsOn(asRead, s.Source)) == 0 })
	for len(mismatches) > 0 {
		files := make([]*schemafile.File, len(mismatches))
		for i, mismatch := range mismatches {
			files[i] = mismatch.Version.File
		}
		meant, err := p.evaluate(ctx, literal.catalog.WithDetectedFormat(files), spark, before, literal)
		if err != nil {
			return nil, err
		}
		meant.misreads = slices.Clone(literal.misreads)
		asMeant, tried := verdicts(meant), len(mismatches)
		mismatches = slices.DeleteFunc(mismatches, func(s catalog.FormatMismatch) bool {
			explained := explainedBy(s, findingsOn(asRead, s.Source), findingsOn(asMeant, s.Source))
			if len(explained) > 0 {
				meant.misreads = append(meant.misreads, misread{misreadFinding(s, explained, meant.graph), s.Version.File})
			}
			return len(explained) == 0
		})
		if len(mismatches) == tried {
			return meant, nil
		}
	}
	return literal, nil
}

// findingsOn lists the findings in the pipelines that read a source. Of a comparison,
// only those that the change brought count.
func findingsOn(graph *lineage.Graph, source string) (findings []lineage.Finding) {
	readers := map[string]bool{}
	for _, pipeline := range graph.PipelinesOf(source) {
		readers[pipeline.ID] = true
	}
	for _, finding := range graph.Findings {
		grave := finding.State == lineage.New || finding.Status == lineage.Broken || finding.Rule == rule.MissingKey
		if finding.Open() && grave && slices.ContainsFunc(finding.Pipelines, func(id string) bool { return readers[id] }) {
			findings = append(findings, finding)
		}
	}
	return findings
}

// explainedBy returns the findings that a misreading accounts for.
func explainedBy(mismatch catalog.FormatMismatch, literal, meant []lineage.Finding) []lineage.Finding {
	remains := map[lineage.FindingKey]bool{}
	for _, finding := range meant {
		remains[finding.Key()] = true
	}
	explained := slices.DeleteFunc(slices.Clone(literal), func(f lineage.Finding) bool { return remains[f.Key()] })
	switch {
	case mismatch.Lumped && len(explained) == 0 && slices.ContainsFunc(literal, func(f lineage.Finding) bool { return f.Rule == rule.MissingColumn }):
		return literal // The columns are missing either way, but they cannot be found like this.
	case broken(meant) > broken(literal):
		return nil
	}
	return explained
}

func broken(findings []lineage.Finding) (count int) {
	for _, finding := range findings {
		if finding.Status == lineage.Broken {
			count++
		}
	}
	return count
}

// misreadFinding is as grave as the findings that it stands for, and reaches the
// same pipelines.
func misreadFinding(mismatch catalog.FormatMismatch, explained []lineage.Finding, graph *lineage.Graph) lineage.Finding {
	finding := lineage.Finding{
		Rule: rule.Misread, Status: lineage.OK, Source: mismatch.Source, At: mismatch.At,
		Message: fmt.Sprintf("%s %s", mismatch.Version.Name, mismatch.Cause), Hint: mismatch.Hint,
		Cause: mismatch.Source + " would be misread",
	}
	for _, old := range explained {
		if lineage.Worst(finding.Status, old.Status) != finding.Status {
			finding.Status, finding.Raises, finding.Pipelines = old.Status, old.Raises, nil
		}
		if old.Status == finding.Status {
			finding.Pipelines = append(finding.Pipelines, old.Pipelines...)
		}
	}
	slices.Sort(finding.Pipelines)
	finding.Pipelines = slices.DeleteFunc(slices.Compact(finding.Pipelines), func(id string) bool { return graph.Pipeline(id) == nil })
	for _, step := range graph.Steps {
		if step.Role == lineage.Input && slices.Contains(step.Parents, mismatch.Source) && (finding.Step == "" || step.At == mismatch.At) {
			finding.Step = step.ID
		}
	}
	return finding
}

// stillMisread keeps the findings on the files that a catalog still reads.
func stillMisread(misreads []misread, sources *catalog.Catalog) []misread {
	mismatches := sources.FormatMismatches()
	return slices.DeleteFunc(slices.Clone(misreads), func(m misread) bool {
		return !slices.ContainsFunc(mismatches, func(s catalog.FormatMismatch) bool { return s.Version.File == m.file })
	})
}

// withMisreads is the evaluation's whole graph.
func (e *evaluation) withMisreads(columnsOnly bool) *lineage.Graph {
	var findings []lineage.Finding
	for _, m := range e.misreads {
		if !columnsOnly {
			findings = append(findings, m.Finding)
		}
	}
	return impact.Adding(e.graph, findings)
}
