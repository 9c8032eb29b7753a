// Package impact compares a project before and after a change of schemas. It
// says which findings are new, what caused them, and what changes silently.
package impact

import (
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// comparison holds the two graphs. after is a shallow copy: only its findings and its list of steps are its own.
type comparison struct {
	before, after *lineage.Graph
	causes        causes
	// renamed holds, for each step that renames, the column behind each of its names. It is filled on demand.
	renamed map[*lineage.Step]map[string]lineage.Port
	// places holds those of each graph's steps. It is filled on demand too.
	places map[*lineage.Graph]map[span.Span]bool
	Context
}

// Context is what a comparison may ask beside the graphs. Each function may be nil.
type Context struct {
	// IsGapless says whether a column that comes or goes is known to be null in no row.
	IsGapless func(change *schema.Change) bool
	// Mentions says whether a file's text has a word, or may have.
	Mentions func(file, word string) bool
}

// Compare returns after, with each finding's state and cause, the findings that
// the change resolves, and those of silent changes and stale inputs. Both graphs
// must be linked, and neither is changed. With no change, pass one graph twice.
// The result may share all but its findings with after.
func Compare(before, after *lineage.Graph, changes []schema.Change, context Context) *lineage.Graph {
	c := comparison{before: before, after: new(*after), causes: indexCauses(changes, after.Sources), Context: context}
	c.renamed, c.places = map[*lineage.Step]map[string]lineage.Port{}, map[*lineage.Graph]map[span.Span]bool{}
	if before == after {
		if c.after.Findings = slices.Concat(after.Findings, staleInputs(after)); len(c.after.Findings) == len(after.Findings) {
			return c.after
		}
		lineage.Link(c.after)
		return c.after
	}
	after = Adding(after, c.impliedBreaks())
	c.after = new(*after)
	var stale, wereStale []lineage.Finding
	parallel.All(func() { stale = staleInputs(after) }, func() { wereStale = staleInputs(before) })
	c.after.Steps, c.after.Findings = slices.Clone(after.Steps), slices.Concat(after.Findings, stale)
	resolved := c.match(slices.Concat(before.Findings, wereStale))
	c.restoreMissingReads()
	c.explainNewFindings()
	c.addSilentChanges()
	c.addMissingBaselines()
	c.addUnnamedReaders()
	for i := range c.after.Findings {
		if finding := &c.after.Findings[i]; finding.State == lineage.New && finding.Status == lineage.Unknown && finding.Question == "" {
			finding.Question = rule.Question(*finding)
		}
	}
	c.after.Findings = append(c.after.Findings, resolved...)
	lineage.Link(c.after)
	return Adding(c.after, doubtfulInputs(c.after))
}

// Derived reports whether a finding is one that Compare adds, as against one
// that an evaluation makes.
func Derived(finding lineage.Finding) bool {
	return slices.Contains([]string{
		rule.StaleInput, rule.FeaturesChanged, rule.Rebound, rule.NullValues, rule.OutputChanged,
		rule.ActionChanged, rule.TextValues, rule.PathChanged, rule.KeyChanged, rule.Escaped,
		rule.Undecided, rule.UncheckedType, rule.SameDataset, rule.NoBaseline,
	}, finding.Rule)
}

// identity is a finding with its verdict: one whose verdict differs is new.
type identity struct {
	lineage.FindingKey
	status lineage.Status
}

func identify(f *lineage.Finding) identity {
	if f.Rule == rule.BlindSpot && f.Step != "" {
		// With one column more or fewer, a budget runs out at another line.
		return identity{lineage.Finding{Rule: f.Rule, Step: f.Step, Column: f.Column}.Key(), f.Status}
	}
	return identity{f.Key(), f.Status}
}

// match gives each finding its state, and returns the old ones that are gone.
func (c *comparison) match(old []lineage.Finding) (resolved []lineage.Finding) {
	was, is := map[identity]bool{}, map[identity]bool{}
	for i := range old {
		was[identify(&old[i])] = true
	}
	for i := range c.after.Findings {
		finding := &c.after.Findings[i]
		id := identify(finding)
		is[id] = true
		finding.State = lineage.New
		if was[id] {
			finding.State = lineage.Existing
		}
	}
	for _, finding := range old {
		if !is[identify(&finding)] {
			finding.State = lineage.Resolved
			finding.Pipelines = c.surviving(finding.Pipelines)
			resolved = append(resolved, finding)
		}
	}
	return resolved
}

// surviving keeps the ids of pipelines that still exist.
func (c *comparison) surviving(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return c.after.Pipeline(id) == nil })
}

// restoreMissingReads points each missing read at where its column used to be
// made, which a frame that lacks the column cannot know.
func (c *comparison) restoreMissingReads() {
	for at, step := range c.after.Steps {
		old := c.former(at)
		if old == nil || old == step || sameSlice(old.Reads, step.Reads) || !slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return r.Missing }) {
			continue
		}
		former := formerReads(stepPair{old, step})
		step = new(*step)
		step.Reads, c.after.Steps[at] = slices.Clone(step.Reads), step
		for i := range step.Reads {
			read := &step.Reads[i]
			if was := former[i]; read.Missing && was != nil && !was.Missing {
				read.Origins = was.Origins
				if c.after.Source(was.From.Node) != nil || c.after.Step(was.From.Node) != nil {
					read.From = was.From
				}
			}
		}
	}
}

// formerReads gives each read its former self, or nil. Of several with one name,
// as on the two sides of a join, that with the same maker is taken first.
func formerReads(pair stepPair) []*lineage.Read {
	former := make([]*lineage.Read, len(pair.now.Reads))
	if slices.EqualFunc(pair.old.Reads, pair.now.Reads, func(a, b lineage.Read) bool { return a.Name == b.Name && a.From.Node == b.From.Node }) {
		for i := range former {
			former[i] = &pair.old.Reads[i]
		}
		return former
	}
	taken := map[*lineage.Read]bool{}
	for _, key := range []func(*lineage.Read) lineage.Port{
		func(r *lineage.Read) lineage.Port { return fold(lineage.Port{Node: r.From.Node, Column: r.Name}) },
		func(r *lineage.Read) lineage.Port { return fold(lineage.Port{Column: r.Name}) },
	} {
		waiting := map[lineage.Port][]*lineage.Read{}
		for i := range pair.old.Reads {
			if was := &pair.old.Reads[i]; !taken[was] {
				waiting[key(was)] = append(waiting[key(was)], was)
			}
		}
		for i := range pair.now.Reads {
			if k := key(&pair.now.Reads[i]); former[i] == nil && len(waiting[k]) > 0 {
				former[i], waiting[k] = waiting[k][0], waiting[k][1:]
				taken[former[i]] = true
			}
		}
	}
	return former
}

// formerWrites gives each write its former self, or nil. Those whose names are spelt alike pair up first.
func formerWrites(pair stepPair) []*lineage.Write {
	waiting, spelt := map[string][]*lineage.Write{}, make(map[string]*lineage.Write, len(pair.now.Writes))
	for i := range pair.now.Writes {
		spelt[pair.now.Writes[i].Name] = nil
	}
	for i := range pair.old.Writes {
		was := &pair.old.Writes[i]
		if twin, kept := spelt[was.Name]; kept && twin == nil {
			spelt[was.Name] = was
		} else {
			waiting[words.Fold(was.Name)] = append(waiting[words.Fold(was.Name)], was)
		}
	}
	former := make([]*lineage.Write, len(pair.now.Writes))
	for i, write := range pair.now.Writes {
		former[i], spelt[write.Name] = spelt[write.Name], nil
		if name := words.Fold(write.Name); former[i] == nil && len(waiting[name]) > 0 {
			former[i], waiting[name] = waiting[name][0], waiting[name][1:]
		}
	}
	return former
}
