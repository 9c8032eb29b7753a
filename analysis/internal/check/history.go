package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/rule"
	"faultline/analysis/internal/verdict/branch"
	"faultline/analysis/internal/verdict/impact"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// A check against git must not pass only because one side has no schema for a source.

// addHistory completes the result of a check against a revision's schemas.
func (c *Check) addHistory(r *Result) {
	revision, name := c.plain.catalog.Revision(), c.request.Against
	were, are := statesOf(c.plain), statesOf(c.after)
	r.Notes = append(r.Notes, untold(revision.Files(), name)...)
	r.Graph = r.Graph.Clone()
	for _, id := range c.unheld(r, revision, were) {
		// Nothing shows that its failures are old.
		for i := range r.Graph.Findings {
			if f := &r.Graph.Findings[i]; f.Source == id && f.Status == lineage.Broken && f.State == lineage.Existing {
				f.State = lineage.New
			}
		}
	}
	r.Graph = impact.Adding(r.Graph, c.lostSchemas(r.Graph, name, were, func(was catalog.State) string {
		if now := are[was.ID]; was.Version.Past && now.Version == was.Version && !now.Gone {
			return was.ID
		}
		return ""
	}))
	var changes []branch.Change
	for _, change := range r.Changes {
		if was := were[change.Source].Version; was != nil && was.Past && !c.asked[change.Source] {
			changes = append(changes, branch.Change{Change: change, Was: &branch.Dataset{ID: change.Source}})
		}
	}
	then := revision.Files()
	edits := &branch.Edits{Files: files.Edited(then, c.project.listed), Then: &branch.Texts{Read: func(at span.Span) (string, error) { return then.Read(at.File) }}, Now: &branch.Texts{Read: c.project.Text}}
	for _, cause := range (branch.Sides{}).Causes(changes, edits, func(id string) string { return definedIn(are[id], were[id]) }) {
		r.addCause(cause)
	}
}

// addBranchHistory is the same for a check against a revision's code.
func (c *Check) addBranchHistory(r *Result) {
	b := c.branch
	c.unheld(r, b.base.data.Then, b.were)
	r.Graph = impact.Adding(r.Graph, c.lostSchemas(r.Graph, c.request.Base, b.were, func(was catalog.State) string {
		for _, source := range r.Graph.Sources {
			// A path that leads to no file is not completed by the folder of its job.
			if now := b.are[source.ID]; now.Version == nil && !now.Written && strings.HasSuffix("/"+was.ID, "/"+source.ID) {
				return source.ID
			}
		}
		return ""
	}))
}

// unheld tells of the sources whose data git does not hold, and returns their ids.
func (c *Check) unheld(r *Result, revision *catalog.Revision, states map[string]catalog.State) (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(states)) {
		if !c.asked[id] && revision.Lacks(states[id]) {
			ids = append(ids, id)
		}
	}
	const most = 5
	named := ids
	if len(ids) > most {
		named = append(slices.Clone(ids[:most-1]), fmt.Sprintf("%d more sources", len(ids)-most+1))
	}
	if len(ids) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("git has no version of %s at %s, so today's data was compared with itself: commit `faultline snapshot`, or give --baseline",
			strings.Join(named, ", "), revision.Name))
	}
	return ids
}

// lostSchemas finds the reads of sources whose data file or script has been deleted. readAs gives the id under
// which such a source is still read with no schema in its place, or "".
func (c *Check) lostSchemas(g *lineage.Graph, name string, were map[string]catalog.State, readAs func(was catalog.State) string) (findings []lineage.Finding) {
	for _, id := range slices.Sorted(maps.Keys(were)) {
		was := were[id]
		if was.Version == nil || was.Version.Script+was.Version.Path == "" || c.asked[id] {
			continue
		}
		file := definedIn(was)
		if _, err := c.project.Files.Stat(file); err == nil {
			continue
		}
		source := readAs(was)
		for _, step := range g.Steps {
			if source != "" && slices.Contains(step.Parents, source) {
				findings = append(findings, lineage.Finding{
					Rule: rule.SchemaGone, Status: lineage.Unknown, State: lineage.New, Step: step.ID, At: step.At, Source: source,
					Message:  fmt.Sprintf("%s had its columns from %s at %s, and that file is gone", source, file, name),
					Question: "does " + source + " still exist where the job runs?", Hint: "restore the file, or take what reads it out of the code",
				})
			}
		}
	}
	return findings
}
